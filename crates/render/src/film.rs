//! The sums of all samples so far.

use etendue_kernel::film::{Batch, RunSum};
use etendue_kernel::math::Rgb;
use etendue_kernel::round::Splats;
use rayon::prelude::*;

/// What a device returns for a batch.
#[derive(Debug)]
pub(crate) struct Exposure {
    pub batch: Batch,
    pub runs: Vec<RunSum>,
    pub rays: u64,
}

impl Exposure {
    pub fn of_samples(batch: Batch, radiance: &[Rgb], rays: u64) -> Self {
        Self { batch, runs: radiance.chunks(batch.run_length() as usize).map(RunSum::of).collect(), rays }
    }
}

/// What splats are the sum of.
#[derive(Clone, Copy, Debug, Default)]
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
    sums: Vec<u128>,
    tally: Tally,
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

#[derive(Clone, Copy, Debug, Default, bytemuck::Zeroable)]
struct Pixel {
    sum: [f64; 3],
    samples: u32,
}

/// A picture as the sums of its samples.
#[derive(Clone, Debug)]
pub struct Film {
    order: PixelOrder,
    pixels: Vec<Pixel>,
    pub(crate) splats: SplatSums,
    rays: u64,
    non_finite_samples: u64,
    pub(crate) interrupted: bool,
}

impl Film {
    pub(crate) fn new(order: PixelOrder) -> Self {
        let pixels = bytemuck::zeroed_vec(order.len() as usize);
        Self { order, pixels, splats: SplatSums::default(), rays: 0, non_finite_samples: 0, interrupted: false }
    }

    pub(crate) fn add(&mut self, Exposure { batch, runs, rays }: &Exposure) {
        let length = batch.run_length();
        for (number, run) in (0..).zip(runs) {
            let pixel = &mut self.pixels[batch.locate(number * length).0 as usize];
            pixel.sum = std::array::from_fn(|channel| pixel.sum[channel] + run.radiance[channel]);
            pixel.samples += length;
            self.non_finite_samples += run.non_finite;
        }
        self.rays += rays;
    }

    /// Takes in what one worker's splats are the sum of.
    pub(crate) fn count_splats(&mut self, tally: Tally, non_finite: u64) {
        let [first, second] = self.splats.tally.samples;
        self.splats.tally = Tally { samples: [first + tally.samples[0], second + tally.samples[1]], ..tally };
        self.non_finite_samples += non_finite;
    }

    /// Pixels in a row.
    pub fn width(&self) -> u32 {
        self.order.width
    }

    /// Rows.
    pub fn height(&self) -> u32 {
        self.order.height
    }

    /// The samples that every pixel has. After an interruption some have more.
    pub fn spp(&self) -> u32 {
        self.pixels.last().map_or(0, |pixel| pixel.samples)
    }

    /// The rays traced, shadow rays included.
    pub fn rays(&self) -> u64 {
        self.rays
    }

    /// The samples that were dropped for being infinite or NaN. Any at all are a fault of the renderer.
    pub fn non_finite_samples(&self) -> u64 {
        self.non_finite_samples
    }

    /// Whether the render was stopped before its limit.
    pub fn interrupted(&self) -> bool {
        self.interrupted
    }

    /// Linear RGB, row by row from the top. A pixel without samples is black.
    pub fn pixels(&self) -> Vec<[f32; 3]> {
        let mean = |index: u32| {
            let Pixel { sum, samples } = self.pixels[self.order.place(index % self.width(), index / self.width())];
            let splat = |channel| self.splats.mean(index as usize, self.pixels.len(), channel);
            std::array::from_fn(|channel| (sum[channel] / f64::from(samples.max(1)) + splat(channel)) as f32)
        };
        (0..self.order.len()).into_par_iter().map(mean).collect()
    }
}

/// The order in which pixels are rendered: strips from the top, each column by column, so that paths
/// in flight together start near each other.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PixelOrder {
    pub width: u32,
    pub height: u32,
}

impl PixelOrder {
    const STRIP: u32 = 8;

    pub fn of(film: &etendue_scene::Film) -> Self {
        Self { width: film.width, height: film.height }
    }

    pub fn len(self) -> u32 {
        self.width * self.height
    }

    /// Each pixel in order, with its row in the high half.
    pub fn table(self) -> Vec<u32> {
        let mut table = Vec::with_capacity(self.len() as usize);
        for top in (0..self.height).step_by(Self::STRIP as usize) {
            for column in 0..self.width {
                table.extend((top..self.height.min(top + Self::STRIP)).map(|row| row << 16 | column));
            }
        }
        table
    }

    pub fn place(self, column: u32, row: u32) -> usize {
        let top = row - row % Self::STRIP;
        (top * self.width + column * Self::STRIP.min(self.height - top) + row - top) as usize
    }
}
