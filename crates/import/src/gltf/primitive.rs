//! One primitive's triangles and vertex attributes.

use std::sync::Arc;

use etendue_scene::{MAX_UV_SETS, Mesh, MorphTarget};
use glam::{Vec2, Vec3};

use super::accessor::{self, Accessor};
use super::draco::Unpacked;
use super::fault::{At, Entry, Result, require};
use super::json::{self, Element};
use super::store::Store;
use super::topology::{self, Mode};

/// A primitive at rest, and what can change its shape.
pub struct Primitive {
    pub mesh: Arc<Mesh>,
    pub targets: Arc<[MorphTarget]>,
    pub influences: Arc<[(u32, f32)]>,
}

/// `uv_sets` are those that its material needs. Points and lines give nothing.
pub fn decode(store: &Store, json: &json::Primitive, uv_sets: &[usize]) -> Result<Option<Primitive>> {
    let Some(mode) = Mode::of(json.mode.map_or(4, |mode| mode.0))? else { return Ok(None) };
    let draco = json.extensions.draco.as_ref().map(|draco| Unpacked::new(store, draco)).transpose()?;
    let mut reader = Reader { store, json, draco: draco.as_ref(), count: None, used: Vec::new() };
    let Some(positions) = reader.attribute("POSITION", &[Element::Vec3])? else { return Ok(None) };
    reader.count = Some(positions.count);
    let mut triangles = reader.triangles(mode, positions.count)?;
    reader.used = topology::renumber(&mut triangles);

    let positions = reader.each(|index| positions.finite(index).map(Vec3::from)).at("POSITION")?;
    let normals = reader.optional("NORMAL", &[Element::Vec3], |normals, index| Vec3::from(tidy(normals, index)))?;
    let colors = reader.optional("COLOR_0", &[Element::Vec4, Element::Vec3], |colors, index| {
        let color =
            if colors.width == 4 { tidy(colors, index) } else { Vec3::from(tidy(colors, index)).extend(1.0).into() };
        color.map(|value: f32| value.clamp(0.0, 1.0))
    })?;
    require(uv_sets.len() <= MAX_UV_SETS, || format!("its material uses more than {MAX_UV_SETS} sets of UVs"))?;
    let uv_set = |set: &usize| {
        reader.optional(&format!("TEXCOORD_{set}"), &[Element::Vec2], |uvs, index| {
            let [u, v] = tidy(uvs, index);
            Vec2::new(u, 1.0 - v)
        })
    };
    let uvs = uv_set(uv_sets.first().unwrap_or(&0))?;
    let more_uvs = uv_sets.iter().skip(1).map(uv_set).collect::<Result<_>>()?;
    let targets = json.targets.iter().enumerate().map(|(n, target)| reader.target(target).at(Entry("targets", n)));
    Ok(Some(Primitive {
        mesh: Arc::new(Mesh { positions, normals, uvs, more_uvs, colors, triangles, ..Mesh::default() }),
        targets: targets.collect::<Result<_>>()?,
        influences: reader.influences()?.into(),
    }))
}

/// Exporters write NaN for the normals and UVs of faces without area.
fn tidy<const N: usize>(accessor: &Accessor, index: usize) -> [f32; N] {
    accessor.finite(index).unwrap_or([0.0; N])
}

struct Reader<'a> {
    store: &'a Store<'a>,
    json: &'a json::Primitive,
    draco: Option<&'a Unpacked>,
    /// The length that every attribute must have.
    count: Option<usize>,
    /// The vertices that are kept.
    used: Vec<u32>,
}

impl<'a> Reader<'a> {
    fn triangles(&self, mode: Mode, count: usize) -> Result<Vec<[u32; 3]>> {
        let store = self.store;
        let (mode, indices) = match (self.draco, self.json.indices) {
            (Some(draco), _) => {
                let indices = draco.indices();
                require(indices.iter().all(|&index| (index as usize) < count), || "the Draco data is damaged".into())?;
                (Mode::Triangles, indices)
            }
            (None, Some(index)) => {
                let indices = store.accessor(index, &[Element::Scalar]).at("indices")?;
                (mode, store.indices(&indices, count).at(Entry("accessors", index.0)).at("indices")?)
            }
            (None, None) => (mode, store.bytes.spend(count, 16).map(|()| (0..count as u32).collect())?),
        };
        store.bytes.spend(indices.len(), if matches!(mode, Mode::Triangles) { 4 } else { 12 })?;
        mode.triangles(&indices)
    }

    fn attribute(&self, name: &str, elements: &[Element]) -> Result<Option<Accessor<'a>>> {
        let Some(&index) = self.json.attributes.get(name) else { return Ok(None) };
        let id = self.json.extensions.draco.as_ref().and_then(|draco| draco.attributes.get(name));
        let accessor = match self.draco.zip(id) {
            None => self.store.accessor(index, elements),
            Some((draco, &id)) => Entry("accessors", index.0).read(&self.store.json.accessors, |json| {
                draco.attribute(id, accessor::width(json, elements)?, json.normalized)
            }),
        };
        accessor.and_then(|accessor| self.of_right_length(accessor)).map(Some).at(name)
    }

    fn of_right_length(&self, accessor: Accessor<'a>) -> Result<Accessor<'a>> {
        let wanted = self.count.unwrap_or(accessor.count);
        require(accessor.count == wanted, || format!("there are {} for {wanted} positions", accessor.count))?;
        Ok(accessor)
    }

    /// A value for each vertex that is kept.
    fn each<T>(&self, value: impl Fn(usize) -> Result<T>) -> Result<Vec<T>> {
        self.store.bytes.spend(self.used.len(), size_of::<T>())?;
        let mut values = Vec::with_capacity(self.used.len());
        for &index in &self.used {
            values.push(value(index as usize)?);
        }
        Ok(values)
    }

    fn optional<T>(&self, name: &str, elements: &[Element], value: impl Fn(&Accessor, usize) -> T) -> Result<Vec<T>> {
        let accessor = self.attribute(name, elements)?;
        accessor.map_or(Ok(Vec::new()), |accessor| self.each(|index| Ok(value(&accessor, index))))
    }

    fn target(&self, attributes: &json::Attributes) -> Result<MorphTarget> {
        let open = |name: &str| {
            let open = |&index| self.store.accessor(index, &[Element::Vec3]).and_then(|it| self.of_right_length(it));
            attributes.get(name).map(open).transpose().at(name)
        };
        let (positions, normals) = (open("POSITION")?, open("NORMAL")?);
        // Most targets leave most vertices alone, so those cost time but no memory.
        self.store.bytes.spend(self.used.len(), 1)?;
        let mut target = MorphTarget::default();
        for (vertex, &index) in (0..).zip(&self.used) {
            let position = positions.as_ref().map_or(Ok([0.0; 3]), |it| it.finite(index as usize)).at("POSITION")?;
            let normal = normals.as_ref().map(|normals| Vec3::from(tidy(normals, index as usize)));
            if position != [0.0; 3] || normal.is_some_and(|normal| normal != Vec3::ZERO) {
                target.vertices.push(vertex);
                target.positions.push(position.into());
                target.normals.extend(normal);
            }
        }
        self.store.bytes.spend(target.vertices.len(), 28).map(|()| target)
    }

    fn influences(&self) -> Result<Vec<(u32, f32)>> {
        let mut sets = Vec::new();
        loop {
            let [joints_name, weights_name] = ["JOINTS", "WEIGHTS"].map(|name| format!("{name}_{}", sets.len()));
            let Some(joints) = self.attribute(&joints_name, &[Element::Vec4])? else { break };
            joints.require_unsigned().at(&joints_name)?;
            let weights = self.attribute(&weights_name, &[Element::Vec4])?;
            let weights = weights.ok_or_else(|| format!("there is {joints_name} but no {weights_name}"))?;
            let pairs = |index| {
                let (joints, weights) = (joints.integers::<4>(index), weights.finite::<4>(index)?);
                // The joint of an unused pair may be anything.
                Ok([0, 1, 2, 3].map(|n| if weights[n] > 0.0 { (joints[n], weights[n]) } else { (0, 0.0) }))
            };
            sets.push(self.each(pairs).at(&weights_name)?);
        }
        Ok((0..self.used.len()).flat_map(|vertex| sets.iter().flat_map(move |set| set[vertex])).collect())
    }
}
