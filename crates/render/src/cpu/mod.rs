//! The CPU as a device: each thread advances a wave of its own.

mod columns;
mod instruction_set;
mod pages;
mod sweep;
mod trace;
mod transpose;
mod wave;

use std::time::Instant;

pub use instruction_set::InstructionSet;
use rayon::ThreadPool;

use crate::compile::{Compiled, Host};
use crate::schedule::Schedule;
use crate::{Error, TreeSummary};

pub fn describe(threads: usize, instruction_set: InstructionSet) -> String {
    format!("CPU, {threads} thread{}, {}", if threads == 1 { "" } else { "s" }, instruction_set.name())
}

pub struct Cpu {
    threads: ThreadPool,
    instruction_set: InstructionSet,
    forest: trace::Forest,
}

impl Cpu {
    pub fn new(
        scene: &Compiled,
        threads: ThreadPool,
        instruction_set: InstructionSet,
        summary: &mut TreeSummary,
    ) -> Self {
        let started = Instant::now();
        let forest = threads.install(|| trace::Forest::new(&scene.geometry, summary));
        summary.build_seconds = started.elapsed().as_secs_f64();
        Self { threads, instruction_set, forest }
    }

    pub fn description(&self) -> String {
        describe(self.threads.current_num_threads(), self.instruction_set)
    }

    pub fn render(&self, scene: &Compiled, schedule: &Schedule) -> Result<(), Error> {
        let scene = scene.view(&mut Host::default());
        let work = |_: rayon::BroadcastContext| {
            let tracer = trace::Tracer::new(&self.forest, self.instruction_set);
            schedule.employ(&mut wave::Wave::new(&scene, tracer, self.instruction_set))
        };
        self.threads.broadcast(work).into_iter().collect()
    }
}
