//! Motion blur, against closed forms and against the mean of still pictures.

use std::f64::consts::{PI, TAU};

use etendue_render::{Device, Limit, Options};
use etendue_scene::{Mis, Scene};

use crate::scenes::*;
use crate::support::{assert_close, expose, go_on, integrate, render};

const OPEN: &str = "[animation]\nshutter = 1";

/// Keyframes at the opening and the closing of that shutter.
fn moves(from: &str, to: &str) -> String {
    format!("keyframes = [{{ frame = 0, transform = [{from}] }}, {{ frame = 1, transform = [{to}] }}]")
}

fn slides(from: f64, to: f64) -> String {
    moves(&format!("{{ translate = [{from}, 0, 0] }}"), &format!("{{ translate = [{to}, 0, 0] }}"))
}

/// The x and y that a point of a pixel sees in the plan view.
fn seen(column: usize, row: usize, u: f64, v: f64) -> (f64, f64) {
    ((column as f64 + u) / 4.0 - 1.0, 1.0 - (row as f64 + v) / 4.0)
}

const BAR: &str = "rectangle = { size = [0.5, 4] }\nemission = 1";

#[test]
fn a_sliding_bar_leaves_a_trapezoid() {
    let (group, instance) = ("[[groups.bar]]", "[[instances]]\ngroup = 'bar'");
    let (whole, half, back) = (slides(-0.5, 0.5), slides(-0.25, 0.25), slides(0.5, -0.5));
    let flown = "keyframes = [
        { frame = 0, position = [0.5, 0, 5], look_at = [0.5, 0, 0] },
        { frame = 1, position = [-0.5, 0, 5], look_at = [-0.5, 0, 0] }]";
    let later = "[animation]\nfps = 10\nframe = 4.5\nshutter = 0.5";
    let longer = "keyframes = [
        { time = 0.4, transform.translate = [-1.5, 0, 0] }, { time = 0.55, transform.translate = [1.5, 0, 0] }]";
    for lines in [
        &[OPEN, PLAN_VIEW, OBJECT, BAR, &whole][..],
        &[later, PLAN_VIEW, OBJECT, BAR, longer],
        &[OPEN, PLAN_VIEW, group, BAR, instance, &whole],
        &[OPEN, PLAN_VIEW, group, BAR, &half, instance, &half],
        &[OPEN, PLAN_VIEW, &back, OBJECT, BAR],
        &[OPEN, PLAN_VIEW, flown, OBJECT, BAR],
    ] {
        // It is linear within each pixel.
        let covered = |column, row| (0.75 - seen(column, row, 0.5, 0.5).0.abs()).clamp(0.0, 0.5);
        render(&scene(lines), 16384).assert_is(covered, 0.01, lines);
    }
}

#[test]
fn a_spinning_quadrant_covers_its_share_of_each_circle() {
    let quadrant = "rectangle = {}\nemission = 1\ntransform = [{ translate = [1, 1, 0] }, { scale = 0.8 }]";
    for degrees in [60.0, 200.0, 720.0] {
        let spin = moves("", &format!("{{ rotate_z = {degrees} }}"));
        // The time that a direction spends within the first quarter of each turn.
        let within = |turns: f64| turns.floor() / 4.0 + (turns - turns.floor()).min(0.25);
        let share = |(x, y): (f64, f64)| {
            (within(y.atan2(x) / TAU) - within(y.atan2(x) / TAU - degrees / 360.0)) * 360.0 / degrees
        };
        let expected = |column, row| integrate(32, |u, v| share(seen(column, row, u, v)));
        render(&scene(&[OPEN, PLAN_VIEW, OBJECT, quadrant, &spin]), 16384).assert_is(expected, 0.012, degrees);
    }
}

#[test]
fn every_accelerator_follows_motion() {
    let (wall, spin) =
        ("rectangle = {}\ntransform.translate = [0, 0, -2]", moves("{ scale = 0 }", "{ rotate_z = 100 }"));
    let with = |name: &str| {
        let scene = scene(&[&format!("accelerator.type = '{name}'"), OPEN, OBJECT, wall, OBJECT, BAR, &spin]);
        expose(&scene, Options { device: Device::Cpu, ..Options::default() }, Limit::Spp(64), &go_on).pixels().to_vec()
    };
    assert!(with("bvh") == with("none") && with("kdtree") == with("none"));
}

#[test]
fn a_zoom_blurs() {
    let zoom = "keyframes = [{ frame = 0 }, { frame = 1, view_size = 6 }]";
    // The mean over s from 2 to 6 of the disk's share, π / s².
    let picture = render(&scene(&[OPEN, PLAN_VIEW, zoom, OBJECT, "disk = {}\nemission = 1"]), 8192);
    assert_close(picture.mean(), PI / 12.0, 5e-3, ());
}

#[test]
fn a_jump_shows_both_places_and_nothing_between() {
    let jump = |frame: f64| {
        let keyframes = format!(
            "keyframes = [{{ frame = -1, interpolation = 'step', transform.translate = [-0.75, 0, 0] }},
                {{ frame = {frame}, transform.translate = [0.75, 0, 0] }}]"
        );
        render(&scene(&[OPEN, PLAN_VIEW, OBJECT, BAR, &keyframes]), 1024)
    };
    for frame in [0.0, 0.3, 1.0] {
        let picture = jump(frame);
        picture.assert_is(|column, _| [frame, 0.0, 0.0, 1.0 - frame][column / 2], 3e-3, frame);
        assert!(picture.values.chunks(8).all(|row| row[2..6] == [0.0; 4]));
    }
}

#[test]
fn a_passing_lamp_gives_its_mean_irradiance() {
    // The mean of h / (h² + x²)^1.5 over x from −3 to 3, for h = 2.
    let falloff = 1.0 / (2.0 * 13_f64.sqrt());
    let pass = slides(-3.0, 3.0);
    let point = scene(&[OPEN, METER, "[[lights]]\ntype = 'point'\nposition = [0, 0, 2]", &pass]);
    assert_close(render(&point, 256).mean(), falloff / PI, 1e-3, "point");

    let mut ball = scene(&[OPEN, METER, OBJECT, "sphere = { center = [0, 0, 2] }\nemission = 1", &pass]);
    for (nee, mis) in [(true, Mis::None), (true, Mis::Balance), (false, Mis::Power)] {
        (ball.integrator.nee, ball.integrator.mis) = (nee, mis);
        assert_close(render(&ball, 8192).mean(), falloff, 0.01, (nee, mis));
    }
}

#[test]
fn a_setting_sun_and_a_passing_beam() {
    let sun = "[[lights]]\ntype = 'directional'\ndirection = [0, 0, -1]";
    let sets = moves("", "{ scale = 3 }, { rotate_x = 90 }");
    assert_close(render(&scene(&[OPEN, METER, sun, &sets]), 256).mean(), 2.0 / PI / PI, 1e-3, "sun");

    // Its profile falls from 1 to 0 between 10 and 20 degrees, so the beam counts for 30 of the 360.
    let spot = "[[lights]]\ntype = 'spot'\ndirection = [0, 0, -1]\nangle = 20\ninner_angle = 10";
    let turns = moves("{ translate = [0, 0, 1] }", "{ scale = 3 }, { rotate_y = 360 }, { translate = [0, 0, 1] }");
    assert_close(render(&scene(&[OPEN, METER, spot, &turns]), 1024).mean(), 1.0 / 12.0 / PI, 2e-3, "spot");
}

#[test]
fn a_sky_that_turns_once_round_shows_its_mean() {
    let sky = "[environment]\nimage = { width = 4, height = 1, pixels.f32 = [[8, 8, 8, 1], [0, 0, 0, 1], [0, 0, 0, 1], [4, 4, 4, 1]] }";
    let turn = moves("", "{ rotate_y = 360 }");
    render(&scene(&[OPEN, sky, &turn]), 8192).assert_is(|_, _| 3.0, 0.01, "seen");
    let mut lit = scene(&[OPEN, METER, sky, &turn]);
    for mis in [Mis::None, Mis::Balance] {
        lit.integrator.mis = mis;
        assert_close(render(&lit, 4096).mean(), 3.0, 5e-3, mis);
    }
    let quarter = moves("", "{ rotate_y = 90 }");
    let turning = scene(&[OPEN, "[camera]\nfov = 1\nposition = [0, 0, -5]", sky, &quarter]);
    assert_like_stills(&turning, 0.01, "seen");
    assert_like_stills(&scene(&[OPEN, METER, sky, &quarter]), 0.02, "lit");
}

/// Compares the blurred picture with the mean of scenes without keyframes that are posed across the shutter.
#[track_caller]
fn assert_like_stills(moving: &Scene, tolerance: f64, context: impl std::fmt::Debug) {
    const STILLS: u32 = 32;
    let blurred = render(moving, 128 * STILLS);
    let mut mean = render(moving, 1);
    mean.values.fill(0.0);
    for number in 0..STILLS {
        let (mut still, frame) = (moving.clone(), (f64::from(number) + 0.5) / f64::from(STILLS));
        let objects = still.objects.iter_mut().map(|object| (&mut object.transform, &mut object.keyframes));
        let sky = still.environment.iter_mut().map(|sky| (&mut sky.transform, &mut sky.keyframes));
        for (transform, keyframes) in objects.chain(sky) {
            *transform = (moving.animation.matrix(&std::mem::take(keyframes), frame) * transform.matrix()).into();
        }
        still.sampler.seed = number.into();
        for (sum, value) in mean.values.iter_mut().zip(render(&still, 128).values) {
            *sum += value / f64::from(STILLS);
        }
    }
    blurred.assert_like(&mean, tolerance, context);
}

#[test]
fn any_shape_or_lamp_may_tumble_flatten_and_mirror() {
    let wall = "[environment]\nradiance = 0.1\n[[objects]]\nrectangle = { size = 9 }\ntransform.translate = [0, 0, -2]";
    for shape in SOLIDS.into_iter().chain(SHEETS) {
        for (look, motion) in [
            ("emission = 2", moves("{ translate = [-1, 0, 0] }", "{ rotate_y = 170 }, { translate = [1, 0, 0] }")),
            ("emission = 2", moves("{ rotate_x = 120 }", "{ scale = [-1, 1, 1] }, { rotate_x = 120 }")),
            ("emission = 2", moves("{ rotate_x = 150 }", "{ scale = -1 }, { rotate_x = 150 }")),
            ("emission = 2", moves("{ scale = 0 }", "{ rotate_y = 200 }")),
            ("material.opacity = { type = 'checkerboard' }", moves("", "{ scale = [1, -1, 1] }, { rotate_z = 90 }")),
        ] {
            assert_like_stills(&scene(&[OPEN, wall, OBJECT, shape, look, &motion]), 0.02, (shape, look, &motion));
        }
    }
}

#[test]
fn a_held_pose_may_be_flat_or_nothing() {
    let held = |scale: &str| {
        let keyframes =
            format!("keyframes = [{{ frame = 0, transform = [{{ rotate_x = 45 }}, {{ scale = {scale} }}] }}]");
        render(&scene(&[OPEN, PLAN_VIEW, OBJECT, "rectangle = {}\nemission = 1", &keyframes]), 256).mean()
    };
    assert_close(held("[1, 1, 0]"), 0.5_f64.sqrt(), 2e-3, ());
    assert_eq!([held("0"), held("[1, 0, 0]")], [0.0; 2]);
}
