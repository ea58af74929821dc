//! Integer hashing.

/// Scrambles all bits; a bijection (the "lowbias32" constants that Chris Wellons found).
#[inline(always)]
pub fn mix(mut bits: u32) -> u32 {
    bits = (bits ^ (bits >> 16)).wrapping_mul(0x7feb_352d);
    bits = (bits ^ (bits >> 15)).wrapping_mul(0x846c_a68b);
    bits ^ (bits >> 16)
}

/// The `number`th value of the stream that `seed` names.
#[inline(always)]
pub fn derive(seed: u32, number: u32) -> u32 {
    mix(seed.wrapping_add(number.wrapping_add(1).wrapping_mul(0x9e37_79b9)))
}

/// The high bits as a number in [0, 1).
#[inline(always)]
pub fn to_unit(bits: u32) -> f32 {
    (bits >> 8) as i32 as f32 * (1.0 / (1 << 24) as f32)
}
