//! The polynomial functions against double precision.

use std::f64::consts::TAU;

use etendue_kernel::math::{self, Direction, Frame, Vec3};
use fastrand::Rng;

use crate::support::random_direction;

fn steps(from: f32, to: f32) -> impl Iterator<Item = f32> {
    (0..=20_000_u16).map(move |step| from + (to - from) * (f32::from(step) / 20_000.0))
}

/// Positive numbers of every magnitude.
fn magnitudes() -> impl Iterator<Item = f32> {
    steps(-125.0, 127.0).map(f32::exp2)
}

/// Bounds the error relative to the exact value plus `floor`.
#[track_caller]
fn compare(
    inputs: impl Iterator<Item = f32>,
    ours: impl Fn(f32) -> f32,
    exact: impl Fn(f64) -> f64,
    tolerance: f64,
    floor: f64,
) {
    for x in inputs {
        let (found, expected) = (f64::from(ours(x)), exact(f64::from(x)));
        assert!((found - expected).abs() <= tolerance * (expected.abs() + floor), "at {x}: {found}, not {expected}");
    }
}

#[test]
fn sine_and_cosine() {
    compare(steps(-3.0, 3.0), |x| math::sin_cos_turns(x).0, |x| (TAU * x).sin(), 3e-7, 1e-6);
    compare(steps(-3.0, 3.0), |x| math::sin_cos_turns(x).1, |x| (TAU * x).cos(), 3e-7, 1e-6);
}

#[test]
fn exponential() {
    compare(steps(-87.0, 88.0), math::exp, f64::exp, 4e-7, 0.0);
    assert_eq!([math::exp(0.0), math::exp(-88.0), math::exp(f32::NEG_INFINITY)], [1.0, 0.0, 0.0]);
    assert!(math::exp(f32::INFINITY).is_finite());
}

#[test]
fn logarithm() {
    compare(magnitudes().chain(steps(0.5, 2.0)), math::ln, f64::ln, 3e-7, 0.0);
    assert!(math::ln(0.0).is_finite());
}

#[test]
fn exponential_and_logarithm_near_zero() {
    let inputs = || steps(-100.0, -0.01).flat_map(|power| [power.exp2(), -power.exp2()]).chain(steps(-0.9, 9.0));
    compare(inputs(), math::exp_m1, f64::exp_m1, 1e-6, 0.0);
    compare(inputs(), math::ln_1p, f64::ln_1p, 5e-7, 0.0);
}

#[test]
fn power() {
    for exponent in [0.0, 0.4, 2.4, -3.0] {
        compare(steps(0.01, 10.0), |x| math::pow(x, exponent), |x| x.powf(exponent.into()), 3e-6, 0.0);
    }
    assert_eq!(math::pow(0.0, 2.0), 0.0);
}

#[test]
fn inverse_trigonometry() {
    for other in [-7.0, -1e-3, 0.0, 1.0] {
        compare(steps(-9.0, 9.1), |y| math::atan2(y, other), |y| y.atan2(other.into()), 4e-7, 0.0);
        compare(
            steps(-9.0, 9.1),
            |x| math::turns(other, x),
            |x| (f64::from(other).atan2(x) / TAU).rem_euclid(1.0),
            4e-7,
            0.0,
        );
    }
    compare(steps(-1.0, 1.0), math::acos, f64::acos, 4e-7, 0.0);
    assert_eq!(math::atan2(0.0, 0.0), 0.0);
}

#[test]
fn error_function_and_its_inverse() {
    compare(steps(-6.0, 6.0), math::erf, statrs::function::erf::erf, 6e-7, 1.0);
    let near_one = steps(-23.0, -1.0).map(|power| 1.0 - power.exp2());
    compare(steps(-0.999, 0.999).chain(near_one), math::erf_inverse, statrs::function::erf::erf_inv, 5e-7, 0.0);
    assert!(math::erf_inverse(1.0).is_finite() && math::erf_inverse(-1.0).is_finite());
}

#[test]
fn rounding() {
    compare(steps(-1000.0, 1000.0), math::floor, f64::floor, 0.0, 0.0);
    compare(steps(-1000.0, 1000.0), |x| math::truncate(x) as f32, f64::trunc, 0.0, 0.0);
    assert_eq!([f32::INFINITY, f32::NAN].map(math::truncate), [1 << 30, -(1 << 30)]);
}

#[test]
fn vectors_of_any_length_become_unit() {
    let direction = Vec3::new(2.0, -3.0, 6.0) / 7.0;
    for length in magnitudes() {
        assert!((direction * length).unit_or(Vec3::X).abs_diff_eq(direction, 1e-6), "at length {length}");
    }
    for none in [Vec3::ZERO, Vec3::NAN, Vec3::INFINITY] {
        assert_eq!(none.unit_or(Vec3::X), Vec3::X);
    }
}

#[test]
fn frames_are_orthonormal_and_right_handed() {
    let mut rng = Rng::with_seed(1);
    let random: Vec<_> = (0..1000).map(|_| random_direction(&mut rng)).collect();
    for normal in [Vec3::Z, -Vec3::Z, Vec3::X].into_iter().chain(random) {
        let along = random_direction(&mut rng);
        let frames = [along, normal, Vec3::ZERO].map(|along| Frame::along(normal, along));
        assert!(frames[0].to_local(along).x > 0.0 && frames[0].to_local(along).y.abs() < 1e-5);
        for frame in frames.into_iter().chain([Frame::around(normal)]) {
            assert!(frame.tangent.cross(frame.bitangent).abs_diff_eq(normal, 1e-5), "{frame:?}");
            assert!(frame.to_world(frame.to_local(along)).abs_diff_eq(along, 1e-5), "{frame:?}");
        }
    }
}
