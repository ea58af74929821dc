//! Smooth glass.

use bytemuck::{Pod, Zeroable};

use super::{BsdfSample, Input, Scatter, Transport, fresnel};
use crate::math::{Rgb, Vec3};

/// A boundary between two clear media. The normal points to the outside.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Dielectric {
    pub(super) ior: f32,
    pub(super) reflectance: Rgb,
    pub(super) transmittance: Rgb,
}

impl Dielectric {
    /// `ior` is the index inside over that outside; the colours are factors on the two lobes.
    #[inline(always)]
    pub fn new(ior: f32, reflectance: Rgb, transmittance: Rgb) -> Self {
        Self { ior, reflectance, transmittance }
    }

    /// The index on the far side over that on the side of `view`.
    #[inline(always)]
    pub(super) fn eta(&self, view: Vec3) -> f32 {
        if view.z.is_sign_negative() { 1.0 / self.ior } else { self.ior }
    }

    /// The weight of a lobe that was chosen by its Fresnel term.
    #[inline(always)]
    pub(super) fn weight(&self, reflects: bool, eta: f32, transport: Transport) -> Rgb {
        let squeeze = if transport == Transport::Radiance { 1.0 / (eta * eta) } else { 1.0 };
        if reflects { self.reflectance } else { self.transmittance * squeeze }
    }
}

impl Scatter for Dielectric {
    const ONLY_DELTA: bool = true;
    const TRANSMITS: bool = true;

    #[inline(always)]
    fn sample(&self, view: Vec3, choice: f32, _: [f32; 2], transport: Transport) -> BsdfSample {
        let eta = self.eta(view);
        let crossing = fresnel::dielectric(view.z.abs(), eta);
        let reflects = choice < crossing.reflected;
        let refracted = (view * (-1.0 / eta)).with_z(crossing.cos_refracted.copysign(-view.z));
        BsdfSample {
            light: if reflects { fresnel::mirrored(view) } else { refracted },
            weight: self.weight(reflects, eta, transport),
            pdf_solid_angle: f32::INFINITY,
            eta: if reflects { 1.0 } else { eta },
        }
    }

    #[inline(always)]
    fn set(&mut self, input: Input, value: Rgb) {
        match input {
            Input::Color => self.transmittance = value,
            Input::Specular => self.reflectance = value,
            _ => {}
        }
    }
}
