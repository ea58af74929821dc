//! The parameters of what lies under the layers.

use bytemuck::{Pod, Zeroable};

use super::facets::{Facets, Schlick};
use crate::bsdf::Input;
use crate::math::{Direction, Rgb, Vec2, Vec3, clamp, max, min, sin_cos_turns, square};

/// The parameters of a [`Substrate`](super::Substrate).
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Base {
    pub(super) color: Rgb,
    pub(super) metallic: f32,
    pub(super) ior: f32,
    alpha: f32,
    specular: f32,
    specular_color: Rgb,
    /// 1, or 0 once the diffuse lobe is removed.
    pub(super) diffuse_factor: f32,
    anisotropy: f32,
    /// The unit vector along which anisotropy widens the highlight.
    grain: Vec2,
}

/// A number between 0 and 1 from a texture.
#[inline(always)]
pub(super) fn fraction(value: Rgb) -> f32 {
    clamp(value.luminance(), 0.0, 1.0)
}

#[inline(always)]
pub(super) fn at_most_white(Rgb { r, g, b }: Rgb) -> Rgb {
    Rgb::new(min(r, 1.0), min(g, 1.0), min(b, 1.0))
}

impl Base {
    /// Smooth white plastic, which [`set`](Self::set) makes into anything else. `rotation` turns the direction of
    /// anisotropy from x towards y, in degrees.
    pub fn new(ior: f32, rotation: f32) -> Self {
        let (sin, cos) = sin_cos_turns(rotation / 360.0);
        Self {
            color: Rgb::WHITE,
            ior,
            specular: 1.0,
            specular_color: Rgb::WHITE,
            diffuse_factor: 1.0,
            grain: Vec2::new(cos, sin),
            ..Self::zeroed()
        }
    }

    /// As in [`Scatter`](crate::bsdf::Scatter). Each [`Input::Direction`] adds to the turn.
    #[inline(always)]
    pub fn set(&mut self, input: Input, value: Rgb) {
        match input {
            Input::Color => self.color = at_most_white(value),
            Input::Specular => self.specular_color = value,
            Input::RoughnessU => self.alpha = square(fraction(value)),
            Input::Anisotropy => self.anisotropy = fraction(value),
            Input::Metallic => self.metallic = fraction(value),
            Input::SpecularLevel => self.specular = fraction(value),
            Input::Direction => {
                self.grain =
                    self.grain.rotate(Vec3::new(value.r - 0.5, value.g - 0.5, 0.0).unit_or(Vec3::X).truncate());
            }
            _ => {}
        }
    }

    /// For a frame whose y runs against v.
    #[inline(always)]
    pub fn mirrored(self) -> Self {
        Self { grain: self.grain.with_y(-self.grain.y), ..self }
    }

    #[inline(always)]
    pub(super) fn without_diffuse(self) -> Self {
        Self { diffuse_factor: 0.0, ..self }
    }

    #[inline(always)]
    pub(super) fn is_smooth(&self) -> bool {
        self.facets::<false>().is_smooth
    }

    #[inline(always)]
    pub(super) fn facets<const ANISOTROPIC: bool>(&self) -> Facets<ANISOTROPIC> {
        let widening = (1.0 - self.alpha) * square(self.anisotropy);
        Facets::new(if ANISOTROPIC { self.alpha + widening } else { self.alpha }, self.alpha, self.grain)
    }

    /// The Fresnel term of what is not metal.
    #[inline(always)]
    pub(super) fn dielectric(&self) -> Schlick {
        let bare = square((self.ior - 1.0) / (self.ior + 1.0));
        let head_on = at_most_white(self.specular_color * bare);
        // An index of 1 reflects nothing, even at the horizon. Water's reflects everything there.
        let glancing = max(min(50.0 * bare, 1.0), head_on.max_channel());
        Schlick { head_on: head_on * self.specular, glancing: glancing * self.specular }
    }
}
