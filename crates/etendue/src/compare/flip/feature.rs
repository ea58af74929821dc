//! FLIP's feature pipeline: edges and points that one picture has and the other lacks.

use std::f32::consts::FRAC_1_SQRT_2;

use etendue_kernel::math::{max, sqrt, square};

use crate::compare::filter::{Kernel, Plane};

/// The width of the eye's edge detector, from peak to trough, in degrees.
const DETECTOR_WIDTH: f32 = 0.082;

/// The feature detectors of a viewer at one distance: a Gaussian and its first two derivatives.
pub struct Viewer {
    gaussian: Kernel,
    edge: Kernel,
    point: Kernel,
}

impl Viewer {
    pub fn new(pixels_per_degree: f32) -> Self {
        let deviation = 0.5 * DETECTOR_WIDTH * pixels_per_degree;
        let radius = (3.0 * deviation).ceil() as i32;
        let gaussian = |offset: f32| (-0.5 * square(offset / deviation)).exp();
        Self {
            gaussian: Kernel::normalized(radius, gaussian),
            edge: Kernel::normalized(radius, |offset| -offset * gaussian(offset)),
            point: Kernel::normalized(radius, |offset| (square(offset / deviation) - 1.0) * gaussian(offset)),
        }
    }

    /// The feature errors in a row, from the pictures' luminances.
    #[inline(always)]
    pub fn errors(&self, test: &Plane, reference: &Plane, row: usize) -> Vec<f32> {
        let [mut errors, test_points] = self.detect(test, row);
        let [edges, points] = self.detect(reference, row);
        for (((error, edge), test_point), point) in errors.iter_mut().zip(edges).zip(test_points).zip(points) {
            *error = sqrt(FRAC_1_SQRT_2 * max((*error - edge).abs(), (test_point - point).abs()));
        }
        errors
    }

    /// The strengths of edges and of points in a row.
    #[inline(always)]
    fn detect(&self, luminance: &Plane, row: usize) -> [Vec<f32>; 2] {
        let smoothed = self.gaussian.down(luminance, row);
        let mut strengths = [self.edge.along(&smoothed), self.point.along(&smoothed)];
        for (strengths, detector) in strengths.iter_mut().zip([&self.edge, &self.point]) {
            for (across, down) in strengths.iter_mut().zip(self.gaussian.along(&detector.down(luminance, row))) {
                *across = sqrt(square(*across) + square(down));
            }
        }
        strengths
    }
}
