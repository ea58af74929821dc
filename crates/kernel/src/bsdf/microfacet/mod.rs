//! Rough surfaces as fields of tiny mirrors, with Smith's separable masking and single scattering
//! (Heitz 2014, "Understanding the Masking-Shadowing Function in Microfacet-Based BRDFs").

mod beckmann;
mod ggx;

pub use beckmann::Beckmann;
use bytemuck::{Pod, Zeroable};
pub use ggx::Ggx;

use super::Input;
use crate::math::{Direction, Rgb, Vec3, clamp};

/// The scale of the facets' slopes along the tangent and across it.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Alpha {
    pub(super) u: f32,
    pub(super) v: f32,
}

impl Alpha {
    /// Bounds both values to the range from 1e-4 to 1e4, within which densities fit an `f32`.
    #[inline(always)]
    pub fn new([u, v]: [f32; 2]) -> Self {
        Self { u: clamp(u, 1e-4, 1e4), v: clamp(v, 1e-4, 1e4) }
    }

    /// For a value that [`new`](Self::new) has already bounded.
    #[inline(always)]
    pub(super) fn isotropic(alpha: f32) -> Self {
        Self { u: alpha, v: alpha }
    }

    #[inline(always)]
    pub(super) fn set(&mut self, input: Input, value: Rgb) {
        match input {
            Input::RoughnessU => *self = Self::new([value.luminance(), self.v]),
            Input::RoughnessV => *self = Self::new([self.u, value.luminance()]),
            _ => {}
        }
    }

    /// Takes a direction to the surface of alpha 1, or a normal back from it. The result is not a unit vector.
    #[inline(always)]
    pub(super) fn stretch(self, vector: Vec3) -> Vec3 {
        Vec3::new(self.u * vector.x, self.v * vector.y, vector.z)
    }
}

/// A distribution of facet normals. `view` is never below the surface.
pub trait Microfacets: Pod {
    /// Facet area per solid angle of normals and per area of surface: D.
    fn density(alpha: Alpha, normal: Vec3) -> f32;

    /// The projected area of the facets that face a direction or its opposite, whichever is above the surface.
    /// It is the cosine over the masking term G₁, and stays positive at the horizon.
    fn facing_area(alpha: Alpha, direction: Vec3) -> f32;

    /// A visible normal, with the density D · cos(view, normal) / [`facing_area`](Self::facing_area).
    fn sample_visible(alpha: Alpha, view: Vec3, square: [f32; 2]) -> Vec3;

    /// The part of the facing area that [`sample_reflecting`](Self::sample_reflecting) draws from.
    #[inline(always)]
    fn reflecting_area(alpha: Alpha, view: Vec3) -> f32 {
        Self::facing_area(alpha, view)
    }

    /// A visible normal, perhaps leaving out some that would reflect `view` into the surface.
    #[inline(always)]
    fn sample_reflecting(alpha: Alpha, view: Vec3, square: [f32; 2]) -> Vec3 {
        Self::sample_visible(alpha, view, square)
    }

    /// The share of the facing area that no other facet hides: G₁.
    #[inline(always)]
    fn unmasked(alpha: Alpha, direction: Vec3) -> f32 {
        direction.z.abs() / Self::facing_area(alpha, direction)
    }
}

/// The normal that reflects `view` to `light`.
#[inline(always)]
pub(super) fn halfway(view: Vec3, light: Vec3) -> Vec3 {
    (view + light).unit_or(Vec3::Z)
}

/// Reflection off facets that are perfect mirrors. Both fields are 0 unless both directions are above the surface.
pub(super) struct Reflection {
    /// Value over density.
    pub weight: f32,
    /// The density of `light` under [`Microfacets::sample_reflecting`].
    pub pdf_solid_angle: f32,
}

impl Reflection {
    #[inline(always)]
    pub fn new<D: Microfacets>(alpha: Alpha, view: Vec3, light: Vec3, normal: Vec3) -> Self {
        let sampled_area = D::reflecting_area(alpha, view);
        let weight = sampled_area * light.z / (D::facing_area(alpha, view) * D::facing_area(alpha, light));
        let pdf_solid_angle = D::density(alpha, normal) / (4.0 * sampled_area);
        let passes = (view.z > 0.0) & (light.z > 0.0) & (pdf_solid_angle > 0.0);
        if passes { Self { weight, pdf_solid_angle } } else { Self { weight: 0.0, pdf_solid_angle: 0.0 } }
    }
}
