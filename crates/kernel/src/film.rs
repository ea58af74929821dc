//! From pixels to sample positions, and from samples back to pixels.

use core::f32::consts::{SQRT_2, TAU};

use bytemuck::{Pod, Zeroable};

use crate::math::{Rgb, erf_inverse, exp, floor, max, sqrt, truncate};

/// The profile of a separable pixel filter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum FilterShape {
    /// Constant.
    Box,
    /// Linear.
    Tent,
    /// A Gaussian, cut off at four standard deviations.
    Gaussian,
}

/// A pixel filter. It is importance-sampled, so every sample has weight 1 in one pixel
/// (Ernst et al. 2006, "Filter Importance Sampling").
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Filter {
    /// The profile.
    pub shape: FilterShape,
    /// The reach in pixels; 0 puts every sample at the centre.
    pub radius: f32,
}

/// The share of a Gaussian within four standard deviations.
const COVERED: f32 = 0.999_936_64;

impl Filter {
    /// The density of [`Filter::offset`], within the radius.
    #[inline(always)]
    fn density(&self, offset: f32) -> f32 {
        let share = offset / self.radius;
        let density = match self.shape {
            FilterShape::Box => 0.5,
            FilterShape::Tent => max(1.0 - share.abs(), 0.0),
            FilterShape::Gaussian => exp(-8.0 * share * share) * (4.0 / (sqrt(TAU) * COVERED)),
        };
        density / self.radius
    }

    /// Along one axis, one of the pixels that a film position counts for, in proportion to the filter; and the sum of
    /// the filter over all of them. The pixel may be off the picture.
    #[inline(always)]
    pub fn pick_pixel(&self, position: f32, mut uniform: f32) -> (i32, f32) {
        let last = truncate(floor(position - 0.5 + self.radius));
        let (mut picked, mut total) = (last, 0.0);
        for pixel in truncate(floor(position - 0.5 - self.radius)) + 1..last + 1 {
            let weight = self.density(pixel as f32 + 0.5 - position);
            total += weight;
            let chance = if total > 0.0 { weight / total } else { 0.0 };
            (picked, uniform) = if uniform < chance {
                (pixel, uniform / chance)
            } else {
                (picked, (uniform - chance) / (1.0 - chance))
            };
        }
        (picked, total)
    }

    /// An offset from the pixel's centre, with the filter as its density.
    #[inline(always)]
    pub fn offset(&self, uniform: f32) -> f32 {
        let signed = 2.0 * uniform - 1.0;
        self.radius
            * match self.shape {
                FilterShape::Box => signed,
                FilterShape::Tent => (1.0 - sqrt(1.0 - signed.abs())).copysign(signed),
                FilterShape::Gaussian => erf_inverse(signed * COVERED) * (SQRT_2 / 4.0),
            }
    }
}

/// A stretch of a pass. A pass takes `2^log2_spp` samples in each pixel, and numbers them pixel by pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Batch {
    /// How many of the first pixel's samples belong to earlier batches; a multiple of [`Batch::run_length`].
    pub skipped: u32,
    /// How many samples the batch has; a multiple of [`Batch::run_length`].
    pub count: u32,
    /// The index, within each pixel, of the pass's first sample.
    pub first_index: u32,
    /// The logarithm of the pass's samples for each pixel.
    pub log2_spp: u32,
    /// The pixel of the batch's first sample, by its place in the order of rendering.
    pub first_pixel: u32,
}

impl Batch {
    /// The longest run of samples that a device sums by itself.
    pub const LONGEST_RUN: u32 = 64;

    /// The place of the pixel in the order of rendering, and the sample's index there, for a slot of the batch.
    #[inline(always)]
    pub fn locate(&self, slot: u32) -> (u32, u32) {
        let mask = (1_u32 << self.log2_spp) - 1;
        let number = self.skipped.wrapping_add(slot);
        (self.first_pixel.wrapping_add(number >> self.log2_spp), self.first_index.wrapping_add(number & mask))
    }

    /// How many consecutive samples, all of one pixel, are summed into each [`RunSum`].
    #[inline(always)]
    pub fn run_length(&self) -> u32 {
        (1 << self.log2_spp).min(Self::LONGEST_RUN)
    }
}

/// The sum of a run of samples.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct RunSum {
    /// Red, green and blue.
    pub radiance: [f64; 3],
    /// How many samples were not finite, and count as black.
    pub non_finite: u64,
}

impl RunSum {
    /// Sums samples in their order, so that the result does not depend on when each was finished.
    #[inline(always)]
    pub fn of(samples: &[Rgb]) -> Self {
        let mut sum = Self::default();
        for sample in samples {
            if sample.is_finite() {
                let [r, g, b] = sum.radiance;
                sum.radiance = [r + f64::from(sample.r), g + f64::from(sample.g), b + f64::from(sample.b)];
            } else {
                sum.non_finite += 1;
            }
        }
        sum
    }
}
