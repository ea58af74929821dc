//! A clear coat over sheen (Conty Estevez and Kulla 2017, "Production Friendly Microfacet Sheen BRDF").

use core::f32::consts::{FRAC_2_PI, TAU};

use bytemuck::{Pod, Zeroable};

use super::albedo::{self, Albedo, LEAST_SHEEN_ROUGHNESS};
use super::base::{at_most_white, fraction};
use super::facets::{Facets, Schlick, hiding_area};
use super::fits;
use crate::bsdf::microfacet::halfway;
use crate::bsdf::{Alpha, Input};
use crate::math::{Rgb, Vec2, Vec3, max, min, pow, sqrt, square};

/// The layers over a substrate.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Cover {
    coat: f32,
    coat_alpha: f32,
    pub(super) sheen_color: Rgb,
    sheen_roughness: f32,
    /// A factor on the coat's reflection.
    pub(super) coat_gain: f32,
    /// A factor on all that is under the coat.
    pub(super) under_gain: f32,
}

/// What the layers do to the light from one direction.
#[derive(Clone, Copy)]
pub(super) struct Passage {
    /// The share that the coat reflects.
    pub off_coat: f32,
    /// The share of the rest that the sheen reflects.
    pub off_sheen: f32,
}

impl Passage {
    #[inline(always)]
    pub fn to_substrate(self) -> f32 {
        (1.0 - self.off_coat) * (1.0 - self.off_sheen)
    }
}

impl Cover {
    /// No coat and no sheen, until they are [`set`](Self::set).
    pub const NONE: Self = Self {
        coat: 0.0,
        coat_alpha: 0.0,
        sheen_color: Rgb::BLACK,
        sheen_roughness: 1.0,
        coat_gain: 1.0,
        under_gain: 1.0,
    };

    /// A coat with a normal of its own is a part of its own. This one is only that coat, for a part of this weight.
    pub fn only_coat(self, weight: f32) -> Self {
        Self { coat_gain: 1.0 / weight, under_gain: 0.0, ..self }
    }

    /// The rest: what is seen through the coat.
    pub fn under_coat(self, weight: f32) -> Self {
        Self { coat_gain: 0.0, under_gain: 1.0 / weight, ..self }
    }

    /// As in [`Scatter`](crate::bsdf::Scatter).
    #[inline(always)]
    pub fn set(&mut self, input: Input, value: Rgb) {
        match input {
            Input::Coat => self.coat = fraction(value),
            Input::CoatRoughness => self.coat_alpha = square(fraction(value)),
            Input::Sheen => self.sheen_color = at_most_white(value),
            Input::SheenRoughness => self.sheen_roughness = max(fraction(value), LEAST_SHEEN_ROUGHNESS),
            _ => {}
        }
    }

    #[inline(always)]
    pub(super) fn facets(&self) -> Facets<false> {
        Facets::new(self.coat_alpha, self.coat_alpha, Vec2::X)
    }

    /// The coat's reflectance where Fresnel's term has risen so far.
    #[inline(always)]
    pub(super) fn reflectance(&self, rise: f32) -> f32 {
        self.fresnel().risen(rise).g
    }

    #[inline(always)]
    fn fresnel(&self) -> Schlick {
        Schlick { head_on: Rgb::splat(0.04 * self.coat), glancing: self.coat }
    }

    #[inline(always)]
    fn passage_of(&self, coat: Albedo, sheen: f32) -> Passage {
        Passage {
            off_coat: min(self.fresnel().reflected(coat).g, 1.0),
            off_sheen: self.sheen_color.max_channel() * sheen,
        }
    }

    #[inline(always)]
    pub(super) fn passage(&self, above: Vec3) -> Passage {
        self.passage_of(self.facets().albedo(above), albedo::sheen(self.sheen_roughness, above.z))
    }

    /// The share of a diffuse lobe's light that gets out, given how much that lobe's own albedo varies.
    #[inline(always)]
    pub(super) fn escaping(&self, variation: f32) -> f32 {
        let (coat, [sheen, sheen_deviation]) = (self.facets().mean_albedo(), fits::sheen_mean([self.sheen_roughness]));
        let of_coat = 0.96 * self.coat * coat.glancing_deviation;
        let of_sheen = self.sheen_color.max_channel() * sheen_deviation;
        // All three fall towards the horizon, so each pair's covariance is near its bound, the product of deviations.
        self.passage_of(coat.mean, sheen).to_substrate() + variation * (of_coat + of_sheen) + of_coat * of_sheen
    }

    /// The value of white sheen. Its fibres mask as GGX facets do that have the same area at the horizon.
    #[inline(always)]
    pub(super) fn sheen(&self, view: Vec3, light: Vec3) -> f32 {
        let exponent = 1.0 / square(self.sheen_roughness);
        let density = (2.0 + exponent) / TAU * pow(halfway(view, light).truncate().length_squared(), 0.5 * exponent);
        let alpha = Alpha::isotropic(sqrt(FRAC_2_PI * (exponent + 1.5)));
        if (view.z > 0.0) & (light.z > 0.0) { 0.25 * density / hiding_area(alpha, view, light) } else { 0.0 }
    }
}
