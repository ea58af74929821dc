//! Rays that leave lights, against closed forms and against sampling the same lights from a point.

use std::f64::consts::{PI, TAU};

use etendue_kernel::SceneView;
use etendue_kernel::light::{Emission, Target};
use etendue_kernel::math::warp;
use glam::Vec3;

use super::lights::{Case, lamps, sample, skies};
use super::{assert_close, chi_square, compile, mean, parse};
use crate::compile::Host;

const SPOT: &str = "type = 'spot'\ndirection = [0, 0.6, 0.8]\nangle = 60\ninner_angle = 30";

fn emit(scene: &SceneView, target: Target, [a, b, c, d, choice]: [f32; 5]) -> Emission {
    let light = scene.lights.at(scene.light_choice.search(&scene.light_branches, 0, choice));
    let emission = scene.sample_emission(light, &target, 0.0, [a, b], 0.5, [c, d]);
    Emission { weight: emission.weight * (1.0 / light.probability), ..emission }
}

fn free_lights() -> [Case; 4] {
    let slide = format!("{SPOT}\ntexture = {{ type = 'checkerboard', odd = 0.3 }}");
    ["type = 'point'", "type = 'directional'\ndirection = [1, 2, 3]", SPOT, &slide].map(|light| Case {
        name: light.into(),
        scene: parse(&["[[lights]]", light]),
        from: Vec3::new(0.3, 0.2, 0.8),
    })
}

#[test]
fn rays_carry_the_whole_power() {
    let lamp = |shape: &str, map: &str| parse(&["[[objects]]", shape, map, "emission = 1"]);
    let (stretch, shear) =
        ("transform = { scale = [-1, 1, 2] }", "transform = { matrix = [[2, 1, 0, 0], [0, -3, 0, 0], [0, 0, 1, 0]] }");
    let eccentricity = 0.75_f64.sqrt();
    let spheroid = TAU * (1.0 + 2.0 * eccentricity.asin() / eccentricity);
    let (outer, inner) = (PI / 3.0, PI / 6.0);
    let cases = [
        (lamp("rectangle = {}", shear), PI * 24.0),
        (lamp("disk = {}", shear), PI * 6.0 * PI),
        (lamp("cube = {}", stretch), PI * 40.0),
        (lamp("sphere = {}", stretch), PI * spheroid),
        (lamp("sphere = {}\nflip_normals = true", stretch), PI * spheroid),
        // The perimeter of an ellipse with half axes 1 and 2.
        (lamp("cylinder = {}", stretch), PI * 9.688_448),
        (parse(&["[[lights]]", "type = 'point'"]), 4.0 * PI),
        (parse(&["[[lights]]", SPOT]), TAU * (1.0 - (outer.sin() - inner.sin()) / (outer - inner))),
        (parse(&["[[lights]]", "type = 'directional'"]), 9.0 * PI),
        (skies().swap_remove(0).scene, 2.0 * 4.0 * PI * 9.0 * PI),
    ];
    for (number, (scene, power)) in cases.into_iter().enumerate() {
        let compiled = compile(&scene);
        let (scene, target) = (compiled.view(&mut Host::default()), Target::even(Vec3::ZERO, 3.0));
        assert_close(mean(50_000, |point| emit(&scene, target, point).weight.r), power, 1e-3, number);
    }
}

/// The power that falls on a small ball is the same whether rays start at the light or on the ball.
#[test]
fn light_tracing_agrees_with_direct_sampling() {
    const RADIUS: f32 = 0.3;
    for Case { name, scene, from } in lamps().into_iter().chain(skies()).chain(free_lights()) {
        let compiled = compile(&scene);
        let scene = compiled.view(&mut Host::default());
        let direct = mean(100_000, |[a, b, u, v, choice]| {
            let normal = warp::cone([a, b], 2.0);
            let sample = sample(&scene, from + normal * RADIUS, [u, v, choice]);
            sample.weight.r * normal.dot(sample.direction).max(0.0) * 4.0 * PI as f32 * RADIUS * RADIUS
        });
        let traced = mean(1_500_000, |point| {
            let Emission { ray, weight, .. } = emit(&scene, Target::even(from + 0.2, 0.7), point);
            let offset = from - ray.origin;
            weight.r * f32::from(offset.dot(ray.direction) > 0.0 && offset.cross(ray.direction).length() < RADIUS)
        });
        assert_close(traced, direct, 0.03, name);
    }
}

#[test]
fn rays_of_a_spot_follow_their_density() {
    let compiled = compile(&parse(&["[[lights]]", SPOT]));
    let (scene, target) = (compiled.view(&mut Host::default()), Target::even(Vec3::ZERO, 1.0));
    let pdf = emit(&scene, target, [0.5; 5]).pdf_solid_angle;
    let direction = |rng: &mut fastrand::Rng| Some(emit(&scene, target, [(); 5].map(|()| rng.f32())).ray.direction);
    let in_cone = |direction: Vec3| f32::from(direction.dot(Vec3::new(0.0, 0.6, 0.8)) > 0.5);
    assert_eq!(chi_square::check(direction, |direction| pdf * in_cone(direction)), Ok(()));
}

/// The weight is the cosine over both densities, and the one by area is that which a ray finds at the same point.
#[test]
fn rays_of_a_lamp_report_the_densities_of_their_weight() {
    for Case { name, mut scene, .. } in lamps().into_iter().filter(|case| case.scene.groups.is_empty()) {
        scene.objects[0].emission = Some(etendue_scene::Texture::grey(1.0));
        let compiled = compile(&scene);
        let (scene, target) = (compiled.view(&mut Host::default()), Target::even(Vec3::ZERO, 1.0));
        let light = scene.lights.at(0);
        let normal_at = |place| scene.sample_emission(light, &target, 0.0, place, 0.5, [0.5; 2]).ray.direction;
        let error = mean(200, |[a, b, c, d]| {
            let emission = scene.sample_emission(light, &target, 0.0, [a, b], 0.5, [c, d]);
            let cosine = emission.ray.direction.dot(normal_at([a, b]));
            let pdf_area = etendue_kernel::light::area::pdf_area(light, normal_at([a, b]));
            (emission.weight.r * pdf_area * emission.pdf_solid_angle - cosine).abs()
                + (emission.pdf_area / pdf_area - 1.0).abs()
        });
        assert!(error < 1e-5, "{name}: {error}");
    }
}
