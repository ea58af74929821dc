//! Batches of rays and of directions, against closed forms.

use std::f32::consts::{PI, TAU};

use etendue_render::{Bsdf, Device, Emulator, Options, Ray, RayBatch, Renderer};
use etendue_scene::{MaterialRef, Scene, Structure};
use glam::{Vec2, Vec3};

use crate::scenes::*;
use crate::support::{assert_close, device};

fn renderer(scene: &Scene) -> Renderer {
    let device = if scene.accelerator.structure == Structure::Bvh { device() } else { Device::Cpu };
    Renderer::new(scene, &Options { device, ..Options::default() }).unwrap()
}

fn down(x: f32, y: f32) -> Ray {
    Ray::new([x, y, 9.0], [0.0, 0.0, -3.0])
}

#[test]
fn rays_meet_a_sphere_where_it_is() {
    let mut random = fastrand::Rng::with_seed(1);
    let rays: Vec<_> = (0..20_000).map(|_| down(3.0 * random.f32() - 1.5, 3.0 * random.f32() - 1.5)).collect();
    for settings in ["", "accelerator.type = 'kdtree'", "integrator.type = 'traversal_cost'"] {
        let found = renderer(&scene(&[settings, OBJECT, "sphere = {}"])).intersect(&rays).unwrap();
        for (ray, found) in rays.iter().zip(found) {
            let height_squared = 1.0 - ray.origin.truncate().length_squared();
            assert!(height_squared.abs() < 1e-3 || found.is_some() == (height_squared > 0.0));
            let Some(found) = found.filter(|_| height_squared > 1e-2) else { continue };
            let point = ray.origin.with_z(height_squared.sqrt());
            assert!(found.position.abs_diff_eq(point, 1e-4) && found.normal.abs_diff_eq(point, 1e-4));
            assert!((found.distance - 9.0 + point.z).abs() < 1e-4 && (found.uv.y - point.z.acos() / PI).abs() < 1e-3);
        }
    }
}

#[test]
fn bare_queries_agree_with_full_ones() {
    let mut random = fastrand::Rng::with_seed(2);
    let ray = |_| Ray {
        max_distance: [0.0, 8.5, f32::INFINITY][random.usize(..3)],
        ..down(3.0 * random.f32() - 1.5, 3.0 * random.f32() - 1.5)
    };
    let rays: Vec<_> = (0..20_000).map(ray).collect();
    let batch = RayBatch::new(&rays).unwrap();
    for settings in ["", "accelerator.type = 'kdtree'"] {
        let renderer = renderer(&scene(&[settings, OBJECT, "sphere = {}", OBJECT, "rectangle = {}"]));
        let found = renderer.intersect(&rays).unwrap();
        let distances: Vec<_> = found.iter().map(|found| found.map_or(f32::INFINITY, |it| it.distance)).collect();
        assert!(renderer.distances(&batch) == distances);
        assert!(renderer.blocked(&batch).into_iter().eq(found.iter().map(Option::is_some)));
    }
}

#[test]
fn hits_are_numbered_as_the_scene_is() {
    let text = "
        animation.shutter = 1
        objects = [
            { sphere = { radius = 0 } },
            { rectangle = {}, keyframes = [{ frame = 0 }, { frame = 1, transform.translate = [0, 0, 2] }] },
            { sphere = { center = [3, 0, 0] } },
            { cube = { size = 15 }, interior = 'fog' },
        ]
        media.fog = {}
        groups.pair = [{ disk = {}, transform.translate = [0, 3, 0] }, { rectangle = {} }]
        instances = [
            { group = 'pair', keyframes = [{ frame = 0, transform.translate = [6, 0, 0] }] },
            { group = 'pair', transform = [{ scale = [1, 1, 0] }, { translate = [9, 0, 0] }] },
            { group = 'pair', transform.translate = [12, 0, 1] },
        ]";
    let mut scene = scene(&[text]);
    let emulated =
        Options { device: Device::Emulated { emulator: Emulator::default(), fall_back: false }, ..Options::default() };
    for mut renderer in [renderer(&scene), Renderer::new(&scene, &emulated).unwrap()] {
        let ask = |renderer: &Renderer, ray: Ray| {
            let found = renderer.intersect(&[ray]).unwrap()[0];
            found.map(|it| (it.object, it.instance, it.triangle, (it.distance * 100.0).round() / 100.0))
        };
        assert_eq!(ask(&renderer, down(0.5, 0.4)), Some((1, None, 1, 9.0)));
        assert_eq!(ask(&renderer, Ray { time: 0.5, ..down(-0.5, 0.0) }), Some((1, None, 0, 8.0)));
        assert_eq!(ask(&renderer, down(3.0, 0.0)), Some((2, None, 0, 8.0)));
        assert_eq!(ask(&renderer, Ray { max_distance: 7.9, ..down(3.0, 0.0) }), None);
        assert_eq!(ask(&renderer, down(6.0, 3.0)), Some((0, Some(0), 0, 9.0)));
        assert_eq!(ask(&renderer, down(9.5, 0.0)), Some((1, Some(1), 1, 9.0)));
        assert_eq!(ask(&renderer, down(11.5, 0.0)), Some((1, Some(2), 0, 8.0)));
        let last = scene.instances.pop().unwrap();
        renderer.update(&scene).unwrap();
        assert_eq!(ask(&renderer, down(11.5, 0.0)), None);
        scene.instances.push(last);
    }
}

#[test]
fn the_first_bad_ray_is_named() {
    let (renderer, good) = (renderer(&scene(&[])), down(0.0, 0.0));
    let bad = [
        Ray { direction: Vec3::ZERO, ..good },
        down(f32::NAN, 0.0),
        Ray { max_distance: f32::NAN, ..good },
        Ray { time: 2.0, ..good },
    ];
    for bad in bad {
        let rays = [vec![good; 9999], vec![bad; 9999]].concat();
        assert!(renderer.intersect(&rays).unwrap_err().to_string().starts_with("ray 9999 needs"));
        assert!(RayBatch::new(&rays).is_err_and(|error| error.to_string().starts_with("ray 9999 needs")));
    }
}

fn bsdf(material: &str) -> Bsdf {
    Bsdf::new(&scene(&["[materials.it]", material]), &MaterialRef::Named("it".into())).unwrap()
}

#[test]
fn values_follow_textures_mixes_and_sides() {
    let board = "color = { type = 'checkerboard', even = 0.8, odd = 0.2 }";
    let bsdf = bsdf(&format!(
        "type = 'sides'\nfront.{board}\nback = {{ type = 'mix', first = {{}}, second.type = 'mirror' }}"
    ));
    let (even, odd, light) = (Vec2::splat(0.2), Vec2::new(0.7, 0.2), Vec3::new(3.0, 0.0, 4.0));
    let queries = [(even, Vec3::Z, light), (odd, Vec3::Z, light), (odd, -Vec3::Z, -light), (odd, Vec3::Z, -light)];
    let expected = [(0.8, 1.0), (0.2, 1.0), (0.25, 0.5), (0.0, 0.0)];
    for (found, (albedo, share)) in bsdf.eval(&queries).unwrap().into_iter().zip(expected) {
        assert_close(found.value[0].into(), albedo * 0.8 / f64::from(PI), 1e-5, found);
        assert_close(found.pdf_solid_angle.into(), share * 0.8 / f64::from(PI), 1e-5, found);
    }
}

#[test]
fn samples_agree_with_a_quadrature_of_values() {
    let materials = [
        ("type = 'mix'\nfirst.color = 0\nsecond = { type = 'conductor', roughness = 0.4 }\nopacity = 0.75", 0.25),
        ("type = 'dielectric'\nroughness = 0.5", 0.0),
        ("type = 'principled'\ntransmission = 0.5\nroughness = 0.7", 0.0),
        ("relief = { type = 'normal_map', normals = [0.7, 0.5, 0.9] }", 0.0),
    ];
    let (uv, view, mut random) = (Vec2::ZERO, Vec3::new(0.6, 0.0, 0.8), fastrand::Rng::with_seed(1));
    for (material, through) in materials {
        let cell = |n: u16| {
            let (turn, z) = ((f32::from(n % 200) + 0.5) / 200.0, (f32::from(n / 200) + 0.5) / 100.0 - 1.0);
            (uv, view, (Vec2::from_angle(TAU * turn) * (1.0 - z * z).sqrt()).extend(z))
        };
        let bsdf = bsdf(material);
        let values = bsdf.eval(&(0..40_000).map(cell).collect::<Vec<_>>()).unwrap();
        let albedo = 4.0 * PI * values.iter().map(|it| it.value[0]).sum::<f32>() / values.len() as f32;

        let queries: Vec<_> = (0..100_000).map(|_| (uv, view, [(); 4].map(|()| random.f32()))).collect();
        let (deltas, spread): (Vec<_>, Vec<_>) =
            bsdf.sample(&queries).unwrap().into_iter().partition(|it| it.pdf_solid_angle.is_infinite());
        assert_close(
            spread.iter().map(|it| f64::from(it.weight[0])).sum::<f64>() / 1e5,
            albedo.into(),
            0.015,
            material,
        );
        assert_close(deltas.len() as f64 / 1e5, through, 0.02, material);
        assert!(deltas.iter().all(|it| it.light.abs_diff_eq(-view, 1e-6) && it.weight == [1.0; 3]));
    }
}

#[test]
fn glass_follows_snell_and_fresnel() {
    let queries: Vec<_> =
        (0..1000_u16).map(|n| (Vec2::ZERO, Vec3::new(0.6, 0.0, 0.8), [0.5, 0.5, f32::from(n) / 1e3, 0.5])).collect();
    let (reflected, refracted): (Vec<_>, Vec<_>) =
        bsdf("type = 'dielectric'").sample(&queries).unwrap().into_iter().partition(|it| it.light.z > 0.0);
    // The mean of 0.0698 and 0.0180, for the two polarisations.
    assert_eq!(reflected.len(), 44);
    assert!(refracted.iter().all(|it| (it.light.x + 0.4).abs() < 1e-6 && it.eta == 1.5));
}
