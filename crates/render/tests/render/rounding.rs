//! Coarse smooth meshes, against the round shapes that they stand for.

use std::f32::consts::{PI, TAU};

use etendue_render::{Limit, Options};
use etendue_scene::{Mesh, Scene, Shading, Shape};
use glam::{DAffine3, DVec3, Vec3};

use crate::bidirectional::{CORNER, PANEL, all_agree, with};
use crate::scenes::*;
use crate::support::{assert_close, expose, go_on, render};

/// Stands for the [`ball`].
const BALL: &str = "[[objects]]\nsphere = {}";
const WHITE: &str = "material.color = 1";
/// Its radiance on white is the cosine.
const SUN: &str = "[[lights]]\ntype = 'directional'\nirradiance = 3.14159265";

/// The scene with a unit sphere of `rings` × 2 `rings` faces as its last object.
fn ball(mut scene: Scene, rings: u32, shading: Shading) -> Scene {
    let (mut mesh, around) = (Mesh::default(), 2 * rings);
    for (ring, step) in (0..=rings).flat_map(|ring| (0..around).map(move |step| (ring, step))) {
        let (polar, azimuth) = (PI * ring as f32 / rings as f32, TAU * (step as f32 + 0.3) / around as f32);
        let radius = polar.sin().max(0.0);
        mesh.positions.push(Vec3::new(radius * azimuth.cos(), polar.cos(), radius * azimuth.sin()));
        let (here, next) = (ring * around + step, ring * around + (step + 1) % around);
        if ring < rings {
            mesh.triangles.extend([[here, next, next + around], [here, next + around, here + around]]);
        }
    }
    mesh.normals = mesh.positions.clone();
    scene.objects.last_mut().unwrap().shape = Shape::Mesh { mesh: mesh.into(), index: 0, shading, flip_v: false };
    scene
}

/// The most by which a pixel that the ball covers is darker than the cosine to its own shading normal.
fn deepest_notch(scene: &Scene, towards_sun: DVec3) -> f64 {
    let mut scene = sized(scene.clone(), 64, 64);
    (scene.sampler.pattern, scene.integrator.max_bounces) = (etendue_scene::SamplePattern::Center, Some(1));
    let normals = with(&scene, "type=normals");
    let normals = expose(&normals, Options::default(), Limit::Spp(1), &go_on).pixels();
    let cosines = normals.iter().map(|&pixel| (Vec3::from(pixel) * 2.0 - 1.0).as_dvec3());
    let pixels = cosines.zip(render(&scene, 1).values).filter(|(normal, _)| normal.z > 0.15);
    let notches: Vec<f64> = pixels.map(|(normal, found)| normal.dot(towards_sun).max(0.0) - found).collect();
    assert!(notches.len() > 1000 && notches.iter().all(|&notch| notch > -1e-4));
    notches.into_iter().fold(0.0, f64::max)
}

#[test]
fn the_terminator_follows_the_normals() {
    for towards_sun in [DVec3::new(1.0, 0.4, 0.3), DVec3::new(-0.3, 1.0, 0.0), DVec3::new(1.0, -0.5, -0.6)] {
        let direction = format!("direction = {}", -towards_sun);
        let lit = |shading| ball(scene(&[PLAN_VIEW, SUN, &direction, BALL, WHITE]), 8, shading);
        let notch = |scene: Scene| deepest_notch(&scene, towards_sun.normalize());
        assert!(notch(lit(Shading::Interpolated)) > 0.1);
        let shrunk = mapped(lit(Shading::Smooth), 0, DAffine3::from_scale(DVec3::splat(0.01)));
        let instance = instanced(shrunk, 0, &[maps()[2] * DAffine3::from_scale(DVec3::splat(100.0))]);
        for scene in [lit(Shading::Smooth), instance] {
            let notch = notch(scene);
            assert!(notch < 0.02, "{notch} from {towards_sun}");
        }
    }
}

#[test]
fn a_coarse_ball_vanishes_in_a_furnace() {
    let lamp = "[[objects]]\nsphere = { radius = 9 }\nflip_normals = true\nemission = 1";
    let materials = [
        WHITE,
        "material.type = 'mirror'",
        "material.type = 'dielectric'",
        "material = { type = 'principled', color = 1, metallic = 1, roughness = 0.3 }",
        "material = { type = 'sides', front = { color = 1 }, back = { color = 0 } }",
    ];
    for (material, furnace) in materials.into_iter().flat_map(|material| [(material, WHITE_SKY), (material, lamp)]) {
        let coarse = ball(scene(&[PLAN_VIEW, furnace, BALL, material]), 6, Shading::Smooth);
        let smooth = render(&sized(coarse, 16, 16), 256);
        assert_close(smooth.mean(), 1.0, 2e-3, (material, furnace));
        smooth.assert_is(|_, _| 1.0, 0.1, (material, furnace));
    }
}

/// The walls of the box cut through the ball, so that a lift along its normal would pass through them.
#[test]
fn no_light_enters_a_closed_room() {
    let outside =
        "[environment]\n[[lights]]\ntype = 'point'\nposition = [1.1, 0.2, 0]\n[[lights]]\ntype = 'directional'";
    let camera = "camera = { position = [0.7, 0.7, 0.7], fov = 130 }";
    for (method, material) in [("path", WHITE), ("path", "material.type = 'mirror'"), ("vcm", WHITE)] {
        let boxed =
            ball(scene(&[camera, outside, OBJECT, "cube = { size = 1.5 }", BALL, material]), 3, Shading::Smooth);
        let within = ball(scene(&["camera.position = [0, 0, 0.3]", outside, BALL, material]), 3, Shading::Smooth);
        for room in [boxed, within] {
            // With any shading, about one ray in a million slips through a seam.
            let found = render(&with(&room, &format!("type={method} max_bounces=4")), 256).mean();
            assert!(found < 1e-4, "{found} by {method}");
        }
    }
}

fn in_a_corner(material: &str) -> Scene {
    let low_lamps = "[[lights]]\ntype = 'point'\nposition = [-1, 0.9, 1]
        [[objects]]\nsphere = { center = [1.2, 0.8, -1], radius = 0.2 }\nemission = 20";
    let place = "transform = [{ scale = 0.8 }, { translate = [0, 0.7, 0] }]";
    ball(scene(&[CORNER, PANEL, low_lamps, BALL, place, material]), 3, Shading::Smooth)
}

#[test]
fn all_methods_see_the_same_ball() {
    all_agree(&in_a_corner("material = { type = 'plastic', color = 0.8, roughness = 0.3 }"));
}

/// The camera looks at the terminator, where much of the light comes by lifted rays.
#[test]
fn lifted_light_counts_once_in_every_method() {
    let camera = "camera = { type = 'orthographic', position = [0.36, 0, 5], look_at = [0.36, 0, 0], view_size = 0.3 }";
    let wall = "[[objects]]\nrectangle = {}\ntransform = [{ rotate_y = -90 }, { translate = [2.5, 0, 0.3] }]";
    let on_wall = "[[lights]]\ntype = 'spot'\nposition = [1.5, 0, 0.3]\ndirection = [1, 0, 0]\nangle = 45";
    let on_ball = "[[lights]]\ntype = 'spot'\nposition = [2, 0, 0.4]\ndirection = [-3, 0, 1]";
    let cases: [(&str, &[&str]); 3] = [
        ("emission = 1", &["nee=false", "type=bdpt", "type=vcm", "type=sppm"]),
        (on_wall, &["type=light", "type=bdpt", "type=vcm radius=2", "type=photon", "type=sppm radius=2"]),
        (on_ball, &["type=light", "type=bdpt", "type=mlt", "type=vcm radius=2"]),
    ];
    for (lamp, methods) in cases {
        let lit = |shading| ball(scene(&[camera, wall, lamp, BALL, WHITE]), 4, shading);
        let expected = render(&lit(Shading::Smooth), 4096).mean();
        assert!(render(&lit(Shading::Interpolated), 1024).mean() < 0.85 * expected, "{lamp}");
        for method in methods {
            let found = render(&with(&lit(Shading::Smooth), method), 4096).mean();
            assert_close(found, expected, 0.05, (lamp, method));
        }
    }
}
