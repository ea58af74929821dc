//! Reads scene files, and the meshes and images that they name, into a [`Scene`].

mod assets;
mod error;
mod finder;
mod image;
mod mesh;
mod mitsuba;
mod native;
mod overrides;
mod text;
mod volume;

use std::path::{Path, PathBuf};

use etendue_scene::{Invalid, Key, Scene};

use crate::assets::Assets;
pub use crate::error::{Error, Location, Position};
pub use crate::image::read_image;
pub use crate::mesh::read_mesh;
use crate::overrides::Overrides;
pub use crate::volume::read_grid;

/// A valid scene with all its assets in memory.
#[derive(Clone, Debug)]
pub struct Loaded {
    /// The scene.
    pub scene: Scene,
    /// What is drawn otherwise than the file says, each with its file and line.
    pub warnings: Vec<String>,
    /// The scene file and every mesh and image that it names, also those that go unused. No output should replace one.
    pub files: Vec<PathBuf>,
}

/// What a format's reader gives: a scene whose assets may be yet to load.
struct Imported {
    scene: Scene,
    warnings: Vec<String>,
    /// Where the value with some key was written.
    locate: Box<dyn Fn(&Key) -> Location>,
}

/// Reads the scene at `path`, by its extension, then applies `overrides`: pairs of a native key and a value.
pub fn load(path: &Path, overrides: &[(String, String)]) -> Result<Loaded, Error> {
    let mut assets = Assets::beside(path);
    let Imported { mut scene, mut warnings, locate } = match extension(path).as_str() {
        "toml" => native::import(path)?,
        "xml" => mitsuba::import(path, &mut assets)?,
        _ => return Err(Error::UnknownFormat { path: path.to_owned() }),
    };
    assets.note_names(&mut scene);
    let overrides = Overrides::apply(overrides, &mut scene)?;
    assets.load(&mut scene).map_err(|failure| {
        let invalid = Invalid { key: failure.key.clone(), cause: failure.error.to_string() };
        overrides.blame(invalid).unwrap_or_else(|| failure.into_error(&locate))
    })?;
    scene
        .validate()
        .map_err(|invalid| overrides.blame(invalid.clone()).unwrap_or_else(|| locate(&invalid.key).error(invalid)))?;
    warnings.extend(assets.finder.warning());
    warnings.append(&mut assets.warnings);
    assets.note_names(&mut scene);
    Ok(Loaded { scene, warnings, files: assets.into_files().chain([path.to_owned()]).collect() })
}

/// The extension in lower case, or nothing.
fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
