//! How much of a card a wave takes.

use etendue_kernel::film::{Batch, RunSum};
use etendue_kernel::gpu::Counters;
use etendue_kernel::math::Rgb;
use etendue_kernel::wave::{Class, queue, shadow};

use crate::compile::Compiled;

/// How large a wave is.
#[derive(Clone, Copy, PartialEq)]
pub struct Size {
    pub capacity: u32,
    pub batch: u32,
    pub shadow_queues: u32,
    pub runs: u32,
}

impl Size {
    /// From the best to the least that is worth having.
    ///
    /// A launch is a few rays for each thread that the card can hold, so it takes about as long on any card,
    /// and far less than a desktop's watchdog allows.
    pub fn options(resident_threads: u32, scene: &Compiled) -> impl Iterator<Item = Self> {
        const RAYS_A_THREAD: u32 = 12;
        /// Draining the queue at the end of a batch then takes a small share of the time.
        const QUEUES_A_BATCH: u32 = 16;
        let (shadow_queues, pixels) = (scene.shot.settings.shadow_rays.max(1), scene.order.len());
        // With many shadow rays a path, shading still needs enough paths to reach every processor.
        let best = (resident_threads * RAYS_A_THREAD / (1 + shadow_queues)).max(resident_threads / 4);
        (0..6).map(move |halvings| {
            let capacity = (best >> halvings).max(1).next_multiple_of(Batch::LONGEST_RUN);
            let batch = capacity * QUEUES_A_BATCH;
            // Runs shorter than the longest are whole pixels.
            Self { capacity, batch, shadow_queues, runs: pixels.min(batch).max(batch / Batch::LONGEST_RUN) }
        })
    }

    /// In the order of the fields of [`WaveMemory`](etendue_kernel::gpu::WaveMemory).
    pub fn buffers(&self) -> [usize; 7] {
        let rows = |count: usize| 4 * count * self.capacity as usize;
        [
            rows(queue::WORDS),
            rows(queue::WORDS),
            rows(shadow::WORDS * self.shadow_queues as usize),
            rows(Class::COUNT),
            size_of::<Rgb>() * self.batch as usize,
            size_of::<RunSum>() * self.runs as usize,
            size_of::<Counters>(),
        ]
    }

    /// The samples of a round: a full queue, since each needs memory for its light vertices.
    pub fn round(&self) -> u32 {
        self.capacity
    }

    pub fn bytes(&self) -> usize {
        self.buffers().iter().sum()
    }
}
