//! FLIP, the difference that a viewer sees when two pictures alternate.
//!
//! After Andersson et al. 2020, "FLIP: A Difference Evaluator for Alternating Images", and Andersson et al. 2021,
//! "Visualizing Errors in Rendered High Dynamic Range Images", which repeats it over a range of exposures.

mod color;
mod exposure;
mod feature;

use etendue_kernel::math::{clamp, max, pow};
use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use super::Range;
use super::filter::Plane;
use crate::Picture;

/// The error of each pixel, from 0 to 1.
pub fn errors(test: &Picture, reference: &Picture, range: Range, pixels_per_degree: f32) -> Vec<f32> {
    let (colors, features) = (color::Viewer::new(pixels_per_degree), feature::Viewer::new(pixels_per_degree));
    let (width, pixels) = (test.width() as usize, test.pixels().len());
    let gains = match range {
        Range::Ldr => vec![None],
        Range::Hdr => exposure::gains(reference).into_iter().map(Some).collect(),
    };
    let mut shown = [(); 2].map(|()| [(); 3].map(|()| Plane { width, values: vec![0.0; pixels] }));
    let mut errors = vec![0.0; pixels];
    for gain in gains {
        show(test, gain, &mut shown[0]);
        show(reference, gain, &mut shown[1]);
        let [test, reference] = &shown;
        errors.par_chunks_mut(width).enumerate().for_each(|(row, errors)| {
            dispatch!(Level::new(), _ => {
                let color_errors = colors.errors(test, reference, row);
                let feature_errors = features.errors(&test[0], &reference[0], row);
                for ((error, color), feature) in errors.iter_mut().zip(color_errors).zip(feature_errors) {
                    *error = max(pow(color, 1.0 - feature), *error);
                }
            })
        });
    }
    errors
}

/// Fills the opponent channels of a picture as a display shows it: tone-mapped after a gain, or just clipped.
fn show(picture: &Picture, gain: Option<f32>, planes: &mut [Plane; 3]) {
    let width = picture.width() as usize;
    let [luminance, red_green, blue_yellow] = planes.each_mut().map(|plane| plane.values.par_chunks_mut(width));
    let rows = (picture.pixels().par_chunks(width), luminance, red_green, blue_yellow);
    rows.into_par_iter().for_each(|(pixels, luminance, red_green, blue_yellow)| {
        dispatch!(Level::new(), _ => {
            let display = |value: f32| clamp(gain.map_or(value, |gain| exposure::tone_map(gain * value)), 0.0, 1.0);
            for (((&[r, g, b], y), cx), cz) in pixels.iter().zip(luminance).zip(red_green).zip(blue_yellow) {
                [*y, *cx, *cz] = color::opponent([display(r), display(g), display(b)]);
            }
        })
    });
}
