//! Lengths of vectors, through the device's own square root.

use super::{Vec3, max, sqrt};

/// What the kernel uses in place of glam's `length` and `normalize`.
pub trait Direction: Sized {
    /// The Euclidean length.
    fn norm(self) -> f32;
    /// This direction at length 1; not finite for the zero vector.
    fn unit(self) -> Self;
    /// This direction at length 1, however short or long it is, or `fallback` if it has none.
    fn unit_or(self, fallback: Self) -> Self;
    /// This vector or its opposite, whichever is on the side of `reference`.
    fn facing(self, reference: Self) -> Self;
}

impl Direction for Vec3 {
    #[inline(always)]
    fn norm(self) -> f32 {
        sqrt(self.dot(self))
    }

    #[inline(always)]
    fn unit(self) -> Self {
        self * (1.0 / self.norm())
    }

    #[inline(always)]
    fn unit_or(self, fallback: Self) -> Self {
        // Scaling by a power of two is exact, and keeps the squares from leaving the range of `f32`.
        let largest = max(max(self.x.abs(), self.y.abs()), self.z.abs());
        let scaled = self * f32::from_bits(0x7f00_0000_u32.wrapping_sub(largest.to_bits() & 0x7f80_0000));
        let squared = scaled.dot(scaled);
        if (squared > 0.5) & (squared < 16.0) { scaled * (1.0 / sqrt(squared)) } else { fallback }
    }

    #[inline(always)]
    fn facing(self, reference: Self) -> Self {
        if self.dot(reference) < 0.0 { -self } else { self }
    }
}
