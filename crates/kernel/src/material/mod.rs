//! Materials. A nest of mixes, masks and sides is flattened into parts, each one BSDF with a weight.
//!
//! The weights add up to the opacity. A hit takes one part, with a probability in proportion to its weight.

mod relief;

use bytemuck::Zeroable;
pub use relief::{Relief, Tilt};

use crate::bsdf::Input;
use crate::math::clamp;
use crate::texture::TexturePoint;
use crate::{SceneView, Span};

/// One BSDF of a material.
#[derive(Clone, Copy, Debug, Zeroable)]
#[repr(C)]
pub struct Part {
    /// 1 if its back scatters like its front, which is never so for a model that transmits; else 0.
    pub two_sided: u32,
    /// The [`Class`](crate::wave::Class) of the paths that meet it.
    pub class: u32,
    /// The texture for each [`Input`], or [`NONE`](crate::NONE).
    pub inputs: [u32; Input::ALL.len()],
    /// What tilts its shading normal.
    pub relief: Relief,
    /// The medium that tints the glass behind it, or [`NONE`](crate::NONE).
    pub tint: u32,
    /// The constant term of its weight.
    pub weight: f32,
    /// The other terms.
    pub factors: Span,
}

/// A term of a part's weight.
#[derive(Clone, Copy, Debug, Zeroable)]
#[repr(C, u32)]
pub enum Factor {
    /// A texture's luminance, within 0 and 1.
    Share(u32),
    /// One less that.
    Rest(u32),
    /// 1 from the front, 0 from behind.
    Front,
    /// The opposite.
    Back,
}

impl SceneView<'_> {
    #[inline(always)]
    fn part_weight(&self, part: u32, point: TexturePoint, front: bool) -> f32 {
        let part = self.parts.at(part);
        let mut weight = part.weight;
        for factor in part.factors.indices() {
            let factor = *self.factors.at(factor);
            let share = match factor {
                Factor::Share(texture) | Factor::Rest(texture) => {
                    clamp(self.textures.color(texture, point).luminance(), 0.0, 1.0)
                }
                Factor::Front | Factor::Back => f32::from(front),
            };
            weight *= if matches!(factor, Factor::Share(_) | Factor::Front) { share } else { 1.0 - share };
        }
        weight
    }

    /// The share of rays that stop at a point of a material.
    #[inline(always)]
    pub fn opacity(&self, parts: Span, point: TexturePoint, front: bool) -> f32 {
        let mut opacity = 0.0;
        for part in parts.indices() {
            opacity += self.part_weight(part, point, front);
        }
        opacity
    }

    /// The part at which the running sum of weights passes `share`, if it does.
    #[inline(always)]
    pub fn part_at(&self, parts: Span, point: TexturePoint, front: bool, share: f32) -> Option<u32> {
        let mut sum = 0.0;
        for part in parts.indices() {
            sum += self.part_weight(part, point, front);
            if share < sum {
                return Some(part);
            }
        }
        None
    }
}
