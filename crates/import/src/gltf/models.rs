//! The meshes that are shown, and their materials.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::fault::{At, Entry, Notes, Result};
use super::images::{self, Pictures};
use super::json::{self, Int};
use super::material::{self, Surface};
use super::primitive::{self, Primitive};
use super::store::Store;
use super::texture::Painter;
use super::topology::is_solid;

pub struct Models {
    /// By their numbers. A primitive without triangles is none.
    pub meshes: BTreeMap<usize, Vec<Option<Primitive>>>,
    /// By their numbers. The default material has none.
    pub surfaces: BTreeMap<Option<Int>, Surface>,
}

impl Models {
    pub fn load(store: &Store, meshes: BTreeSet<usize>, notes: &mut Notes) -> Result<Self> {
        let json = store.json;
        let parts =
            |mesh: usize| json.meshes[mesh].primitives.iter().enumerate().map(move |(n, it)| (Part(mesh, n), it));
        let parts: Vec<_> = meshes.iter().copied().flat_map(parts).collect();
        // For each material, whether any of its meshes has vertex colours.
        let mut materials = BTreeMap::<Option<Int>, bool>::new();
        for (part, primitive) in &parts {
            primitive.material.map(|Int(index)| Entry("materials", index).of(&json.materials)).transpose().at(part)?;
            *materials.entry(primitive.material).or_default() |= primitive.attributes.contains_key("COLOR_0");
        }
        let plain = json::Material::default();
        let material = |index: Option<Int>| index.map_or(&plain, |Int(index)| &json.materials[index]);
        let decode = |(part, primitive): &(Part, &json::Primitive)| {
            primitive::decode(store, primitive, &material(primitive.material).uv_sets()).at(part)
        };
        let (primitives, pictures) = rayon::join(
            || parts.par_iter().map(decode).collect::<Vec<_>>(),
            || images::load(store, materials.keys().flatten().map(|index| index.0)),
        );

        let mut all =
            Self { meshes: meshes.iter().map(|&mesh| (mesh, Vec::new())).collect(), surfaces: BTreeMap::new() };
        for ((part, json), primitive) in parts.iter().zip(primitives) {
            let primitive = primitive?;
            note_primitive(part, json, material(json.material), primitive.is_some(), notes);
            all.meshes.entry(part.0).or_default().push(primitive);
        }
        let pictures: Pictures = pictures?;
        for (index, colored) in materials {
            let (own, entry) = (material(index), Entry("materials", index.unwrap_or_default().0));
            let painter = Painter { json, pictures: &pictures, uv_sets: own.uv_sets() };
            all.surfaces.insert(index, material::convert(own, &painter, colored).at(entry)?);
            if own.extensions.unlit.is_some() {
                notes.add(entry, "an unlit material is drawn as an emitter, so it lights what is near it");
            }
            if own.maps().any(|info| images::source(json, info) == Ok(None)) {
                notes.add(entry, "a texture without a PNG, JPEG or WebP image is left out");
            }
        }
        let shows_backs = |&(&mesh, primitives): &(&usize, &Vec<Option<Primitive>>)| {
            json.meshes[mesh].primitives.iter().any(|primitive| !material(primitive.material).double_sided)
                && !is_solid(primitives.iter().flatten().map(|primitive| &*primitive.mesh))
        };
        if let Some((&mesh, _)) = all.meshes.par_iter().find_first(shows_backs) {
            notes.add(Entry("meshes", mesh), "the backs of single-sided faces are drawn, not culled");
        }
        Ok(all)
    }
}

/// The numbers of a mesh and of one of its primitives.
pub struct Part(pub usize, pub usize);

impl std::fmt::Display for Part {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "/meshes/{}/primitives/{}", self.0, self.1)
    }
}

fn note_primitive(part: &Part, json: &json::Primitive, material: &json::Material, is_drawn: bool, notes: &mut Notes) {
    if !is_drawn {
        return notes.add(part, "points, lines and primitives without positions are not drawn");
    }
    let extensions = &material.extensions;
    let has_direction = material.normal_texture.is_some()
        || extensions.clearcoat.clearcoat_normal_texture.is_some()
        || extensions.anisotropy.anisotropy_strength > 0.0;
    if has_direction {
        notes.add(part, "tangents follow the UVs of each triangle, in place of stored or MikkTSpace ones");
    }
    let is_paint = |name: &String| name.starts_with("TEXCOORD") || name.starts_with("COLOR");
    if json.targets.iter().any(|target| target.keys().any(is_paint)) {
        notes.add(part, "morph targets leave UVs and colours as they are");
    }
}
