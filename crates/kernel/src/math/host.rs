//! The few operations that each device does with an instruction of its own: those of a CPU.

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

/// The greater value; `bound` if `x` is NaN. One instruction, unlike `f32::max`.
#[inline(always)]
pub fn max(x: f32, bound: f32) -> f32 {
    if x > bound { x } else { bound }
}

/// The lesser value; `bound` if `x` is NaN.
#[inline(always)]
pub fn min(x: f32, bound: f32) -> f32 {
    if x < bound { x } else { bound }
}

/// Rounds towards zero. Beyond ±2³⁰, and for NaN, the result is some integer. Unlike `as i32`, it vectorises.
#[inline(always)]
pub fn truncate(x: f32) -> i32 {
    const LIMIT: f32 = (1 << 30) as f32;
    // SAFETY: `max` replaces NaN, and both bounds fit an `i32`.
    unsafe { min(max(x, -LIMIT), LIMIT).to_int_unchecked() }
}

/// Rounds down, within the same range; always finite. Baseline x86-64 has no instruction for it.
#[inline(always)]
pub fn floor(x: f32) -> f32 {
    let whole = truncate(x) as f32;
    if whole > x { whole - 1.0 } else { whole }
}

/// One of a word's four bytes, the lowest first, as a number.
#[inline(always)]
pub fn byte_value(word: u32, byte: u32) -> f32 {
    (word >> (8 * byte) & 0xff) as i32 as f32
}
