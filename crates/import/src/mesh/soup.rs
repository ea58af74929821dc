//! Faces whose corners index each attribute apart, and the meshes that are made of them.

use std::ops::Range;

use etendue_scene::Mesh;

use super::faces::{COLOR, Faces, NONE, NORMAL, UV};
use crate::Position;
use crate::error::Fault;

/// The smoothing group of faces that are flat.
pub const FLAT: u32 = 0;
/// That of faces of which the file says nothing.
pub const UNSTATED: u32 = u32::MAX;

/// What an OBJ or PLY file holds.
#[derive(Default)]
pub struct Soup {
    /// The values that the faces index, and no triangles.
    pub values: Mesh,
    pub faces: Faces,
    /// The first triangle of each run that has one material. Those before the first run have none.
    pub material_runs: Vec<(usize, usize)>,
    /// Likewise for smoothing groups.
    pub smoothing_runs: Vec<(usize, u32)>,
    /// What the runs count: the names of an OBJ's materials, or of a PLY's textures.
    pub materials: Vec<Mention>,
    /// The names of an OBJ's MTL files.
    pub libraries: Vec<Mention>,
    /// What of the file is not drawn.
    pub warning: Option<Fault>,
}

/// A name in a file.
#[derive(Clone)]
pub struct Mention {
    pub name: String,
    pub position: Position,
}

/// The triangles of each run, with its value.
pub fn spans<T: Copy>(runs: &[(usize, T)], count: usize) -> impl Iterator<Item = (Range<usize>, Option<T>)> + Clone {
    let starts = [(0, None)].into_iter().chain(runs.iter().map(|&(start, value)| (start, Some(value))));
    let ends = runs.iter().map(|run| run.0).chain([count]);
    starts.zip(ends).map(|((start, value), end)| (start..end, value)).filter(|(span, _)| !span.is_empty())
}

impl Soup {
    /// All faces as one mesh.
    pub fn into_mesh(mut self) -> Mesh {
        if self.faces.attributes.iter().all(Vec::is_empty) {
            self.faces.triangles.shrink_to_fit();
            return Mesh { triangles: self.faces.triangles, ..self.values };
        }
        Welder::new(&self).weld(std::slice::from_ref(&(0..self.faces.triangles.len())))
    }

    /// A mesh for each material that has faces.
    pub fn into_parts(self) -> Vec<(Option<usize>, Mesh)> {
        let mut parts = std::collections::BTreeMap::<_, Vec<_>>::new();
        for (span, material) in spans(&self.material_runs, self.faces.triangles.len()) {
            parts.entry(material).or_default().push(span);
        }
        if parts.len() == 1 {
            return parts.into_keys().zip([self.into_mesh()]).collect();
        }
        let mut welder = Welder::new(&self);
        parts.into_iter().map(|(material, spans)| (material, welder.weld(&spans))).collect()
    }
}

/// Makes one vertex of the corners that agree in all their indices.
struct Welder<'a> {
    soup: &'a Soup,
    /// For each position, the last vertex that has it.
    latest: Vec<u32>,
}

struct Vertex {
    position: u32,
    attributes: [u32; 3],
    /// The one before it that has the same position.
    earlier: u32,
}

impl<'a> Welder<'a> {
    /// Past this many kinds of corner at a position, such as the tip of a cone, a vertex may be made twice.
    const LONGEST_SEARCH: usize = 32;

    fn new(soup: &'a Soup) -> Self {
        Self { soup, latest: vec![NONE; soup.values.positions.len()] }
    }

    fn weld(&mut self, spans: &[Range<usize>]) -> Mesh {
        let Soup { values, faces, .. } = self.soup;
        let mut vertices = Vec::new();
        let mut triangles = Vec::with_capacity(spans.iter().map(Range::len).sum());
        for triangle in spans.iter().cloned().flatten() {
            let positions = faces.triangles[triangle];
            let [uvs, normals, colors] =
                faces.attributes.each_ref().map(|own| *own.get(triangle).unwrap_or(&positions));
            let mut vertex = |at: usize| self.vertex(&mut vertices, positions[at], [uvs[at], normals[at], colors[at]]);
            triangles.push([vertex(0), vertex(1), vertex(2)]);
        }
        vertices.iter().for_each(|vertex| self.latest[vertex.position as usize] = NONE);
        let positions = vertices.iter().map(|vertex| vertex.position);
        let own = |attribute: usize| vertices.iter().map(move |vertex| vertex.attributes[attribute]);
        Mesh {
            positions: gather(positions.clone(), &values.positions, Default::default()),
            uvs: gather(own(UV), &values.uvs, Default::default()),
            ws: gather(own(UV), &values.ws, 0.0),
            more_uvs: values.more_uvs.iter().map(|set| gather(positions.clone(), set, Default::default())).collect(),
            normals: gather(own(NORMAL), &values.normals, Default::default()),
            colors: gather(own(COLOR), &values.colors, [1.0; 4]),
            triangles,
        }
    }

    #[inline]
    fn vertex(&mut self, vertices: &mut Vec<Vertex>, position: u32, attributes: [u32; 3]) -> u32 {
        let latest = &mut self.latest[position as usize];
        let mut candidate = *latest;
        for _ in 0..Self::LONGEST_SEARCH {
            match vertices.get(candidate as usize) {
                Some(vertex) if vertex.attributes == attributes => return candidate,
                Some(vertex) => candidate = vertex.earlier,
                None => break,
            }
        }
        vertices.push(Vertex { position, attributes, earlier: *latest });
        *latest = vertices.len() as u32 - 1;
        *latest
    }
}

/// The value at each index, `missing` where there is none; or nothing if there is none at any.
fn gather<T: Copy>(indices: impl Iterator<Item = u32> + Clone, values: &[T], missing: T) -> Vec<T> {
    if values.is_empty() || indices.clone().all(|index| index as usize >= values.len()) {
        return Vec::new();
    }
    indices.map(|index| values.get(index as usize).copied().unwrap_or(missing)).collect()
}
