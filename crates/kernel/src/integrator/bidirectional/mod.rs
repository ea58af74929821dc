//! Paths from the lights, and their connections to camera paths: light tracing, bidirectional path tracing
//! (Veach 1997, chapter 10; Lafortune and Willems 1993) and vertex connection and merging (Georgiev et al. 2012).
//!
//! A strategy (s, t) takes s vertices from the light's side and t from the camera's, each counting its own end.

mod adjoint;
mod cache;
mod carry;
mod connect;
mod emit;
mod join;
mod lens;
mod trail;
mod weights;

pub use cache::LightVertex;
pub(super) use cache::keeping_chance;
pub use carry::Carry;
pub use connect::NearSide;
pub use emit::Emit;
pub use join::Join;
pub(super) use join::{merge_weight, weight_of_found};
pub(super) use lens::SplatShadow;
pub use trail::{Marks, Strategy, Trail};
pub use weights::{Rivals, Scales};
