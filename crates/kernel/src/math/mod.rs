//! Numbers, vectors, colours and the warps from the unit square.

mod affine;
#[cfg_attr(target_arch = "nvptx64", path = "ptx.rs")]
#[cfg_attr(not(target_arch = "nvptx64"), path = "host.rs")]
mod device;
mod frame;
mod functions;
mod rgb;
mod select;
mod vector;
pub mod warp;

pub use affine::Affine;
pub use device::{byte_value, floor, max, min, sqrt, truncate, unfused_mul};
pub use frame::Frame;
pub use functions::*;
pub use glam::{Vec2, Vec3};
pub use rgb::Rgb;
pub use select::select;
pub use vector::Direction;
