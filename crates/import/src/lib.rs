//! Reads scene files, and the meshes and images that they name, into a [`Scene`].

mod assets;
mod burley;
mod error;
mod finder;
mod gltf;
mod image;
mod imported;
mod mesh;
mod mitsuba;
mod model;
mod native;
mod origins;
mod overrides;
mod pbrt;
mod staging;
mod text;
mod volume;

use std::path::{Path, PathBuf};

use etendue_scene::{Invalid, Key, Scene};

use crate::assets::Assets;
pub use crate::error::{Error, Location, Position};
pub use crate::image::read_image;
use crate::imported::{Imported, View};
pub use crate::mesh::read_mesh;
use crate::overrides::Overrides;
use crate::staging::Staging;
pub use crate::volume::read_grid;

/// A valid scene with all its assets in memory.
#[derive(Clone, Debug)]
pub struct Loaded {
    /// The scene.
    pub scene: Scene,
    /// What is drawn otherwise than the file says, each with its file and line.
    pub warnings: Vec<String>,
    /// What was added to the scene, such as a camera or studio lighting.
    pub notes: Vec<String>,
    /// The names of the file's cameras, in the order in which [`Request::camera`] counts them.
    pub cameras: Vec<Option<String>>,
    /// The scene file and every other file that it names, also those that go unused. No output should replace one.
    pub files: Vec<PathBuf>,
}

/// What the user asks to have changed in a scene as it loads.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// The name of one of the scene's cameras, its number from 0, or `auto` for one that frames the scene.
    pub camera: Option<String>,
    /// A picture of all directions to replace the scene's environment, or `studio`.
    pub environment: Option<PathBuf>,
    /// The name of one of a glTF file's animations, or its number from 0, to play alone.
    pub animation: Option<String>,
    /// Pairs of a native key and a value. They apply after those above.
    pub overrides: Vec<(String, String)>,
}

/// Reads the scene at `path`, by its extension, then applies `overrides`: pairs of a native key and a value.
pub fn load(path: &Path, overrides: &[(String, String)]) -> Result<Loaded, Error> {
    load_with(path, &Request { overrides: overrides.to_vec(), ..Request::default() })
}

/// Reads the scene at `path`, by its extension, and changes it as asked.
pub fn load_with(path: &Path, request: &Request) -> Result<Loaded, Error> {
    let mut assets = Assets::beside(path);
    let Imported { mut scene, mut warnings, locate, views, is_model, only_glows } = match format_of(path).as_str() {
        "toml" => native::import(path)?,
        "xml" => mitsuba::import(path, &mut assets)?,
        "pbrt" => pbrt::import(path, &mut assets)?,
        "obj" | "ply" => model::import(path, &mut assets)?,
        "gltf" | "glb" => gltf::import(path, request.animation.as_deref(), &mut assets)?,
        _ => return Err(Error::UnknownFormat { path: path.to_owned() }),
    };
    if request.animation.is_some() && !matches!(format_of(path).as_str(), "gltf" | "glb") {
        return Err(Location::new(path, Position::Whole).error("only a glTF file has animations to choose from"));
    }
    assets.note_names(&mut scene);
    let cameras = views.iter().map(|view| view.camera.name.clone()).collect();
    let staging = Staging::begin(&mut scene, views, is_model, only_glows, request)?;
    let overrides = Overrides::apply(&request.overrides, &mut scene)?;
    staging.make_way(&mut scene.camera);
    let is_requested = |key: &Key| request.environment.is_some() && key.0.starts_with(&["environment".into()]);
    assets.load(&mut scene).map_err(|failure| {
        let invalid = Invalid { key: failure.key.clone(), cause: failure.error.to_string() };
        let error = || if is_requested(&failure.key) { *failure.error } else { failure.into_error(&locate) };
        overrides.blame(invalid).unwrap_or_else(error)
    })?;
    scene.validate().map_err(|invalid| {
        let location = match &request.environment {
            Some(image) if is_requested(&invalid.key) => Location::new(image, Position::Whole),
            _ => locate(&invalid.key),
        };
        overrides.blame(invalid.clone()).unwrap_or_else(|| location.error(invalid))
    })?;
    let notes = staging.finish(&mut scene, &overrides, path)?;
    warnings.extend(assets.finder.warning());
    warnings.append(&mut assets.warnings);
    assets.note_names(&mut scene);
    Ok(Loaded { scene, warnings, notes, cameras, files: assets.into_files().chain([path.to_owned()]).collect() })
}

/// Reads the files that a scene names but has not loaded, and returns any warnings. They are sought from each of
/// `folders` in turn.
pub fn load_assets(scene: &mut Scene, folders: &[PathBuf]) -> Result<Vec<String>, Error> {
    let mut assets = Assets::default();
    assets.finder.folders = folders.to_vec();
    assets.load(scene).map_err(|failure| *failure.error)?;
    Ok(assets.finder.warning().into_iter().chain(assets.warnings).collect())
}

/// The extension in lower case or, if that is `gz`, the one before it.
fn format_of(path: &Path) -> String {
    if extension(path) == "gz" { extension(&path.with_extension("")) } else { extension(path) }
}

/// The extension in lower case, or nothing.
fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
