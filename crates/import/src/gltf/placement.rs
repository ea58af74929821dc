//! Which shapes the nodes show, and where.

use std::collections::BTreeMap;

use glam::{DAffine3, Vec3};

use super::channel::rotation;
use super::fault::{At, Entry, Result, require};
use super::hierarchy::{Hierarchy, Place};
use super::json::{Element, Instancing, Int, Path};
use super::store::Store;

/// About the bytes of an instance, from here to the renderer's tree.
const INSTANCE_SIZE: usize = 512;

/// A mesh in one of its shapes. Nodes with the same one share their geometry.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Figure {
    pub mesh: usize,
    pub skin: Option<usize>,
    /// The node that has morph weights of its own.
    pub morpher: Option<usize>,
}

pub type Placements = BTreeMap<Figure, Vec<Place>>;

pub fn gather(store: &Store, hierarchy: &Hierarchy) -> Result<Placements> {
    let mut placements = Placements::new();
    for &(index, _) in hierarchy.shown.iter().filter(|(_, is_visible)| *is_visible) {
        Entry("nodes", index).read(&store.json.nodes, |node| {
            let Some(mesh) = node.mesh else { return Ok(()) };
            let primitives = &Entry("meshes", mesh.0).of(&store.json.meshes)?.primitives;
            let has_joints = primitives.first().is_some_and(|first| first.attributes.contains_key("JOINTS_0"));
            let skin = node.skin.filter(|_| has_joints).map(|skin| skin.0);
            let morphs = !node.weights.is_empty() || hierarchy.channels.get(index, Path::Weights).is_some();
            let places = placements.entry(Figure { mesh: mesh.0, skin, morpher: morphs.then_some(index) }).or_default();
            // Only its joints place a skinned mesh.
            let own = if skin.is_some() { Place::default() } else { hierarchy.places[index] };
            match &node.extensions.instancing {
                None => places.push(own),
                Some(instancing) => {
                    let maps = instances(store, instancing).at("EXT_mesh_gpu_instancing")?;
                    places.extend(maps.map(|map| Place { map: own.map * map, ..own }));
                }
            }
            Ok(())
        })?;
    }
    // Scaling to nothing is the usual way to hide a node.
    let has_area = |DAffine3 { matrix3: m, .. }: DAffine3| {
        (0..3).any(|axis| m.col(axis).cross(m.col((axis + 1) % 3)).length_squared() > 0.0)
    };
    placements.values_mut().for_each(|places| places.retain(|place| has_area(place.map)));
    placements.retain(|_, places| !places.is_empty());
    Ok(placements)
}

fn instances(store: &Store, Instancing { attributes }: &Instancing) -> Result<impl Iterator<Item = DAffine3>> {
    let count_of = |index: &Int| Entry("accessors", index.0).of(&store.json.accessors).map(|it| it.count.0);
    let counts = attributes.values().map(count_of).collect::<Result<Vec<_>>>()?;
    let count = counts.first().copied().unwrap_or(1);
    require(counts.iter().all(|&other| other == count), || "its attributes differ in length".into())?;
    store.bytes.spend(count, INSTANCE_SIZE)?;
    let vectors =
        |name: &str| attributes.get(name).map(|&it| store.numbers::<3>(it, Element::Vec3)).transpose().at(name);
    let (translations, scales) = (vectors("TRANSLATION")?, vectors("SCALE")?);
    let rotations =
        attributes.get("ROTATION").map(|&it| store.numbers::<4>(it, Element::Vec4)).transpose().at("ROTATION")?;
    Ok((0..count).map(move |n| {
        DAffine3::from_scale_rotation_translation(
            scales.as_ref().map_or(Vec3::ONE, |all| all[n].into()).as_dvec3(),
            rotations.as_ref().map_or(Default::default(), |all| rotation(&all[n].map(f64::from))),
            translations.as_ref().map_or(Vec3::ZERO, |all| all[n].into()).as_dvec3(),
        )
    }))
}
