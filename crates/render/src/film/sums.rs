//! The sums of one picture's samples, with all that is needed to add more.

use bytemuck::{Pod, Zeroable};
use etendue_kernel::film::{Batch, RunSum};
use etendue_kernel::math::Rgb;
use etendue_kernel::round::Splats;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::PixelOrder;
use crate::rounds::Resting;

/// What a device returns for a batch.
#[derive(Debug, Default)]
pub(crate) struct Exposure {
    pub runs: Vec<RunSum>,
    pub rays: u64,
}

impl Exposure {
    pub fn of_samples(batch: Batch, radiance: &[Rgb], rays: u64) -> Self {
        Self { runs: radiance.chunks(batch.run_length() as usize).map(RunSum::of).collect(), rays }
    }
}

/// A place in the series of samples.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Cursor {
    /// The samples in each pixel of the passes before it.
    pub spp: u32,
    /// Of the pass that it is in.
    pub log2_spp: u32,
    /// The samples of that pass before it; 0 between passes.
    pub taken: u64,
}

impl Cursor {
    pub fn advance(&mut self, batch: &Batch, pixels: u64) {
        (self.log2_spp, self.taken) = (batch.log2_spp, self.taken + u64::from(batch.count));
        if self.taken == pixels << self.log2_spp {
            *self = Self { spp: self.spp + (1 << self.log2_spp), log2_spp: 0, taken: 0 };
        }
    }

    /// Whether a schedule could have left it so.
    pub fn is_within(self, pixels: u64) -> bool {
        let length = 1_u32.checked_shl(self.log2_spp).filter(|&length| self.spp.checked_add(length - 1).is_some());
        length.is_some_and(|length| {
            self.taken < pixels * u64::from(length) && self.taken.is_multiple_of(length.min(Batch::LONGEST_RUN).into())
        })
    }
}

/// What splats are the sum of.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Tally {
    /// The light paths or mutations behind each layer.
    pub samples: [u64; 2],
    /// A factor on the first layer.
    pub gain: f64,
}

/// The light that landed in any pixel.
#[derive(Clone, Debug, Default)]
pub(crate) struct SplatSums {
    /// As in the kernel's [`Splats`].
    pub sums: Vec<u128>,
    pub tally: Tally,
}

impl SplatSums {
    pub fn add(&mut self, sums: impl ExactSizeIterator<Item = u128>) {
        self.sums.resize(sums.len(), 0);
        self.sums.iter_mut().zip(sums).for_each(|(total, sum)| *total = total.saturating_add(sum));
    }

    fn mean(&self, pixel: usize, pixels: usize, channel: usize) -> f64 {
        let layers = self.sums.chunks(3 * pixels).zip(self.tally.samples).zip([self.tally.gain, 1.0]);
        let means =
            layers.map(|((sums, samples), gain)| sums[3 * pixel + channel] as f64 * gain / samples.max(1) as f64);
        means.fold(0.0, |total, mean| total + mean) * Splats::STEP * pixels as f64
    }
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Pixel {
    sum: [f64; 3],
    pub samples: u64,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Sums {
    /// In the order of rendering.
    pub pixels: Vec<Pixel>,
    /// The end of their samples.
    pub cursor: Cursor,
    pub splats: SplatSums,
    pub chains: Option<Resting>,
    pub rays: u64,
    pub non_finite_samples: u64,
}

impl Sums {
    pub fn new(order: PixelOrder) -> Self {
        Self { pixels: bytemuck::zeroed_vec(order.len() as usize), ..Self::default() }
    }

    /// Takes in the next batch, with the sum of each of its runs that has been rendered.
    pub fn add(&mut self, batch: &Batch, runs: impl IntoIterator<Item = Option<RunSum>>, rays: u64) {
        let length = batch.run_length();
        for (number, run) in (0..).zip(runs).filter_map(|(number, run)| Some((number, run?))) {
            let pixel = &mut self.pixels[batch.locate(number * length).0 as usize];
            pixel.sum = std::array::from_fn(|channel| pixel.sum[channel] + run.radiance[channel]);
            pixel.samples += u64::from(length);
            self.non_finite_samples += run.non_finite;
        }
        self.rays += rays;
        self.cursor.advance(batch, self.pixels.len() as u64);
    }

    pub fn mean_spp(&self) -> f64 {
        f64::from(self.cursor.spp) + self.cursor.taken as f64 / self.pixels.len() as f64
    }

    /// Of the pixel with this index, row by row.
    pub fn samples(&self, order: PixelOrder, index: usize) -> u64 {
        self.pixels[order.place_of(index)].samples
    }

    /// The value of the pixel with this index, row by row. One without samples is black.
    pub fn mean(&self, order: PixelOrder, index: usize) -> [f64; 3] {
        let Pixel { sum, samples } = self.pixels[order.place_of(index)];
        let splat = |channel| self.splats.mean(index, self.pixels.len(), channel);
        std::array::from_fn(|channel| sum[channel] / samples.max(1) as f64 + splat(channel))
    }

    /// A function of each pixel's value, row by row.
    pub fn map<T: Send>(&self, order: PixelOrder, function: impl Fn([f64; 3]) -> T + Sync) -> Vec<T> {
        (0..self.pixels.len())
            .into_par_iter()
            .with_min_len(1 << 12)
            .map(|index| function(self.mean(order, index)))
            .collect()
    }

    /// Takes in another shard. Each has learned its own weights for its splats, so they count as their mean.
    pub fn absorb(&mut self, other: &Self, order: PixelOrder) {
        self.pixels.par_iter_mut().zip(&other.pixels).enumerate().with_min_len(1 << 12).for_each(
            |(place, (pixel, more))| {
                let index = order.index_of(place as u32);
                for channel in 0..3 {
                    let splats = other.splats.mean(index, other.pixels.len(), channel) * more.samples as f64;
                    pixel.sum[channel] += more.sum[channel] + splats;
                }
                pixel.samples = pixel.samples.saturating_add(more.samples);
            },
        );
        self.cursor.spp = self.cursor.spp.saturating_add(other.cursor.spp);
        self.rays = self.rays.saturating_add(other.rays);
        self.non_finite_samples = self.non_finite_samples.saturating_add(other.non_finite_samples);
    }
}
