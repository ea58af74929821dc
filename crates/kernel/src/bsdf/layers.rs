//! The colours of a diffuse base under a clear coat, which smooth and rough plastic share.

use bytemuck::{Pod, Zeroable};

use super::{Input, share};
use crate::math::{Rgb, min};

/// A base with the light that bounces between it and the coat summed up, and the coat's tint.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Layers {
    /// The albedo that, times the coat's transmittance on the way in and on the way out, gives the diffuse lobe.
    pub base: Rgb,
    /// The factor on the coat's reflection.
    pub specular: Rgb,
    /// `base` is colour · `gain` / (1 − colour · `feedback`).
    gain: f32,
    feedback: f32,
}

impl Layers {
    /// `escaping` is the share of diffuse light from below that the coat does not send back.
    pub fn new(ior: f32, escaping: f32, color: Rgb, specular: Rgb, nonlinear: bool) -> Self {
        let escaping = escaping.max(1e-4);
        let (gain, feedback) = if nonlinear { (1.0, 1.0 - escaping) } else { (1.0 / escaping, 0.0) };
        let mut layers = Self { base: Rgb::BLACK, specular, gain: gain / (ior * ior), feedback };
        layers.set(Input::Color, color);
        layers
    }

    /// The chance of sampling the base, from what the two lobes would reflect were `base` and `specular` white.
    #[inline(always)]
    pub fn base_chance(&self, through_base: f32, off_coat: f32) -> f32 {
        share(self.base.mean() * through_base, self.specular.mean() * off_coat)
    }

    #[inline(always)]
    pub fn without_base(self) -> Self {
        Self { base: Rgb::BLACK, ..self }
    }

    #[inline(always)]
    pub fn set(&mut self, input: Input, value: Rgb) {
        match input {
            // A colour above 1 would make the series of bounces diverge.
            Input::Color => self.base = value * self.gain / (Rgb::WHITE - value.map(at_most_one) * self.feedback),
            Input::Specular => self.specular = value,
            _ => {}
        }
    }
}

#[inline(always)]
fn at_most_one(x: f32) -> f32 {
    min(x, 1.0)
}
