//! Shapes, rays, and what is known of the point where they meet.

mod hit;
mod placement;
mod quadric;
mod rounding;
pub mod slab;
mod surface;
pub mod triangle;

use bytemuck::{Pod, Zeroable};
pub use hit::{Hit, Query};
pub use placement::{Instance, Placement};
pub use quadric::{Quadric, QuadricKind};
pub use rounding::Rounding;
pub use surface::{Surface, cosine};

use crate::math::{Vec2, Vec3};
use crate::{NONE, Span};

/// The largest relative error of one `f32` operation.
pub const ROUNDING: f32 = f32::EPSILON / 2.0;

/// A half-open segment from `origin`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Ray {
    /// Where it starts.
    pub origin: Vec3,
    /// Of length 1 in the world; a map into an instance does not rescale it, so distances keep their meaning.
    pub direction: Vec3,
    /// How far it reaches. A slot of a queue that holds no ray has length 0.
    pub length: f32,
    /// From 0, when the shutter opens, to 1, when it closes.
    pub time: f32,
    /// The medium that it travels through; [`NONE`] is the vacuum.
    pub medium: u32,
}

impl Ray {
    /// The length of a ray that has no end.
    pub const UNBOUNDED: f32 = f32::MAX;

    /// A ray without end, in a vacuum, at the opening of the shutter.
    #[inline(always)]
    pub fn new(origin: Vec3, direction: Vec3) -> Self {
        Self { origin, direction, length: Self::UNBOUNDED, time: 0.0, medium: NONE }
    }
}

/// A corner of a triangle.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(16))]
pub struct Vertex {
    /// In the world, or in the space of its group.
    pub position: Vec3,
    /// The shading normal, on the front side; zero for that of the face.
    pub normal: Vec3,
    /// The texture coordinates.
    pub uv: Vec2,
}

impl Vertex {
    /// The `uv` of a mesh that has none. Barycentric coordinates then serve as texture coordinates.
    pub const UNMAPPED: Vec2 = Vec2::splat(f32::MIN);
}

/// A triangle or a quadric.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(16))]
pub struct Primitive {
    /// Three vertices, or the index of a quadric followed by [`NONE`].
    pub corners: [u32; 3],
    /// The object that it belongs to.
    pub object: u32,
}

impl Primitive {
    /// Its index among the quadrics, if it is one.
    #[inline(always)]
    pub fn quadric(&self) -> Option<u32> {
        (self.corners[1] == NONE).then_some(self.corners[0])
    }
}

/// What the primitives of one shape have in common.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(16))]
pub struct Object {
    /// The parts of its material.
    pub parts: Span,
    /// The class of its first part.
    pub class: u32,
    /// Its first primitive.
    pub first_primitive: u32,
    /// The light of its first primitive, counted from that of its instance; [`NONE`] if it does not emit.
    pub first_light: u32,
    /// 1 if each primitive is a light, 0 if all together are one.
    pub light_step: u32,
    /// 1, or −1 if its front is where corners run clockwise, or the inside of a quadric.
    pub side: f32,
    /// Any of [`Object::CUT_OUT`], [`Object::BOUNDARY`], [`Object::ROUNDED`] and [`Object::BLACK`].
    pub flags: u32,
}

impl Object {
    /// Some rays pass through it.
    pub const CUT_OUT: u32 = 1;
    /// It names its media, and rays can cross it.
    pub const BOUNDARY: u32 = 2;
    /// It is a mesh that gets a [`Rounding`].
    pub const ROUNDED: u32 = 4;
    /// It absorbs all light, as a lamp does by default.
    pub const BLACK: u32 = 8;

    /// Whether it gives light.
    #[inline(always)]
    pub fn emits(&self) -> bool {
        self.first_light != NONE
    }

    /// Whether some rays pass through it.
    #[inline(always)]
    pub fn is_cut_out(&self) -> bool {
        self.flags & Self::CUT_OUT != 0
    }

    /// Whether it names its media, and rays can cross it.
    #[inline(always)]
    pub fn is_boundary(&self) -> bool {
        self.flags & Self::BOUNDARY != 0
    }

    /// Whether it is a mesh that gets a [`Rounding`].
    #[inline(always)]
    pub fn is_rounded(&self) -> bool {
        self.flags & Self::ROUNDED != 0
    }

    /// Whether a ray in this direction meets the front of its material.
    #[inline(always)]
    pub fn is_met_in_front(&self, surface: &Surface, direction: Vec3) -> bool {
        let (truly, as_shaded) = (surface.normal.dot(direction) < 0.0, surface.shading_normal.dot(direction) < 0.0);
        if self.is_rounded() { truly } else { as_shaded }
    }
}
