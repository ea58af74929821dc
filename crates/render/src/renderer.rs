//! A scene made ready on a device.

mod rays;
mod update;

use std::sync::OnceLock;

use etendue_kernel::film::Batch;
use etendue_scene::Scene;

use crate::compile::Compiled;
use crate::cpu::Index;
use crate::device::{Backend, Candidates};
use crate::film::{Contents, Record, Setup};
use crate::sampling::Sampling;
use crate::{DeviceInfo, Error, Film, Goal, Options, PathStory, Run, Summary, Watch};

/// A compiled scene on a device.
pub struct Renderer {
    /// What `scene` was compiled from.
    described: Scene,
    options: Options,
    /// Its hashes, once a film has needed them.
    contents: OnceLock<Contents>,
    pub(crate) scene: Compiled,
    pub(crate) backend: Backend,
    /// For the rays that users ask about while GPUs render.
    host_index: OnceLock<Index>,
    summary: Summary,
    device: DeviceInfo,
}

impl Renderer {
    /// Compiles a scene whose assets are loaded. The renderer keeps a clone of it, which shares their data.
    pub fn new(scene: &Scene, options: &Options) -> Result<Self, Error> {
        Self::owning(scene.clone(), options)
    }

    /// The same without the clone, which for a million instances is hundreds of megabytes.
    pub fn owning(described: Scene, options: &Options) -> Result<Self, Error> {
        let candidates = Candidates::find(options.device, described.accelerator.structure)?;
        let threads = rayon::ThreadPoolBuilder::new().num_threads(options.threads.unwrap_or(0)).build()?;
        let (scene, mut summary) = threads.install(|| Compiled::new(&described))?;
        let backend = Backend::new(&scene, candidates, threads, options.instruction_set, &mut summary)?;
        let (host_index, contents) = (OnceLock::new(), OnceLock::new());
        Ok(Self {
            host_index,
            contents,
            device: backend.info(),
            described,
            options: options.clone(),
            scene,
            backend,
            summary,
        })
    }

    /// Figures about the scene.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    /// The device in use.
    pub fn device(&self) -> &DeviceInfo {
        &self.device
    }

    /// Makes the next pictures of `bdpt` show one strategy [s, t], with or without its weight; or all of them.
    /// It lasts until the next update or frame.
    pub fn set_strategy(&mut self, strategy: Option<[u32; 2]>, weighted: bool) {
        if let Some(plan) = &mut self.scene.shot.plan {
            plan.show(strategy, weighted);
        }
    }

    /// Renders a picture, to its goal or until `watch` stops it. A [`Run`] can also pause and go on.
    pub fn render(&self, goal: impl Into<Goal>, watch: Watch) -> Result<Film, Error> {
        let mut run = Run::new(self, goal.into())?;
        run.advance(watch)?;
        Ok(run.into_film())
    }

    pub(crate) fn record(&self) -> Record {
        let contents = self.contents.get_or_init(|| self.backend.threads().install(|| Contents::of(&self.described)));
        Record { setup: Setup::of(&self.described), contents: contents.clone() }
    }

    /// What happens along each path that a render of `spp` samples takes in one pixel, were it not guided. It needs a
    /// renderer on the CPU.
    pub fn trace_pixel(&self, [column, row]: [u32; 2], spp: u32) -> Result<impl Iterator<Item = PathStory>, Error> {
        let order = self.scene.order;
        if column >= order.width || row >= order.height {
            return Err(Error::Scene(format!(
                "pixel {column},{row} is outside the {}x{} picture",
                order.width, order.height
            )));
        }
        if self.scene.shot.plan.is_some() {
            return Err(Error::Scene("this integrator's pixels do not have paths of their own; use `path`".into()));
        }
        let Backend::Cpu(cpu) = &self.backend else { return Err(Error::Gpu("only the CPU can trace a pixel".into())) };
        let first_pixel = order.place(column, row) as u32;
        let batch = move |first_index| Batch { skipped: 0, count: 1, first_index, log2_spp: 0, first_pixel };
        Ok((0..spp).map(move |sample| {
            cpu.trace_sample(&self.scene, Sampling { strata: Some(spp), view: None }, batch(sample))
        }))
    }
}
