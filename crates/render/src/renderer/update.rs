//! Following the edits of a scene.

use etendue_scene::{Invalid, Scene};

use super::Renderer;
use crate::Error;
use crate::compile::{Bulk, Change, Compiled, Stale, swap_views, view_of};

impl Renderer {
    /// The scene that it renders.
    pub fn scene(&self) -> &Scene {
        &self.described
    }

    /// Takes an edited scene, and then gives the pictures that a new renderer would. Only what changed is built again:
    ///
    /// - for the camera, film, sampler, integrator or frame, next to nothing but what moves with the frame;
    /// - for materials, textures, media, lights and the sky, no geometry, and trees only if an object becomes or stops
    ///   being a cut-out;
    /// - for shapes, where they are, and the accelerator, all geometry and trees.
    ///
    /// Edit a clone of the scene: meshes and images that both share are not even compared.
    ///
    /// After an error it still has the scene from before. Should a GPU have failed, rendering says so.
    pub fn update(&mut self, scene: &Scene) -> Result<(), Error> {
        if scene.accelerator != self.described.accelerator {
            // It decides the device as well.
            return Self::new(scene, &self.options).map(|renderer| *self = renderer);
        }
        let change = Change::between(&self.described, scene);
        if change == Change::View {
            return self.set_view(view_of(scene));
        }
        self.contents.take();
        let mut valid = Vec::new();
        self.described.visit_assets(|_, asset| valid.extend(asset.data()));
        scene.validate_except(valid).map_err(refusal)?;
        let compile = || self.scene.update(&self.described, scene, change, &mut self.summary);
        let stale = self.backend.threads().install(compile);
        self.adopt(stale, scene.clone(), std::mem::swap)
    }

    /// Makes the next pictures those of another frame of the scene's animation, as [`Renderer::update`] would.
    pub fn set_frame(&mut self, frame: f64) -> Result<(), Error> {
        let mut view = view_of(&self.described);
        view.animation.frame = frame;
        self.set_view(view)
    }

    fn set_view(&mut self, mut view: Scene) -> Result<(), Error> {
        // A view has no media, and this one's name has not changed.
        let medium = view.camera.medium.take();
        view.validate().map_err(refusal)?;
        view.camera.medium = medium;
        self.scene.check_view(&view)?;
        let stale = self.backend.threads().install(|| self.scene.set_view(&view, &mut self.summary));
        self.adopt(stale, view, swap_views)
    }

    /// Has the device follow a compilation and swaps the `edited` description in, or else undoes the compilation.
    fn adopt(
        &mut self,
        compiled: Result<Stale, Error>,
        mut edited: Scene,
        swap: fn(&mut Scene, &mut Scene),
    ) -> Result<(), Error> {
        swap(&mut self.described, &mut edited);
        let outcome = compiled.and_then(|stale| {
            if stale.has(Bulk::Trees) {
                self.host_index.take();
            }
            let followed = self.backend.follow(&self.scene, stale, &mut self.summary.tree);
            // The CPU may stand in for a GPU that the scene has outgrown.
            followed.or_else(|_| Self::new(&self.described, &self.options).map(|renderer| *self = renderer))
        });
        if outcome.is_err() {
            swap(&mut self.described, &mut edited);
            let compiled = self.backend.threads().install(|| Compiled::new(&self.described));
            (self.scene, self.summary) = compiled.expect("this scene has been compiled before");
            // A GPU that fails here refuses to render until an update succeeds.
            let _ = self.backend.follow(&self.scene, Stale::ALL, &mut self.summary.tree);
        }
        outcome
    }
}

fn refusal(invalid: Invalid) -> Error {
    Error::Scene(invalid.to_string())
}
