//! What a format's reader hands back.

use etendue_scene::{Camera, Film, Key, Sampler, Scene};

use crate::Location;

/// A scene whose assets may be yet to load.
pub struct Imported {
    pub scene: Scene,
    pub warnings: Vec<String>,
    /// Where the value with some key was written.
    pub locate: Box<dyn Fn(&Key) -> Location>,
    /// The file's cameras in its order, the default one first. If there is none, the scene is framed.
    pub views: Vec<View>,
    /// Whether the format is one of models, which need have no lights. An unlit model gets studio lighting.
    pub is_model: bool,
}

/// A camera, with the settings that come into force when it is chosen.
#[derive(Clone, Default)]
pub struct View {
    pub camera: Camera,
    pub film: Option<Film>,
    pub sampler: Option<Sampler>,
}

impl From<Camera> for View {
    fn from(camera: Camera) -> Self {
        Self { camera, ..Self::default() }
    }
}

impl Imported {
    /// A whole scene, seen through its own `camera` and `cameras` and lit as it is.
    pub fn scene(mut scene: Scene, warnings: Vec<String>, locate: impl Fn(&Key) -> Location + 'static) -> Self {
        let cameras = [scene.camera.clone()].into_iter().chain(scene.cameras.drain(..));
        let views = cameras.map(View::from).collect();
        Self { scene, warnings, locate: Box::new(locate), views, is_model: false }
    }

    /// A model, which has no camera unless `views` is given some.
    pub fn model(scene: Scene, warnings: Vec<String>, locate: impl Fn(&Key) -> Location + 'static) -> Self {
        Self { scene, warnings, locate: Box::new(locate), views: Vec::new(), is_model: true }
    }
}
