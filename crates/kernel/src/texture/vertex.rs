//! What only some meshes have at their vertices: colours, and further sets of texture coordinates.

use bytemuck::{Pod, Zeroable};

use super::{Channel, Textures};
use crate::SceneView;
use crate::geometry::{Primitive, Surface, triangle};
use crate::math::{Rgb, Vec2};

/// Where an object's vertices have their records of pairs: two for a colour, then one for each further set.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct VertexLayout {
    /// Where the record of the scene's vertex 0 would be. It may wrap around.
    pub origin: u32,
    /// The pairs of a record.
    pub stride: u32,
    /// Those that hold the colour: 2, or 0.
    pub color_pairs: u32,
}

/// A point between three vertices.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct VertexPoint {
    layout: VertexLayout,
    corners: [u32; 3],
    /// Of the second and third corner.
    weights: Vec2,
}

impl VertexPoint {
    /// A stand-in, for what has no such records.
    pub const UNUSED: Self =
        Self { layout: VertexLayout { origin: 0, stride: 0, color_pairs: 0 }, corners: [0; 3], weights: Vec2::ZERO };

    #[inline(always)]
    fn at_corner(&self, textures: &Textures, corner: u32, pair: u32) -> Vec2 {
        *textures.vertex_pairs.at(self
            .layout
            .origin
            .wrapping_add(corner.wrapping_mul(self.layout.stride))
            .wrapping_add(pair))
    }

    #[inline(always)]
    fn blend(&self, textures: &Textures, pair: u32) -> Vec2 {
        let [a, b, c] = self.corners;
        let (a, b, c) =
            (self.at_corner(textures, a, pair), self.at_corner(textures, b, pair), self.at_corner(textures, c, pair));
        a + (b - a) * self.weights.x + (c - a) * self.weights.y
    }

    /// White, if the mesh has no colours.
    #[inline(always)]
    pub(super) fn color(&self, textures: &Textures, channel: Channel) -> Rgb {
        if self.layout.color_pairs == 0 {
            return Rgb::WHITE;
        }
        let (Vec2 { x: r, y: g }, Vec2 { x: b, y: a }) = (self.blend(textures, 0), self.blend(textures, 1));
        channel.of([r, g, b, a]).map(|value| crate::math::max(value, 0.0)).into()
    }

    /// The coordinates of a set, counted from 1, if the mesh has it.
    #[inline(always)]
    pub(super) fn uv(&self, textures: &Textures, set: u32) -> Option<Vec2> {
        let pair = self.layout.color_pairs + set - 1;
        if pair < self.layout.stride { Some(self.blend(textures, pair)) } else { None }
    }
}

impl SceneView<'_> {
    /// For a surface in the space of its instance.
    #[inline(always)]
    pub fn vertex_point(&self, primitive: &Primitive, surface: &Surface) -> VertexPoint {
        let layout = *self.textures.vertex_layouts.at(primitive.object);
        if layout.stride == 0 {
            return VertexPoint::UNUSED;
        }
        VertexPoint {
            layout,
            corners: primitive.corners,
            weights: triangle::weights_at(&self.corners(primitive), surface),
        }
    }
}
