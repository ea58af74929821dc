//! The scene of the file, with what the user has changed on the page.

use crate::scene::{Camera, Method};
use crate::{Layer, RenderError, Scene};

use super::orbit::Orbit;
use crate::command::view::layers::Shown;
use crate::command::view::order::Move;
use crate::command::view::status::Controls;

const INTEGRATORS: [Method; 15] = [
    Method::Path,
    Method::Bdpt,
    Method::Vcm,
    Method::Mlt,
    Method::Light,
    Method::Sppm,
    Method::Photon,
    Method::Direct,
    Method::Whitted,
    Method::Distributed,
    Method::Normals,
    Method::Depth,
    Method::Uv,
    Method::AmbientOcclusion,
    Method::TraversalCost,
];

#[derive(Clone)]
pub struct Edited {
    /// What is rendered.
    pub scene: Scene,
    pub layers: Vec<Layer>,
    pub warnings: Vec<String>,
    /// The file's own.
    camera: Camera,
    method: Method,
    orbit: Option<Orbit>,
}

impl Edited {
    pub fn new(scene: Scene, warnings: Vec<String>) -> Self {
        let (camera, method) = (scene.camera.clone(), scene.integrator.method);
        Self { scene, layers: Vec::new(), warnings, camera, method, orbit: None }
    }

    /// The file anew. The user's camera and integrator stay, unless the file has changed its own.
    pub fn reloaded(&self, scene: Scene, warnings: Vec<String>) -> Self {
        let mut new = Self { layers: self.layers.clone(), ..Self::new(scene, warnings) };
        if let Some(orbit) = self.orbit.as_ref().filter(|_| new.camera == self.camera) {
            (new.scene.camera, new.orbit) = (orbit.camera.clone(), Some(orbit.clone()));
        }
        if new.method == self.method {
            new.scene.integrator.method = self.scene.integrator.method;
        }
        new
    }

    pub fn move_camera(&mut self, step: Move) -> Result<(), RenderError> {
        let mut orbit = self.orbit.take().map_or_else(|| Orbit::of(&self.scene), Ok)?;
        orbit.apply(step, &self.scene.film);
        (self.scene.camera, self.orbit) = (orbit.camera.clone(), Some(orbit));
        Ok(())
    }

    pub fn reset_camera(&mut self) {
        (self.scene.camera, self.orbit) = (self.camera.clone(), None);
    }

    /// Renders this layer from now on. Tells whether it is new.
    pub fn ask_for(&mut self, shown: Shown) -> bool {
        let Shown::Layer(layer) = shown else { return false };
        let is_new = !self.layers.contains(&layer);
        self.layers.extend(is_new.then_some(layer));
        is_new
    }

    pub fn controls(&self) -> Controls {
        let layers = Shown::all().filter(|&shown| shown != Shown::Alpha || self.scene.film.alpha);
        Controls {
            integrators: INTEGRATORS.map(|method| method.to_string()).into(),
            layers: layers.map(|shown| shown.facts().name).collect(),
            camera: self.camera_as_toml(),
            moved: self.orbit.is_some(),
        }
    }

    fn camera_as_toml(&self) -> String {
        let camera = self.scene.camera.at(&self.scene.animation, self.scene.animation.frame);
        let text = Scene { camera, ..Scene::default() }.into_toml().expect("a camera holds no path");
        // A camera of defaults is not written at all.
        format!("[camera]\n{}", text.split_once("[camera]\n").unwrap_or_default().1)
    }
}
