//! The scene's materials, objects, groups and instances.

use std::collections::BTreeMap;

use etendue_scene::{Asset, Instance, MaterialRef, Object, Scene, Shading, Shape};

use super::fault::{At, Entry, Result};
use super::hierarchy::{Hierarchy, Place};
use super::json::Int;
use super::models::{Models, Part};
use super::placement::{Figure, Placements};
use super::rig::{Rig, Skins};
use super::store::Store;

/// About the bytes of an object, from here to the renderer's tables.
const OBJECT_SIZE: usize = 1024;

pub struct Builder<'a> {
    pub store: &'a Store<'a>,
    pub hierarchy: &'a Hierarchy<'a>,
    pub models: &'a Models,
    pub skins: &'a Skins,
}

impl Builder<'_> {
    pub fn build(&self, placements: Placements, scene: &mut Scene) -> Result<()> {
        let json = self.store.json;
        let mut names = BTreeMap::new();
        for (&index, surface) in &self.models.surfaces {
            let own = index.map_or(Some("default"), |Int(index)| json.materials[index].name.as_deref());
            let name = unique(own, "material", index.unwrap_or_default().0, &scene.materials);
            scene.materials.insert(name.clone(), surface.material.clone());
            names.insert(index, name);
        }
        for (figure, places) in placements {
            let mut objects = self.objects(figure, &names)?;
            if let [Place { joint: None, map }] = places[..] {
                objects.iter_mut().for_each(|object| object.transform = map.into());
                scene.objects.append(&mut objects);
                continue;
            }
            // The renderer copies the triangles of an instance that is pressed flat.
            let is_flat = |Place { map, .. }: &&Place| {
                let volume_if_square = map.x_axis.length() * map.y_axis.length() * map.z_axis.length();
                map.matrix3.determinant().abs() <= 1e-6 * volume_if_square
            };
            let triangles = self.models.meshes[&figure.mesh].iter().flatten().map(|it| 1 + it.mesh.triangles.len());
            let copies = places.iter().filter(is_flat).count();
            self.store.bytes.spend(copies, 64 * triangles.sum::<usize>()).at(Entry("meshes", figure.mesh))?;

            let group = unique(json.meshes[figure.mesh].name.as_deref(), "mesh", scene.groups.len(), &scene.groups);
            let instance = |Place { joint, map }| Instance {
                group: group.clone(),
                transform: map.into(),
                keyframes: Vec::new(),
                joint,
            };
            scene.instances.extend(places.into_iter().map(instance));
            scene.groups.insert(group, objects);
        }
        Ok(())
    }

    fn objects(&self, figure: Figure, materials: &BTreeMap<Option<Int>, String>) -> Result<Vec<Object>> {
        let (json, entry) = (&self.store.json.meshes[figure.mesh], Entry("meshes", figure.mesh));
        self.store.bytes.spend(json.primitives.len(), OBJECT_SIZE).at(entry)?;
        let rig = Rig::new(self.store, self.hierarchy, self.skins, figure).at(entry)?;
        let mut objects = Vec::with_capacity(json.primitives.len());
        for (number, primitive) in self.models.meshes[&figure.mesh].iter().enumerate() {
            let Some(primitive) = primitive else { continue };
            let (mesh, deformation) = rig.apply(self.store, primitive).at(Part(figure.mesh, number))?;
            let material = json.primitives[number].material;
            let surface = &self.models.surfaces[&material];
            let shading = if mesh.normals.is_empty() { Shading::Flat } else { Shading::Smooth };
            let mesh = Asset { path: Default::default(), data: Some(mesh) };
            objects.push(Object {
                name: json.name.as_deref().map(shortened),
                deformation,
                material: Some(MaterialRef::Named(materials[&material].clone())),
                emission: surface.emission.clone(),
                two_sided_emission: surface.two_sided_emission,
                ..Shape::Mesh { mesh, index: 0, shading, flip_v: false }.into()
            });
        }
        Ok(objects)
    }
}

/// Names are copied to every use, so they are kept short.
pub fn shortened(name: &str) -> String {
    name.chars().filter(|letter| !letter.is_control()).take(80).collect()
}

/// glTF's names are optional and may repeat.
fn unique<T>(own: Option<&str>, kind: &str, number: usize, taken: &BTreeMap<String, T>) -> String {
    let mut name = own.filter(|own| !own.is_empty()).map_or_else(|| format!("{kind}_{number}"), shortened);
    while taken.contains_key(&name) {
        name += &format!("_{number}");
    }
    name
}
