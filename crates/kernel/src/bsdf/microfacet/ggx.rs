//! The Trowbridge-Reitz distribution (Walter et al. 2007, "Microfacet Models for Refraction through Rough Surfaces").

use core::f32::consts::FRAC_1_PI;

use bytemuck::{Pod, Zeroable};

use super::{Alpha, Microfacets};
use crate::math::{Direction, Vec2, Vec3, max, min, safe_sqrt, sqrt, square, warp};

/// The normals of an ellipsoid, which give highlights long tails.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Ggx;

impl Microfacets for Ggx {
    #[inline(always)]
    fn density(alpha: Alpha, normal: Vec3) -> f32 {
        let area = alpha.u * alpha.v;
        let spread = square(normal.x * alpha.v) + square(normal.y * alpha.u) + square(normal.z * area);
        FRAC_1_PI * area * square(area / spread)
    }

    #[inline(always)]
    fn facing_area(alpha: Alpha, direction: Vec3) -> f32 {
        0.5 * (direction.z.abs() + alpha.stretch(direction).norm())
    }

    #[inline(always)]
    fn sample_visible(alpha: Alpha, view: Vec3, square: [f32; 2]) -> Vec3 {
        sample_cap(alpha, view, square, 1.0)
    }

    #[inline(always)]
    fn reflecting_area(alpha: Alpha, view: Vec3) -> f32 {
        0.5 * (reflecting_reach(alpha, view) * view.z.abs() + alpha.stretch(view).norm())
    }

    #[inline(always)]
    fn sample_reflecting(alpha: Alpha, view: Vec3, square: [f32; 2]) -> Vec3 {
        sample_cap(alpha, view, square, reflecting_reach(alpha, view))
    }
}

/// A hemisphere reflects parallel rays evenly into a spherical cap (Dupuy and Benyoub 2023, "Sampling Visible GGX
/// Normals with Spherical Caps"). `reach` scales how far that cap goes below the equator.
#[inline(always)]
fn sample_cap(alpha: Alpha, view: Vec3, square: [f32; 2], reach: f32) -> Vec3 {
    let view = alpha.stretch(view).unit();
    let depth = 1.0 + reach * view.z.abs();
    let Vec2 { x, y } = warp::disk(square);
    let drop = depth * (x * x + y * y);
    let widening = safe_sqrt(depth * (2.0 - drop));
    let half = Vec3::new(view.x + x * widening, view.y + y * widening, max(1.0 + view.z - drop, 1e-12));
    alpha.stretch(half).unit()
}

/// Past this reach, all reflections point into the surface (Eto and Tokuyoshi 2023, "Bounded VNDF Sampling for
/// Smith-GGX Reflections").
#[inline(always)]
fn reflecting_reach(alpha: Alpha, view: Vec3) -> f32 {
    let least = square(min(min(alpha.u, alpha.v), 1.0));
    let slant = square(1.0 + sqrt(view.x * view.x + view.y * view.y));
    (1.0 - least) * slant / (slant + least * view.z * view.z)
}
