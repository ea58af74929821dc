//! Mirror reflection that does not depend on the angle.

use bytemuck::{Pod, Zeroable};

use super::{BsdfSample, Input, Scatter, Transport, fresnel};
use crate::math::{Rgb, Vec3};

/// An ideal mirror.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Mirror {
    color: Rgb,
}

impl Mirror {
    /// A mirror that reflects the share `color`.
    #[inline(always)]
    pub fn new(color: Rgb) -> Self {
        Self { color }
    }
}

impl Scatter for Mirror {
    const ONLY_DELTA: bool = true;

    #[inline(always)]
    fn sample(&self, view: Vec3, _: f32, _: [f32; 2], _: Transport) -> BsdfSample {
        let weight = if view.z > 0.0 { self.color } else { Rgb::BLACK };
        BsdfSample { light: fresnel::mirrored(view), weight, pdf_solid_angle: f32::INFINITY, eta: 1.0 }
    }

    #[inline(always)]
    fn set(&mut self, input: Input, value: Rgb) {
        if input == Input::Color {
            self.color = value;
        }
    }
}
