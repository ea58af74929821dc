//! Affine maps.

use bytemuck::{Pod, Zeroable};

use super::{Direction, Frame, Vec3};

/// An affine map, by the images of the three axes and of the origin.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Affine {
    /// Where the x axis goes.
    pub x: Vec3,
    /// Where the y axis goes.
    pub y: Vec3,
    /// Where the z axis goes.
    pub z: Vec3,
    /// Where the origin goes.
    pub origin: Vec3,
}

impl Affine {
    /// Changes nothing.
    pub const IDENTITY: Self = Self { x: Vec3::X, y: Vec3::Y, z: Vec3::Z, origin: Vec3::ZERO };

    /// Maps a vector.
    #[inline(always)]
    pub fn vector(&self, vector: Vec3) -> Vec3 {
        self.x * vector.x + self.y * vector.y + self.z * vector.z
    }

    /// Maps a point.
    #[inline(always)]
    pub fn point(&self, point: Vec3) -> Vec3 {
        self.vector(point) + self.origin
    }

    /// Multiplies a vector by the transposed matrix.
    #[inline(always)]
    pub fn transposed_vector(&self, vector: Vec3) -> Vec3 {
        Vec3::new(self.x.dot(vector), self.y.dot(vector), self.z.dot(vector))
    }

    /// The factor on volumes; negative for a mirroring map.
    #[inline(always)]
    pub fn determinant(&self) -> f32 {
        self.x.cross(self.y).dot(self.z)
    }

    /// The inverse transpose, which maps normals.
    #[inline(always)]
    pub fn dual(&self) -> Self {
        let scale = 1.0 / self.determinant();
        let (x, y, z) = (self.y.cross(self.z), self.z.cross(self.x), self.x.cross(self.y));
        Self { x: x * scale, y: y * scale, z: z * scale, origin: Vec3::ZERO }
    }

    /// The map with every entry made positive, which bounds what it does to errors.
    #[inline(always)]
    pub fn abs(&self) -> Self {
        Self { x: self.x.abs(), y: self.y.abs(), z: self.z.abs(), origin: self.origin.abs() }
    }

    /// Each entry, a share of the way to that of `end`.
    #[inline(always)]
    pub fn lerp(&self, end: &Self, share: f32) -> Self {
        Self {
            x: self.x + (end.x - self.x) * share,
            y: self.y + (end.y - self.y) * share,
            z: self.z + (end.z - self.z) * share,
            origin: self.origin + (end.origin - self.origin) * share,
        }
    }

    /// The turn or reflection in it, which keeps the direction of its z axis.
    #[inline(always)]
    pub fn turn(&self) -> Frame {
        let frame = Frame::along(self.z.unit_or(Vec3::Z), self.x);
        Frame { bitangent: frame.bitangent.facing(self.y), ..frame }
    }

    /// The map that applies `inner` first.
    #[inline(always)]
    pub fn after(&self, inner: &Self) -> Self {
        let (x, y, z) = (self.vector(inner.x), self.vector(inner.y), self.vector(inner.z));
        Self { x, y, z, origin: self.point(inner.origin) }
    }
}
