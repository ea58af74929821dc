//! Rough matte surfaces: the qualitative model of Oren and Nayar 1994, "Generalization of Lambert's Reflectance Model".

use core::f32::consts::PI;

use bytemuck::{Pod, Zeroable};

use super::{BsdfSample, BsdfValue, Input, Scatter, Transport};
use crate::math::{Rgb, Vec3, max, min, square, warp};

/// Lambertian facets in V grooves.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct OrenNayar {
    albedo: Rgb,
    /// The paper's A.
    even: f32,
    /// Its B.
    backward: f32,
}

impl OrenNayar {
    /// `sigma` is the deviation of the facets' angles, in degrees.
    pub fn new(albedo: Rgb, sigma: f32) -> Self {
        let mut model = Self { albedo, even: 1.0, backward: 0.0 };
        model.set(Input::RoughnessU, Rgb::splat(sigma));
        model
    }
}

impl Scatter for OrenNayar {
    #[inline(always)]
    fn eval(&self, view: Vec3, light: Vec3, _: Transport) -> BsdfValue {
        let pdf_solid_angle = if view.z > 0.0 { warp::cosine_hemisphere_pdf_solid_angle(light) } else { 0.0 };
        let alignment = max(view.truncate().dot(light.truncate()), 0.0) / max(max(view.z, light.z), 1e-10);
        BsdfValue { value: self.albedo * ((self.even + self.backward * alignment) * pdf_solid_angle), pdf_solid_angle }
    }

    #[inline(always)]
    fn sample(&self, view: Vec3, _: f32, square: [f32; 2], transport: Transport) -> BsdfSample {
        let light = warp::cosine_hemisphere(square);
        self.eval(view, light, transport).sampled(light)
    }

    #[inline(always)]
    fn set(&mut self, input: Input, value: Rgb) {
        match input {
            Input::Color => self.albedo = value,
            Input::RoughnessU => {
                let variance = square(min(value.luminance(), 90.0) * (PI / 180.0));
                self.even = 1.0 - 0.5 * variance / (variance + 0.33);
                self.backward = 0.45 * variance / (variance + 0.09);
            }
            _ => {}
        }
    }

    #[inline(always)]
    fn without_diffuse(&self) -> Self {
        Self { albedo: Rgb::BLACK, ..*self }
    }
}
