//! The devices that a machine has, and the choice among them.

use etendue_scene::Structure;
use rayon::ThreadPool;

use crate::compile::{Bulk, Compiled, Stale};
use crate::cpu::{Cpu, InstructionSet};
use crate::gpu::{self, Card, Gpus};
use crate::guiding::Lesson;
use crate::rounds::Plan;
use crate::schedule::Schedule;
use crate::{Error, Summary, TreeSummary};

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
    /// As `Cuda`, or with `fall_back` as `Auto`, on a machine with these cards.
    #[cfg(feature = "emulator")]
    Emulated {
        /// The cards.
        emulator: gpu::Emulator,
        /// Whether the CPU may stand in.
        fall_back: bool,
    },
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

/// A device.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DeviceInfo {
    /// `cpu` or `cuda`.
    pub kind: &'static str,
    /// For people: what it is, or why it cannot be used.
    pub description: String,
    /// Whether it can render.
    pub usable: bool,
}

/// The CPU and each GPU; or, if there is no GPU, the reason.
pub fn devices() -> Vec<DeviceInfo> {
    let cpu = crate::cpu::describe(rayon::current_num_threads(), InstructionSet::default());
    let describe = |card: Result<Box<dyn Card>, Error>| {
        let description = card.and_then(|card| {
            // This loads the GPU code, which is where a driver may still refuse.
            card.stream()?;
            Ok(format!("{}, {} MiB free", card.name(), card.free_bytes()? >> 20))
        });
        let usable = description.is_ok();
        DeviceInfo { kind: "cuda", description: description.unwrap_or_else(|reason| reason.to_string()), usable }
    };
    let cards = gpu::cards().unwrap_or_else(|reason| vec![Err(reason)]);
    [DeviceInfo { kind: "cpu", description: cpu, usable: true }]
        .into_iter()
        .chain(cards.into_iter().map(describe))
        .collect()
}

/// The cards that a choice of device has found.
pub(crate) struct Candidates {
    cards: Vec<Box<dyn Card>>,
    /// Why other cards of the machine are left out.
    refusals: Vec<String>,
    fall_back: bool,
}

impl Candidates {
    pub fn find(device: Device, structure: Structure) -> Result<Self, Error> {
        let needs_cpu = structure != Structure::Bvh;
        let (found, fall_back) = match device {
            Device::Cpu => (Vec::new(), true),
            Device::Auto if needs_cpu => (Vec::new(), true),
            _ if needs_cpu => return Err(no_gpu(Error::Gpu("only the accelerator `bvh` runs there".into()))),
            Device::Auto => (gpu::cards().unwrap_or_default(), true),
            Device::Cuda => (gpu::cards().map_err(no_gpu)?, false),
            #[cfg(feature = "emulator")]
            Device::Emulated { emulator, fall_back } => {
                ((0..emulator.cards).map(|_| Ok(Box::new(emulator) as _)).collect(), fall_back)
            }
        };
        let refusals: Vec<String> = found.iter().filter_map(|card| Some(card.as_ref().err()?.to_string())).collect();
        let cards: Vec<_> = found.into_iter().flatten().collect();
        if cards.is_empty() && !fall_back {
            return Err(no_gpu(Error::Gpu(refusals.join("; "))));
        }
        Ok(Self { cards, refusals, fall_back })
    }
}

fn no_gpu(reason: Error) -> Error {
    Error::Gpu(format!("cannot render on a GPU: {reason}"))
}

/// The device in use, with what it keeps of a scene.
pub(crate) enum Backend {
    Cpu(Cpu),
    Gpus(Gpus, ThreadPool),
}

impl Backend {
    pub fn new(
        scene: &Compiled,
        Candidates { cards, mut refusals, fall_back }: Candidates,
        threads: ThreadPool,
        instruction_set: InstructionSet,
        summary: &mut Summary,
    ) -> Result<Self, Error> {
        summary.warnings.append(&mut refusals);
        if !cards.is_empty() {
            match Gpus::new(cards, scene, &threads, &mut summary.tree, &mut summary.warnings) {
                Ok(gpus) => return Ok(Self::Gpus(gpus, threads)),
                Err(reason) if fall_back => summary.warnings.push(format!("rendering on the CPU: {reason}")),
                Err(reason) => return Err(no_gpu(reason)),
            }
        }
        Ok(Self::Cpu(Cpu::new(scene, threads, instruction_set, &mut summary.tree)))
    }

    pub fn threads(&self) -> &ThreadPool {
        match self {
            Self::Cpu(cpu) => &cpu.threads,
            Self::Gpus(_, threads) => threads,
        }
    }

    /// Takes up a changed scene.
    pub fn follow(&mut self, scene: &Compiled, stale: Stale, summary: &mut TreeSummary) -> Result<(), Error> {
        match self {
            Self::Cpu(cpu) if stale.has(Bulk::Trees) => cpu.rebuild(scene, summary),
            Self::Cpu(_) => {}
            Self::Gpus(gpus, threads) => threads.install(|| gpus.follow(scene, stale, summary))?,
        }
        Ok(())
    }

    pub fn info(&self) -> DeviceInfo {
        let (kind, description) = match self {
            Self::Cpu(cpu) => ("cpu", cpu.description()),
            Self::Gpus(gpus, _) => ("cuda", gpus.description()),
        };
        DeviceInfo { kind, description, usable: true }
    }

    /// The most samples in each pixel that a pass may have. On the CPU a round never has two of one pixel, so that the
    /// picture does not depend on where a render was stopped.
    pub fn longest_pass(&self, plan: Option<&Plan>) -> u32 {
        let round = if let Self::Gpus(gpus, _) = self { gpus.round() } else { 0 };
        plan.map_or(u32::MAX, |plan| plan.longest_pass(round))
    }

    pub fn teach(&self, scene: &Compiled, lesson: &Lesson, go_on: &(dyn Fn() -> bool + Sync)) -> Result<(), Error> {
        match self {
            Self::Cpu(cpu) => cpu.teach(scene, lesson, go_on),
            Self::Gpus(gpus, _) => gpus.teach(lesson, go_on),
        }
    }

    pub fn render(&self, scene: &Compiled, plan: Option<&Plan>, schedule: &Schedule) -> Result<(), Error> {
        match self {
            Self::Cpu(cpu) => cpu.render(scene, plan, schedule),
            Self::Gpus(gpus, _) => gpus.render(plan, schedule),
        }
    }
}
