//! One renderer for many frames, and the turntable.

use etendue_render::{Limit, Options, Renderer, turntable};
use etendue_scene::{Camera, Keyframe, Scene};
use glam::{DAffine3, DVec3, Vec3};

use crate::scenes::*;
use crate::support::{device, go_on};

fn renderer(scene: &Scene) -> Renderer {
    Renderer::new(scene, &Options { device: device(), ..Options::default() }).unwrap()
}

fn pixels(renderer: &Renderer) -> Vec<[f32; 3]> {
    let film = renderer.render(Limit::Spp(4), &go_on).unwrap();
    assert_eq!(film.non_finite_samples(), 0);
    film.pixels().to_vec()
}

/// From nothing at frame 0 to a small turn and shift at frame 4.
fn sway() -> Vec<Keyframe> {
    let map = DAffine3::from_rotation_y(0.3) * DAffine3::from_translation(DVec3::X * 0.2);
    let key = |frame, map: DAffine3| Keyframe { frame: Some(frame), transform: map.into(), ..Keyframe::default() };
    vec![key(0.0, DAffine3::IDENTITY), key(4.0, map)]
}

#[test]
fn a_frame_does_not_depend_on_those_before() {
    for shutter in [0.0, 0.5] {
        let mut scene = sized(scene(&[EVERYTHING]), 16, 16);
        scene.animation.shutter = shutter;
        scene.objects.iter_mut().step_by(2).for_each(|object| object.keyframes = sway());
        scene.instances[0].keyframes = sway();
        scene.environment.as_mut().unwrap().keyframes = sway();
        let mut running = renderer(&scene);
        let mut before = pixels(&running);
        for frame in [1.0, 9.0, 2.5, -3.0] {
            running.set_frame(frame).unwrap();
            scene.animation.frame = frame;
            let now = pixels(&running);
            assert!(now == pixels(&renderer(&scene)) && now != before, "frame {frame}, shutter {shutter}");
            before = now;
        }
    }
}

#[test]
fn trees_are_left_alone_while_geometry_rests() {
    let mut scene = scene(&[EVERYTHING]);
    scene.objects[0].keyframes = sway();
    turntable(&mut scene, 4.0, 10.0).unwrap();
    scene.animation.frame = 4.0;
    let mut renderer = renderer(&scene);
    // Any build would leave another time in the summary.
    let (built, before) = (renderer.summary().tree.build_seconds, pixels(&renderer));
    renderer.set_frame(5.0).unwrap();
    assert_eq!(renderer.summary().tree.build_seconds, built);
    assert_ne!(pixels(&renderer), before);
}

#[test]
fn a_frame_out_of_reach_is_an_error() {
    let leaves = "keyframes = [{ frame = 0 }, { frame = 1, transform.translate = [1e20, 0, 0] }]";
    let mut renderer = renderer(&scene(&[WHITE_SKY, OBJECT, "cube = {}", leaves]));
    let first = pixels(&renderer);
    assert!(renderer.set_frame(1.0).unwrap_err().to_string().contains("reaches beyond"));
    assert!(renderer.set_frame(f64::NAN).is_err());
    renderer.set_frame(0.0).unwrap();
    assert_eq!(pixels(&renderer), first);
}

/// Requires the camera to be back after a turn, and to have gone round `centre` and `axis` after a quarter.
#[track_caller]
fn assert_orbits(mut scene: Scene, centre: DVec3, axis: DVec3, tolerance: f64) {
    let start = scene.camera.to_world();
    turntable(&mut scene, 1.0, 8.0).unwrap();
    let at = |frame| scene.camera.at(&scene.animation, frame).to_world();
    assert!(at(1.0).abs_diff_eq(start, 1e-9) && at(9.0).abs_diff_eq(start, 1e-9));
    let quarter = DAffine3::from_axis_angle(axis, 90_f64.to_radians());
    let expected = DAffine3::from_translation(centre) * quarter * DAffine3::from_translation(-centre) * start;
    assert!(at(3.0).abs_diff_eq(expected, tolerance), "{} is not {expected}", at(3.0));
}

#[test]
fn the_turntable_circles_the_subject_on_a_huge_floor() {
    let floor = "rectangle = { size = 1e4 }\ntransform = [{ rotate_x = -90 }, { translate = [900, 0, -2000] }]";
    let behind = "sphere = { center = [30, 3, 50], radius = 3 }";
    let speck = "sphere = { center = [20, 1, -90], radius = 0.3 }";
    let subject = "cube = {}\ntransform.translate = [20, 1, 7]";
    let stage = scene(&[OBJECT, floor, OBJECT, behind, OBJECT, speck, OBJECT, subject]);
    let centre = DVec3::new(20.0, 1.0, 7.0);

    // As importers give it: only a matrix, whose up leans.
    let pose = DAffine3::from_translation(DVec3::new(20.0, 3.0, 15.0))
        * DAffine3::from_rotation_y(3.1)
        * DAffine3::from_rotation_x(0.25);
    let camera = Camera { position: Vec3::ZERO, look_at: Vec3::Z, transform: pose.into(), ..Camera::default() };
    let imported = Scene { camera, ..stage.clone() };
    assert_orbits(imported.clone(), centre, DVec3::Y, 1e-3);
    assert_orbits(instanced(imported.clone(), 0, &[DAffine3::IDENTITY]), centre, DVec3::Y, 1e-3);

    let z_up = DAffine3::from_rotation_x(90_f64.to_radians());
    let mut turned = mapped(imported, 0, z_up);
    turned.camera.transform = (z_up * pose).into();
    assert_orbits(turned, z_up.transform_point3(centre), DVec3::Z, 1e-3);

    let look_at = Vec3::new(20.5, 1.5, 7.0);
    let camera = Camera { position: Vec3::new(20.0, 3.0, 15.0), look_at, ..Camera::default() };
    assert_orbits(Scene { camera, ..stage }, look_at.as_dvec3(), DVec3::Y, 1e-9);
}

#[test]
fn the_turntable_finds_a_subject_that_is_one_mesh_with_its_floor() {
    let camera = "[camera]\nposition = [0, 1, 9]\nlook_at = [0, 1, 8]";
    let mesh = "mesh.triangles = [[0, 1, 2], [3, 4, 5]]\nmesh.positions = [
        [-900, 0, 900], [900, 0, 900], [900, 0, -9], [-1, 0, 2], [1, 0, 2], [0, 2, 2]]";
    assert_orbits(scene(&[camera, OBJECT, mesh]), DVec3::new(0.0, 0.0, 2.0), DVec3::Y, 1e-6);
    assert_orbits(scene(&[camera]), DVec3::new(0.0, 1.0, 8.0), DVec3::Y, 1e-6);
}
