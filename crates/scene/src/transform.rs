//! Affine maps.

use glam::DAffine3;

/// An affine map.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Transform(DAffine3);

impl Transform {
    /// The map as one matrix.
    pub fn matrix(&self) -> DAffine3 {
        self.0
    }
}

impl From<DAffine3> for Transform {
    fn from(matrix: DAffine3) -> Self {
        Self(matrix)
    }
}
