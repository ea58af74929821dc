//! When lessons are taken, and whether they are worth it.

use serde::{Deserialize, Serialize};

use super::report::Pair;

/// There is no lesson before so many samples, so previews do not wait.
const FIRST_AFTER: f64 = (1 << 17) as f64;
/// Little is left to learn after so many paths. They are also the most that a shard must trace before it starts.
const MOST_PATHS: u32 = 1 << 23;
/// Following the cells takes about this much longer.
const STEERING_COST: f64 = 1.25;
/// An early gain like this often grows past that.
const PROMISING: f64 = 1.08;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Progress {
    /// Those of all lessons.
    paths: u32,
    /// The variance of the last few, and how much more it would have been without steering.
    variance: u64,
    spared: i64,
}

impl Progress {
    pub fn paths(self) -> u32 {
        self.paths
    }

    /// The paths of the next lesson. Small ones let each build on the last, and large ones have less overhead.
    pub fn lesson_size(self) -> u32 {
        (self.paths / 4).next_power_of_two().clamp(1 << 14, 1 << 17)
    }

    /// The share of what is known of the picture that outlasts it.
    pub fn kept(self) -> f64 {
        f64::from(self.paths) / f64::from(self.paths + self.lesson_size() / 2)
    }

    pub fn advance<'a>(&mut self, pairs: impl Iterator<Item = &'a Pair>) {
        let [variance, spared] =
            pairs.fold([0.0; 2], |[a, b], pair| [a + f64::from(pair.error), b + f64::from(pair.spared)]);
        self.variance = self.variance / 2 + (variance as u64).min(1 << 60);
        self.spared = self.spared / 2 + (spared as i64).clamp(-1 << 60, 1 << 60);
        self.paths += self.lesson_size();
    }

    fn gain(self) -> f64 {
        1.0 + self.spared as f64 / self.variance.max(1) as f64
    }

    pub fn steering_pays(self) -> bool {
        self.gain() > STEERING_COST
    }

    /// The index of the sample before which the next lesson is taken, if there is one.
    ///
    /// Lessons grow with the root of the samples, so their share of the work falls. Where they do not pay, or at first
    /// promise to, they come far later.
    pub fn next_lesson(self, pixels: u32) -> Option<u32> {
        let is_hopeful = self.paths < 1 << 17 || (self.paths < 1 << 19 && self.gain() > PROMISING);
        let pace = if is_hopeful || self.steering_pays() { 65536.0 } else { 2048.0 };
        let samples = (f64::from(self.paths).powi(2) / pace).max(FIRST_AFTER);
        let index = (samples / f64::from(pixels)).ceil() as u32;
        // Round numbers keep passes long.
        index.checked_next_multiple_of(1 << index.ilog2().saturating_sub(2)).filter(|_| self.paths < MOST_PATHS)
    }
}
