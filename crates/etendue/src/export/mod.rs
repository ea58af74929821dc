//! Writes a scene in the native format, with its meshes, images and grids in a folder beside it.

mod files;
mod names;

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use etendue_scene::{AssetMut, MaterialRef, Scene, Shape};
use rayon::prelude::*;

use self::files::Content;
use self::names::Names;
use crate::output;

/// A scene that is ready to be written.
pub struct Export {
    /// With the names of the new files.
    scene: Scene,
    path: PathBuf,
    folder: PathBuf,
    assets: Vec<(PathBuf, Content)>,
}

impl Export {
    /// Names the files for a scene whose assets are loaded. Those of `room.toml` go in the folder `room_files`.
    pub fn new(mut scene: Scene, path: &Path) -> Self {
        let folder = format!("{}_files", names::safe(&path.file_stem().unwrap_or_default().to_string_lossy()));
        let mut labels = HashMap::new();
        for object in scene.objects.iter_mut().chain(scene.groups.values_mut().flatten()) {
            let Shape::Mesh { mesh, index, .. } = &mut object.shape else { continue };
            let material = if let Some(MaterialRef::Named(name)) = &object.material { Some(name) } else { None };
            if let Some((data, label)) = mesh.data.as_ref().zip(object.name.as_ref().or(material)) {
                labels.entry(Arc::as_ptr(data).addr()).or_insert_with(|| label.clone());
            }
            *index = 0;
        }
        let (mut names, mut named, mut assets) = (Names::default(), HashMap::new(), Vec::new());
        for (key, mut asset) in scene.assets_mut() {
            let Some((address, content)) = asset.data().map(|data| Arc::as_ptr(&data).addr()).zip(Content::of(&asset))
            else {
                continue;
            };
            let name = named.entry(address).or_insert_with(|| {
                let by_use = || match (&asset, &key.0[..]) {
                    (AssetMut::Image(_), [_, owner @ .., _]) if !owner.is_empty() => owner.join("-"),
                    (AssetMut::Mesh(..), _) => labels.remove(&address).unwrap_or("mesh".into()),
                    _ => key.0[0].clone(),
                };
                let stem = asset.path().file_stem().map_or_else(by_use, |stem| stem.to_string_lossy().into_owned());
                let name = format!("{folder}/{}", names.unique(&stem, &content.extension()));
                assets.push((path.with_file_name(&name), content));
                name
            });
            *asset.path_mut() = name.as_str().into();
        }
        Self { scene, path: path.to_owned(), folder: path.with_file_name(folder), assets }
    }

    /// The files that [`Export::save`] writes: the scene, then its assets.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        [&self.path].into_iter().chain(self.assets.iter().map(|(path, _)| path)).map(PathBuf::as_path)
    }

    /// Writes each file atomically, and the scene last, so that it never names what is not there.
    pub fn save(self) -> Result<(), output::Error> {
        let failure = |path: &Path, cause| output::Error::Write { path: path.to_owned(), cause };
        let text = self.scene.into_toml().map_err(|cause| failure(&self.path, io::Error::other(cause)))?;
        if !self.assets.is_empty() && !self.folder.is_dir() {
            std::fs::create_dir(&self.folder).map_err(|cause| failure(&self.folder, cause))?;
        }
        self.assets.par_iter().try_for_each(|(path, content)| output::replace(path, |file| content.write(file)))?;
        output::replace(&self.path, |file| file.write_all(text.as_bytes()))
    }
}
