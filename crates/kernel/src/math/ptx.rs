//! The few operations that each device does with an instruction of its own: those of a GPU. `host.rs` defines them.

#![allow(unsafe_code, missing_docs)]

use core::arch::asm;

macro_rules! instruction {
    ($template:literal, $($input:expr),+) => {{
        let result: f32;
        // SAFETY: the instruction only computes one register from others.
        unsafe { asm!($template, out(reg32) result, $(in(reg32) $input),+, options(pure, nomem, nostack)) };
        result
    }};
}

#[inline(always)]
pub fn sqrt(x: f32) -> f32 {
    instruction!("sqrt.approx.f32 {}, {};", x)
}

/// An explicit rounding mode forbids fusing.
#[inline(always)]
pub fn unfused_mul(a: f32, b: f32) -> f32 {
    instruction!("mul.rn.f32 {}, {}, {};", a, b)
}

#[inline(always)]
pub fn max(x: f32, bound: f32) -> f32 {
    x.max(bound)
}

#[inline(always)]
pub fn min(x: f32, bound: f32) -> f32 {
    x.min(bound)
}

#[inline(always)]
pub fn truncate(x: f32) -> i32 {
    instruction!("cvt.rzi.s32.f32 {}, {};", x).to_bits() as i32
}

#[inline(always)]
pub fn floor(x: f32) -> f32 {
    const LIMIT: f32 = (1 << 30) as f32;
    instruction!("cvt.rmi.f32.f32 {}, {};", min(max(x, -LIMIT), LIMIT))
}

/// Puts the byte in the low bits of 2²³, since a conversion runs at a fraction of the rate of a sum.
#[inline(always)]
pub fn byte_value(word: u32, byte: u32) -> f32 {
    instruction!("prmt.b32 {}, {}, 0x4b000000, {};", word, 0x7440 | byte) - 8_388_608.0
}
