//! Sampling lights from a point, against what rays from that point meet.

use std::f32::consts::PI;

use etendue_kernel::SceneView;
use etendue_kernel::geometry::triangle::{Sheared, rotated};
use etendue_kernel::geometry::{Hit, Ray};
use etendue_kernel::light::{LightKind, LightSample, Outline, area, point, sphere};
use etendue_kernel::math::{Rgb, warp};
use etendue_scene::{Environment, Image, Instance, Pixels, Scene};
use glam::{Quat, Vec3};

use super::{assert_close, chi_square, compile, mean, parse};
use crate::compile::Host;

/// A scene with one light, and a point that it lights from at least 0.3 away.
pub struct Case {
    pub name: String,
    pub scene: Scene,
    pub from: Vec3,
}

const MAPS: [&str; 3] = [
    "transform = []",
    "transform = [{ scale = [1.5, 0.6, 0.9] }, { rotate = { axis = [1, 2, 0], angle = 25 } }]",
    "transform = { matrix = [[-1.2, 0.4, 0.1, 0.1], [0.2, 0.9, -0.3, 0], [0.1, 0.2, 0.8, -0.1]] }",
];

/// Each shape under each map, placed directly and as an instance.
pub fn lamps() -> Vec<Case> {
    let (outside, inside) = (Vec3::new(0.4, -0.3, 2.0), Vec3::new(0.1, 0.1, 0.2));
    let shapes = [
        ("mesh = { positions = [[-1, -1, 0], [2, 0, 0.3], [0, 1, 0]], triangles = [[0, 1, 2]] }", outside),
        ("rectangle = { size = [2, 3] }", outside),
        ("rectangle = {}\nflip_normals = true", -outside),
        ("disk = {}", outside),
        ("disk = {}\nflip_normals = true", -outside),
        ("cube = {}", Vec3::new(2.0, 1.5, 2.0)),
        ("sphere = {}", outside),
        ("sphere = {}\nflip_normals = true", inside),
        ("cylinder = { start = [0, -1, 0] }", outside),
        ("cylinder = { start = [0, -1, 0] }\nflip_normals = true", inside),
    ];
    let emission = "emission = { type = 'checkerboard', even = [3, 2, 1], odd = 0.5 }";
    let mut cases = Vec::new();
    for (shape, from) in shapes {
        for (number, map) in MAPS.into_iter().enumerate() {
            let mut scene = parse(&["[[objects]]", shape, map, emission]);
            cases.push(Case { name: format!("{shape}, map {number}"), scene: scene.clone(), from });
            if number == 2 {
                let transform = std::mem::take(&mut scene.objects[0].transform);
                scene.groups.insert("lamp".into(), std::mem::take(&mut scene.objects));
                scene.instances.push(Instance { group: "lamp".into(), transform, keyframes: Vec::new(), joint: None });
                cases.push(Case { name: format!("{shape}, instanced"), scene, from });
            }
        }
    }
    cases
}

pub fn sky(width: u32, height: u32, value: impl Fn(u32, u32) -> f32) -> Environment {
    let pixels = (0..width * height).map(|n| [1.0, 0.5, 1.5, 0.0].map(|tint| tint * value(n % width, n / width)));
    let image = Image { width, height, pixels: Pixels::F32(pixels.collect()) };
    Environment { image: Some(image.into()), ..Environment::default() }
}

/// Maps of awkward sizes and contents, in both row conventions, turned and mirrored.
pub fn skies() -> Vec<Case> {
    let maps = [
        ("one pixel", sky(1, 1, |_, _| 2.0)),
        ("one row", sky(5, 1, |x, _| x as f32)),
        ("one column", sky(1, 4, |_, y| (y % 3) as f32)),
        ("uneven", sky(7, 5, |x, y| ((3 * x + 5 * y) % 4) as f32)),
        ("sun at the seam", sky(32, 16, |x, y| if (x, y) == (31, 5) { 1e3 } else { 0.5 })),
        ("sun at the pole of a black sky", sky(16, 8, |x, y| f32::from((x, y) == (3, 0)))),
    ];
    let turns = ["transform = { rotate_x = 50 }", "transform = [{ scale = [-1, 1, 1] }, { rotate_z = 20 }]"];
    let mut cases = Vec::new();
    for (name, map) in maps {
        for (rows_on_poles, turn) in [false, true].into_iter().zip(turns) {
            let mut scene = parse(&["[environment]", turn]);
            scene.environment =
                scene.environment.map(|turned| Environment { image: map.image.clone(), rows_on_poles, ..turned });
            cases.push(Case { name: format!("{name}, rows on poles: {rows_on_poles}"), scene, from: Vec3::ZERO });
        }
    }
    cases
}

/// Chooses a light and samples it. The weight and the density include the choice.
pub fn sample(scene: &SceneView, from: Vec3, [u, v, choice]: [f32; 3]) -> LightSample {
    let light = scene.lights.at(scene.light_choice.search(&scene.light_branches, 0, choice));
    let mut sample = match light.kind {
        LightKind::SPHERE => sphere::sample(light, from, [u, v]),
        LightKind::ENVIRONMENT => scene.environment.sample(&scene.textures, [u, v]),
        kind if kind.is_in(LightKind::FLAT) => {
            let outline = Outline::new(light, from);
            outline.sample(light, from, outline.sweep(u), [u, v])
        }
        kind if kind.is_in(LightKind::CURVED) => area::towards(light, area::curved_point(light, [u, v]), from),
        _ => point::sample(light, from),
    };
    sample.weight *= scene.light_tint(light, sample.local) * (1.0 / light.probability);
    sample.pdf_solid_angle *= light.probability;
    sample
}

/// The radiance and the sampling density that a ray finds, by testing every primitive. No case hides its own front.
fn find(scene: &SceneView, from: Vec3, direction: Vec3) -> (Rgb, f32) {
    if scene.environment.is_mapped() {
        return scene.environment.look_up(&scene.textures, direction);
    }
    let instance = scene.instances.len() - 1;
    let ray = scene.placement(instance, 0.0).local_ray(&Ray::new(from, direction));
    let (sheared, axis) = Sheared::new(ray.origin, ray.direction);
    for primitive in 0..scene.primitives.len() {
        let shape = scene.primitives.at(primitive);
        let distances = match shape.quadric() {
            Some(quadric) => scene.quadrics.at(quadric).crossings(&ray),
            None => [sheared.distance(scene.corners(shape).map(|corner| rotated(corner.position, axis))), 0.0],
        };
        for distance in distances.into_iter().filter(|&distance| distance > 0.0) {
            let local = scene.local_surface(&ray, &Hit { distance, primitive, instance });
            let surface = scene.placement(instance, 0.0).world_surface(&local);
            if surface.normal.dot(direction) < 0.0 {
                let light = scene
                    .lights
                    .at(scene.light_at(scene.objects.at(shape.object), &Hit { distance, primitive, instance }));
                let radiance = light.color * scene.textures.color(light.texture, scene.texture_point(shape, &local));
                let pdf = Outline::new(light, from)
                    .pdf_solid_angle()
                    .unwrap_or(light.pdf_solid_angle(from, direction, distance, &surface));
                return (radiance, light.probability * pdf);
            }
        }
    }
    (Rgb::BLACK, 0.0)
}

fn for_each_case(check: impl Fn(&SceneView, Vec3, &str)) {
    for Case { name, scene, from } in lamps().into_iter().chain(skies()) {
        check(&compile(&scene).view(&mut Host::default()), from, &name);
    }
}

#[test]
fn samples_follow_the_density_that_rays_find() {
    // The errors of the harness's quadrature add up along an edge that runs with its cells.
    let turn = Quat::from_axis_angle(Vec3::new(0.48, 0.6, 0.64), 0.7);
    for_each_case(|scene, from, name| {
        let direction = |rng: &mut fastrand::Rng| {
            let sample = sample(scene, from, [rng.f32(), rng.f32(), rng.f32()]);
            (sample.pdf_solid_angle > 0.0).then_some(turn.inverse() * sample.direction)
        };
        assert_eq!(chi_square::check(direction, |direction| find(scene, from, turn * direction).1), Ok(()), "{name}");
    });
}

#[test]
fn samples_report_the_density_and_radiance_that_rays_find() {
    for_each_case(|scene, from, name| {
        let disagreeing = mean(20_000, |point| {
            let sample = sample(scene, from, point);
            let (radiance, pdf) = find(scene, from, sample.direction);
            // Along a silhouette, the density by solid angle is ill-conditioned.
            let grazing = sample.normal != Vec3::ZERO && sample.normal.dot(sample.direction) > -0.05;
            let close = |a: f32, b: f32| (a - b).abs() <= 2e-3 * b + 1e-5;
            let agrees = close(sample.pdf_solid_angle, pdf) && close(sample.weight.r * pdf, radiance.r);
            f32::from(!agrees && !grazing)
        });
        // Rounding puts a few samples across the edge of a cell.
        assert!(disagreeing < 5e-4, "{name}: {disagreeing}");
    });
}

#[test]
fn samples_bring_all_the_light_that_rays_find() {
    for_each_case(|scene, from, name| {
        let by_rays = mean(400_000, |point| find(scene, from, warp::cone(point, 2.0)).0.r * 4.0 * PI);
        assert_close(mean(100_000, |point| sample(scene, from, point).weight.r), by_rays, 5e-3, name);
    });
}

#[test]
fn a_rectangle_is_sampled_evenly_over_its_solid_angle() {
    for scale in [1e-3_f32, 1.0, 1e4] {
        let compiled = compile(&parse(&[
            "[[objects]]",
            &format!("rectangle = {{ size = [{}, {}] }}", 2.0 * scale, 4.0 * scale),
            "emission = 1",
        ]));
        let scene = compiled.view(&mut Host::default());
        for from in
            [Vec3::new(0.0, 0.0, 3.0), Vec3::new(0.9, -1.9, 0.01), Vec3::new(1.5, 0.3, 0.05), Vec3::new(4.0, 5.0, 3.0)]
        {
            // The solid angle of the rectangle between the point's foot and a corner, with its sign.
            let to_corner = |x: f32, y: f32| {
                let span = (Vec3::new(x, y, 0.0) - from).as_dvec3();
                (span.x * span.y / (span.z.abs() * span.length())).atan()
            };
            let solid_angle = to_corner(1.0, 2.0) - to_corner(-1.0, 2.0) - to_corner(1.0, -2.0) + to_corner(-1.0, -2.0);
            for point in [[0.0, 0.1, 0.5], [0.3, 0.99, 0.5], [0.999, 0.5, 0.5]] {
                assert_close(sample(&scene, from * scale, point).weight.r.into(), solid_angle, 1e-3, (scale, from));
            }
        }
    }
}

#[test]
fn a_far_rectangle_keeps_its_solid_angle() {
    let compiled = compile(&parse(&["[[objects]]", "rectangle = { size = [2, 4] }", "emission = 1"]));
    let scene = compiled.view(&mut Host::default());
    for distance in [12.0_f32, 13.0, 1e3, 1e6] {
        let squared = f64::from(distance).powi(2);
        let solid_angle = 4.0 * (2.0 / (squared * (squared + 5.0)).sqrt()).atan();
        assert_close(
            mean(1000, |point| sample(&scene, Vec3::Z * distance, point).weight.r),
            solid_angle,
            1e-3,
            distance,
        );
    }
}

#[test]
fn a_far_sphere_keeps_its_solid_angle() {
    let compiled = compile(&parse(&["[[objects]]", "sphere = {}", "emission = 1"]));
    let scene = compiled.view(&mut Host::default());
    for distance in [1.01_f32, 10.0, 1e3, 1e6] {
        let from = Vec3::new(0.6, 0.0, 0.8) * distance;
        let solid_angle = std::f64::consts::TAU * (1.0 - (1.0 - f64::from(distance).powi(-2)).sqrt());
        assert_close(mean(100, |point| sample(&scene, from, point).weight.r), solid_angle, 1e-3, distance);
        assert_close(mean(100, |point| sample(&scene, from, point).local.length()), 1.0, 1e-4, distance);
    }
}
