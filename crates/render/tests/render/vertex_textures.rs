//! Textures that read the colours and further UVs of vertices.

use glam::DAffine3;

use crate::scenes::*;
use crate::support::{assert_close, render};

/// Objects before the one under test shift its vertices and its records.
const OTHERS: &str = "[[objects]]\ncube = {}\ntransform = { translate = [0, 0, -9] }
    [[objects]]\nsphere = { center = [0, 0, -20] }
    [[objects]]\nmesh = { positions = [[0, 0, 0]], colors = [[0, 0, 0, 0]], triangles = [] }";
/// Red rises to the right and alpha upwards. The second set of UVs runs against the first.
const SQUARE: &str = "mesh.positions = [[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]]
    mesh.triangles = [[0, 1, 2], [0, 2, 3]]
    mesh.uvs = [[0, 0], [1, 0], [1, 1], [0, 1]]
    mesh.more_uvs = [[], [[1, 0], [0, 0], [0, 1], [1, 1]]]
    mesh.colors = [[0, 0, 0, 0], [1, 0, 0, 0], [1, 0, 0, 1], [0, 0, 0, 1]]";
const HALVES: &str =
    "image = { width = 2, height = 1, pixels = { u8 = [[0, 0, 0, 255], [255, 0, 0, 51]] } }, interpolate = false";

type Expected = fn(f64, f64) -> f64;

fn textures() -> [(String, Expected); 7] {
    let colors = "{ type = 'vertex_color' }";
    [
        (colors.into(), |u, _| u),
        ("{ type = 'vertex_color', channel = 'a' }".into(), |_, v| v),
        (format!("{{ {HALVES}, uv_set = 2 }}"), |u, _| f64::from(u < 0.5)),
        (format!("{{ {HALVES}, uv_set = 1 }}"), |u, _| f64::from(u > 0.5)),
        (format!("{{ {HALVES}, uv_set = 5 }}"), |u, _| f64::from(u > 0.5)),
        (format!("{{ {HALVES}, uv_set = 2, channel = 'a' }}"), |u, _| if u < 0.5 { 0.2 } else { 1.0 }),
        (format!("{{ type = 'product', first = {{ {HALVES} }}, second = {colors} }}"), |u, _| u * f64::from(u > 0.5)),
    ]
}

#[test]
fn they_colour_surfaces_and_lamps() {
    for (texture, expected) in textures() {
        for (sky, key) in [(WHITE_SKY, "material.color"), ("", "emission")] {
            let plain = scene(&[PLAN_VIEW, sky, OTHERS, OBJECT, SQUARE, &format!("{key} = {texture}")]);
            for scene in [instanced(plain.clone(), 3, &[DAffine3::IDENTITY]), plain] {
                let at = |x, y| expected((x as f64 + 0.5) / 8.0, (7.5 - y as f64) / 8.0);
                render(&scene, 256).assert_is(at, 0.02, (key, &texture));
            }
        }
    }
}

#[test]
fn they_cut_holes() {
    let mask = "{ type = 'threshold', level = 0.25, texture = { type = 'vertex_color', channel = 'a' } }";
    let cut = scene(&[PLAN_VIEW, WHITE_SKY, OBJECT, SQUARE, &format!("material = {{ color = 0, opacity = {mask} }}")]);
    render(&cut, 16).assert_is(|_, y| f64::from(y >= 6), 0.0, ());
}

#[test]
fn light_samples_see_them_as_rays_do() {
    for (texture, _) in textures() {
        let lamp = "flip_normals = true\ntransform = { translate = [0.7, 0.3, 1] }";
        let mut lit = scene(&[METER, OTHERS, OBJECT, SQUARE, lamp, &format!("emission = {texture}")]);
        lit.integrator.mis = etendue_scene::Mis::None;
        let sampled = render(&lit, 256).mean();
        lit.integrator.nee = false;
        assert_close(sampled, render(&lit, 2048).mean(), 0.02, &texture);
    }
}

#[test]
fn a_shape_without_colours_is_white() {
    let lamp = scene(&[PLAN_VIEW, OBJECT, "sphere = { radius = 2 }", "emission = { type = 'vertex_color' }"]);
    render(&lamp, 1).assert_is(|_, _| 1.0, 0.0, ());
}
