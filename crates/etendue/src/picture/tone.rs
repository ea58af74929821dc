//! Exposure and tone maps.

use etendue_scene::{DisplayTransform, ToneMap};

use super::srgb;

/// Replaces linear pixels by the values, from 0 to 1, that a display is sent.
pub fn apply(transform: DisplayTransform, pixels: &mut [[f32; 3]]) {
    let gain = transform.exposure.exp2();
    let exposed = |pixel: [f32; 3]| pixel.map(|value| if value > 0.0 { (value * gain).min(1e30) } else { 0.0 });
    match transform.tone_map {
        ToneMap::Srgb => srgb::encode_all(pixels.as_flattened_mut(), gain),
        ToneMap::Agx => pixels.iter_mut().for_each(|pixel| *pixel = agx(exposed(*pixel))),
        ToneMap::Neutral => pixels.iter_mut().for_each(|pixel| *pixel = neutral(exposed(*pixel)).map(srgb::encode)),
    }
}

/// The base view of Troy Sobotka's AgX, with the constants of his OpenColorIO configuration. The result is encoded.
fn agx([red, green, blue]: [f32; 3]) -> [f32; 3] {
    /// Mixes the primaries a little, so that every colour can reach white.
    const INSET: [[f32; 3]; 3] = [
        [0.842_479_05, 0.078_433_6, 0.079_223_745],
        [0.042_328_242, 0.878_468_63, 0.079_166_13],
        [0.042_375_654, 0.078_433_6, 0.879_143],
    ];
    INSET.map(|[r, g, b]| agx_curve(((r * red + g * green + b * blue) / 0.18).log2()))
}

/// A sigmoid through middle grey, with a slope of 2 over its whole range of stops around that.
fn agx_curve(stops: f32) -> f32 {
    const BELOW: f32 = 10.0;
    const ABOVE: f32 = 6.5;
    let (range, power) = if stops < 0.0 { (BELOW, 3.0) } else { (ABOVE, 3.25) };
    // The tangent at grey, bent just enough to reach black or white at the end of the range.
    let [straight, end] = [stops.abs().min(range), range].map(|stops| 4.0 * stops / (BELOW + ABOVE));
    let bend = 1.0 - end.powf(-power);
    0.5 + 0.5 * (straight / (1.0 + bend * straight.powf(power)).powf(power.recip())).copysign(stops)
}

/// Khronos PBR Neutral, by the equations of its specification. The result is linear.
fn neutral(color: [f32; 3]) -> [f32; 3] {
    const FRESNEL: f32 = 0.04;
    const KNEE: f32 = 0.8 - FRESNEL;
    const DESATURATION: f32 = 0.15;
    let least = color.into_iter().fold(2.0 * FRESNEL, f32::min);
    let color = color.map(|value| value - (least - least * least / (4.0 * FRESNEL)));
    let peak = color.into_iter().fold(0.0, f32::max);
    if peak <= KNEE {
        return color;
    }
    let compressed = 1.0 - (1.0 - KNEE).powi(2) / (peak + 1.0 - 2.0 * KNEE);
    let saturation = 1.0 / (DESATURATION * (peak - compressed) + 1.0);
    color.map(|value| compressed * (value / peak * saturation + 1.0 - saturation))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn assert_near(found: [f32; 3], expected: [f32; 3]) {
        assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-4), "{found:?} is not {expected:?}");
    }

    /// Entries of the 4096 in `AgX_Default_Contrast.spi1d`, which span the stops from −12.47393 to 4.026069.
    #[test]
    fn agx_follows_the_published_table() {
        let table = [
            (0, 0.0),
            (455, 0.009_413_5),
            (1365, 0.081_063_6),
            (2048, 0.292_896_4),
            (2482, 0.500_088_8),
            (3000, 0.746_846_7),
            (3640, 0.946_786_3),
            (4095, 1.0),
        ];
        let light = |entry: u16| (-12.47393 + 16.5 * f32::from(entry) / 4095.0).exp2();
        for (entry, shown) in table {
            assert_near(agx([light(entry); 3]), [shown; 3]);
        }
        // The published matrix keeps 0.842479 of red, and gives green and blue about 0.04235 of it.
        let [_, green, blue] = agx([light(2048) / 0.042_35, 0.0, 0.0]);
        assert!((agx([light(3000) / 0.842_479, 0.0, 0.0])[0] - 0.746_846_7).abs() < 1e-4);
        assert!((green - 0.292_9).abs() < 2e-4 && (blue - 0.292_9).abs() < 2e-4);
    }

    /// The specification promises the first. The others are its equations, at points where they give round numbers.
    #[test]
    fn neutral_keeps_base_colours_and_follows_its_equations() {
        assert_near(neutral([0.08, 0.5, 0.8]), [0.04, 0.46, 0.76]);
        assert_near(neutral([0.04, 0.04, 0.5]), [0.01, 0.01, 0.47]);
        assert_near(neutral([1.04; 3]), [0.88; 3]);
        assert_near(neutral([1.0, 0.0, 0.0]), [0.88, 0.88 * 0.018 / 1.018, 0.88 * 0.018 / 1.018]);
    }

    #[test]
    fn every_map_takes_any_light() {
        for tone_map in [ToneMap::Srgb, ToneMap::Agx, ToneMap::Neutral] {
            let mut pixels = [[f32::NAN, -1.0, 0.0], [f32::MAX; 3]];
            apply(DisplayTransform { exposure: 3.0, tone_map }, &mut pixels);
            assert_near(pixels[0], [0.0; 3]);
            assert_near(pixels[1], [1.0; 3]);
        }
    }
}
