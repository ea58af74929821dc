use std::f32::consts::FRAC_1_SQRT_2 as ROOT;

use etendue_import::{Request, load_with};
use etendue_scene::Light;
use glam::{Mat4, Vec2};

use super::*;
use crate::support::{assert_near, assert_refused};

const QUARTER_TURN: [f32; 8] = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, ROOT, ROOT];

fn around_z(degrees: f64) -> [f32; 3] {
    Vec2::from_angle(degrees.to_radians() as f32).extend(0.0).into()
}

#[test]
fn linear_and_step_channels_of_one_node_each_keep_their_times() {
    let mut model = Model::triangle();
    // The second quaternion is negated, which is the same turn.
    model.animate(0, "rotation", "LINEAR", &[1.0, 4.0], &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, -ROOT, -ROOT]);
    model.animate(0, "translation", "STEP", &[0.0, 2.5], &[0.0, 0.0, 7.0, 0.0, 0.0, 8.0]);
    model.animate(0, "scale", "LINEAR", &[0.0, 2.0], &[-1.0, 1.0, 1.0, 3.0, 1.0, 1.0]);
    let scene = model.scene();
    for (time, length, degrees, z) in [
        (-1.0, -1.0, 0.0, 7.0),
        (0.5, 0.0, 0.0, 7.0),
        (1.5, 2.0, 15.0, 7.0),
        (2.499, 3.0, 44.97, 7.0),
        (2.5, 3.0, 45.0, 8.0),
        (9.0, 3.0, 90.0, 8.0),
    ] {
        assert_near(vertices(&scene, time)[1], (Vec3::from(around_z(degrees)) * length).with_z(z).into(), 1e-5);
    }
}

#[test]
fn a_step_falls_on_the_frame_that_its_rounded_time_stands_for() {
    let mut model = Model::triangle();
    let times: Vec<f32> = (0..48).map(|frame| frame as f32 / 24.0).collect();
    model.animate(0, "translation", "STEP", &times, &(0..48).flat_map(|frame| [frame as f32; 3]).collect::<Vec<_>>());
    let scene = model.scene();
    (0..48).for_each(|frame| assert_eq!(vertices(&scene, (f64::from(frame) + 1e-9) / 24.0)[0].x, frame as f32));
}

#[test]
fn cubic_splines_are_followed() {
    // x = t³ − 3t from 0 to 2, with tangents that must not be used at its outer ends.
    let mut model = Model::triangle();
    model.animate(
        0,
        "translation",
        "CUBICSPLINE",
        &[0.0, 2.0],
        &[99., 0., -3., 9., 2., 99.].map(|x| [x, 0.0, 0.0]).concat(),
    );
    let scene = model.scene_despite("straight pieces");
    for t in (0..=50).map(|step| f64::from(step) / 25.0) {
        assert_near(vertices(&scene, t)[0], [(t * t * t - 3.0 * t) as f32, 0.0, 0.0], 4e-3);
    }

    // From rest to rest, a quaternion's numbers ease, and it is then normalised.
    let mut model = Model::triangle();
    model.animate(
        0,
        "rotation",
        "CUBICSPLINE",
        &[0.0, 1.0],
        &[&[0.0; 4], &QUARTER_TURN[..4], &[0.0; 8], &QUARTER_TURN[4..], &[0.0; 4]].concat(),
    );
    let scene = model.scene_despite("straight pieces");
    for t in (0..=50).map(|step| f64::from(step) / 50.0) {
        let (ease, root) = (3.0 * t * t - 2.0 * t * t * t, f64::from(ROOT));
        let half_angle = (ease * root).atan2(1.0 - ease + ease * root);
        assert_near(vertices(&scene, t)[1], around_z(2.0 * half_angle.to_degrees()), 3e-3);
    }
}

#[test]
fn half_a_turn_goes_the_way_of_its_quaternions() {
    for sign in [1.0, -1.0] {
        let mut model = Model::triangle();
        model.animate(0, "rotation", "LINEAR", &[0.0, 1.0], &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, sign, 0.0]);
        assert_near(vertices(&model.scene(), 0.25)[1], around_z(45.0 * f64::from(sign)), 1e-5);
    }
}

#[test]
fn a_mesh_a_camera_and_a_light_ride_a_chain_of_moving_nodes() {
    let mut model = Model::triangle();
    let light = json!({ "KHR_lights_punctual": { "light": 0 } });
    let rider = json!({ "mesh": 0, "camera": 0, "extensions": light, "translation": [1, 0, 0] });
    model.set(
        "/nodes",
        json!([rider, { "children": [0] }, { "children": [1], "scale": [2, 2, 2] }, { "children": [2] }]),
    );
    model.set("/extensions/KHR_lights_punctual/lights", json!([{ "type": "point" }]));
    model.set("/cameras", json!([{ "type": "perspective", "perspective": { "yfov": 1, "znear": 1 } }]));
    model.animate(1, "translation", "LINEAR", &[0.0, 1.0], &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0]);
    model.animate(3, "rotation", "LINEAR", &[0.0, 3.0], &QUARTER_TURN);
    let scene = model.scene();
    for (time, radius) in [(0.0, 2.0), (0.5, 3.0), (2.0, 4.0)] {
        let (frame, right) = (24.0 * time, around_z(30.0 * time));
        let expected = right.map(|value| value * radius);
        assert_near(vertices(&scene, time)[0], expected, 1e-5);
        let camera = scene.camera.at(&scene.animation, frame).to_world();
        assert_near(camera.translation.as_vec3(), expected, 1e-5);
        assert_near(camera.x_axis.as_vec3(), right, 1e-5);
        let Light::Point { position, keyframes, .. } = &scene.lights[0] else { panic!() };
        assert_near(
            scene.animation.matrix(keyframes, frame).transform_point3(position.as_dvec3()).as_vec3(),
            expected,
            1e-5,
        );
    }
}

#[test]
fn of_two_animations_of_one_property_the_first_or_the_chosen_plays() {
    let mut model = Model::triangle();
    for end in [1.0, 2.0] {
        model.animate(0, "translation", "LINEAR", &[0.0, 1.0], &[0.0, 0.0, 0.0, end, 0.0, 0.0]);
    }
    assert_eq!(vertices(&model.set("/animations/1/name", "Run").scene_despite("1 `Run`"), 1.0)[0].x, 1.0);
    let folder = Folder::new();
    let path = folder.write("a.glb", model.glb());
    let play = |name: &str| load_with(&path, &Request { animation: Some(name.into()), ..Request::default() });
    ["Run", "1"].into_iter().for_each(|name| assert_eq!(vertices(&play(name).unwrap().scene, 1.0)[0].x, 2.0));
    assert_refused(play("Walk"), &["no animation `Walk`", "0, 1 `Run`"]);
}

fn add_targets(model: &mut Model) {
    let lift = model.accessor("VEC3", &[0_f32, 0., 0., 0., 0., 4., 0., 0., 0.]);
    let stretch = model.accessor("VEC3", &[0_f32, 0., 0., 2., 0., 0., 0., 0., 0.]);
    model.set(&format!("{PRIMITIVE}/targets"), json!([{ "POSITION": lift }, { "POSITION": stretch }]));
}

#[test]
fn morph_weights_come_from_the_animation_the_node_or_the_mesh() {
    let mut model = Model::triangle();
    add_targets(&mut model);
    let tip = |model: &Model, time| vertices(&model.scene(), time)[1].to_array();
    assert_eq!(tip(&model, 0.0), [1.0, 0.0, 0.0]);
    assert_eq!(tip(model.set("/meshes/0/weights", json!([0.5, 0])), 0.0), [1.0, 0.0, 2.0]);
    assert_eq!(tip(model.set("/nodes/0/weights", json!([1, -1])), 0.0), [-1.0, 0.0, 4.0]);
    assert!(model.scene().objects[0].deformation.is_none());
    model.animate(0, "weights", "LINEAR", &[0.0, 2.0], &[0.0, 1.0, 1.0, 1.0]);
    assert_eq!(tip(&model, 0.5), [3.0, 0.0, 1.0]);
}

/// The second vertex follows a joint at x = 2 that is bound at x = 1, and the third is half on it.
pub(super) fn skinned() -> Model {
    let mut model = Model::triangle();
    add_targets(&mut model);
    model.attribute::<u8>("JOINTS_0", "VEC4", &[0, 9, 9, 9, 1, 0, 0, 0, 0, 0, 0, 0]);
    model.attribute("WEIGHTS_0", "VEC4", &[1_f32, 0., 0., 0., 1., 0., 0., 0., 0.5, 0., 0., 0.]);
    model.attribute::<u16>("JOINTS_1", "VEC4", &[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1]);
    model.attribute("WEIGHTS_1", "VEC4", &[0_f32, 0., 0., 0., 0., 0., 0., 0., 0., 0., 0., 0.5]);
    let inverses = [Mat4::IDENTITY, Mat4::from_translation(Vec3::NEG_X)].map(|matrix| matrix.to_cols_array());
    let inverses = model.accessor("MAT4", inverses.as_flattened());
    model.push("skins", json!({ "joints": [1, 2], "inverseBindMatrices": inverses }));
    let owner = json!({ "mesh": 0, "skin": 0, "translation": [50, 50, 50] });
    model.set("/nodes", json!([owner, { "children": [2] }, { "translation": [2, 0, 0] }]));
    model
}

#[test]
fn a_skin_bends_the_morphed_mesh_and_ignores_its_node() {
    let expect = |scene: &Scene, time, expected: [[f32; 3]; 3]| {
        vertices(scene, time)
            .into_iter()
            .zip(expected)
            .for_each(|(found, expected)| assert_near(found, expected, 1e-5));
    };
    let mut model = skinned();
    let scene = model.scene();
    assert!(scene.joints.is_empty() && scene.objects[0].deformation.is_none());
    expect(&scene, 0.0, [[0.0; 3], [2.0, 0.0, 0.0], [0.5, 1.0, 0.0]]);

    model.animate(0, "weights", "LINEAR", &[0.0, 1.0], &[0.0, 0.0, 0.0, 1.0]);
    expect(&model.scene(), 1.0, [[0.0; 3], [4.0, 0.0, 0.0], [0.5, 1.0, 0.0]]);

    model.animate(2, "rotation", "LINEAR", &[0.0, 1.0], &QUARTER_TURN);
    let scene = model.scene();
    for scene in [&scene, &Scene::from_toml(&Scene { environment: None, ..scene.clone() }.to_toml().unwrap()).unwrap()]
    {
        expect(scene, 1.0, [[0.0; 3], [2.0, 2.0, 0.0], [0.5, 0.0, 0.0]]);
    }
}
