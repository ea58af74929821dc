//! Smooth metal.

use bytemuck::{Pod, Zeroable};

use super::{BsdfSample, Input, Mirror, Scatter, Transport, fresnel};
use crate::math::{Rgb, Vec3};

/// A mirror whose reflectance follows Fresnel's equations.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Conductor {
    eta: Rgb,
    k: Rgb,
    color: Rgb,
}

impl Conductor {
    /// A metal of index `eta` + i`k`, tinted by `color`. Where `eta` is 0, it reflects everything.
    pub fn new(eta: Rgb, k: Rgb, color: Rgb) -> Self {
        Self { eta, k, color }
    }

    /// The share reflected at an angle of this cosine.
    #[inline(always)]
    pub(super) fn reflectance(&self, cos: f32) -> Rgb {
        self.color * fresnel::conductor(cos, self.eta, self.k)
    }
}

impl Scatter for Conductor {
    const ONLY_DELTA: bool = true;

    #[inline(always)]
    fn sample(&self, view: Vec3, choice: f32, square: [f32; 2], transport: Transport) -> BsdfSample {
        Mirror::new(self.reflectance(view.z)).sample(view, choice, square, transport)
    }

    #[inline(always)]
    fn set(&mut self, input: Input, value: Rgb) {
        if input == Input::Color {
            self.color = value;
        }
    }
}
