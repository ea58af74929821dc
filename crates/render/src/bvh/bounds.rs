//! Axis-aligned boxes.

use etendue_kernel::geometry::ROUNDING;
use etendue_kernel::math::Affine;
use glam::{Vec3, Vec3A, Vec3Swizzles};

#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub min: Vec3A,
    pub max: Vec3A,
}

impl Default for Bounds {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl Bounds {
    pub const EMPTY: Self = Self { min: Vec3A::INFINITY, max: Vec3A::NEG_INFINITY };

    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |bounds, point| bounds.including(point.into()))
    }

    pub fn including(self, point: Vec3A) -> Self {
        self.union(Self { min: point, max: point })
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn intersection(self, other: Self) -> Self {
        let (min, max) = (self.min.max(other.min), self.max.min(other.max));
        if min.cmpgt(max).any() { Self::EMPTY } else { Self { min, max } }
    }

    pub fn is_empty(&self) -> bool {
        self.min.x > self.max.x
    }

    pub fn size(&self) -> Vec3A {
        (self.max - self.min).max(Vec3A::ZERO)
    }

    /// Twice the centre.
    pub fn middle(&self) -> Vec3A {
        self.min + self.max
    }

    /// Half the surface area.
    pub fn area(&self) -> f32 {
        self.size().dot(self.size().yzx())
    }

    /// The largest magnitude of each coordinate.
    pub fn reach(&self) -> Vec3A {
        self.min.abs().max(self.max.abs())
    }

    /// Grown by what the box and triangle tests can be wrong by near the box. What they can be wrong by
    /// over the length of the ray is allowed for when distances are compared.
    pub fn padded(&self) -> Self {
        let margin = self.reach() * (10.0 * ROUNDING);
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// A box around this one's image.
    pub fn mapped(&self, map: &Affine) -> Self {
        let centre = map.point((self.middle() / 2.0).into());
        let radius = map.abs().vector((self.size() / 2.0 + self.reach() * (32.0 * ROUNDING)).into());
        Self::around([centre - radius, centre + radius])
    }
}
