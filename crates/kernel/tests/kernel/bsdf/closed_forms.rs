//! Particular models against the textbook.

use etendue_kernel::bsdf::Transport::{Importance, Radiance};
use etendue_kernel::bsdf::*;
use etendue_kernel::math::{ONE_BELOW, Rgb, Vec3};

use super::laws::{albedo, views};
use super::{BLACK, CLAY, GOLD_ETA, GOLD_K, SKY, WHITE};
use crate::support::{assert_close, assert_same_color, direction};

/// Fresnel's sine and tangent laws.
pub fn fresnel(cos: f64, eta: f64) -> f64 {
    let incident = cos.min(1.0).acos().max(1e-6);
    if incident.sin() >= eta {
        return 1.0;
    }
    let refracted = (incident.sin() / eta).asin();
    let (less, more) = (incident - refracted, incident + refracted);
    0.5 * ((less.sin() / more.sin()).powi(2) + (less.tan() / more.tan()).powi(2))
}

fn mirrored(view: Vec3) -> Vec3 {
    (-view).with_z(view.z)
}

/// The share of choices that reflect in a mirror's direction, found by bisection, with a sample of each lobe.
fn split(bsdf: &impl Scatter, view: Vec3) -> (f32, BsdfSample, BsdfSample) {
    let sample = |choice| bsdf.sample(view, choice, [0.3, 0.6], Radiance);
    let (first, last) = (sample(0.0), sample(ONE_BELOW));
    let (mut low, mut high) = (0.0, 1.0);
    for _ in 0..23 {
        let middle = 0.5 * (low + high);
        *(if sample(middle).light == first.light { &mut low } else { &mut high }) = middle;
    }
    if first.light == mirrored(view) { (high, first, last) } else { (1.0 - low, last, first) }
}

#[test]
fn glass_follows_fresnel_and_snell() {
    for (ior, view) in views().flat_map(|view| [(1.5, view), (0.75, view), (2.4, view)]) {
        let eta: f32 = if view.z > 0.0 { ior } else { 1.0 / ior };
        let expected = fresnel(view.z.abs().into(), eta.into()) as f32;
        let (chance, reflected, refracted) = split(&Dielectric::new(ior, SKY, CLAY), view);
        assert_close(chance, expected, 1e-4, (ior, view));
        assert_eq!((reflected.light, reflected.weight, reflected.eta), (mirrored(view), SKY, 1.0));
        if expected < 1.0 {
            assert!((refracted.light * -eta).truncate().abs_diff_eq(view.truncate(), 1e-6));
            assert!(refracted.light.z * view.z < 0.0 && refracted.eta == eta);
            assert_same_color(refracted.weight, CLAY / (eta * eta), 1e-6, (ior, view));
        }
    }
}

#[test]
fn a_pane_sums_its_inner_bounces() {
    for view in views() {
        let once = fresnel(view.z.abs().into(), 1.5);
        let inner: f64 = (0..200).map(|trips| (1.0 - once).powi(2) * once.powi(2 * trips + 1)).sum();
        let (chance, reflected, passed) = split(&ThinDielectric::new(1.5, SKY, CLAY), view);
        assert_close(chance, (once + inner) as f32, 1e-4, view);
        assert_eq!((reflected.weight, passed.weight, passed.light, passed.eta), (SKY, CLAY, -view, 1.0));
    }
}

#[test]
fn glass_of_index_one_is_invisible() {
    for view in views().chain([Vec3::X]) {
        let solid = Dielectric::new(1.0, SKY, WHITE).sample(view, 0.0, [0.0; 2], Radiance);
        let thin = ThinDielectric::new(1.0, SKY, WHITE).sample(view, 0.0, [0.0; 2], Radiance);
        for sample in [solid, thin] {
            assert!(sample.light.abs_diff_eq(-view, 1e-6) && sample.weight == WHITE, "{view} {sample:?}");
        }
    }
}

#[test]
fn metal_follows_fresnel() {
    let reflectance = |eta, k, view| Conductor::new(eta, k, WHITE).sample(view, 0.5, [0.5; 2], Radiance).weight;
    let modulus = |real: Rgb| real * real + GOLD_K * GOLD_K;
    let head_on = modulus(GOLD_ETA - 1.0) / modulus(GOLD_ETA + 1.0);
    assert_same_color(reflectance(GOLD_ETA, GOLD_K, Vec3::Z), head_on, 1e-5, "gold");
    for view in views().filter(|view| view.z > 0.0) {
        assert_eq!(reflectance(BLACK, WHITE, view), WHITE);
        let indices = Rgb::new(0.8, 1.5, 3.0);
        let clear = indices.map(|eta| fresnel(view.z.into(), eta.into()) as f32);
        assert_same_color(reflectance(indices, BLACK, view), clear, 1e-4, view);
    }
}

#[test]
fn plastic_reflects_by_fresnel_and_picks_lobes_by_their_albedo() {
    for view in views().filter(|view| view.z > 0.0) {
        let plastic = Plastic::new(1.5, CLAY, SKY, false);
        let (chance, reflected, _) = split(&plastic, view);
        let expected = SKY * fresnel(view.z.into(), 1.5) as f32;
        assert_same_color(reflected.weight * chance, expected, 1e-4, view);
        assert_close(chance, expected.mean() / albedo(&plastic, view).mean(), 1e-3, view);
    }
}

#[test]
fn lossless_models_scatter_everything() {
    fn check(bsdf: impl Scatter + std::fmt::Debug, view: Vec3) {
        assert_same_color(albedo(&bsdf, view), WHITE, 1e-3, (bsdf, view));
    }
    for view in views() {
        check(Dielectric::new(1.5, WHITE, WHITE), view);
        check(ThinDielectric::new(1.5, WHITE, WHITE), view);
        // Facets this flat mask nothing.
        check(RoughDielectric::<Ggx>::new(1.5, WHITE, WHITE, [1e-4; 2]), view);
        check(RoughDielectric::<Beckmann>::new(0.6, WHITE, WHITE, [1e-4; 2]), view);
        let view = view.with_z(view.z.abs());
        check(Diffuse { albedo: WHITE }, view);
        check(Mirror::new(WHITE), view);
        check(RoughConductor::<Ggx>::new(BLACK, WHITE, WHITE, [1e-4; 2]), view);
        check(RoughConductor::<Beckmann>::new(BLACK, WHITE, WHITE, [1e-4; 2]), view);
        for (ior, nonlinear) in [(0.8, false), (1.0, true), (1.5, false), (2.5, true)] {
            check(Plastic::new(ior, WHITE, WHITE, nonlinear), view);
        }
    }
}

#[test]
fn textures_give_the_same_model_as_constants() {
    /// `make` takes a colour, a specular colour and two alphas.
    fn check<B: Scatter>(make: impl Fn(Rgb, Rgb, [f32; 2]) -> B) {
        let mut textured = make(WHITE, BLACK, [0.7; 2]);
        for (input, value) in Input::ALL.into_iter().zip([CLAY, SKY, Rgb::splat(0.2), BLACK]) {
            textured.set(input, value);
        }
        assert_eq!(bytemuck::bytes_of(&textured), bytemuck::bytes_of(&make(CLAY, SKY, [0.2, 1e-4])));
    }
    check(|albedo, _, _| Diffuse { albedo });
    check(|color, _, _| Mirror::new(color));
    check(|color, _, _| Conductor::new(GOLD_ETA, GOLD_K, color));
    check(|color, _, alpha| RoughConductor::<Ggx>::new(GOLD_ETA, GOLD_K, color, alpha));
    check(|color, specular, _| Dielectric::new(1.5, specular, color));
    check(|color, specular, _| ThinDielectric::new(1.5, specular, color));
    check(|color, specular, alpha| RoughDielectric::<Ggx>::new(1.5, specular, color, alpha));
    check(|color, specular, _| Phong::new(color, specular, 20.0));
    check(Ward::new);
    check(|color, specular, [alpha, _]| CookTorrance::new(color, specular, alpha));
    check(|color, specular, _| Plastic::new(1.5, color, specular, true));
    check(|color, specular, _| RoughPlastic::<Ggx>::new(1.5, color, specular, false, 0.1));
}

#[test]
fn rough_glass_tells_the_ratio_of_indices() {
    let glass = RoughDielectric::<Ggx>::new(1.5, WHITE, WHITE, [0.1; 2]);
    let eta = |polar, choice| glass.sample(direction(polar, 0.0), choice, [0.4, 0.5], Importance).eta;
    assert_eq!([eta(10.0, 0.0), eta(10.0, 0.9), eta(170.0, 0.9)], [1.0, 1.5, 1.0 / 1.5]);
}

/// Equation 30 of the paper, in angles.
#[test]
fn oren_nayar_follows_its_paper() {
    let variance = 30.0_f32.to_radians().powi(2);
    let (a, b) = (1.0 - 0.5 * variance / (variance + 0.33), 0.45 * variance / (variance + 0.09));
    for (view, light, azimuth) in [(20.0_f32, 65.0_f32, 40.0_f32), (80.0, 35.0, 0.0), (50.0, 60.0, 130.0)] {
        let (wider, narrower) = (view.max(light).to_radians(), view.min(light).to_radians());
        let shape = a + b * azimuth.to_radians().cos().max(0.0) * wider.sin() * narrower.tan();
        let found = OrenNayar::new(WHITE, 30.0).eval(direction(view, 0.0), direction(light, azimuth), Radiance);
        assert_close(found.value.r, shape * light.to_radians().cos() / std::f32::consts::PI, 1e-5, (view, light));
    }
}
