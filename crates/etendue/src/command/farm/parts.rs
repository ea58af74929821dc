//! The parts that a render is cut into, and which task has which.

use std::collections::HashSet;
use std::ops::RangeInclusive;

/// Tasks take the parts in turn, so that a costly stretch of an animation is spread over all of them.
pub struct Parts {
    /// `shard` or `frame`.
    pub kind: &'static str,
    pub numbers: RangeInclusive<u32>,
    pub tasks: u32,
}

impl Parts {
    /// One shard for each task, and at least one sample for each shard.
    pub fn shards(tasks: u32, spp: u32) -> Self {
        let tasks = tasks.min(spp);
        Self { kind: "shard", numbers: 0..=tasks - 1, tasks }
    }

    pub fn frames(tasks: u32, numbers: RangeInclusive<u32>) -> Self {
        Self { kind: "frame", tasks: tasks.min(numbers.end() - numbers.start() + 1), numbers }
    }

    pub fn are_shards(&self) -> bool {
        self.kind == "shard"
    }

    pub fn count(&self) -> usize {
        self.numbers.clone().count()
    }

    /// What a part's files are called.
    pub fn stem(&self, number: u32) -> String {
        format!("{}-{number}", self.kind)
    }

    /// The parts of one task that are not among these stems.
    pub fn left_to(&self, task: u32, done: &HashSet<String>) -> Vec<u32> {
        let own = self.numbers.clone().skip(task as usize).step_by(self.tasks as usize);
        own.filter(|&number| !done.contains(&self.stem(number))).collect()
    }

    pub fn unfinished_tasks(&self, done: &HashSet<String>) -> Vec<u32> {
        (0..self.tasks).filter(|&task| !self.left_to(task, done).is_empty()).collect()
    }
}
