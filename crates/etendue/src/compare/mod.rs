//! How far a picture is from a reference.

mod filter;
mod flip;
mod map;

pub use map::{ErrorMap, heat_color};
use rayon::prelude::*;
use serde::Serialize;

use crate::Picture;
use crate::picture::srgb;

/// FLIP's standard viewer, 0.7 m from a screen that is 0.7 m and 3840 pixels wide.
pub const DEFAULT_PIXELS_PER_DEGREE: f32 = 3840.0 * std::f32::consts::PI / 180.0;

/// Added to the squared reference, so that black does not dominate the relative error.
const DARK: f64 = 0.01;

/// What is compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Range {
    /// What a display shows: sRGB values, clipped at white. FLIP is LDR-FLIP.
    Ldr,
    /// Linear values of any brightness. FLIP is HDR-FLIP.
    Hdr,
}

/// Errors, as means over all pixels and channels.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Metrics {
    /// `(test − reference)²`.
    pub mse: f64,
    /// `(test − reference)² / (reference² + 0.01)`.
    pub relative_mse: f64,
    /// `−10 log₁₀ mse` in decibels; infinite for equal pictures.
    pub psnr: f64,
    /// The difference that a viewer sees when flipping between the two, from 0 to 1.
    pub flip: f64,
}

/// The pictures differ in size.
#[derive(Debug, thiserror::Error)]
#[error("the picture is {}x{} and its reference is {}x{}", test[0], test[1], reference[0], reference[1])]
pub struct SizeMismatch {
    test: [u32; 2],
    reference: [u32; 2],
}

/// Two pictures and their errors.
pub struct Comparison<'a> {
    test: &'a Picture,
    reference: &'a Picture,
    range: Range,
    flip: Vec<f32>,
}

impl<'a> Comparison<'a> {
    /// Compares them for a viewer who sees `pixels_per_degree` pixels in one degree.
    pub fn new(
        test: &'a Picture,
        reference: &'a Picture,
        range: Range,
        pixels_per_degree: f32,
    ) -> Result<Self, SizeMismatch> {
        let size = |picture: &Picture| [picture.width(), picture.height()];
        if size(test) != size(reference) {
            return Err(SizeMismatch { test: size(test), reference: size(reference) });
        }
        Ok(Self { test, reference, range, flip: flip::errors(test, reference, range, pixels_per_degree) })
    }

    /// The mean errors. They are summed row by row, so that they do not depend on the threads.
    pub fn metrics(&self) -> Metrics {
        let row_sums = |(row, flip): (usize, &[f32])| {
            let pairs = self.row(row);
            let flip = flip.iter().copied().map(f64::from);
            [pairs.iter().map(Pair::squared_error).sum(), pairs.iter().map(Pair::relative_error).sum(), flip.sum()]
        };
        let rows: Vec<[f64; 3]> = self.flip.par_chunks(self.test.width() as usize).enumerate().map(row_sums).collect();
        let [mse, relative_mse, flip] =
            [0, 1, 2].map(|metric| rows.iter().map(|row| row[metric]).sum::<f64>() / self.flip.len() as f64);
        Metrics { mse, relative_mse, psnr: -10.0 * mse.log10(), flip }
    }

    fn row(&self, row: usize) -> Vec<Pair> {
        let width = self.test.width() as usize;
        let [test, reference] = [self.test, self.reference].map(|picture| {
            let mut pixels = picture.pixels()[row * width..][..width].to_vec();
            if self.range == Range::Ldr {
                srgb::encode_all(pixels.as_flattened_mut(), 1.0);
            }
            pixels
        });
        test.into_iter().zip(reference).map(|(test, reference)| Pair { test, reference }).collect()
    }
}

/// The values that are compared at one pixel.
struct Pair {
    test: [f32; 3],
    reference: [f32; 3],
}

impl Pair {
    fn difference(&self, channel: usize) -> f64 {
        f64::from(self.test[channel]) - f64::from(self.reference[channel])
    }

    fn squared_error(&self) -> f64 {
        (0..3).map(|channel| self.difference(channel).powi(2)).sum::<f64>() / 3.0
    }

    fn relative_error(&self) -> f64 {
        let error = |channel| self.difference(channel).powi(2) / (f64::from(self.reference[channel]).powi(2) + DARK);
        (0..3).map(error).sum::<f64>() / 3.0
    }
}
