//! Smooth plastic, as in Mitsuba.

use bytemuck::{Pod, Zeroable};

use super::layers::Layers;
use super::{BsdfSample, BsdfValue, Input, Scatter, Transport, fresnel};
use crate::math::{Rgb, Vec3, max, warp};

/// A diffuse base under a smooth clear coat.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Plastic {
    layers: Layers,
    ior: f32,
    /// The share of diffuse light from above that enters the coat.
    entering: f32,
}

impl Plastic {
    /// A base of albedo `color` under a coat of index `ior`, whose reflection is multiplied by `specular`.
    /// If `nonlinear`, each bounce inside the coat tints the light again.
    pub fn new(ior: f32, color: Rgb, specular: Rgb, nonlinear: bool) -> Self {
        // Étendue is conserved, so one integral serves both ways. It is smooth from the thinner side.
        let into_denser = diffuse_transmittance(ior.max(1.0 / ior));
        let entering = into_denser * (ior * ior).min(1.0);
        Self { layers: Layers::new(ior, entering / (ior * ior), color, specular, nonlinear), ior, entering }
    }

    #[inline(always)]
    fn reflected(&self, direction: Vec3) -> f32 {
        fresnel::dielectric(direction.z, self.ior).reflected
    }

    #[inline(always)]
    fn base_chance(&self, view: Vec3) -> f32 {
        self.layers.base_chance((1.0 - self.reflected(view)) * self.entering, self.reflected(view))
    }

    /// The diffuse lobe's value over the cosine-weighted density, without its colour.
    #[inline(always)]
    fn through_coat(&self, view: Vec3, light: Vec3) -> f32 {
        (1.0 - self.reflected(view)) * (1.0 - self.reflected(light))
    }
}

/// The cosine-weighted mean of 1 − F, by the midpoint rule. Mitsuba's fit of it gains energy at high indices.
fn diffuse_transmittance(eta: f32) -> f32 {
    const STEPS: u16 = 256;
    let cosines = (0..STEPS).map(|step| (f32::from(step) + 0.5) / f32::from(STEPS));
    1.0 - cosines.map(|cos| 2.0 * cos * fresnel::dielectric(cos, eta).reflected).sum::<f32>() / f32::from(STEPS)
}

impl Scatter for Plastic {
    #[inline(always)]
    fn eval(&self, view: Vec3, light: Vec3, _: Transport) -> BsdfValue {
        let cosine = if view.z > 0.0 { warp::cosine_hemisphere_pdf_solid_angle(light) } else { 0.0 };
        let value = self.layers.base * (self.through_coat(view, light) * cosine);
        BsdfValue { value, pdf_solid_angle: self.base_chance(view) * cosine }
    }

    #[inline(always)]
    fn sample(&self, view: Vec3, choice: f32, square: [f32; 2], _: Transport) -> BsdfSample {
        let (base_chance, scattered) = (self.base_chance(view), warp::cosine_hemisphere(square));
        let (light, carried, chance, pdf_solid_angle) = if choice < base_chance {
            let pdf_solid_angle = base_chance * warp::cosine_hemisphere_pdf_solid_angle(scattered);
            (scattered, self.layers.base * self.through_coat(view, scattered), base_chance, pdf_solid_angle)
        } else {
            (fresnel::mirrored(view), self.layers.specular * self.reflected(view), 1.0 - base_chance, f32::INFINITY)
        };
        let weight = carried * if view.z > 0.0 { 1.0 / max(chance, f32::MIN_POSITIVE) } else { 0.0 };
        BsdfSample { light, weight, pdf_solid_angle, eta: 1.0 }
    }

    #[inline(always)]
    fn set(&mut self, input: Input, value: Rgb) {
        self.layers.set(input, value);
    }

    #[inline(always)]
    fn spread_chance(&self, view: Vec3) -> f32 {
        self.base_chance(view)
    }

    #[inline(always)]
    fn without_diffuse(&self) -> Self {
        Self { layers: self.layers.without_base(), ..*self }
    }
}
