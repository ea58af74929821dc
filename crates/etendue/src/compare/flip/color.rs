//! FLIP's colour pipeline: blur as the eye does, then measure distance in a perceptual space.

use std::f32::consts::PI;

use etendue_kernel::math::{clamp, pow, sqrt, square};

use crate::compare::filter::{Kernel, Plane};

type Matrix = [[f32; 3]; 3];

/// Linear sRGB to CIE XYZ, each relative to that of white.
const TO_XYZ: Matrix = [
    [0.433_887_35, 0.376_224, 0.189_888_65],
    [0.212_639, 0.715_168_7, 0.072_192_3],
    [0.017_750_04, 0.109_447_6, 0.872_802_3],
];
const TO_RGB: Matrix = [
    [3.080_399, -1.537_383, -0.543_016],
    [-0.921_223_3, 1.875_967_5, 0.045_255_8],
    [0.052_873_9, -0.203_977, 1.151_103_1],
];

// The eye's contrast sensitivity for each opponent channel is a sum of Gaussians. These are their `b`, in degrees²,
// and for blue-yellow, which has two, their `a`.
const ACHROMATIC: f32 = 0.0047;
const RED_GREEN: f32 = 0.0053;
const BLUE_YELLOW: [(f32, f32); 2] = [(34.1, 0.04), (13.5, 0.025)];

/// Distances are raised to this power; then the first `KNEE` of their range gives the first `KNEE_ERROR` of the error.
const COMPRESSION: f32 = 0.7;
const KNEE: f32 = 0.4;
const KNEE_ERROR: f32 = 0.95;

/// The colour vision of a viewer at one distance.
pub struct Viewer {
    achromatic: Kernel,
    red_green: Kernel,
    blue_yellow: [Kernel; 2],
    /// The share of the first blue-yellow Gaussian in their sum, which is not separable by itself.
    first_share: f32,
    greatest_distance: f32,
}

impl Viewer {
    pub fn new(pixels_per_degree: f32) -> Self {
        let radius = (3.0 * (BLUE_YELLOW[0].1 / (2.0 * PI * PI)).sqrt() * pixels_per_degree).ceil() as i32;
        let gaussian = |b: f32| move |offset: f32| (-square(PI * offset / pixels_per_degree) / b).exp();
        let kernel = |b: f32| Kernel::normalized(radius, gaussian(b));
        let [first, second] = BLUE_YELLOW.map(|(a, b)| {
            a * (PI / b).sqrt() * square((-radius..=radius).map(|offset| gaussian(b)(offset as f32)).sum())
        });
        Self {
            achromatic: kernel(ACHROMATIC),
            red_green: kernel(RED_GREEN),
            blue_yellow: BLUE_YELLOW.map(|(_, b)| kernel(b)),
            first_share: first / (first + second),
            greatest_distance: distance(hunt_lab([0.0, 1.0, 0.0]), hunt_lab([0.0, 0.0, 1.0])),
        }
    }

    /// The colour errors in a row, from the pictures' opponent channels.
    #[inline(always)]
    pub fn errors(&self, test: &[Plane; 3], reference: &[Plane; 3], row: usize) -> Vec<f32> {
        let width = test[0].width;
        let (test, reference) = (self.perceive(test, row), self.perceive(reference, row));
        let (test, reference) =
            (test.each_ref().map(|row| &row[..width]), reference.each_ref().map(|row| &row[..width]));
        let mut errors = vec![0.0; width];
        for (x, error) in errors.iter_mut().enumerate() {
            let at = |lab: [&[f32]; 3]| [lab[0][x], lab[1][x], lab[2][x]];
            let share = distance(at(test), at(reference)) / self.greatest_distance;
            let past_knee = KNEE_ERROR + (share - KNEE) * ((1.0 - KNEE_ERROR) / (1.0 - KNEE));
            *error = if share < KNEE { share * (KNEE_ERROR / KNEE) } else { past_knee };
        }
        errors
    }

    /// A row as the viewer sees it, in the channels of [`hunt_lab`].
    #[inline(always)]
    fn perceive(&self, planes: &[Plane; 3], row: usize) -> [Vec<f32>; 3] {
        let mut first = self.achromatic.blur(&planes[0], row);
        let mut second = self.red_green.blur(&planes[1], row);
        let mut third = self.blue_yellow[0].blur(&planes[2], row);
        let narrow = self.blue_yellow[1].blur(&planes[2], row);
        for (((first, second), third), narrow) in first.iter_mut().zip(&mut second).zip(&mut third).zip(narrow) {
            let blue_yellow = narrow + self.first_share * (*third - narrow);
            let [r, g, b] = transform(&TO_RGB, [*first + *second, *first, *first - blue_yellow]);
            [*first, *second, *third] = hunt_lab([clamp(r, 0.0, 1.0), clamp(g, 0.0, 1.0), clamp(b, 0.0, 1.0)]);
        }
        [first, second, third]
    }
}

/// The opponent space YyCxCz, without its scales and offset, which blurring does not care about.
#[inline(always)]
pub fn opponent(rgb: [f32; 3]) -> [f32; 3] {
    let [x, y, z] = transform(&TO_XYZ, rgb);
    [y, x - y, y - z]
}

/// CIE L*a*b*, with chroma scaled by lightness for the Hunt effect.
#[inline(always)]
fn hunt_lab(rgb: [f32; 3]) -> [f32; 3] {
    let [x, y, z] = transform(&TO_XYZ, rgb);
    let (x, y, z) = (lab_curve(x), lab_curve(y), lab_curve(z));
    let lightness = 116.0 * y - 16.0;
    [lightness, 5.0 * lightness * (x - y), 2.0 * lightness * (y - z)]
}

#[inline(always)]
fn lab_curve(value: f32) -> f32 {
    const DELTA: f32 = 6.0 / 29.0;
    if value > DELTA * DELTA * DELTA { pow(value, 1.0 / 3.0) } else { value / (3.0 * DELTA * DELTA) + 4.0 / 29.0 }
}

/// The HyAB distance, compressed.
#[inline(always)]
fn distance(a: [f32; 3], b: [f32; 3]) -> f32 {
    pow((a[0] - b[0]).abs() + sqrt(square(a[1] - b[1]) + square(a[2] - b[2])), COMPRESSION)
}

#[inline(always)]
fn transform(matrix: &Matrix, [a, b, c]: [f32; 3]) -> [f32; 3] {
    let dot = |row: [f32; 3]| row[0] * a + row[1] * b + row[2] * c;
    [dot(matrix[0]), dot(matrix[1]), dot(matrix[2])]
}
