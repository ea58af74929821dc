//! Scattering at surfaces.
//!
//! Directions are unit vectors that leave the surface, in a frame whose z is the shading normal. `view` points
//! back along the path that arrived and `light` is where it goes on, so on a path from a light their roles swap.
//! Values include the cosine at `light`. Opaque models are black from behind: the caller mirrors `view` and `light`
//! for a two-sided surface.

mod conductor;
mod cook_torrance;
mod dielectric;
mod diffuse;
mod fresnel;
mod kinds;
mod layers;
mod microfacet;
mod mirror;
mod oren_nayar;
mod paint;
mod phase;
mod phong;
mod plastic;
pub mod principled;
mod refraction;
mod rough_coat;
mod rough_conductor;
mod rough_dielectric;
mod rough_plastic;
mod thin_dielectric;
mod translucent;
mod ward;

use bytemuck::{Pod, Zeroable};
pub use conductor::Conductor;
pub use cook_torrance::CookTorrance;
pub use dielectric::Dielectric;
pub use diffuse::Diffuse;
pub use kinds::{Bsdf, ForModel, Parameters};
pub use microfacet::{Alpha, Beckmann, Ggx, Microfacets};
pub use mirror::Mirror;
pub use oren_nayar::OrenNayar;
pub use phase::Phase;
pub use phong::Phong;
pub use plastic::Plastic;
pub use refraction::Refraction;
pub use rough_conductor::RoughConductor;
pub use rough_dielectric::RoughDielectric;
pub use rough_plastic::RoughPlastic;
pub use thin_dielectric::ThinDielectric;
pub use translucent::Translucent;
pub use ward::Ward;

use crate::math::{Rgb, Vec3, max};

/// What a path carries. Refraction scales radiance by the squared ratio of indices, but not importance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Transport {
    /// The path started at the camera.
    Radiance,
    /// The path started at a light.
    Importance,
}

/// The non-delta part of a BSDF for one pair of directions.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct BsdfValue {
    /// The BSDF times the absolute cosine at `light`.
    pub value: Rgb,
    /// The density with which `sample` picks `light`, the choice of lobe included.
    pub pdf_solid_angle: f32,
}

impl BsdfValue {
    /// No light passes, and the direction is never sampled.
    pub const NONE: Self = Self { value: Rgb::BLACK, pdf_solid_angle: 0.0 };

    /// The sample that reflects to `light`, whose value this is.
    #[inline(always)]
    fn sampled(self, light: Vec3) -> BsdfSample {
        // Rounding can put a sample where its own density has vanished.
        let scale = if self.pdf_solid_angle > 1e-20 { 1.0 / self.pdf_solid_angle } else { 0.0 };
        BsdfSample { light, weight: self.value * scale, pdf_solid_angle: self.pdf_solid_angle, eta: 1.0 }
    }
}

/// A sampled direction.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct BsdfSample {
    /// Where the path goes on.
    pub light: Vec3,
    /// Value over density; black if the path ends here.
    pub weight: Rgb,
    /// As in [`BsdfValue`], or infinite if `light` comes from a delta lobe.
    pub pdf_solid_angle: f32,
    /// The index of refraction on the side of `light` over that on the side of `view`.
    pub eta: f32,
}

impl BsdfSample {
    /// The path ends.
    pub const NONE: Self = Self { light: Vec3::Z, weight: Rgb::BLACK, pdf_solid_angle: 0.0, eta: 1.0 };

    /// The value of a sample that is not from a delta lobe.
    #[inline(always)]
    fn value(self) -> BsdfValue {
        BsdfValue { value: self.weight * self.pdf_solid_angle, pdf_solid_angle: self.pdf_solid_angle }
    }
}

/// The chance of picking a lobe of this albedo over one `other`; 0 if it is black.
#[inline(always)]
fn share(albedo: f32, other: f32) -> f32 {
    let albedo = max(albedo, 0.0);
    albedo / max(albedo + max(other, 0.0), f32::MIN_POSITIVE)
}

#[inline(always)]
fn same_side(a: Vec3, b: Vec3) -> bool {
    a.z.is_sign_negative() == b.z.is_sign_negative()
}

/// The direction or its mirror image, whichever is above the surface.
#[inline(always)]
fn upper(direction: Vec3) -> Vec3 {
    direction.with_z(direction.z.abs())
}

/// A parameter of a BSDF that a texture can drive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    /// The main colour: an albedo, a metal's tint, or the transmittance of glass.
    Color,
    /// The factor on a coat's, a highlight's or glass's reflection.
    Specular,
    /// Roughness along the tangent, from the texture's luminance.
    RoughnessU,
    /// Roughness across the tangent.
    RoughnessV,
    /// The share of a principled material that is metal. The inputs from here on are that material's alone.
    Metallic,
    /// The factor on the reflection of what is not metal.
    SpecularLevel,
    /// How much wider the highlight is in one direction.
    Anisotropy,
    /// That direction, stored in red and green.
    Direction,
    /// The strength of the clear coat.
    Coat,
    /// Its roughness.
    CoatRoughness,
    /// The colour of the sheen.
    Sheen,
    /// Its roughness.
    SheenRoughness,
}

impl Input {
    /// Every input, in the order of their discriminants.
    pub const ALL: [Self; 12] = [
        Self::Color,
        Self::Specular,
        Self::RoughnessU,
        Self::RoughnessV,
        Self::Metallic,
        Self::SpecularLevel,
        Self::Anisotropy,
        Self::Direction,
        Self::Coat,
        Self::CoatRoughness,
        Self::Sheen,
        Self::SheenRoughness,
    ];
}

/// A scattering model with its parameters at one point. It holds only 32-bit fields, so that it can be stored
/// one array per field.
pub trait Scatter: Pod {
    /// Whether every lobe is a delta, so that `eval` gives nothing and sampling lights is of no use.
    const ONLY_DELTA: bool = false;
    /// Whether light passes through, so that the two sides differ by their physics.
    const TRANSMITS: bool = false;
    /// Whether all its light goes into one [highlight](Self::highlight_width).
    const ONLY_HIGHLIGHT: bool = false;

    /// The value and density for a pair of directions. Only a model of deltas may leave it out.
    #[inline(always)]
    fn eval(&self, _view: Vec3, _light: Vec3, _transport: Transport) -> BsdfValue {
        const { assert!(Self::ONLY_DELTA) };
        BsdfValue::NONE
    }

    /// Picks a lobe with `choice` and a direction with `square`; all three numbers lie in [0, 1).
    fn sample(&self, view: Vec3, choice: f32, square: [f32; 2], transport: Transport) -> BsdfSample;

    /// Replaces a parameter by a texture's value. Inputs that the model lacks are ignored.
    fn set(&mut self, input: Input, value: Rgb);

    /// The chance that `sample` picks a lobe that is not a delta.
    #[inline(always)]
    fn spread_chance(&self, _view: Vec3) -> f32 {
        if Self::ONLY_DELTA { 0.0 } else { 1.0 }
    }

    /// For a model that has only a highlight, about the angle from the mirror direction at which that fades.
    #[inline(always)]
    fn highlight_width(&self) -> f32 {
        0.0
    }

    /// The same model with its diffuse lobe black, which `sample` then never picks. Call it after any `set`.
    #[inline(always)]
    fn without_diffuse(&self) -> Self {
        *self
    }

    /// The density with which a path that arrives along `light` goes on to `view`.
    #[inline(always)]
    fn reverse_pdf_solid_angle(&self, view: Vec3, light: Vec3) -> f32 {
        self.eval(light, view, Transport::Radiance).pdf_solid_angle
    }
}
