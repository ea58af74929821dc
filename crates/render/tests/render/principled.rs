//! The principled material as a scene describes it.

use etendue_scene::{Method, Projection, Scene};

use crate::scenes::*;
use crate::support::{assert_close, render};

const BOARD: &str = "{ type = 'checkerboard', even = 0.2, odd = 0.9 }";
const SUN: &str = "[[lights]]\ntype = 'directional'\ndirection = [-1, -0.5, -2]\nirradiance = 3";

fn made_of(shape: &str, light: &str, keys: &str) -> Scene {
    scene(&[PLAN_VIEW, light, OBJECT, shape, "[objects.material]\ntype = 'principled'", &keys.replace("; ", "\n")])
}

#[test]
fn a_white_ball_vanishes_at_any_roughness() {
    let textured = format!("metallic = {BOARD}; transmission = {{ type = 'checkerboard' }}; thin = true");
    let kinds = [
        "",
        "metallic = 1",
        "transmission = 1",
        "transmission = 1; thin = true",
        "transmission = 0.6; metallic = 0.3",
        "metallic = 1; anisotropy = 0.8",
        "clearcoat = 1; clearcoat_roughness = 0.1",
        &textured,
    ];
    let map = "[environment]\nimage = { width = 1, height = 1, pixels = { f32 = [[1, 1, 1, 1]] } }";
    for kind in kinds {
        for (number, roughness) in ["0", "0.15", "0.4", "0.7", "1", BOARD].into_iter().enumerate() {
            let keys = format!("color = 1; roughness = {roughness}; {kind}");
            let picture = render(&made_of("sphere = { radius = 1.2 }", [WHITE_SKY, map][number % 2], &keys), 1024);
            assert_close(picture.mean(), 1.0, 0.01, &keys);
            picture.assert_is(|_, _| 1.0, 0.1, &keys);
        }
    }
}

/// Each cell of a checkerboard looks as the constant in it does.
#[test]
fn every_input_takes_a_texture() {
    let keys = [
        "color",
        "metallic",
        "roughness",
        "specular",
        "specular_color",
        "transmission",
        "clearcoat",
        "clearcoat_roughness",
        "sheen_color",
        "sheen_roughness",
        "anisotropy",
        "anisotropy_direction",
    ];
    for key in keys {
        let values = if key == "anisotropy_direction" { ["[1, 0.5, 0]", "[0.5, 1, 0]"] } else { ["0.2", "0.9"] };
        let picture = |value: &str| {
            let others = keys[..11].iter().filter(|&&other| other != key && other != "transmission");
            let others: String = others.map(|other| format!("{other} = 0.45; ")).collect();
            let spp = if key == "transmission" { 2048 } else { 1 };
            render(&made_of("rectangle = {}", SUN, &format!("{others}{key} = {value}")), spp)
        };
        let cells = values.map(|value| picture(value).mean());
        let contrast = (cells[0] - cells[1]).abs();
        assert!(contrast > 1e-3 * cells[0], "{key} has no effect");
        let board = picture(&format!("{{ type = 'checkerboard', even = {}, odd = {} }}", values[0], values[1]));
        board.assert_is(|x, y| cells[(x / 4 + y / 4 + 1) % 2], 0.02 * contrast, key);
    }
}

#[test]
fn the_coat_has_a_normal_of_its_own() {
    // The sun is where a facet with this normal mirrors the view.
    let (tilt, sun) = (
        "{ type = 'normal_map', normals = [0.2, 0.5, 0.9] }",
        "[[lights]]\ntype = 'directional'\ndirection = [24, 0, -7]",
    );
    let coat = "color = 0; specular = 0; clearcoat = 1; clearcoat_roughness = 0.3";
    let brightness = |relief: &str| render(&made_of("rectangle = {}", sun, &format!("{coat}; {relief}")), 256).mean();
    assert_close(brightness(&format!("relief = {tilt}")), brightness(""), 0.01, "the base's relief");
    // D F / (4 cos) at the peak, less what Smith's masking and the bumps' own shadowing take.
    let (alpha, rise) = (0.09_f64, 0.2_f64.powi(5));
    let peak = (0.04 + 0.96 * rise)
        / (std::f64::consts::PI * alpha * alpha * 4.0 * 0.8)
        / (1.0 + (0.75 * alpha).powi(2)).sqrt();
    let shadowing = 2.0 / (1.0 + (1.0 + 0.75_f64.powi(2) / 8.0 * (24.0_f64 / 7.0).powi(2)).sqrt());
    assert_close(brightness(&format!("clearcoat_relief = {tilt}")), peak * shadowing, 0.01, "the coat's relief");
}

#[test]
fn anisotropy_turns_towards_v_where_uvs_are_mirrored_too() {
    let brushed = |flip: &str, angle: i32| {
        let mesh = "mesh = { positions = [[-3, -3, 0], [6, -3, 0], [-3, 6, 0]], uvs = [[0, 0], [1, 0], [0, 1]], triangles = [[0, 1, 2]] }";
        let keys = format!("metallic = 1; roughness = 0.2; anisotropy = 0.7; anisotropy_rotation = {angle}");
        render(&made_of(&format!("{mesh}\n{flip}"), SUN, &keys), 1).mean()
    };
    // The sun lies 27° from u towards v.
    assert!(brushed("", 27) > 20.0 * brushed("", -27));
    assert_close(brushed("flip_v = true", -27), brushed("", 27), 1e-4, ());
}

#[test]
fn a_body_of_glass_absorbs_and_a_sheet_does_not() {
    let glass = "color = 0.9; roughness = 0; ior = 1; transmission = 1; tint = 0.5; tint_distance = 1";
    assert_close(render(&made_of("cube = {}", WHITE_SKY, glass), 256).mean(), 0.81 * 0.25, 0.01, "solid");
    assert_close(
        render(&made_of("cube = {}", WHITE_SKY, &format!("{glass}; thin = true")), 256).mean(),
        0.81,
        0.01,
        "thin",
    );
}

#[test]
fn bidirectional_methods_draw_what_the_path_tracer_does() {
    let bumpy = "relief = { type = 'normal_map', normals = [0.4, 0.55, 0.97] }";
    let kinds = [
        "metallic = 0.5; roughness = 0.4",
        "metallic = 1; anisotropy = 0.7; anisotropy_rotation = 30; sheen_color = 0.5; clearcoat = 1",
        &format!("clearcoat = 1; clearcoat_roughness = 0.3; {bumpy}"),
        "transmission = 0.8; roughness = 0.6; tint = 0.7",
        "transmission = 1; thin = true; clearcoat = 1",
    ];
    let room = "[[objects]]\nsphere = { radius = 6 }\nflip_normals = true
        [[objects]]\nsphere = { center = [2, 1, 2], radius = 0.8 }\nemission = 9";
    for kind in kinds {
        let mut scene = sized(made_of("sphere = {}", room, &format!("color = 0.8; {kind}")), 4, 4);
        (scene.camera.projection, scene.camera.fov) = (Projection::Perspective, 20.0);
        let expected = render(&scene, 2048);
        for method in [Method::Bdpt, Method::Vcm] {
            scene.integrator.method = method;
            render(&scene, 2048).assert_like(&expected, 0.03, (method, kind));
        }
    }
}
