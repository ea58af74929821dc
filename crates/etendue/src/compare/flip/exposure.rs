//! The exposures at which HDR-FLIP looks at two pictures, and the tone curve that shows them.

use etendue_kernel::math::{Rgb, clamp, polynomial};
use rayon::prelude::*;

use crate::Picture;

// Narkowicz's fit to the ACES curve, of 0.6 times the input, as a ratio of quadratics.
const NUMERATOR: [f32; 3] = [0.0, 0.6 * 0.03, 0.6 * 0.6 * 2.51];
const DENOMINATOR: [f32; 3] = [0.14, 0.6 * 0.59, 0.6 * 0.6 * 2.43];

/// A displayed value that is bright, yet still shows detail.
const BRIGHT: f32 = 0.85;

#[inline(always)]
pub fn tone_map(value: f32) -> f32 {
    // The curve is flat long before this bound, which keeps the squares finite.
    let value = clamp(value, 0.0, 1e9);
    polynomial(value, NUMERATOR) / polynomial(value, DENOMINATOR)
}

/// Factors about a stop apart, from the one that makes the reference's brightest pixel [`BRIGHT`] to the one that
/// does so for its median.
pub fn gains(reference: &Picture) -> Vec<f32> {
    let mut luminances: Vec<f32> =
        reference.pixels().par_iter().map(|&pixel| Rgb::from(pixel).luminance().max(f32::EPSILON)).collect();
    let middle = luminances.len() / 2;
    let (_, &mut median, brighter) = luminances.select_nth_unstable_by(middle, f32::total_cmp);
    let brightest = brighter.iter().copied().fold(median, f32::max).min(f32::MAX);

    let [c, b, a] = [0, 1, 2].map(|power| NUMERATOR[power] - BRIGHT * DENOMINATOR[power]);
    let bright_input = (-b + (b * b - 4.0 * a * c).sqrt()) / (2.0 * a);
    let (first, last) = ((bright_input / brightest).log2(), (bright_input / median.min(brightest)).log2());
    let count = (last - first).ceil().max(2.0);
    (0..count as u32).map(|step| (first + (last - first) * step as f32 / (count - 1.0)).exp2()).collect()
}
