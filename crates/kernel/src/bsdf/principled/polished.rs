//! The smooth substrates that have only deltas, for which no light need be sampled.

use bytemuck::{Pod, Zeroable};

use super::facets::Schlick;
use super::{Base, sheet};
use crate::bsdf::{BsdfSample, BsdfValue, Input, Mirror, Scatter, Transport};
use crate::math::{Rgb, Vec3};

/// Smooth metal with nothing over it.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(transparent)]
pub struct PolishedMetal(pub Base);

impl Scatter for PolishedMetal {
    const ONLY_DELTA: bool = true;

    #[inline(always)]
    fn sample(&self, view: Vec3, choice: f32, square: [f32; 2], transport: Transport) -> BsdfSample {
        let reflectance = Schlick { head_on: self.0.color, glancing: 1.0 }.risen(Schlick::rise(view.z));
        Mirror::new(reflectance).sample(view, choice, square, transport)
    }

    #[inline(always)]
    fn set(&mut self, input: Input, value: Rgb) {
        self.0.set(input, value);
    }
}

/// A smooth [`Sheet`](super::Sheet) with nothing over it.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(transparent)]
pub struct PolishedSheet(pub Base);

impl Scatter for PolishedSheet {
    const ONLY_DELTA: bool = true;
    const TRANSMITS: bool = true;

    #[inline(always)]
    fn sample(&self, view: Vec3, choice: f32, _: [f32; 2], _: Transport) -> BsdfSample {
        sheet::delta(&self.0, view, choice).sample(BsdfValue::NONE)
    }

    #[inline(always)]
    fn set(&mut self, input: Input, value: Rgb) {
        self.0.set(input, value);
    }
}
