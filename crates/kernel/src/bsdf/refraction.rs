//! Refraction as in Whitted's ray tracer: by Snell's law alone, with no Fresnel reflection.

use bytemuck::{Pod, Zeroable};

use super::{BsdfSample, Dielectric, Input, Scatter, Transport};
use crate::math::{ONE_BELOW, Rgb, Vec3};

/// A boundary that reflects only past the critical angle. The normal points to the outside.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Refraction(Dielectric);

impl Refraction {
    /// `ior` is the index inside over that outside; `color` is a factor on all that leaves.
    #[inline(always)]
    pub fn new(ior: f32, color: Rgb) -> Self {
        Self(Dielectric { ior, reflectance: color, transmittance: color })
    }
}

impl Scatter for Refraction {
    const ONLY_DELTA: bool = true;
    const TRANSMITS: bool = true;

    #[inline(always)]
    fn sample(&self, view: Vec3, _: f32, square: [f32; 2], transport: Transport) -> BsdfSample {
        // With the highest choice, glass reflects only where it reflects everything.
        self.0.sample(view, ONE_BELOW, square, transport)
    }

    #[inline(always)]
    fn set(&mut self, input: Input, value: Rgb) {
        if input == Input::Color {
            *self = Self::new(self.0.ior, value);
        }
    }
}
