//! A scene made ready on a device.

use std::ops::ControlFlow;

use etendue_scene::Scene;

use crate::compile::Compiled;
use crate::cpu::{Cpu, InstructionSet};
use crate::schedule::Schedule;
use crate::{Error, Film, Limit, Progress, Summary};

/// Where to render.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Device {
    /// On the GPUs if there are any and the scene fits them, otherwise on the CPU.
    #[default]
    Auto,
    /// On the CPU.
    Cpu,
    /// On NVIDIA GPUs.
    Cuda,
}

/// How to use the machine. None of it changes what the picture converges to.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Where to render.
    pub device: Device,
    /// How many threads the CPU uses; by default one for each core.
    pub threads: Option<usize>,
    /// The CPU's vector instructions; by default the best it has.
    pub instruction_set: InstructionSet,
}

/// The device that a renderer uses.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DeviceInfo {
    /// `cpu` or `cuda`.
    pub kind: &'static str,
    /// For people.
    pub description: String,
}

/// A compiled scene on a device.
pub struct Renderer {
    scene: Compiled,
    cpu: Cpu,
    summary: Summary,
    device: DeviceInfo,
}

impl Renderer {
    /// Compiles a scene whose assets are loaded. The renderer keeps no reference to it.
    pub fn new(scene: &Scene, options: &Options) -> Result<Self, Error> {
        if options.device == Device::Cuda {
            return Err(Error::Gpu("this build has no GPU code".into()));
        }
        let threads = rayon::ThreadPoolBuilder::new().num_threads(options.threads.unwrap_or(0)).build()?;
        let (scene, mut summary) = threads.install(|| Compiled::new(scene))?;
        let cpu = Cpu::new(&scene, threads, options.instruction_set, &mut summary.tree);
        let device = DeviceInfo { kind: "cpu", description: cpu.description() };
        Ok(Self { scene, cpu, summary, device })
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
        self.cpu.render(&self.scene, &schedule)?;
        Ok(schedule.into_film())
    }
}
