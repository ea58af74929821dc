//! An OBJ file with its MTL files, or a PLY file, as a scene by itself: one object for each material.

mod library;
mod map;
mod material;
mod mtl;
mod translator;

use std::collections::HashMap;
use std::path::Path;

use etendue_scene::{Key, MaterialRef, Object, Scene, Shading, Shape};

use self::library::Library;
use self::translator::Translator;
use crate::assets::Assets;
use crate::mesh::{MeshFile, color, normals};
use crate::{Error, Imported, Location, Position};

pub fn import(path: &Path, assets: &mut Assets) -> Result<Imported, Error> {
    let whole = Location::new(path, Position::Whole);
    let file = MeshFile::open(path)?;
    let (mut soup, is_ply) = (file.soup()?, file.is_ply());
    drop(file);
    if soup.faces.triangles.is_empty() {
        let points = soup.values.positions.len();
        return Err(whole.error(format!("it has {points} points but no faces; point clouds and lines cannot be drawn")));
    }
    let mut warnings = Warnings::default();
    if let Some(fault) = soup.warning.take() {
        warnings.add(&Location::new(path, fault.position), fault.cause);
    }
    let names = std::mem::take(&mut soup.materials);
    let library = match is_ply {
        true => Library::of_textures(path, &names),
        false => Library::read(path, &soup.libraries, &names, assets, &mut warnings)?,
    };
    if color::are_bytes(&soup.values.colors) {
        color::decode(&mut soup.values.colors);
    }
    normals::supply(&mut soup);
    let parts = soup.into_parts();

    let entry_of = |material: Option<usize>| library.find(&names.get(material?)?.name);
    let used = parts.iter().filter_map(|(material, _)| entry_of(*material));
    let mut translator = Translator::new(assets, &mut warnings, library.entries(), used)?;
    let (mut scene, mut origins) = (Scene::default(), HashMap::new());
    for (material, mesh) in parts {
        let entry = entry_of(material);
        let (surface, emission) = translator.translate(entry, &mesh);
        let mut name = entry.map_or("", |entry| &entry.name).to_owned();
        if name.is_empty() || scene.materials.contains_key(&name) {
            let numbered = (scene.materials.len()..).map(|number| format!("default{number}"));
            name = ["default".into()]
                .into_iter()
                .chain(numbered)
                .find(|name| !scene.materials.contains_key(name))
                .unwrap_or(name);
        }
        origins.extend(entry.map(|entry| (name.clone(), entry.location.clone())));
        scene.materials.insert(name.clone(), surface);
        let shading = if mesh.normals.is_empty() { Shading::Flat } else { Shading::Smooth };
        scene.objects.push(Object {
            material: Some(MaterialRef::Named(name)),
            // Elsewhere a lamp often hangs just under a ceiling, where light from its back would be all noise.
            two_sided_emission: emission.is_some() && entry.is_some_and(|entry| entry.is_blenders),
            emission,
            ..Shape::Mesh { mesh: mesh.into(), index: 0, shading, flip_v: false }.into()
        });
    }
    let locate = move |key: &Key| key.0.get(1).and_then(|name| origins.get(name)).unwrap_or(&whole).clone();
    Ok(Imported::model(scene, warnings.given, locate))
}

#[derive(Default)]
struct Warnings {
    given: Vec<String>,
    messages: std::collections::HashSet<String>,
}

impl Warnings {
    /// Gives each warning once, at its first place.
    fn add(&mut self, location: &Location, message: impl ToString) {
        if self.messages.insert(message.to_string()) {
            self.given.push(format!("{location}: {}", message.to_string()));
        }
    }
}
