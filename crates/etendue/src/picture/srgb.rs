//! The sRGB transfer function (IEC 61966-2-1).

use etendue_kernel::math::{clamp, pow};
use fearless_simd::{Level, dispatch};

/// The value that a display is sent, from 0 to 1. Brighter light is clipped.
#[inline(always)]
pub fn encode(linear: f32) -> f32 {
    let linear = clamp(linear, 0.0, 1.0);
    if linear <= 0.003_130_8 { 12.92 * linear } else { 1.055 * pow(linear, 1.0 / 2.4) - 0.055 }
}

/// Encodes each value times `gain`, with the widest vectors that the CPU has.
pub fn encode_all(values: &mut [f32], gain: f32) {
    dispatch!(Level::new(), _ => {
        for value in values {
            *value = encode(*value * gain);
        }
    });
}

/// The light that a display gives for a value from 0 to 1.
pub fn decode(encoded: f32) -> f32 {
    let encoded = f64::from(encoded);
    (if encoded <= 0.040_45 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) }) as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn known_values_and_every_16_bit_code_survive() {
        assert!((decode(128.0 / 255.0) - 0.215_860_5).abs() < 1e-6);
        assert!((encode(0.5) - 0.735_357).abs() < 1e-6);
        assert_eq!([encode(-1.0), encode(f32::NAN), encode(9.0).round()], [0.0, 0.0, 1.0]);
        for code in (0..=u16::MAX).map(f32::from) {
            assert_eq!((encode(decode(code / 65535.0)) * 65535.0).round(), code);
        }
    }
}
