//! The kernel for NVIDIA GPUs.
//!
//! The build script compiles this crate a second time, for the GPU, where it is the entry points. On the host it is
//! the PTX that came of that.

#![no_std]
#![cfg_attr(
    target_arch = "nvptx64",
    feature(abi_ptx, stdarch_nvptx, asm_experimental_arch, link_llvm_intrinsics, abi_unadjusted),
    allow(internal_features)
)]

#[cfg(target_arch = "nvptx64")]
mod entry;

/// Each entry point's name and PTX.
#[cfg(not(target_arch = "nvptx64"))]
pub static MODULES: Result<&[(&str, &str)], Absence> = include!(concat!(env!("OUT_DIR"), "/modules.rs"));

/// Why a build has no GPU code.
#[derive(Debug)]
pub struct Absence {
    /// For people: the cause, and what to do about it.
    pub reason: &'static str,
    /// Whether the build tried to make it.
    pub was_wanted: bool,
}
