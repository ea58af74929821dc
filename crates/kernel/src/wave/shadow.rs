//! A shadow ray, and what it brings.

use super::lane::layout;
use super::{Store, queue};
use crate::geometry::{Hit, Ray};
use crate::math::{Rgb, Vec2};

/// The length of a ray that has reached its target through all media, and is not to be traced again.
pub const ARRIVED: f32 = -1.0;

layout! {
    Store::Shadow;
    /// The ray. A tracer sets its length to 0 if it is blocked.
    RAY: Ray,
    /// Its closest hit, in a scene with boundaries.
    HIT: Hit,
    /// What it adds to its path's sample.
    LIGHT: Rgb,
    /// Where it meets the film, if it goes to the lens.
    FILM_POINT: Vec2,
}

// So a tracer can find closest hits in a shadow queue as it does in the queue.
const _: () = assert!(RAY.first_word() == queue::RAY.first_word() && HIT.first_word() == queue::HIT.first_word());
