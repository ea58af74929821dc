//! pbrt's scenes, against the meaning that its book and its source give them.

mod geometry;
mod lights;
mod materials;
mod syntax;

use etendue_import::{Error, Loaded, load};
use etendue_scene::{Material, MaterialRef, Scene};

use crate::support::Folder;

impl Folder {
    fn pbrt(&self, text: &str) -> Result<Loaded, Error> {
        load(&self.write("scene.pbrt", text), &[])
    }
}

fn scene(text: &str) -> Scene {
    Folder::new().pbrt(text).unwrap_or_else(|error| panic!("{error}")).scene
}

fn material_of(scene: &Scene, object: usize) -> &Material {
    let Some(MaterialRef::Named(name)) = &scene.objects[object].material else { panic!("the material has no name") };
    &scene.materials[name]
}
