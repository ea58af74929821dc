//! The Beckmann distribution, with Smith's exact masking term: the usual rational fit is off by up to 0.35%, so
//! densities made with it do not match the samples.

use core::f32::consts::{FRAC_2_SQRT_PI, PI};

use bytemuck::{Pod, Zeroable};

use super::{Alpha, Microfacets};
use crate::math::{
    Direction, Vec3, clamp, erf, erf_inverse, exp, ln_1p, max, min, safe_sqrt, sin_cos_turns, sqrt, square,
};

const FRAC_1_SQRT_PI: f32 = 0.5 * FRAC_2_SQRT_PI;

/// Facets whose slopes are Gaussian.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Beckmann;

impl Beckmann {
    /// A normal with the density D · cos, whatever the view (the Box-Muller transform).
    #[inline(always)]
    pub(crate) fn sample_from_above(alpha: Alpha, [u, v]: [f32; 2]) -> Vec3 {
        let (slope, (sin, cos)) = (safe_sqrt(-ln_1p(-u)), sin_cos_turns(v));
        alpha.stretch(Vec3::new(slope * cos, slope * sin, 1.0)).unit()
    }
}

impl Microfacets for Beckmann {
    #[inline(always)]
    fn density(alpha: Alpha, normal: Vec3) -> f32 {
        let (area, cos2) = (alpha.u * alpha.v, max(normal.z * normal.z, 1e-12));
        let scale = 1.0 / (area * cos2);
        let slope2 = (square(normal.x * alpha.v) + square(normal.y * alpha.u)) * scale * scale * cos2;
        exp(-slope2) * scale * (scale * area / PI)
    }

    #[inline(always)]
    fn facing_area(alpha: Alpha, direction: Vec3) -> f32 {
        Incidence::new(alpha, direction).facing_area()
    }

    #[inline(always)]
    fn sample_visible(alpha: Alpha, view: Vec3, [u, v]: [f32; 2]) -> Vec3 {
        let incidence = Incidence::new(alpha, view);
        let (along, across) = (incidence.visible_slope(u), erf_inverse(2.0 * v - 1.0));
        let azimuth = alpha.stretch(view) * (1.0 / incidence.run);
        let (cos, sin) = if incidence.run > Incidence::LEAST_RUN { (azimuth.x, azimuth.y) } else { (1.0, 0.0) };
        alpha.stretch(Vec3::new(sin * across - cos * along, -sin * along - cos * across, 1.0)).unit()
    }
}

/// The vertical and horizontal extent of a direction over the surface of alpha 1.
#[derive(Clone, Copy)]
struct Incidence {
    rise: f32,
    run: f32,
}

impl Incidence {
    const LEAST_RUN: f32 = 1e-12;

    #[inline(always)]
    fn new(alpha: Alpha, direction: Vec3) -> Self {
        let Vec3 { x, y, z } = alpha.stretch(direction);
        Self { rise: z.abs(), run: max(sqrt(x * x + y * y), Self::LEAST_RUN) }
    }

    /// Steeper slopes face away.
    #[inline(always)]
    fn steepest(self) -> f32 {
        self.rise / self.run
    }

    /// The projected area of the facets up to a slope, whose error function is `level`.
    #[inline(always)]
    fn area_below(self, slope: f32, level: f32) -> f32 {
        0.5 * (self.rise * (1.0 + level) + FRAC_1_SQRT_PI * self.run * exp(-slope * slope))
    }

    #[inline(always)]
    fn facing_area(self) -> f32 {
        self.area_below(self.steepest(), erf(self.steepest()))
    }

    /// The slope below which a share `u` of the facing area lies. That area is nearly a parabola in the slope's
    /// error function, so Newton's method works there (Jakob 2014, "An Improved Visible Normal Sampling Routine
    /// for the Beckmann Distribution").
    #[inline(always)]
    fn visible_slope(self, u: f32) -> f32 {
        let (top, area) = (erf(self.steepest()), u * self.facing_area());
        // The parabola is a line at normal incidence. Blending by cos¹⁶ leaves two steps within 2e-5 of `u`.
        let cos2 = square(self.rise) / (square(self.rise) + square(self.run));
        let linear = square(square(square(cos2)));
        let from_top = 2.0 * (1.0 - u) / (linear + sqrt(linear * linear + 4.0 * (1.0 - linear) * (1.0 - u)));
        let level = top - (top + 1.0) * from_top;
        let level = self.newton_step(level, area, top);
        let level = self.newton_step(level, area, top);
        min(erf_inverse(level), self.steepest())
    }

    #[inline(always)]
    fn newton_step(self, level: f32, area: f32, top: f32) -> f32 {
        let slope = erf_inverse(level);
        let derivative = 0.5 * max(self.rise - self.run * slope, 1e-3 * self.run);
        clamp(level - (self.area_below(slope, level) - area) / derivative, -1.0, top)
    }
}
