//! A shadow ray, and what it brings.

use super::Store;
use super::lane::layout;
use crate::geometry::Ray;
use crate::math::Rgb;

layout! {
    Store::Shadow;
    /// The ray. A tracer sets its length to 0 if it is blocked.
    RAY: Ray,
    /// What it adds to its path's sample.
    LIGHT: Rgb,
}
