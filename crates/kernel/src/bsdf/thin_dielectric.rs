//! A pane of glass.

use bytemuck::{Pod, Zeroable};

use super::{BsdfSample, Dielectric, Input, Scatter, Transport, fresnel};
use crate::math::{Rgb, Vec3};

/// Two parallel boundaries, too close to displace a ray.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct ThinDielectric {
    glass: Dielectric,
}

impl ThinDielectric {
    /// `ior` is the pane's index over that around it; the colours are factors on the two lobes.
    pub fn new(ior: f32, reflectance: Rgb, transmittance: Rgb) -> Self {
        Self { glass: Dielectric::new(ior, reflectance, transmittance) }
    }
}

impl Scatter for ThinDielectric {
    const ONLY_DELTA: bool = true;
    const TRANSMITS: bool = true;

    #[inline(always)]
    fn sample(&self, view: Vec3, choice: f32, _: [f32; 2], _: Transport) -> BsdfSample {
        let once = fresnel::dielectric(view.z.abs(), self.glass.ior).reflected;
        // The bounces between the two boundaries sum to a reflectance of 2F / (1 + F).
        let reflects = choice * (1.0 + once) < 2.0 * once;
        let light = if reflects { fresnel::mirrored(view) } else { -view };
        // An `if` between two fields becomes a choice of addresses, and so a slow gather.
        let blend = f32::from(reflects);
        let weight = self.glass.reflectance * blend + self.glass.transmittance * (1.0 - blend);
        BsdfSample { light, weight, pdf_solid_angle: f32::INFINITY, eta: 1.0 }
    }

    #[inline(always)]
    fn set(&mut self, input: Input, value: Rgb) {
        self.glass.set(input, value);
    }
}
