//! Phong, Ward and Cook-Torrance against their papers' formulas, in double precision.

use std::f64::consts::PI;

use etendue_kernel::bsdf::{CookTorrance, Phong, Scatter, Transport, Ward};
use etendue_kernel::math::{Rgb, Vec3};
use fastrand::Rng;

use super::closed_forms::fresnel;
use super::laws::{self, albedo};
use super::{BLACK, CLAY, WHITE, pairs};
use crate::support::{assert_close, assert_same_color, direction, random_direction};

type Vector = [f64; 3];

fn dot(a: Vector, b: Vector) -> f64 {
    a.into_iter().zip(b).map(|(a, b)| a * b).sum()
}

fn sum(a: Vector, b: Vector) -> Vector {
    std::array::from_fn(|axis| a[axis] + b[axis])
}

/// Compares a model that has no diffuse lobe with a BRDF.
fn compare(bsdf: impl Scatter, brdf: impl Fn(Vector, Vector) -> f64) {
    let mut rng = Rng::with_seed(5);
    for _ in 0..5000 {
        let [view, light] = [(); 2].map(|()| random_direction(&mut rng)).map(|ray| ray.with_z(ray.z.abs()));
        let expected = brdf(view.to_array().map(f64::from), light.to_array().map(f64::from)) as f32 * light.z;
        assert_close(bsdf.eval(view, light, Transport::Radiance).value.g, expected, 2e-4, (view, light));
    }
}

#[test]
fn phong() {
    compare(Phong::new(BLACK, Rgb::splat(0.6), 12.0), |[x, y, z], light| {
        0.6 * 14.0 / (2.0 * PI) * dot([-x, -y, z], light).max(0.0).powi(12)
    });
}

#[test]
fn ward() {
    compare(Ward::new(BLACK, Rgb::splat(0.6), [0.2, 0.5]), |view, light| {
        let half @ [x, y, z] = sum(view, light);
        let falloff = (-((x / 0.2).powi(2) + (y / 0.5).powi(2)) / (z * z)).exp();
        0.6 / (PI * 0.2 * 0.5) * falloff * dot(half, half) / z.powi(4)
    });
}

#[test]
fn cook_torrance() {
    // An index of 1.5 reflects 4% at normal incidence.
    compare(CookTorrance::new(BLACK, Rgb::splat(0.04), 0.4), |view, light| {
        let half = sum(view, light);
        let half = half.map(|part| part / dot(half, half).sqrt());
        let facets = (-(half[2].acos().tan() / 0.4).powi(2)).exp() / (0.4 * 0.4 * half[2].powi(4));
        let unmasked = (2.0 * half[2] * view[2].min(light[2]) / dot(view, half)).min(1.0);
        fresnel(dot(view, half), 1.5) * facets * unmasked / (4.0 * PI * view[2] * light[2])
    });
}

#[test]
fn white_highlights_lose_nothing_head_on() {
    for exponent in [0.0, 7.0, 1e8] {
        assert_same_color(albedo(&Phong::new(BLACK, WHITE, exponent), Vec3::Z), WHITE, 1e-3, exponent);
    }
    assert_same_color(albedo(&Ward::new(BLACK, WHITE, [0.01; 2]), Vec3::Z), WHITE, 1e-3, "Ward");
    assert_same_color(albedo(&CookTorrance::new(BLACK, WHITE, 0.1), Vec3::Z), WHITE, 1e-3, "Cook-Torrance");
}

#[test]
fn no_colours_gain_energy() {
    for (diffuse, specular) in pairs(&[BLACK, CLAY, WHITE * 3.0], [Rgb::splat(0.04), WHITE]) {
        laws::gains_no_energy(Phong::new(diffuse, specular, 50.0));
        for alpha in [0.02, 0.2] {
            laws::gains_no_energy(Ward::new(diffuse, specular, [alpha; 2]));
            laws::gains_no_energy(CookTorrance::new(diffuse, specular, alpha));
        }
    }
}

#[test]
fn cook_torrance_brightens_into_the_room_that_is_left() {
    let grazing = albedo(&CookTorrance::new(Rgb::splat(0.7), Rgb::splat(0.04), 0.001), direction(85.0, 0.0));
    assert_same_color(grazing, WHITE, 1e-3, "the Fresnel term alone would add 0.61");
}
