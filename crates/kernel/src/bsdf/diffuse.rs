//! Lambertian reflection.

use bytemuck::{Pod, Zeroable};

use super::{BsdfSample, BsdfValue, Input, Scatter, Transport};
use crate::math::{Rgb, Vec3, warp};

/// A surface that looks equally bright from every direction.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Diffuse {
    /// The share of light that is reflected.
    pub albedo: Rgb,
}

impl Scatter for Diffuse {
    #[inline(always)]
    fn eval(&self, view: Vec3, light: Vec3, _: Transport) -> BsdfValue {
        let pdf_solid_angle = if view.z > 0.0 { warp::cosine_hemisphere_pdf_solid_angle(light) } else { 0.0 };
        BsdfValue { value: self.albedo * pdf_solid_angle, pdf_solid_angle }
    }

    #[inline(always)]
    fn sample(&self, view: Vec3, _: f32, square: [f32; 2], _: Transport) -> BsdfSample {
        let light = warp::cosine_hemisphere(square);
        let weight = if view.z > 0.0 { self.albedo } else { Rgb::BLACK };
        BsdfSample { light, weight, pdf_solid_angle: warp::cosine_hemisphere_pdf_solid_angle(light), eta: 1.0 }
    }

    #[inline(always)]
    fn set(&mut self, input: Input, value: Rgb) {
        if input == Input::Color {
            self.albedo = value;
        }
    }

    #[inline(always)]
    fn without_diffuse(&self) -> Self {
        Self { albedo: Rgb::BLACK }
    }
}
