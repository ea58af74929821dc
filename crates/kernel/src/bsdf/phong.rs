//! Phong's highlight, normalised (Lafortune and Willems 1994, "Using the Modified Phong Reflectance Model for
//! Physically Based Rendering").

use core::f32::consts::TAU;

use bytemuck::{Pod, Zeroable};

use super::paint::Paint;
use super::{BsdfSample, BsdfValue, Input, Scatter, Transport, fresnel};
use crate::math::{Frame, Rgb, Vec3, clamp, exp, exp_m1, ln_1p, warp};

/// A diffuse surface with a highlight that falls off as a power of the cosine to the mirror direction.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Phong {
    paint: Paint,
    exponent: f32,
}

impl Phong {
    /// Both colours are dimmed where their sum exceeds 1. The exponent is kept from 0 to 1e8.
    pub fn new(diffuse: Rgb, specular: Rgb, exponent: f32) -> Self {
        Self { paint: Paint::new(diffuse, specular), exponent: clamp(exponent, 0.0, 1e8) }
    }

    /// The highlight's albedo falls about as the cosine does.
    #[inline(always)]
    fn diffuse_chance(&self, view: Vec3) -> f32 {
        self.paint.diffuse_chance(self.paint.specular() * (view.z.abs() + 1.0 / (self.exponent + 4.0)))
    }
}

impl Scatter for Phong {
    #[inline(always)]
    fn eval(&self, view: Vec3, light: Vec3, _: Transport) -> BsdfValue {
        // This is 1 − cos, without the rounding that a high exponent would magnify.
        let drop = 0.5 * (light - fresnel::mirrored(view)).length_squared();
        let lobe = if drop < 1.0 { exp(self.exponent * ln_1p(-drop)) * (1.0 / TAU) } else { 0.0 };
        let highlight = BsdfValue {
            value: self.paint.specular() * ((self.exponent + 2.0) * lobe * light.z),
            pdf_solid_angle: (self.exponent + 1.0) * lobe,
        };
        self.paint.add_diffuse(view, light, highlight, self.diffuse_chance(view))
    }

    #[inline(always)]
    fn sample(&self, view: Vec3, choice: f32, [u, v]: [f32; 2], transport: Transport) -> BsdfSample {
        let drop = -exp_m1(ln_1p(-u) / (self.exponent + 1.0));
        let glossy = Frame::around(fresnel::mirrored(view)).to_world(warp::cone([drop, v], 1.0));
        let light = if choice < self.diffuse_chance(view) { warp::cosine_hemisphere([u, v]) } else { glossy };
        self.eval(view, light, transport).sampled(light)
    }

    #[inline(always)]
    fn set(&mut self, input: Input, value: Rgb) {
        self.paint.set(input, value);
    }

    #[inline(always)]
    fn without_diffuse(&self) -> Self {
        Self { paint: self.paint.without_diffuse(), ..*self }
    }
}
