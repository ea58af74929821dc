//! The few operations that each device does with an instruction of its own.

#![allow(unsafe_code)]

// `core` has no stable square root, so hosts borrow that one function from `std`.
extern crate std;

/// The square root.
#[inline(always)]
pub fn sqrt(x: f32) -> f32 {
    std::primitive::f32::sqrt(x)
}

/// A product that is rounded by itself, and never fused with a following sum.
#[inline(always)]
pub fn unfused_mul(a: f32, b: f32) -> f32 {
    a * b
}

/// Rounds towards zero, saturating at ±2³⁰; NaN gives −2³⁰. Unlike `as i32`, it vectorises.
#[inline(always)]
pub fn truncate(x: f32) -> i32 {
    const LIMIT: f32 = (1 << 30) as f32;
    let bounded = super::min(super::max(x, -LIMIT), LIMIT);
    // SAFETY: `max` replaces NaN, and both bounds fit an `i32`.
    unsafe { bounded.to_int_unchecked() }
}

/// Rounds down, saturating at ±2³⁰. Baseline x86-64 has no instruction for it.
#[inline(always)]
pub fn floor(x: f32) -> f32 {
    let whole = truncate(x) as f32;
    if whole > x { whole - 1.0 } else { whole }
}
