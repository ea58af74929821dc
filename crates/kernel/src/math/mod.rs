//! Numbers, vectors, colours and the warps from the unit square.

mod affine;
mod device;
mod frame;
mod functions;
mod rgb;
mod vector;
pub mod warp;

pub use affine::Affine;
pub use device::{floor, sqrt, truncate, unfused_mul};
pub use frame::Frame;
pub use functions::*;
pub use glam::{Vec2, Vec3};
pub use rgb::Rgb;
pub use vector::Direction;
