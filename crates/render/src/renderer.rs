//! A scene made ready on a device.

use std::ops::ControlFlow;

use etendue_scene::Scene;

use crate::compile::Compiled;
use crate::device::{Backend, Candidates};
use crate::schedule::Schedule;
use crate::{DeviceInfo, Error, Film, Limit, Options, Progress, Summary};

/// A compiled scene on a device.
pub struct Renderer {
    scene: Compiled,
    backend: Backend,
    summary: Summary,
    device: DeviceInfo,
}

impl Renderer {
    /// Compiles a scene whose assets are loaded. The renderer keeps no reference to it.
    pub fn new(scene: &Scene, options: &Options) -> Result<Self, Error> {
        let candidates = Candidates::find(options.device)?;
        let threads = rayon::ThreadPoolBuilder::new().num_threads(options.threads.unwrap_or(0)).build()?;
        let (scene, mut summary) = threads.install(|| Compiled::new(scene))?;
        let backend = Backend::new(&scene, candidates, threads, options.instruction_set, &mut summary)?;
        Ok(Self { device: backend.info(), scene, backend, summary })
    }

    /// Figures about the scene.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    /// The device in use.
    pub fn device(&self) -> &DeviceInfo {
        &self.device
    }

    /// Renders a picture. `watch` is called many times a second, from any thread, and can end the render early.
    pub fn render(&self, limit: Limit, watch: &(dyn Fn(Progress) -> ControlFlow<()> + Sync)) -> Result<Film, Error> {
        let schedule = Schedule::new(self.scene.order, limit, watch);
        self.backend.render(&self.scene, &schedule)?;
        Ok(schedule.into_film())
    }
}
