//! Light transport, written once as scalar code for the CPU's vector units and for the GPU.
//!
//! The crate does no allocation and no I/O. docs/architecture.md has the rules that keep its loops vectorised.

#![no_std]
#![cfg_attr(target_arch = "nvptx64", feature(asm_experimental_arch))]

pub mod bsdf;
mod buffer;
pub mod camera;
pub mod distribution;
pub mod film;
pub mod fractal;
pub mod geometry;
pub mod gpu;
pub mod guiding;
pub mod integrator;
pub mod light;
pub mod material;
pub mod math;
pub mod medium;
pub mod motion;
pub mod round;
pub mod sampler;
mod scene;
pub mod stage;
mod table;
pub mod texture;
pub mod wave;

pub use buffer::Buffer;
pub use scene::{Features, SceneView};
pub use table::{NONE, Span, Table};
