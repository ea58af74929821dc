//! The principled material: a substrate of metal, plastic or glass, under sheen and a clear coat.
//!
//! Its parameters are glTF's. Light that facets mask comes back in a wide lobe, and a layer passes on what it does not
//! reflect, both in the reciprocal form of Kulla and Conty 2017, "Revisiting Physically Based Shading at Imageworks".

mod albedo;
mod base;
mod cover;
mod facets;
mod fits;
mod glass;
mod layered;
mod opaque;
mod polished;
mod sheet;
mod trapped;

pub use base::Base;
use bytemuck::{Pod, Zeroable};
pub use cover::Cover;
pub use glass::Glass;
pub use layered::Layered;
pub use opaque::Opaque;
pub use polished::{PolishedMetal, PolishedSheet};
pub use sheet::Sheet;

use super::{BsdfSample, BsdfValue, Input, Scatter, Transport};
use crate::math::{ONE_BELOW, Rgb, Vec3, min};

/// One way to scatter by the parameters of a [`Base`].
pub trait Substrate: Pod {
    /// As in [`Scatter`].
    const TRANSMITS: bool;
    /// Whether it bends the light that it transmits.
    const REFRACTS: bool = false;

    /// All that is not a delta.
    fn lobes(base: &Base, view: Vec3, light: Vec3, transport: Transport) -> Lobes;

    /// Picks a direction with the density of [`lobes`](Self::lobes), or a delta.
    fn pick(base: &Base, view: Vec3, choice: f32, square: [f32; 2], transport: Transport) -> Pick;

    /// As in [`Scatter`].
    #[inline(always)]
    fn spread_chance(base: &Base, _view: Vec3) -> f32 {
        f32::from(!base.is_smooth())
    }

    /// Roughly its albedo.
    #[inline(always)]
    fn brightness(_base: &Base, _view: Vec3) -> f32 {
        1.0
    }

    /// The deviation of the diffuse lobe's albedo over all views, as a share of its mean.
    #[inline(always)]
    fn diffuse_variation(_base: &Base) -> f32 {
        0.0
    }
}

/// A [`BsdfValue`] in two parts, which layers dim differently.
#[derive(Clone, Copy, Debug)]
pub struct Lobes {
    glossy: Rgb,
    diffuse: Rgb,
    pdf_solid_angle: f32,
}

/// A sampled direction that has not been evaluated yet.
#[derive(Clone, Copy, Debug)]
pub struct Pick {
    light: Vec3,
    eta: f32,
    /// If so, the path ends: a facet has sent it to the wrong side.
    is_lost: bool,
    is_delta: bool,
    /// Of a delta.
    weight: Rgb,
}

impl Pick {
    /// The sample, given the model's value in this direction.
    #[inline(always)]
    fn sample(self, value: BsdfValue) -> BsdfSample {
        let spread = value.sampled(self.light);
        let weight = if self.is_delta { self.weight } else { spread.weight };
        let pdf_solid_angle = if self.is_delta { f32::INFINITY } else { spread.pdf_solid_angle };
        BsdfSample {
            light: self.light,
            weight: if self.is_lost { Rgb::BLACK } else { weight },
            pdf_solid_angle: if self.is_lost { 0.0 } else { pdf_solid_angle },
            eta: self.eta,
        }
    }
}

/// Whether `choice` is below `chance`, and what is left of it for a further choice.
#[inline(always)]
fn decide(choice: f32, chance: f32) -> (bool, f32) {
    let (start, width) = if choice < chance { (0.0, chance) } else { (chance, 1.0 - chance) };
    (choice < chance, min((choice - start) / width, ONE_BELOW))
}

/// The usual case: isotropic metal or plastic, with nothing over it.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(transparent)]
pub struct Bare(pub Base);

impl Scatter for Bare {
    #[inline(always)]
    fn eval(&self, view: Vec3, light: Vec3, transport: Transport) -> BsdfValue {
        let Lobes { glossy, diffuse, pdf_solid_angle } = Opaque::<false>::lobes(&self.0, view, light, transport);
        BsdfValue { value: glossy + diffuse, pdf_solid_angle }
    }

    #[inline(always)]
    fn sample(&self, view: Vec3, choice: f32, square: [f32; 2], transport: Transport) -> BsdfSample {
        let pick = Opaque::<false>::pick(&self.0, view, choice, square, transport);
        pick.sample(self.eval(view, pick.light, transport))
    }

    #[inline(always)]
    fn set(&mut self, input: Input, value: Rgb) {
        self.0.set(input, value);
    }

    #[inline(always)]
    fn spread_chance(&self, view: Vec3) -> f32 {
        Opaque::<false>::spread_chance(&self.0, view)
    }

    #[inline(always)]
    fn without_diffuse(&self) -> Self {
        Self(self.0.without_diffuse())
    }
}
