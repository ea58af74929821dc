//! Owen-scrambled Sobol points, shuffled anew for each draw (Burley 2020, "Practical Hash-based Owen Scrambling").
//!
//! The third and fourth coordinates are the first two again, at an index permuted by a Pascal matrix over GF(4).
//! Each pair is then a (0, 2)-sequence in base 2, and all four are Faure's (0, 4)-sequence in base 4, as in
//! Ahmed et al. 2025, "SZ Sequences". Every matrix is a butterfly of a few shifts.

use super::hash::{derive, to_unit};

/// Point `index` of the sequence that `seed` names.
#[inline(always)]
pub fn point(index: u32, seed: u32) -> [f32; 4] {
    let first = scramble(index.reverse_bits(), seed).reverse_bits();
    let second = pascal_in_base_four(first);
    let finish = |digits: u32, axis: u32| to_unit(scramble(digits, derive(seed, axis)).reverse_bits());
    [finish(first, 0), finish(pascal(first), 1), finish(second, 2), finish(pascal(second), 3)]
}

/// Flips each bit by a hash of those below it (Laine and Karras 2011, with Nathan Vegdahl's constants).
#[inline(always)]
fn scramble(mut bits: u32, seed: u32) -> u32 {
    bits ^= bits.wrapping_mul(0x3d20_adea);
    bits = bits.wrapping_add(seed).wrapping_mul((seed >> 16) | 1);
    bits ^= bits.wrapping_mul(0x0552_6c56);
    bits ^ bits.wrapping_mul(0x53a2_2864)
}

#[inline(always)]
fn pascal(mut bits: u32) -> u32 {
    bits ^= (bits >> 1) & 0x5555_5555;
    bits ^= (bits >> 2) & 0x3333_3333;
    bits ^= (bits >> 4) & 0x0f0f_0f0f;
    bits ^= (bits >> 8) & 0x00ff_00ff;
    bits ^ (bits >> 16)
}

/// Entry (i, j) of this matrix is C(j, i) · ωʲ⁻ⁱ, where ω generates GF(4).
#[inline(always)]
fn pascal_in_base_four(mut digits: u32) -> u32 {
    let times_omega = |digits: u32| ((digits ^ (digits << 1)) & 0xaaaa_aaaa) | ((digits >> 1) & 0x5555_5555);
    let times_omega_squared = |digits: u32| times_omega(digits) ^ digits;
    digits ^= times_omega((digits >> 2) & 0x3333_3333);
    digits ^= times_omega_squared((digits >> 4) & 0x0f0f_0f0f);
    digits ^= times_omega((digits >> 8) & 0x00ff_00ff);
    digits ^ times_omega_squared(digits >> 16)
}
