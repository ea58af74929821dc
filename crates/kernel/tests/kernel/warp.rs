//! The warps against their densities. Planar ones are projected onto the sphere from the plane z = 1.

use std::f32::consts::{FRAC_1_PI, PI, TAU};

use etendue_kernel::math::{Direction, Vec2, Vec3, warp};
use fastrand::Rng;

use crate::chi_square;
use crate::support::random_square;

fn check_planar(warp: fn([f32; 2]) -> Vec2, pdf_area: fn(Vec2) -> f32) -> Result<(), String> {
    chi_square::check(
        |rng| Some(warp(random_square(rng)).extend(1.0).unit()),
        |ray| if ray.z > 0.0 { pdf_area(ray.truncate() / ray.z) / ray.z.powi(3) } else { 0.0 },
    )
}

#[test]
fn disk() -> Result<(), String> {
    check_planar(warp::disk, |point| f32::from(point.length_squared() < 1.0) * FRAC_1_PI)
}

#[test]
fn triangle() -> Result<(), String> {
    check_planar(warp::triangle, |Vec2 { x, y }| 2.0 * f32::from(x > 0.0 && y > 0.0 && x + y < 1.0))
}

#[test]
fn cosine_hemisphere() -> Result<(), String> {
    chi_square::check(|rng| Some(warp::cosine_hemisphere(random_square(rng))), warp::cosine_hemisphere_pdf_solid_angle)
}

#[test]
fn cone() -> Result<(), String> {
    [0.01, 0.4, 1.0, 2.0].into_iter().try_for_each(|depth| {
        let pdf_solid_angle = |ray: Vec3| f32::from(ray.z >= 1.0 - depth) / (TAU * depth);
        chi_square::check(|rng| Some(warp::cone(random_square(rng), depth)), pdf_solid_angle)
    })
}

#[test]
fn the_harness_rejects_wrong_densities() {
    let cosine = |rng: &mut Rng| Some(warp::cosine_hemisphere(random_square(rng)));
    let power = |exponent: f32| move |light: Vec3| light.z.max(0.0).powf(exponent) * (exponent + 1.0) / TAU;
    assert_eq!(chi_square::check(cosine, power(1.0)), Ok(()));
    assert!(
        chi_square::check(cosine, power(1.08)).unwrap_err().contains("chi-square"),
        "the right total, but the wrong shape"
    );
    assert!(chi_square::check(cosine, |light| 0.997 * light.z.max(0.0) / PI).unwrap_err().contains("predicts"));
    assert!(chi_square::check(cosine, |_| 0.0).is_err());
    assert!(chi_square::check(cosine, |_| f32::NAN).is_err());

    let narrow = |rng: &mut Rng| Some(warp::cone(random_square(rng), 1e-5));
    let cone = |depth: f32| {
        move |light: Vec3| f32::from(light.z > 0.0 && light.truncate().length_squared() < 2.0 * depth) / (TAU * depth)
    };
    assert_eq!(chi_square::check(narrow, cone(1e-5)), Ok(()));
    assert!(chi_square::check(narrow, cone(1.05e-5)).is_err());
}
