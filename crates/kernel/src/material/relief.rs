//! Bump maps (Blinn 1978) and tangent-space normal maps.

use bytemuck::{Pod, Zeroable};

use crate::geometry::Surface;
use crate::math::{Direction, Frame, Vec3, min, sqrt, square};
use crate::texture::{TexturePoint, Textures};

/// What tilts a shading normal.
#[derive(Clone, Copy, Debug, Zeroable)]
#[repr(C, u32)]
pub enum Relief {
    /// Nothing.
    Flat,
    /// A height field.
    Bump {
        /// The height.
        texture: u32,
        /// Scene units for a height of 1.
        scale: f32,
        /// Whether the back is the mirror image of the front.
        mirror_back: bool,
    },
    /// Normals stored as colours.
    NormalMap {
        /// The normals.
        texture: u32,
        /// A factor on their components along the surface.
        strength: f32,
        /// Whether green follows v where the texture coordinates are mirrored.
        follow_v: bool,
        /// Whether the back is the mirror image of the front.
        mirror_back: bool,
    },
}

impl Relief {
    /// The tilt as the front sees it, if it can.
    #[inline(always)]
    pub fn tilt(&self, textures: &Textures, surface: &Surface, point: TexturePoint) -> Tilt {
        let base = surface.shading_normal;
        let tilted = match *self {
            Self::Flat => return Tilt::flat(base),
            Self::Bump { texture, scale, .. } => {
                let slope = textures.gradient(texture, point) * scale;
                let lifted = |along: Vec3, rise: f32| along + base * (rise - base.dot(along));
                lifted(surface.along_u, slope.x).cross(lifted(surface.along_v, slope.y)).facing(base)
            }
            Self::NormalMap { texture, strength, follow_v, .. } => {
                let mut frame = Frame::along(base, surface.along_u);
                if follow_v {
                    frame.bitangent = frame.bitangent.facing(surface.along_v);
                }
                let local = Vec3::from(textures.color(texture, point).to_array()) * 2.0 - 1.0;
                frame.to_world(local * Vec3::new(strength, strength, 1.0))
            }
        }
        .unit_or(base);
        let mirrors = matches!(self, Self::Bump { mirror_back: true, .. } | Self::NormalMap { mirror_back: true, .. });
        Tilt { base, tilted, sides: if mirrors { Tilt::FRONT } else { Tilt::BOTH }, chance: 1.0 }
    }
}

/// A shading normal before and after a relief has tilted it.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Tilt {
    /// Before.
    pub base: Vec3,
    /// After.
    pub tilted: Vec3,
    /// A bit for the front and one for the back, if that side prefers this normal to the opposite tilt.
    pub sides: u32,
    /// The chance with which a light path took this tilt and not the opposite.
    pub chance: f32,
}

impl Tilt {
    const FRONT: u32 = 1;
    const BOTH: u32 = 3;

    /// None at all.
    #[inline(always)]
    pub fn flat(base: Vec3) -> Self {
        Self { base, tilted: base, sides: Self::BOTH, chance: 1.0 }
    }

    #[inline(always)]
    fn opposite(&self) -> Self {
        let tilted = self.base * (2.0 * self.base.dot(self.tilted)) - self.tilted;
        Self { tilted, sides: self.sides ^ Self::BOTH, ..*self }
    }

    #[inline(always)]
    fn is_preferred_from(&self, direction: Vec3) -> bool {
        self.sides >> u32::from(self.base.dot(direction) < 0.0) & 1 != 0
    }

    /// Whether this is the tilt that a camera path from `view` takes. A normal that turns its back on the viewer would
    /// be black, so there the opposite one is taken.
    #[inline(always)]
    pub fn is_seen_from(&self, view: Vec3) -> bool {
        let is_preferred = self.is_preferred_from(view);
        let preferred = if is_preferred { self.tilted } else { self.opposite().tilted };
        (preferred.dot(view) * self.base.dot(view) > 0.0) == is_preferred
    }

    /// This tilt or its opposite, for a camera path from `view`.
    #[inline(always)]
    pub fn seen_from(&self, view: Vec3) -> Self {
        if self.is_seen_from(view) { *self } else { self.opposite() }
    }

    /// One of the two at random, for a light path, which cannot know its viewer yet. It counts only for the viewers
    /// that it [is seen from](Tilt::is_seen_from).
    #[inline(always)]
    pub fn guessed(&self, light: Vec3, opaque: bool, uniform: f32) -> Self {
        let is_open = (!opaque & (self.sides != Self::BOTH)) | (self.base.dot(self.tilted) < 0.0);
        let doubt = if is_open { 0.5 } else { 0.5 * self.base.cross(self.tilted).norm() };
        let chance = if uniform < doubt { doubt } else { 1.0 - doubt };
        Self { chance, ..if self.is_preferred_from(light) != (uniform < doubt) { *self } else { self.opposite() } }
    }

    /// The share of light from a direction that the bumps let in, which softens their shadow terminator
    /// (Conty Estevez et al. 2019, "A Microfacet-Based Shadowing Function to Solve the Bump Terminator Problem").
    #[inline(always)]
    pub fn visibility(&self, light: Vec3) -> f32 {
        let squared_tangent =
            |direction: Vec3| min(self.base.cross(direction).length_squared() / square(self.base.dot(direction)), 1e30);
        let squared_alpha = min(squared_tangent(self.tilted) / 8.0, 1.0);
        let same_side = self.base.dot(light) * self.tilted.dot(light) >= 0.0;
        if same_side { 2.0 / (1.0 + sqrt(1.0 + squared_alpha * squared_tangent(light))) } else { 0.0 }
    }
}
