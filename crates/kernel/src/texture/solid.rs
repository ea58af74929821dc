//! Textures that fill space.

use bytemuck::{Pod, Zeroable};

use super::{TexturePoint, VertexPoint, is_odd};
use crate::SceneView;
use crate::geometry::{Primitive, Surface, triangle};
use crate::math::{Affine, Vec3};

/// What only solid textures need to know of a point.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct SolidPoint {
    /// In its object's own space.
    pub position: Vec3,
    /// How far off the true surface that may be, either way.
    pub error: Vec3,
    /// The third texture coordinate.
    pub w: f32,
}

impl SolidPoint {
    /// A stand-in, for a scene that has no solid texture.
    pub const UNUSED: Self = Self { position: Vec3::ZERO, error: Vec3::ZERO, w: 0.0 };
}

/// Two earlier textures in alternating cubes.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct SolidBoard {
    /// To a space whose cells have size 1.
    pub map: Affine,
    /// 1 if it maps texture coordinates, 0 if it maps positions.
    pub by_uvw: u32,
    /// In the cell at the origin, and in its neighbours.
    pub cells: [u32; 2],
}

impl SolidBoard {
    /// The texture in a point's cell.
    #[inline(always)]
    pub(super) fn cell(&self, point: &TexturePoint) -> u32 {
        /// In cells. It covers meshes whose flat faces were rounded before they were saved.
        const LEAST_NUDGE: f32 = 1e-4;
        let SolidPoint { position, error, w } = point.solid;
        let (at, error) = if self.by_uvw != 0 { (point.uv.extend(w), Vec3::ZERO) } else { (position, error) };
        // A face that lies between two layers of cells is moved into the upper one, or rounding would speckle it.
        let place = self.map.point(at) + (self.map.vector(error).abs() + LEAST_NUDGE);
        if is_odd(place.x) ^ is_odd(place.y) ^ is_odd(place.z) { self.cells[1] } else { self.cells[0] }
    }
}

impl SceneView<'_> {
    /// Where textures are read for a surface, which is in the space of its instance.
    #[inline(always)]
    pub fn texture_point(&self, primitive: &Primitive, surface: &Surface) -> TexturePoint {
        let solid =
            if self.features.solid_textures { self.solid_point(primitive, surface) } else { SolidPoint::UNUSED };
        let between =
            if self.features.vertex_textures { self.vertex_point(primitive, surface) } else { VertexPoint::UNUSED };
        TexturePoint { uv: surface.uv, solid, between }
    }

    #[inline(always)]
    fn solid_point(&self, primitive: &Primitive, surface: &Surface) -> SolidPoint {
        let (space, ws) = (self.textures.object_spaces.at(primitive.object), &self.textures.ws);
        let mut w = 0.0;
        if !ws.is_empty() && primitive.quadric().is_none() {
            let [a, b, c] = primitive.corners;
            let weights = triangle::weights_at(&self.corners(primitive), surface);
            w = ws.at(a) + (ws.at(b) - ws.at(a)) * weights.x + (ws.at(c) - ws.at(a)) * weights.y;
        }
        SolidPoint { position: space.point(surface.position), error: space.vector(surface.normal * surface.error), w }
    }
}
