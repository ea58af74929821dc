//! How much light each lobe scatters. The fits take the inputs and factors that `crates/kernel/fits/fit.py` gives them.
//!
//! Means and deviations are over all directions, weighted by their cosines.

use super::fits;
use crate::bsdf::Alpha;
use crate::math::{Direction, Vec3, clamp, max, sqrt, square};

/// The sum that a unit of a fit forms.
#[inline(always)]
pub fn sum<const N: usize>(inputs: [f32; N], weights: [f32; N], bias: f32) -> f32 {
    let (mut sum, mut index) = (bias, 0);
    while index < N {
        sum += inputs[index] * weights[index];
        index += 1;
    }
    sum
}

/// The output of a hidden unit.
#[inline(always)]
pub fn unit<const N: usize>(inputs: [f32; N], weights: [f32; N], bias: f32) -> f32 {
    let sum = sum(inputs, weights, bias);
    sum / sqrt(1.0 + sum * sum)
}

/// The value of a lobe that is `at_view` · `at_light` / `mean`, whose albedo is therefore `at_view`.
#[inline(always)]
pub fn separable(at_view: f32, at_light: f32, mean: f32) -> f32 {
    // A smaller mean is all at the horizon, where it would make fireflies. This drops at most 0.03% of the light.
    at_view * at_light / max(mean, 1e-3)
}

/// Of one bounce off mirror facets. The two add up to at most 1.
#[derive(Clone, Copy)]
pub struct Albedo {
    /// The share that other facets mask.
    pub lost: f32,
    /// The share that is reflected if Fresnel's term rises from 0 to 1.
    pub glancing: f32,
}

#[derive(Clone, Copy)]
pub struct MeanAlbedo {
    pub mean: Albedo,
    pub glancing_deviation: f32,
}

#[inline(always)]
pub fn mirrors<const ANISOTROPIC: bool>(alpha: Alpha, direction: Vec3) -> Albedo {
    let stretched = alpha.stretch(direction);
    let length = stretched.norm();
    let Vec3 { x, y, z } = stretched * (1.0 / length);
    let [lost, glancing] = if ANISOTROPIC {
        fits::anisotropic([z, length, alpha.u, alpha.v, x * x - y * y, direction.z])
    } else {
        fits::isotropic([z, length, alpha.u, direction.z])
    };
    let lost = clamp(lost * z * (1.0 - z + alpha.u), 0.0, 0.9);
    Albedo { lost, glancing: clamp(glancing, 0.0, 0.999_999 - lost) }
}

#[inline(always)]
pub fn mean_of_mirrors(alpha: Alpha) -> MeanAlbedo {
    let [root, glancing, glancing_deviation] = fits::mirror_mean([alpha.u, alpha.v]);
    MeanAlbedo { mean: Albedo { lost: square(root), glancing }, glancing_deviation }
}

/// Sheen is never smoother.
pub const LEAST_SHEEN_ROUGHNESS: f32 = 0.07;

#[inline(always)]
pub fn sheen(roughness: f32, cos: f32) -> f32 {
    clamp(fits::sheen([roughness / (cos + roughness), roughness])[0], 0.0, 1.0)
}

/// Facets of glass.
#[derive(Clone, Copy)]
pub struct GlassLoss {
    alpha: f32,
    /// The cosine of the critical angle.
    critical: f32,
}

impl GlassLoss {
    /// `ratio` is the squared index of the thinner side over that of the denser.
    #[inline(always)]
    pub fn new(alpha: f32, ratio: f32) -> Self {
        Self { alpha, critical: clamp(sqrt(1.0 - ratio), 0.05, 0.97) }
    }

    /// The share of the light from a direction that other facets mask.
    #[inline(always)]
    pub fn at(self, direction: Vec3, is_in_denser: bool) -> f32 {
        let (Self { alpha, critical }, cos) = (self, direction.z.abs());
        let (height, past) = (cos / Alpha::isotropic(alpha).stretch(direction).norm(), cos - critical);
        let edge = past / sqrt(past * past + alpha * alpha * (1.0 - critical * critical));
        let rough = 1.0 - height + alpha;
        let outside = fits::glass_outside([height, cos, sqrt(alpha), critical])[0] * rough;
        let inside = fits::glass_inside([height, cos, sqrt(alpha), critical, edge])[0] * (rough + 1.0 - edge * edge);
        clamp(if is_in_denser { inside } else { outside }, 0.0, 0.99)
    }

    /// The mean on the denser side, plus `ratio` times that on the thinner.
    #[inline(always)]
    pub fn mean(self) -> f32 {
        square(fits::glass_mean([self.alpha, self.critical])[0])
    }
}
