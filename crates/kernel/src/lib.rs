//! Light transport, written once as scalar code for the CPU's vector units and for the GPU.
//!
//! The crate does no allocation and no I/O. docs/architecture.md has the rules that keep its loops vectorised.

#![no_std]

pub mod bsdf;
pub mod fractal;
pub mod math;
