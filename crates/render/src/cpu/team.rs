//! Threads that work on one round together, or one thread that has rounds of its own.

#![allow(unsafe_code)]

use std::ops::Range;
use std::sync::Mutex;

use etendue_kernel::SceneView;
use etendue_kernel::film::Batch;
use etendue_kernel::math::Rgb;
use etendue_kernel::round::Chore;
use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use super::wave::Wave;
use crate::Error;
use crate::memory::{self, Allocation, SharesMemory, Transfer};
use crate::rounds::{Appetite, Rig};

/// A round's light vertices then stay in a core's own cache.
const ROUND: u32 = 1 << 13;

/// One wave, or one for each thread of the pool that it is used in.
pub struct Team<'a> {
    pub waves: Vec<Mutex<Wave<'a>>>,
    pub level: Level,
}

impl SharesMemory for Team<'_> {}

impl Rig for Team<'_> {
    fn appetite(&self) -> Appetite {
        let blocks = if self.waves.len() == 1 { 1 } else { 2 * self.waves.len() as u32 };
        Appetite { round: ROUND, chains: 1 << 12, digit_bits: 11, blocks }
    }

    fn allocate(&mut self, bytes: usize) -> Result<Box<dyn Allocation>, Error> {
        memory::allocate_on_host(bytes)
    }

    fn transfer(&mut self) -> &mut dyn Transfer {
        self
    }

    fn flow(&mut self, scene: &SceneView, batch: Batch) -> Result<u64, Error> {
        /// Draining the wave at the end of such a share costs little.
        const LONGEST_SHARE: usize = 1 << 14;
        let (count, threads) = (batch.count as usize, self.waves.len());
        assert!(batch.count <= scene.round.radiance.len());
        // SAFETY: the buffer is in the host's memory, and steps reach it only through their lanes.
        let radiance = unsafe { std::slice::from_raw_parts_mut(scene.round.radiance.start(), count) };
        let follow = |wave: &Mutex<Wave>, first: usize, radiance: &mut [Rgb]| {
            let share = Batch { skipped: batch.skipped + first as u32, count: radiance.len() as u32, ..batch };
            wave.lock().expect("no thread panicked").drain(scene, share, radiance, &|| true).unwrap_or(0)
        };
        if threads == 1 {
            return Ok(follow(&self.waves[0], 0, radiance));
        }
        let share = count.div_ceil(count.div_ceil(LONGEST_SHARE).next_multiple_of(threads)).max(128);
        let own = || &self.waves[rayon::current_thread_index().unwrap_or(0)];
        Ok(radiance.par_chunks_mut(share).enumerate().map(|(n, radiance)| follow(own(), n * share, radiance)).sum())
    }

    fn chore(&mut self, scene: &SceneView, chore: Chore, count: u32) -> Result<(), Error> {
        let (level, threads) = (self.level, self.waves.len() as u32);
        if threads == 1 || count == 1 {
            run(level, scene, chore, 0..count);
        } else {
            let share = count.div_ceil(2 * threads);
            let firsts = (0..count.div_ceil(share)).into_par_iter().map(|n| n * share);
            firsts.for_each(|first| run(level, scene, chore, first..count.min(first + share)));
        }
        Ok(())
    }
}

fn run(level: Level, scene: &SceneView, chore: Chore, indices: Range<u32>) {
    dispatch!(level, _ => for index in indices {
        chore.run(scene, index);
    });
}
