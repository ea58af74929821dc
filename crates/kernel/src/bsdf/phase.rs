//! Scattering in a medium (Henyey and Greenstein 1941, "Diffuse Radiation in the Galaxy").

use core::f32::consts::PI;

use bytemuck::{Pod, Zeroable};

use super::{BsdfSample, BsdfValue, Input, Scatter, Transport};
use crate::math::{Frame, Rgb, Vec3, clamp, sqrt, square, warp};

/// A phase function. There is no surface, so its frame is arbitrary and its value has no cosine.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Phase {
    /// The mean cosine of the deflection, between −1 and 1.
    pub anisotropy: f32,
}

impl Phase {
    /// The direction that is most likely, and the size of the anisotropy.
    #[inline(always)]
    fn peak(&self, view: Vec3) -> (Vec3, f32) {
        (view * -1.0_f32.copysign(self.anisotropy), self.anisotropy.abs())
    }
}

impl Scatter for Phase {
    const TRANSMITS: bool = true;

    #[inline(always)]
    fn eval(&self, view: Vec3, light: Vec3, _: Transport) -> BsdfValue {
        // 1 + g² − 2g cos, in a form that keeps its digits at the peak.
        let (peak, g) = self.peak(view);
        let spread = square(1.0 - g) + g * (light - peak).length_squared();
        let pdf_solid_angle = (1.0 - g * g) / (4.0 * PI * spread * sqrt(spread));
        BsdfValue { value: Rgb::splat(pdf_solid_angle), pdf_solid_angle }
    }

    #[inline(always)]
    fn sample(&self, view: Vec3, _: f32, [u, v]: [f32; 2], transport: Transport) -> BsdfSample {
        // The inverse of the distribution of (1 − cos) / 2, with the division by g cancelled.
        let (peak, g) = self.peak(view);
        let drop = square(1.0 - g) * u * (1.0 + g - g * u) / square(1.0 + g - 2.0 * g * u);
        let light = Frame::around(peak).to_world(warp::cone([clamp(drop, 0.0, 1.0), v], 2.0));
        let pdf_solid_angle = self.eval(view, light, transport).pdf_solid_angle;
        BsdfSample { light, weight: Rgb::WHITE, pdf_solid_angle, eta: 1.0 }
    }

    #[inline(always)]
    fn set(&mut self, _: Input, _: Rgb) {}
}
