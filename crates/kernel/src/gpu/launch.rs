//! What every launch is given.

use bytemuck::{Pod, Zeroable};

use super::Trees;
use crate::SceneView;
use crate::film::{Batch, RunSum};
use crate::math::Rgb;
use crate::round::Chore;
use crate::wave::Class;

/// The one parameter of every entry point.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Launch<'a> {
    /// The scene.
    pub scene: SceneView<'a>,
    /// Its trees.
    pub trees: Trees<'a>,
    /// The wave.
    pub wave: WaveMemory,
    /// The samples that the wave is working through.
    pub batch: Batch,
    /// The work of the entry point `chore`, for as many indices as the batch has samples.
    pub chore: Chore,
}

/// Where a wave is, in the device's memory. Each store has `capacity` words for each word of its layout.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct WaveMemory {
    /// The queue.
    pub queue: *mut u32,
    /// The queue as it was before the last sort.
    pub unsorted: *mut u32,
    /// The shadow queues; at least one.
    pub shadows: *mut u32,
    /// For each class, room for `capacity` lanes of the unsorted queue.
    pub members: *mut u32,
    /// The radiance of each sample of the batch.
    pub radiance: *mut Rgb,
    /// The sum of each run of the batch.
    pub sums: *mut RunSum,
    /// How much work there is.
    pub counters: *mut Counters,
    /// The most paths in the queue.
    pub capacity: u32,
}

/// The state of a wave's queues.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Counters {
    /// The rays traced for this batch. The host reads it as the first word.
    pub rays: u64,
    /// The paths that go on from the last bounce.
    pub survivors: u32,
    /// The paths in the queue once it is refilled.
    pub len: u32,
    /// The samples started before that refill.
    pub started: u32,
    /// The next ray that a tracer has to take: of the queue, and of the shadow queues.
    pub next_ray: [u32; 2],
    /// Where each class starts in the sorted order. What is left over pads the counters to eight bytes.
    pub class_starts: [u32; Class::COUNT | 1],
    /// The paths of each class so far, each count on a cache line of its own.
    pub class_counts: [[u32; 32]; Class::COUNT],
}

impl Counters {
    /// For a wave that has yet to start a batch.
    pub fn new(batch: &Batch, capacity: u32) -> Self {
        Self { len: batch.count.min(capacity), ..Self::zeroed() }
    }

    /// Whether every sample of the batch is started and has ended.
    pub fn is_finished(&self) -> bool {
        self.len == 0
    }
}
