//! The size of a pixel in the scene.

use crate::math::{Direction, Vec3};

/// The side of a pixel at the centre of the picture, as a function of the distance from the camera. Weights and radii
/// use it in every direction, since they only need to agree with each other.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Footprint {
    /// The centre of the lens.
    pub eye: Vec3,
    /// The side there; above 0.
    pub at_eye: f32,
    /// What it grows by for each unit of distance.
    pub slope: f32,
}

impl Footprint {
    /// The side at a point.
    #[inline(always)]
    pub fn side(&self, point: Vec3) -> f32 {
        self.at_eye + self.slope * (point - self.eye).norm()
    }
}
