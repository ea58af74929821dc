//! What a point makes of light from a cone of directions, as far as choosing a light needs to know.

use bytemuck::{Pod, Zeroable};

use crate::math::{Vec3, clamp, square};

/// The lamp that a guess favours may be hidden, and the light of the others must not then come as fireflies.
const LEAST_SHARE: f32 = 0.02;

/// A guess at the share of light that is passed on. It is positive, so a wrong one costs only noise.
pub trait Receiver: Copy {
    /// For light that travels along `arrival`, give or take a chord of `extent`.
    fn share(self, arrival: Vec3, extent: f32) -> f32;
}

/// A surface's normal. A zero one takes light from all sides.
impl Receiver for Vec3 {
    #[inline(always)]
    fn share(self, arrival: Vec3, extent: f32) -> f32 {
        clamp(1.0 - self.length_squared() - self.dot(arrival) + extent, LEAST_SHARE, 1.0)
    }
}

/// The only light that a rough metal shows much of. It has the long tails of GGX.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Highlight {
    /// The surface's normal.
    pub normal: Vec3,
    /// The way that light travels which is mirrored to the viewer.
    pub arrival: Vec3,
    /// The square of the chord from that at which the highlight fades.
    pub squared_width: f32,
}

impl Receiver for Highlight {
    #[inline(always)]
    fn share(self, arrival: Vec3, extent: f32) -> f32 {
        let blur = self.squared_width + square(extent);
        let strength = self.squared_width * blur / square(blur + (arrival - self.arrival).length_squared());
        clamp(strength, LEAST_SHARE, 1.0) * self.normal.share(arrival, extent)
    }
}
