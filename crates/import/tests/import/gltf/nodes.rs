use std::f32::consts::FRAC_1_SQRT_2 as ROOT;

use etendue_scene::{Color, Falloff, Light, Projection};
use glam::DVec3;

use super::*;
use crate::support::assert_near;

const LIGHTS: &str = "/extensions/KHR_lights_punctual/lights";

#[test]
fn a_node_scales_turns_and_shifts_within_its_parent() {
    let child = json!({ "mesh": 0, "scale": [2, 3, 1], "rotation": [0, 0, ROOT, ROOT], "translation": [10, 0, 0] });
    let parent = json!({ "children": [0], "matrix": [-1, 0, 0, 0, 0, 1, 0, 0, 0, 1, 1, 0, 0, 0, 5, 1] });
    let found = vertices(&Model::triangle().set("/nodes", json!([child, parent])).scene(), 0.0);
    assert_near(found[1], [-10.0, 2.0, 5.0], 1e-5);
    assert_near(found[2], [-7.0, 0.0, 5.0], 1e-5);
}

#[test]
fn only_the_visible_nodes_of_the_default_scene_are_drawn() {
    let hidden = json!({ "children": [3], "extensions": { "KHR_node_visibility": { "visible": false } } });
    let node = |x| json!({ "mesh": 0, "translation": [x, 0, 0] });
    let mut model = Model::triangle();
    model.set("/nodes", json!([node(1), node(2), hidden, node(3), { "mesh": 0, "scale": [0, 0, 0] }]));
    model.set("/scenes", json!([{ "nodes": [0] }, { "nodes": [1, 2, 4] }, {}]));
    assert_eq!(vertices(&model.scene(), 0.0)[0].x, 1.0);
    let found = vertices(&model.set("/scene", 1.0).scene(), 0.0);
    assert_eq!((found.len(), found[0].x), (3, 2.0));
}

#[test]
fn nodes_and_gpu_instances_share_one_group() {
    let mut model = Model::triangle();
    let rotation = model.accessor::<i16>("VEC4", &[0, 0, 0, 32767, 0, 0, 32767, 0]);
    model.normalize(rotation);
    let attributes = json!({
        "TRANSLATION": model.accessor("VEC3", &[0_f32, 0., 1., 0., 0., 2.]),
        "SCALE": model.accessor("VEC3", &[1_f32, 1., 1., 3., 1., 1.]),
        "ROTATION": rotation,
    });
    let extensions = json!({ "EXT_mesh_gpu_instancing": { "attributes": attributes } });
    model.push("nodes", json!({ "mesh": 0, "scale": [10, 10, 10], "extensions": extensions }));
    let scene = model.scene();
    assert_eq!((scene.objects.len(), scene.groups.len(), scene.instances.len()), (0, 1, 3));
    let tips: Vec<_> = vertices(&scene, 0.0).into_iter().skip(1).step_by(3).collect();
    assert_eq!(tips, [Vec3::X, Vec3::new(10.0, 0.0, 10.0), Vec3::new(-30.0, 0.0, 20.0)]);
}

#[test]
fn a_long_chain_of_nodes_needs_no_stack() {
    let chain = (0..50_000).map(|n| json!({ "children": [n + 1], "translation": [1, 0, 0] }));
    let nodes: Value = chain.chain([json!({ "mesh": 0 })]).collect();
    assert_eq!(vertices(&Model::triangle().set("/nodes", nodes).scene(), 0.0)[0].x, 50_000.0);
}

#[test]
fn cameras_look_along_minus_z_and_are_not_scaled() {
    for distance in [4.0, 4e6] {
        let mut model = Model::triangle();
        let lens = json!({ "yfov": 0.5, "aspectRatio": 2, "znear": 0.1 });
        model.push("cameras", json!({ "name": "wide", "type": "perspective", "perspective": lens }));
        let lens = json!({ "xmag": 1, "ymag": 3, "znear": 0, "zfar": 9 });
        model.push("cameras", json!({ "type": "orthographic", "orthographic": lens }));
        model.push("nodes", json!({ "camera": 1, "name": "plan" }));
        let turned =
            json!({ "camera": 0, "rotation": [0, ROOT, 0, ROOT], "scale": [5, 5, 5], "translation": [distance, 0, 0] });
        model.push("nodes", turned);
        let Loaded { scene, cameras, .. } = model.load().unwrap();
        assert_eq!(cameras, [Some("wide".into()), Some("plan".into())]);
        let expected = DAffine3::from_cols(DVec3::NEG_Z, DVec3::Y, DVec3::NEG_X, DVec3::X * distance);
        assert!(scene.camera.to_world().abs_diff_eq(expected, 1e-6), "{}", scene.camera.to_world());
        assert_near([scene.camera.fov, scene.camera.near], [28.6479, 0.1], 1e-4);
        assert_eq!((scene.film.width, scene.film.height, scene.camera.far), (768, 384, None));
        assert_eq!((scene.cameras[0].projection, scene.cameras[0].view_size), (Projection::Orthographic, 6.0));
    }
}

fn lit(light: Value) -> Model {
    let mut model = Model::triangle();
    let extensions = json!({ "KHR_lights_punctual": { "light": 0 } });
    model.push("nodes", json!({ "translation": [0.5, 0.5, 2], "rotation": [-ROOT, 0, 0, ROOT], "scale": [3, 3, 3], "extensions": extensions }));
    model.set(LIGHTS, json!([light]));
    model
}

#[test]
fn a_spot_light_keeps_its_candela() {
    let mut model =
        lit(json!({ "type": "spot", "color": [1, 0.5, 0], "intensity": 8, "spot": { "innerConeAngle": 0.1 } }));
    let scene = model.scene();
    let [Light::Spot { position, direction, intensity, angle, inner_angle, falloff, .. }] = scene.lights[..] else {
        panic!()
    };
    assert_eq!((position, intensity, falloff), (Vec3::new(0.5, 0.5, 2.0), Color([8.0, 4.0, 0.0]), Falloff::Quadratic));
    assert_near(direction, [0.0, -1.0, 0.0], 1e-6);
    assert_near([angle, inner_angle.unwrap()], [45.0, 5.7296], 1e-4);
    assert!(scene.environment.is_none());
    model.set(&format!("{LIGHTS}/0/range"), 3).scene_despite("range");
}

#[test]
fn lights_that_would_burn_the_picture_out_are_dimmed() {
    let scene = lit(json!({ "type": "point", "intensity": 6830 })).scene_despite("divided by 683,");
    assert!(matches!(scene.lights[..], [Light::Point { intensity: Color([10.0, 10.0, 10.0]), .. }]));
    let scene = lit(json!({ "type": "directional", "intensity": 1e5 })).scene_despite("divided by 31831,");
    let [Light::Directional { irradiance, .. }] = scene.lights[..] else { panic!() };
    assert_near(irradiance.0, [std::f32::consts::PI; 3], 1e-4);
    lit(json!({ "type": "point", "intensity": 800 })).scene_despite("divided by 64,");
    assert!(lit(json!({ "type": "point", "intensity": 0 })).scene().environment.is_some());
}
