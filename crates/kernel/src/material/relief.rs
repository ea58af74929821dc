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
        /// Whether green follows v where the texture coordinates are mirrored.
        follow_v: bool,
        /// Whether the back is the mirror image of the front.
        mirror_back: bool,
    },
}

impl Relief {
    /// The tilted shading normal, for a path that sees the surface from `view`.
    #[inline(always)]
    pub fn normal(&self, textures: &Textures, surface: &Surface, point: TexturePoint, view: Vec3) -> Vec3 {
        let base = surface.shading_normal;
        let tilted = match *self {
            Self::Flat => return base,
            Self::Bump { texture, scale, .. } => {
                let slope = textures.gradient(texture, point) * scale;
                let lifted = |along: Vec3, rise: f32| along + base * (rise - base.dot(along));
                lifted(surface.along_u, slope.x).cross(lifted(surface.along_v, slope.y)).facing(base)
            }
            Self::NormalMap { texture, follow_v, .. } => {
                let mut frame = Frame::along(base, surface.along_u);
                if follow_v {
                    frame.bitangent = frame.bitangent.facing(surface.along_v);
                }
                frame.to_world(Vec3::from(textures.color(texture, point).to_array()) * 2.0 - 1.0)
            }
        }
        .unit_or(base);
        let opposite = base * (2.0 * base.dot(tilted)) - tilted;
        let mirrors = matches!(self, Self::Bump { mirror_back: true, .. } | Self::NormalMap { mirror_back: true, .. });
        let (wanted, other) = if mirrors && base.dot(view) < 0.0 { (opposite, tilted) } else { (tilted, opposite) };
        // A normal that turns its back on the viewer would be black, so it is tilted the other way.
        if wanted.dot(view) * base.dot(view) > 0.0 { wanted } else { other }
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
}

impl Tilt {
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
