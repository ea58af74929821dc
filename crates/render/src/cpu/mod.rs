//! The CPU as a device: each thread advances a wave of its own.

mod brute_force;
mod bsdf;
mod columns;
mod instruction_set;
mod journal;
mod kd;
mod pages;
mod rays;
mod search;
mod sweep;
mod team;
#[cfg(test)]
mod tests;
mod trace;
mod tracer;
mod transpose;
mod wave;

use std::sync::Mutex;

pub use bsdf::{Bsdf, BsdfSample, BsdfValue};
use etendue_kernel::SceneView;
use etendue_kernel::film::Batch;
use etendue_kernel::math::Rgb;
pub use instruction_set::InstructionSet;
use rayon::ThreadPool;
pub use rays::{Intersection, Ray, RayBatch, intersect};
pub use tracer::Index;

use self::team::Team;
use self::tracer::Tracer;
use crate::compile::{Compiled, Host};
use crate::film::Exposure;
use crate::guiding::{Briefing, Lesson};
use crate::rounds::{self, Canvas, Plan, Work};
use crate::sampling::Sampling;
use crate::schedule::{Schedule, Worker};
use crate::{Error, PathStory, TreeSummary};

pub fn describe(threads: usize, instruction_set: InstructionSet) -> String {
    format!("CPU, {threads} thread{}, {}", if threads == 1 { "" } else { "s" }, instruction_set.name())
}

pub struct Cpu {
    pub threads: ThreadPool,
    instruction_set: InstructionSet,
    pub index: Index,
}

impl Cpu {
    pub fn new(
        scene: &Compiled,
        threads: ThreadPool,
        instruction_set: InstructionSet,
        summary: &mut TreeSummary,
    ) -> Self {
        let index = threads.install(|| Index::new(&scene.geometry, scene.accelerator, summary));
        Self { threads, instruction_set, index }
    }

    /// Follows geometry that has moved.
    pub fn rebuild(&mut self, scene: &Compiled, summary: &mut TreeSummary) {
        self.index = self.threads.install(|| Index::new(&scene.geometry, scene.accelerator, summary));
    }

    pub fn description(&self) -> String {
        describe(self.threads.current_num_threads(), self.instruction_set)
    }

    pub fn render(&self, scene: &Compiled, plan: Option<&Plan>, schedule: &Schedule) -> Result<(), Error> {
        let view = Self::view(scene, schedule.stint.sampling, schedule.briefing);
        if let Some(plan) = plan {
            return self.render_rounds(&view, plan, schedule);
        }
        // Long enough that draining the wave at a batch's end costs little, unless threads would then have no work.
        let share = scene.order.len().saturating_mul(schedule.stint.spp) / self.threads.current_num_threads() as u32;
        let batch_size = share.clamp(columns::CAPACITY as u32, 1 << 16).next_multiple_of(Batch::LONGEST_RUN);
        let work =
            || schedule.employ(&mut Solo { wave: self.wave(&view), scene: &view, radiance: Vec::new(), batch_size });
        self.threads.broadcast(|_| work()).into_iter().collect()
    }

    fn render_rounds(&self, scene: &SceneView, plan: &Plan, schedule: &Schedule) -> Result<(), Error> {
        let team = |size| self.team(scene, size);
        let canvas = Canvas::new(&mut team(0), plan)?;
        let work = |size| rounds::work(&mut team(size), scene, plan, &canvas, schedule);
        match plan.work {
            Work::Private => self.threads.broadcast(|_| work(1)).into_iter().collect(),
            _ => self.threads.install(|| work(self.threads.current_num_threads())),
        }?;
        canvas.deliver(&mut team(0), schedule)
    }

    pub fn teach(&self, scene: &Compiled, lesson: &Lesson, go_on: &(dyn Fn() -> bool + Sync)) -> Result<(), Error> {
        let (view, threads) =
            (Self::view(scene, Sampling::LESSON, lesson.briefing()), self.threads.current_num_threads());
        self.threads
            .broadcast(|_| lesson.attend(&mut self.team(&view, 1), &view, threads as u32, go_on))
            .into_iter()
            .collect()
    }

    fn view<'a>(scene: &'a Compiled, sampling: Sampling, briefing: Briefing<'a>) -> SceneView<'a> {
        let memory = &mut Host::default();
        SceneView { guidance: briefing.view(memory), ..sampling.fit(scene.view(memory)) }
    }

    fn team(&self, scene: &SceneView, size: usize) -> Team<'_> {
        Team { waves: (0..size).map(|_| Mutex::new(self.wave(scene))).collect(), level: self.instruction_set.0 }
    }

    /// Follows a batch of one sample.
    pub fn trace_sample(&self, scene: &Compiled, sampling: Sampling, batch: Batch) -> PathStory {
        let view = Self::view(scene, sampling, Briefing::default());
        let mut wave = self.wave(&view);
        wave.journal = Some(journal::Journal::new(scene));
        let mut radiance = [Rgb::BLACK];
        wave.drain(&view, batch, &mut radiance, &|| true);
        let radiance = radiance[0].to_array();
        PathStory { vertices: wave.journal.map_or(Vec::new(), |journal| journal.vertices), radiance }
    }

    fn wave(&self, scene: &SceneView) -> wave::Wave<'_> {
        wave::Wave::new(
            Tracer::new(&self.index, self.instruction_set),
            self.instruction_set,
            scene.settings.shadow_rays,
        )
    }
}

/// A thread whose samples need nothing of each other.
struct Solo<'a> {
    wave: wave::Wave<'a>,
    scene: &'a SceneView<'a>,
    radiance: Vec<Rgb>,
    batch_size: u32,
}

impl Worker for Solo<'_> {
    fn batch_size(&self) -> u32 {
        self.batch_size
    }

    fn render(&mut self, batch: Batch, go_on: &dyn Fn() -> bool) -> Result<Option<Exposure>, Error> {
        self.radiance.clear();
        self.radiance.resize(batch.count as usize, Rgb::BLACK);
        let rays = self.wave.drain(self.scene, batch, &mut self.radiance, go_on);
        Ok(rays.map(|rays| Exposure::of_samples(batch, &self.radiance, rays)))
    }
}
