//! Lambertian reflection and transmission.

use bytemuck::{Pod, Zeroable};

use super::{BsdfSample, BsdfValue, Input, Scatter, Transport, same_side, share, upper};
use crate::math::{Rgb, Vec3, warp};

/// A sheet that scatters evenly to both sides.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Translucent {
    /// The share of light that is reflected.
    pub reflectance: Rgb,
    /// The share that passes through.
    pub transmittance: Rgb,
}

impl Translucent {
    #[inline(always)]
    fn reflection_chance(&self) -> f32 {
        share(self.reflectance.mean(), self.transmittance.mean())
    }
}

impl Scatter for Translucent {
    const TRANSMITS: bool = true;

    #[inline(always)]
    fn eval(&self, view: Vec3, light: Vec3, _: Transport) -> BsdfValue {
        let (reflects, chance) = (f32::from(same_side(view, light)), self.reflection_chance());
        let cosine = warp::cosine_hemisphere_pdf_solid_angle(upper(light));
        BsdfValue {
            value: (self.reflectance * reflects + self.transmittance * (1.0 - reflects)) * cosine,
            pdf_solid_angle: (chance * reflects + (1.0 - chance) * (1.0 - reflects)) * cosine,
        }
    }

    #[inline(always)]
    fn sample(&self, view: Vec3, choice: f32, square: [f32; 2], transport: Transport) -> BsdfSample {
        let (above, side) =
            (warp::cosine_hemisphere(square), if choice < self.reflection_chance() { view.z } else { -view.z });
        let light = above.with_z(above.z.copysign(side));
        self.eval(view, light, transport).sampled(light)
    }

    #[inline(always)]
    fn set(&mut self, input: Input, value: Rgb) {
        match input {
            Input::Color => self.transmittance = value,
            Input::Specular => self.reflectance = value,
            _ => {}
        }
    }

    #[inline(always)]
    fn without_diffuse(&self) -> Self {
        Self { reflectance: Rgb::BLACK, transmittance: Rgb::BLACK }
    }
}
