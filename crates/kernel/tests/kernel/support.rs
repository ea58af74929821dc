//! Small things that many tests need.

use std::fmt::Debug;

use etendue_kernel::math::{Direction, Rgb, Vec3};
use fastrand::Rng;

/// The direction at `polar` degrees from z and `azimuth` degrees from x.
pub fn direction(polar: f32, azimuth: f32) -> Vec3 {
    let ((sin, cos), (y, x)) = (polar.to_radians().sin_cos(), azimuth.to_radians().sin_cos());
    Vec3::new(sin * x, sin * y, cos)
}

pub fn random_square(rng: &mut Rng) -> [f32; 2] {
    [rng.f32(), rng.f32()]
}

pub fn random_direction(rng: &mut Rng) -> Vec3 {
    direction((2.0 * rng.f32() - 1.0).acos().to_degrees(), 360.0 * rng.f32()).unit()
}

/// Points that fill the unit cube evenly, for quadrature: a stratified coordinate and two of Roberts' R₂ sequence.
pub fn even_points(count: u32) -> impl Iterator<Item = [f32; 3]> {
    (0..count).map(move |index| {
        let steps = [1.0 / f64::from(count), 0.754_877_666_246_692_7, 0.569_840_290_998_053_2];
        steps.map(|step| (((f64::from(index) + 0.5) * step).fract() as f32).min(etendue_kernel::math::ONE_BELOW))
    })
}

/// Requires a relative error within `tolerance`, or an absolute one within a thousandth of that.
#[track_caller]
pub fn assert_close(found: f32, expected: f32, tolerance: f32, context: impl Debug) {
    let close = (found - expected).abs() <= tolerance * (expected.abs() + 1e-3);
    assert!(close, "found {found}, expected {expected}: {context:?}");
}

#[track_caller]
pub fn assert_same_color(found: Rgb, expected: Rgb, tolerance: f32, context: impl Debug) {
    for (found, expected) in found.to_array().into_iter().zip(expected.to_array()) {
        assert_close(found, expected, tolerance, &context);
    }
}
