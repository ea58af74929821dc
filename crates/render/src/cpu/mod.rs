//! The CPU as a device: each thread advances a wave of its own.

mod brute_force;
mod columns;
mod instruction_set;
mod journal;
mod kd;
mod pages;
mod search;
mod sweep;
#[cfg(test)]
mod tests;
mod trace;
mod tracer;
mod transpose;
mod wave;

use std::time::Instant;

use etendue_kernel::SceneView;
use etendue_kernel::film::Batch;
pub use instruction_set::InstructionSet;
use rayon::ThreadPool;

use self::tracer::{Index, Tracer};
use crate::compile::{Compiled, Host};
use crate::schedule::{Schedule, Worker};
use crate::{Error, Limit, PathStory, TreeSummary};

pub fn describe(threads: usize, instruction_set: InstructionSet) -> String {
    format!("CPU, {threads} thread{}, {}", if threads == 1 { "" } else { "s" }, instruction_set.name())
}

pub struct Cpu {
    pub threads: ThreadPool,
    instruction_set: InstructionSet,
    index: Index,
}

impl Cpu {
    pub fn new(
        scene: &Compiled,
        threads: ThreadPool,
        instruction_set: InstructionSet,
        summary: &mut TreeSummary,
    ) -> Self {
        let started = Instant::now();
        let index = threads.install(|| Index::new(&scene.geometry, scene.accelerator, summary));
        summary.build_seconds = started.elapsed().as_secs_f64();
        Self { threads, instruction_set, index }
    }

    /// Follows geometry that has moved.
    pub fn rebuild(&mut self, scene: &Compiled, summary: &mut TreeSummary) {
        let started = Instant::now();
        self.index = self.threads.install(|| Index::new(&scene.geometry, scene.accelerator, summary));
        summary.build_seconds = started.elapsed().as_secs_f64();
    }

    pub fn description(&self) -> String {
        describe(self.threads.current_num_threads(), self.instruction_set)
    }

    pub fn render(&self, scene: &Compiled, schedule: &Schedule) -> Result<(), Error> {
        let scene = schedule.limit.fit(scene.view(&mut Host::default()));
        self.threads.broadcast(|_| schedule.employ(&mut self.wave(&scene))).into_iter().collect()
    }

    /// Follows a batch of one sample.
    pub fn trace_sample(&self, scene: &Compiled, limit: Limit, batch: Batch) -> PathStory {
        let view = limit.fit(scene.view(&mut Host::default()));
        let mut wave = self.wave(&view);
        wave.journal = Some(journal::Journal::new(scene));
        let sums = wave.render(batch, &|| true).into_iter().flatten().flat_map(|exposure| exposure.runs);
        let radiance = sums.last().unwrap_or_default().radiance.map(|channel| channel as f32);
        PathStory { vertices: wave.journal.map_or(Vec::new(), |journal| journal.vertices), radiance }
    }

    fn wave<'a>(&'a self, scene: &'a SceneView<'a>) -> wave::Wave<'a> {
        wave::Wave::new(scene, Tracer::new(&self.index, self.instruction_set), self.instruction_set)
    }
}
