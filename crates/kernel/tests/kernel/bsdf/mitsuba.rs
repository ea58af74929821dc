//! Values against those of Mitsuba 3.9.1, which mitsuba_table.py wrote to mitsuba.txt.

use etendue_kernel::bsdf::*;
use etendue_kernel::math::Rgb;

use super::{CLAY, GOLD_ETA, GOLD_K, SKY};
use crate::support::{assert_same_color, direction};

const SAME_FORMULA: f32 = 1e-4;
/// Mitsuba fits Beckmann's masking term to 0.35%, once for each direction.
const FITTED_MASKING: f32 = 7e-3;
/// Mitsuba fits the smooth coat's inner reflectance, and both sides approximate the rough coat's integrals.
const FITTED_COAT: f32 = 5e-3;

fn compare<B: Scatter>(name: &str, bsdf: B, tolerance: f32) {
    let table = include_str!("mitsuba.txt").lines();
    let rows: Vec<_> = table.filter_map(|line| line.strip_prefix(name)?.strip_prefix(' ')).collect();
    assert!(!rows.is_empty(), "{name} is not in the table");
    for row in rows {
        let numbers: Vec<f32> = row.split(' ').map(|number| number.parse().unwrap()).collect();
        let (view, light) = (direction(numbers[0], numbers[1]), direction(numbers[2], numbers[3]));
        let found = if B::ONLY_DELTA {
            bsdf.sample(view, 0.5, [0.5; 2], Transport::Radiance).weight
        } else {
            bsdf.eval(view, light, Transport::Radiance).value
        };
        assert_same_color(found, Rgb::new(numbers[4], numbers[5], numbers[6]), tolerance, (name, row));
    }
}

fn compare_rough<D: Microfacets>(name: &str, tolerance: f32) {
    compare(&format!("{name}-conductor"), RoughConductor::<D>::new(GOLD_ETA, GOLD_K, SKY, [0.2, 0.4]), tolerance);
    compare(&format!("{name}-dielectric"), RoughDielectric::<D>::new(1.5, SKY, CLAY, [0.2, 0.4]), tolerance);
    let tolerance = tolerance.max(FITTED_COAT);
    compare(&format!("{name}-plastic"), RoughPlastic::<D>::new(1.5, CLAY, SKY, false, 0.1), tolerance);
    compare(&format!("{name}-nonlinear-plastic"), RoughPlastic::<D>::new(1.5, CLAY, SKY, true, 0.4), tolerance);
}

#[test]
fn smooth_models() {
    compare("diffuse", Diffuse { albedo: CLAY }, SAME_FORMULA);
    compare("conductor", Conductor::new(GOLD_ETA, GOLD_K, SKY), SAME_FORMULA);
    compare("plastic", Plastic::new(1.5, CLAY, SKY, false), FITTED_COAT);
    compare("nonlinear-plastic", Plastic::new(1.5, CLAY, SKY, true), FITTED_COAT);
}

#[test]
fn ggx_models() {
    compare_rough::<Ggx>("ggx", SAME_FORMULA);
}

#[test]
fn beckmann_models() {
    compare_rough::<Beckmann>("beckmann", FITTED_MASKING);
}
