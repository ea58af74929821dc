//! The principled material: the laws of any BSDF, glTF's formulas, and the white furnace.

use std::f32::consts::PI;
use std::fmt::Debug;

use etendue_kernel::bsdf::Input::*;
use etendue_kernel::bsdf::Transport::Radiance;
use etendue_kernel::bsdf::principled::*;
use etendue_kernel::bsdf::{Input, Scatter};
use etendue_kernel::math::{Direction, Rgb, Vec3};
use fastrand::Rng;

use super::laws::albedo;
use super::{BLACK, CLAY, EXTREME_IORS, SKY, laws, pairs};
use crate::support::{assert_close, assert_same_color, direction, random_direction};

type Settings<'a> = &'a [(Input, f32)];

fn with<B: Scatter>(mut bsdf: B, settings: Settings) -> B {
    settings.iter().for_each(|&(input, value)| bsdf.set(input, Rgb::splat(value)));
    bsdf
}

fn colored<B: Scatter>(mut bsdf: B, color: Rgb) -> B {
    bsdf.set(Color, color);
    bsdf
}

fn bare(ior: f32, settings: Settings) -> Bare {
    with(Bare(Base::new(ior, 0.0)), settings)
}

fn layered<S: Substrate>(ior: f32, settings: Settings) -> Layered<S> {
    with(Layered::new(Base::new(ior, 30.0), Cover::NONE), settings)
}

const BLENDS: [Settings; 5] = [
    &[(Metallic, 0.5)],
    &[(RoughnessU, 0.1), (Metallic, 1.0)],
    &[(RoughnessU, 0.5), (Specular, 3.0), (SpecularLevel, 0.6)],
    &[(RoughnessU, 0.7), (SpecularLevel, 0.0)],
    &[(RoughnessU, 1.0), (Metallic, 0.8)],
];
const COVERED: [Settings; 4] = [
    &[(Coat, 1.0), (CoatRoughness, 0.3)],
    &[(RoughnessU, 0.5), (Coat, 0.7)],
    &[(RoughnessU, 0.25), (Anisotropy, 0.8), (Metallic, 0.7)],
    &[(RoughnessU, 0.9), (Coat, 0.5), (CoatRoughness, 0.15), (Sheen, 0.8), (SheenRoughness, 0.4)],
];

fn extremes<S: Substrate>() -> impl Iterator<Item = Layered<S>> {
    pairs(&EXTREME_IORS, [0.011, 1.0]).map(|(ior, value)| layered(ior, &Input::ALL.map(|input| (input, value))))
}

obeys_the_laws!(bare,
    usual: BLENDS.map(|settings| colored(bare(1.5, settings), CLAY)),
    extreme: pairs(&EXTREME_IORS, [0.011, 1.0]).map(|(ior, roughness)| bare(ior, &[(RoughnessU, roughness)])));
obeys_the_laws!(polished_metal, usual: [colored(PolishedMetal(Base::new(1.5, 0.0)), CLAY)], extreme: []);
obeys_the_laws!(polished_sheet,
    usual: [PolishedSheet(Base::new(1.5, 0.0))],
    extreme: EXTREME_IORS.map(|ior| PolishedSheet(Base::new(ior, 0.0))));
obeys_the_laws!(opaque, usual: COVERED.map(|settings| colored(layered::<Opaque<true>>(1.5, settings), SKY)), extreme: extremes());
obeys_the_laws!(sheet, usual: COVERED.map(|settings| colored(layered::<Sheet>(1.5, settings), SKY)), extreme: extremes());
obeys_the_laws!(glass,
    usual: [1.5, 1.33, 0.7, 1.1].into_iter().zip(COVERED).map(|(ior, settings)| colored(layered::<Glass>(ior, settings), SKY)),
    extreme: extremes());

/// The specular BRDF of KHR_materials_anisotropy times the cosine at `light`, without its Fresnel term.
fn gltf_highlight([along, across]: [f32; 2], view: Vec3, light: Vec3) -> f32 {
    let half = (view + light).unit();
    let density =
        1.0 / (PI * along * across * ((half.x / along).powi(2) + (half.y / across).powi(2) + half.z.powi(2)).powi(2));
    let stretched = |x: f32, y: f32, z: f32| (along * x).hypot(across * y).hypot(z);
    let visibility =
        0.5 / (light.z * stretched(view.x, view.y, view.z) + view.z * stretched(light.x, light.y, light.z));
    density * visibility * light.z
}

#[test]
fn highlights_are_those_of_gltf() {
    let mut rng = Rng::with_seed(1);
    let plastic = [(RoughnessU, 0.4), (Color, 0.0), (Specular, 2.0), (SpecularLevel, 0.5), (Anisotropy, 0.5)];
    let coat = [(Color, 0.0), (SpecularLevel, 0.0), (Coat, 0.5), (CoatRoughness, 0.4)];
    for _ in 0..200 {
        let [view, light] = [(); 2].map(|()| random_direction(&mut rng)).map(|any| any.with_z(any.z.abs()));
        let rise = (1.0 - (0.5 + 0.5 * view.dot(light)).sqrt()).powi(5);
        let expected =
            |head_on: f32, alpha| 0.5 * (head_on + (1.0 - head_on) * rise) * gltf_highlight(alpha, view, light);
        assert_close(bare(1.5, &plastic).eval(view, light, Radiance).value.r, expected(0.08, [0.16; 2]), 1e-3, view);
        let found = layered::<Opaque<true>>(1.5, &coat).eval(view, light, Radiance).value.r;
        assert_close(found, expected(0.04, [0.16; 2]), 1e-3, view);

        // The model's own 30° and a direction of 60° make a right angle.
        let mut brushed = layered::<Opaque<true>>(1.5, &plastic);
        brushed.set(Direction, Rgb::new(0.75, 0.5 + 0.25 * 3.0_f32.sqrt(), 0.0));
        assert_close(brushed.eval(view, light, Radiance).value.r, expected(0.08, [0.16, 0.37]), 1e-3, view);
    }
}

#[test]
fn a_coat_of_its_own_and_what_is_under_it_add_up_to_the_whole() {
    let part = |cover| with(Layered::<Opaque<true>>::new(Base::new(1.5, 0.0), cover), COVERED[3]);
    let parts = [(0.25, part(Cover::NONE.only_coat(0.25))), (0.75, part(Cover::NONE.under_coat(0.75)))];
    for view in [0.0, 50.0, 80.0].map(|polar| direction(polar, 20.0)) {
        let sum = parts.iter().fold(BLACK, |sum, (weight, part)| sum + albedo(part, view) * *weight);
        assert_same_color(sum, albedo(&part(Cover::NONE), view), 3e-3, view);
    }
}

/// Requires the albedo of random white models from random views to be near 1: its mean, and each one.
fn furnace<B: Scatter + Debug>(model: impl Fn(&mut Rng) -> B, mean: [f32; 2], each: [f32; 2]) {
    let mut rng = Rng::with_seed(4);
    let albedos = (0..120).map(|_| {
        let (bsdf, view) = (model(&mut rng), direction(rng.f32().sqrt().acos().to_degrees(), 360.0 * rng.f32()));
        let view = if B::TRANSMITS && rng.bool() { -view } else { view };
        (albedo(&bsdf, view).r, bsdf, view)
    });
    let mut albedos: Vec<_> = albedos.collect();
    albedos.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (least, most, found) = (albedos[0], albedos[119], albedos.iter().map(|albedo| albedo.0).sum::<f32>() / 120.0);
    println!("{found} from {} to {}", least.0, most.0);
    assert!(least.0 >= each[0], "{least:?}");
    assert!(most.0 <= each[1], "{most:?}");
    assert!((mean[0]..=mean[1]).contains(&found), "the mean is {found}");
}

fn random<const N: usize>(inputs: [Input; N], rng: &mut Rng) -> [(Input, f32); N] {
    inputs.map(|input| (input, (1.4 * rng.f32() - 0.2).clamp(0.0, 1.0)))
}

fn random_ior(rng: &mut Rng) -> f32 {
    1.02 + 2.0 * rng.f32().powi(2)
}

/// The bounds are those that docs/scene-format.md states.
#[test]
fn white_substrates_keep_all_light() {
    let mean = [0.998, 1.001];
    furnace(|rng| bare(random_ior(rng), &random([RoughnessU, Metallic, SpecularLevel], rng)), mean, [0.995, 1.005]);
    furnace(|rng| layered::<Sheet>(random_ior(rng), &random([RoughnessU, SpecularLevel], rng)), mean, [0.995, 1.005]);
    furnace(|rng| layered::<Glass>(random_ior(rng), &random([RoughnessU], rng)), mean, [0.99, 1.01]);
    furnace(|rng| layered::<Glass>(1.0 / random_ior(rng), &random([RoughnessU], rng)), mean, [0.99, 1.01]);
    let brushed = |rng: &mut Rng| layered::<Opaque<true>>(1.5, &random([RoughnessU, Metallic, Anisotropy], rng));
    furnace(brushed, mean, [0.99, 1.01]);
}

#[test]
fn layers_over_white_plastic_keep_nearly_all_light() {
    let inputs = [RoughnessU, Coat, CoatRoughness, Sheen, SheenRoughness];
    furnace(|rng| layered::<Opaque<true>>(1.5, &random(inputs, rng)), [0.99, 1.001], [0.97, 1.005]);
}

#[test]
fn a_coat_over_metal_or_glass_loses_little() {
    let inputs = [RoughnessU, Coat, CoatRoughness, Metallic];
    furnace(|rng| layered::<Opaque<true>>(1.5, &random(inputs, rng)), [0.99, 1.001], [0.93, 1.005]);
    furnace(|rng| layered::<Glass>(1.5, &random(inputs, rng)), [0.99, 1.001], [0.95, 1.01]);
}

/// Light from there leaves near the horizon, where a coat passes least.
#[test]
fn coated_glass_keeps_the_light_from_just_within_the_critical_angle() {
    for (ior, roughness) in pairs(&[1.2, 1.5, 2.4], [0.0, 0.15, 0.35, 0.6]) {
        for (coat_roughness, within) in pairs(&[0.0, 0.3], [0.2, 4.0]) {
            let glass = layered::<Glass>(ior, &[(RoughnessU, roughness), (Coat, 1.0), (CoatRoughness, coat_roughness)]);
            let found = albedo(&glass, -direction((1.0 / ior).asin().to_degrees() - within, 20.0)).r;
            let bounds = if roughness == 0.0 { 0.995..1.005 } else { 0.93..1.01 };
            assert!(bounds.contains(&found), "{found} from {within}° within: {glass:?}");
        }
    }
}
