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

    /// The mean errors.
    pub fn metrics(&self) -> Metrics {
        let mse = self.mean(|pixel| self.channels(pixel).iter().map(|(a, b)| (a - b).powi(2)).sum::<f64>() / 3.0);
        Metrics {
            mse,
            relative_mse: self.mean(|pixel| self.relative_error(pixel)),
            psnr: -10.0 * mse.log10(),
            flip: self.mean(|pixel| self.flip[pixel].into()),
        }
    }

    /// The values of the test and the reference that are compared, for each channel of a pixel.
    fn channels(&self, pixel: usize) -> [(f64, f64); 3] {
        let value = |linear| f64::from(if self.range == Range::Ldr { srgb::encode(linear) } else { linear });
        let (test, reference) = (self.test.pixels()[pixel], self.reference.pixels()[pixel]);
        [0, 1, 2].map(|channel| (value(test[channel]), value(reference[channel])))
    }

    fn relative_error(&self, pixel: usize) -> f64 {
        self.channels(pixel).iter().map(|(a, b)| (a - b).powi(2) / (b * b + DARK)).sum::<f64>() / 3.0
    }

    /// Sums row by row, so that the result does not depend on the threads.
    fn mean(&self, of_pixel: impl Fn(usize) -> f64 + Sync) -> f64 {
        let (width, height) = (self.test.width() as usize, self.test.height() as usize);
        let row_sum = |row: usize| (row * width..(row + 1) * width).map(&of_pixel).sum::<f64>();
        (0..height).into_par_iter().map(row_sum).collect::<Vec<_>>().iter().sum::<f64>() / self.flip.len() as f64
    }
}
