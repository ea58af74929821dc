//! The variance of each pixel, from how the means of successive stretches of samples differ.
//!
//! It needs only the picture, so it serves any method. The update is that of Chan, Golub and LeVeque 1979, "Updating
//! Formulae and a Pairwise Algorithm for Computing Sample Variances".

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

/// Added to a squared value, as in the relative mean squared error, so that dark pixels do not count for too much.
const FLOOR: f64 = 0.01;
const CHUNK: usize = 1 << 12;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Moments {
    mean: [f64; 3],
    /// The sum, over the stretches, of their length times the square of their distance from the mean.
    squares: [f64; 3],
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Spread {
    /// Row by row; empty before the first stretch.
    #[serde(skip)]
    pub moments: Vec<Moments>,
    /// The samples in each pixel of all stretches.
    pub spp: u32,
    stretches: u32,
    /// The root of the mean relative variance.
    pub noise: Option<f64>,
}

impl Spread {
    pub fn without_pixels(&self) -> Self {
        Self { moments: Vec::new(), ..*self }
    }

    pub fn summary(&self) -> Summary {
        Summary { spp: self.spp, noise: self.noise }
    }

    /// Takes the samples since the last call as one stretch, given the mean of all `spp` in each pixel.
    pub fn extend(&mut self, pixels: usize, spp: u32, mean: impl Fn(usize) -> [f64; 3] + Sync) {
        let Some(length) = spp.checked_sub(self.spp).filter(|&length| length > 0) else { return };
        let weight = f64::from(spp) * f64::from(self.spp) / f64::from(length);
        self.moments.resize(pixels, Moments::zeroed());
        self.moments.par_iter_mut().with_min_len(CHUNK).enumerate().for_each(|(index, moments)| {
            let (mean, old) = (mean(index), *moments);
            let squares = std::array::from_fn(|at| old.squares[at] + weight * (mean[at] - old.mean[at]).powi(2));
            *moments = Moments { mean, squares };
        });
        (self.spp, self.stretches) = (spp, self.stretches.saturating_add(1));
        self.summarise();
    }

    /// Takes in the stretches of another shard.
    pub fn absorb(&mut self, other: &Self) {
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
        self.summarise();
    }

    /// Of the mean of so many samples, in the pixel with this index; 0 until there are two stretches.
    pub fn variance(&self, index: usize, samples: u64) -> [f64; 3] {
        let count = f64::from(self.stretches.max(2) - 1) * samples.max(1) as f64;
        self.moments.get(index).map_or([0.0; 3], |moments| moments.squares.map(|squares| squares / count))
    }

    fn summarise(&mut self) {
        let relative =
            |moments: &Moments| (0..3).map(|at| moments.squares[at] / (moments.mean[at].powi(2) + FLOOR)).sum::<f64>();
        // Fixed chunks, so that the sum does not depend on the threads.
        let sums: Vec<f64> = self.moments.par_chunks(CHUNK).map(|chunk| chunk.iter().map(relative).sum()).collect();
        let count = 3.0 * self.moments.len() as f64 * f64::from(self.spp) * (f64::from(self.stretches) - 1.0);
        self.noise = (count > 0.0).then(|| (sums.iter().sum::<f64>() / count).sqrt());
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
