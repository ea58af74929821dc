//! Interpolation, against the poses that it must pass through.

use etendue_scene::{Animation, Keyframe, Scene};
use glam::{DAffine3, DQuat, DVec3, Vec3};

use crate::parse;

/// The move of an object with these keyframes, by frame.
fn track(keyframes: &str) -> impl Fn(f64) -> DAffine3 + use<> {
    let scene = parse(&format!("[[objects]]\ncube = {{}}\nkeyframes = [{keyframes}]"));
    scene.validate().unwrap();
    move |frame| scene.animation.matrix(&scene.objects[0].keyframes, frame)
}

#[track_caller]
fn assert_near(found: DAffine3, expected: DAffine3) {
    assert!(found.abs_diff_eq(expected, 1e-9), "found {found}, expected {expected}");
}

fn turn(degrees: f64) -> DAffine3 {
    DAffine3::from_rotation_y(degrees.to_radians())
}

fn shift(x: f64) -> DAffine3 {
    DAffine3::from_translation(DVec3::X * x)
}

#[test]
fn a_spin_goes_all_the_way_round() {
    for start in ["", ", transform = { rotate_y = 0 }"] {
        for end in ["{ rotate_y = 720 }", "{ rotate = { axis = [0, -3, 0], angle = -720 } }"] {
            let at = track(&format!("{{ frame = 0{start} }}, {{ time = 3, transform = {end} }}"));
            (0..=72).map(f64::from).for_each(|frame| assert_near(at(frame), turn(10.0 * frame)));
        }
    }
}

#[test]
fn a_missing_step_changes_nothing() {
    let at = track(
        "{ frame = 0, transform = { translate = [2, 0, 0] } },
         { frame = 4, transform = [{ scale = 5 }, { rotate_y = 360 }, { translate = [6, 0, 0] }] }",
    );
    assert_near(at(1.0), shift(3.0) * turn(90.0) * DAffine3::from_scale(DVec3::splat(2.0)));
}

#[test]
fn the_ends_hold_and_a_step_jumps_on_its_frame() {
    // 0.041666668 is a 24th in single precision, and a little after frame 1.
    let at = track(
        "{ frame = 0, interpolation = 'step', transform = { translate = [1, 0, 0] } },
         { time = 0.041666668, transform = { translate = [2, 0, 0] } },
         { frame = 3, transform = { translate = [4, 0, 0] } }",
    );
    for (frame, x) in [(-5.0, 1.0), (0.999, 1.0), (1.0, 2.0), (2.5, 3.5), (9.0, 4.0)] {
        assert_near(at(frame), shift(x));
    }
}

#[test]
fn a_smooth_curve_has_no_jolt_and_does_not_overshoot() {
    let smooth = |knots: &[(f64, f64)]| {
        let key = |(frame, x): &(f64, f64)| {
            format!("{{ frame = {frame}, interpolation = 'smooth', transform = {{ translate = [{x}, 0, 0] }} }},")
        };
        let at = track(&knots.iter().map(key).collect::<String>());
        move |frame| at(frame).translation.x
    };
    assert!((smooth(&[(0.0, 0.0), (4.0, 32.0)])(1.0) - 5.0).abs() < 1e-12, "3t² − 2t³ at a quarter");

    let knots = [(0.0, 0.0), (1.0, 1.0), (3.0, 4.0), (9.0, 4.1), (10.0, -2.0), (12.0, -2.0)];
    let x = smooth(&knots);
    let speeds = |frame: f64| [-1e-7, 1e-7].map(|step| (x(frame + step) - x(frame)) / step);
    for (frame, value) in knots {
        let [before, after] = speeds(frame);
        assert!(x(frame) == value && (before - after).abs() < 1e-4, "{before} and {after} at {frame}");
    }
    assert!(speeds(1.0)[0] > 1.0, "it passes through without stopping");
    for &[(start, a), (end, b)] in knots.array_windows() {
        let between = |n: u8| x(start + (end - start) * f64::from(n) / 100.0);
        assert!((0..100).map(between).all(|x| x >= a.min(b) - 1e-12 && x <= a.max(b) + 1e-12));
    }
}

fn between(start: DAffine3, end: DAffine3, share: f64) -> DAffine3 {
    let key = |frame, map: DAffine3| Keyframe { frame: Some(frame), transform: map.into(), ..Keyframe::default() };
    Animation::default().matrix(&[key(0.0, start), key(1.0, end)], share)
}

#[test]
fn matrices_go_by_translation_rotation_and_scale() {
    let compose = DAffine3::from_scale_rotation_translation;
    let (first, second) = (DQuat::from_rotation_x(0.4), DQuat::from_axis_angle(DVec3::new(0.6, 0.0, 0.8), 2.9));
    for signs in [DVec3::ONE, DVec3::new(-1.0, 1.0, 1.0), DVec3::new(1.0, 1.0, -1.0), DVec3::new(1.0, 0.0, 1.0)] {
        let (small, large) = (signs * DVec3::new(1.0, 2.0, 3.0), signs * DVec3::new(5.0, 1.0, 0.5));
        let found = between(compose(small, first, DVec3::X), compose(large, second, DVec3::Y), 0.3);
        assert_near(found, compose(small.lerp(large, 0.3), first.slerp(second, 0.3), DVec3::X.lerp(DVec3::Y, 0.3)));
    }
    assert_near(between(turn(170.0), turn(-170.0), 0.25), turn(175.0));
    let scale = |x, y, z| DAffine3::from_scale(DVec3::new(x, y, z));
    assert_near(between(DAffine3::IDENTITY, scale(1.0, -1.0, 1.0), 0.25), scale(1.0, 0.5, 1.0));
    assert_near(between(scale(0.0, 0.0, 0.0), turn(90.0), 0.5), turn(90.0) * scale(0.5, 0.5, 0.5));
    let sheared = scale(1.0, 2.0, -3.0) * turn(30.0);
    assert_near(between(turn(10.0), sheared, 1.0 - 1e-12), sheared);
}

#[test]
fn each_value_of_the_camera_has_keyframes_of_its_own() {
    let Scene { camera, animation, .. } = parse(
        "[camera]\nfov = 40\nnear = 1
         keyframes = [{ frame = 0, position = [0, 0, 4] }, { frame = 4, fov = 20 }, { frame = 8, position = [8, 0, 4] }]",
    );
    let [early, late] = [2.0, 6.0].map(|frame| camera.at(&animation, frame));
    assert_eq!((early.position, early.fov, early.near), (Vec3::new(2.0, 0.0, 4.0), 30.0, 1.0));
    assert_eq!((late.position, late.fov, late.focus_distance), (Vec3::new(6.0, 0.0, 4.0), 20.0, None));
}

#[test]
fn a_written_scene_still_spins() {
    let scene =
        parse("[[lights]]\ntype = 'spot'\nkeyframes = [{ frame = 0 }, { frame = 4, transform.rotate_y = 360 }]");
    let scene = parse(&scene.to_toml().unwrap());
    assert_near(scene.animation.matrix(scene.lights[0].keyframes(), 1.0), turn(90.0));
}
