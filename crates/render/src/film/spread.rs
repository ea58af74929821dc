//! The variance of each pixel, from how the means of successive stretches of samples differ.
//!
//! It needs only the picture, so it serves any method. The update is that of Chan, Golub and LeVeque 1979, "Updating
//! Formulae and a Pairwise Algorithm for Computing Sample Variances".

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{PixelOrder, Sums, resting};

/// Added to a squared value, as in the relative mean squared error, so that dark pixels do not count for too much.
pub const FLOOR: f64 = 0.01;
const CHUNK: usize = 1 << 12;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Moments {
    mean: [f64; 3],
    /// The variance of one sample, times the stretches less one.
    squares: [f64; 3],
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Spread {
    /// Row by row; empty before the first stretch.
    #[serde(skip)]
    pub moments: Vec<Moments>,
    /// For each [tile](super::resting::tiling), 1 if its pixels sit out the stretch under way; empty if none do.
    #[serde(skip)]
    pub resting: Vec<u8>,
    /// The samples of all stretches, in a pixel that has sat out none.
    pub spp: u32,
    stretches: u32,
    /// The root of the mean relative variance.
    pub noise: Option<f64>,
}

impl Spread {
    pub fn without_pixels(&self) -> Self {
        Self { moments: Vec::new(), resting: Vec::new(), ..*self }
    }

    pub fn summary(&self) -> Summary {
        Summary { spp: self.spp, noise: self.noise }
    }

    /// Takes the samples that the sums have gained since the last call, which must be some, as one stretch.
    pub fn extend(&mut self, order: PixelOrder, sums: &Sums) {
        let length = sums.cursor.spp - self.spp;
        let (length, earlier, tiling) = (f64::from(length), f64::from(self.stretches), resting::tiling(order));
        self.moments.resize(order.len() as usize, Moments::zeroed());
        self.moments.par_iter_mut().with_min_len(CHUNK).enumerate().for_each(|(index, moments)| {
            let (mean, samples, old) = (sums.mean(order, index), sums.samples(order, index) as f64, *moments);
            let has_rested = self.resting.get(tiling.of_index(index)) == Some(&1);
            // A stretch counts by its length, since later samples are less noisy where a render learns.
            let share = if has_rested { 0.0 } else { (length / samples).max(1.0 / earlier).min(1.0) };
            let squares = std::array::from_fn(|at| {
                let known = old.squares[at] / (earlier - 1.0).max(1.0);
                let found = samples * (samples - length).max(0.0) / length * (mean[at] - old.mean[at]).powi(2);
                (known + (found - known) * share) * earlier
            });
            *moments = Moments { mean, squares };
        });
        (self.spp, self.stretches) = (sums.cursor.spp, self.stretches.saturating_add(1));
        self.summarise(|index| sums.samples(order, index));
    }

    /// Takes in the stretches of another shard, whose samples the sums have already.
    pub fn absorb(&mut self, other: &Self, order: PixelOrder, sums: &Sums) {
        if other.spp == 0 {
            return;
        }
        let share = f64::from(other.spp) / (f64::from(self.spp) + f64::from(other.spp));
        self.moments.resize(other.moments.len(), Moments::zeroed());
        for (own, more) in self.moments.iter_mut().zip(&other.moments) {
            for at in 0..3 {
                let step = more.mean[at] - own.mean[at];
                own.squares[at] += more.squares[at] + step * step * share * f64::from(self.spp);
                own.mean[at] += step * share;
            }
        }
        (self.spp, self.stretches) =
            (self.spp.saturating_add(other.spp), self.stretches.saturating_add(other.stretches));
        // A stopped shard has samples beyond its last stretch, and a pixel that rested has fewer.
        let spp = u64::from(self.spp);
        self.summarise(|index| sums.samples(order, index).min(spp));
    }

    /// Of the mean of so many samples, in the pixel with this index; 0 until there are two stretches.
    pub fn variance(&self, index: usize, samples: u64) -> [f64; 3] {
        let count = f64::from(self.stretches.max(2) - 1) * samples.max(1) as f64;
        self.moments.get(index).map_or([0.0; 3], |moments| moments.squares.map(|squares| squares / count))
    }

    /// Of one sample there, over the square of the pixel's value; the mean of the channels.
    pub fn relative_variance(&self, index: usize) -> f64 {
        let (variance, mean) = (self.variance(index, 1), self.moments[index].mean);
        (0..3).map(|at| variance[at] / (mean[at].powi(2) + FLOOR)).sum::<f64>() / 3.0
    }

    fn summarise(&mut self, samples: impl Fn(usize) -> u64 + Sync) {
        let relative = |index: usize| self.relative_variance(index) / samples(index).max(1) as f64;
        // Fixed chunks, so that the sum does not depend on the threads.
        let pixels = self.moments.len();
        let chunk = |number: usize| (number * CHUNK..pixels.min((number + 1) * CHUNK)).map(relative).sum();
        let sums: Vec<f64> = (0..pixels.div_ceil(CHUNK)).into_par_iter().map(chunk).collect();
        self.noise = (self.stretches > 1).then(|| (sums.iter().sum::<f64>() / pixels as f64).sqrt());
    }
}

/// The noise when it was last measured.
#[derive(Clone, Copy)]
pub(crate) struct Summary {
    spp: u32,
    noise: Option<f64>,
}

impl Summary {
    pub fn noise_at(self, spp: f64) -> Option<f64> {
        self.noise.map(|noise| noise * (f64::from(self.spp) / spp.max(1.0)).sqrt())
    }
}
