//! The colours of vertices.

use rayon::prelude::*;

/// Decodes sRGB, by IEC 61966-2-1.
pub fn linear(encoded: f32) -> f32 {
    if encoded <= 0.04045 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) }
}

/// Whether numbers that are meant to be colours run to 255, and not to 1.
pub fn are_bytes(colors: &[[f32; 4]]) -> bool {
    colors.iter().any(|color| color[..3].iter().any(|&value| value >= 2.0))
}

/// Makes linear the colours of a file that does not say how far they run. They become opaque.
pub fn decode(colors: &mut [[f32; 4]]) {
    let white = if are_bytes(colors) { 255.0 } else { 1.0 };
    colors.par_iter_mut().for_each(|color| {
        let [red, green, blue, _] = color.map(|value| value / white);
        *color = [linear(red), linear(green), linear(blue), 1.0];
    });
}
