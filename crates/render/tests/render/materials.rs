//! How materials combine, seen in a white sky, where a flat sheet shows its albedo.

use glam::{DAffine3, DVec3};

use crate::scenes::*;
use crate::support::{assert_close, render};

fn sheet(material: &str, extra: &str) -> etendue_scene::Scene {
    scene(&[PLAN_VIEW, WHITE_SKY, OBJECT, "rectangle = {}", extra, "[objects.material]", material])
}

#[test]
fn fronts_and_backs() {
    let cases = [
        ("color = 0.6", 0.6, 0.6),
        ("color = 0.6\ntwo_sided = false", 0.6, 0.0),
        ("type = 'mirror'\ncolor = 0.6\ntwo_sided = false\nopacity = 0.75", 0.7, 0.25),
        ("type = 'sides'\nfront = { color = 0.2 }\nback = { type = 'mirror', color = 0.7 }", 0.2, 0.7),
        ("type = 'sides'\nfront = { opacity = 0 }\nback = { color = 0.4, opacity = 0.5 }", 1.0, 0.7),
        ("type = 'mix'\nweight = 0.25\nfirst = { color = 0.8, two_sided = false }\nsecond = { color = 0.4 }", 0.7, 0.1),
        ("type = 'mix'\nweight = 1\nfirst = { opacity = 0 }\nsecond = { color = 0.4 }", 0.4, 0.4),
        ("type = 'mix'\nopacity = 0.5\nfirst = { color = 0.2, opacity = 0.4 }\nsecond = { color = 0.6 }", 0.82, 0.82),
    ];
    let mirror = |x, z| DAffine3::from_scale(DVec3::new(x, 1.0, z));
    for (material, front, back) in cases {
        let views = [
            (sheet(material, ""), front),
            (sheet(material, "flip_normals = true"), back),
            (mapped(sheet(material, ""), 0, mirror(-1.0, 1.0)), front),
            (mapped(sheet(material, ""), 0, mirror(1.0, -1.0)), back),
            (instanced(sheet(material, ""), 0, &[mirror(-1.0, 1.0)]), front),
            (instanced(sheet(material, ""), 0, &[mirror(1.0, -1.0)]), back),
        ];
        for (number, (scene, expected)) in views.into_iter().enumerate() {
            let found = render(&scene, 1024).mean();
            assert!((found - expected).abs() < 6e-3, "{found}, not {expected}, in view {number} of {material}");
        }
    }
}

#[test]
fn textures_choose_colours_parts_and_holes() {
    let board = "{ type = 'checkerboard', even = 0.25, odd = 1 }";
    let cases = [
        (format!("color = {board}"), [0.25, 1.0]),
        (format!("color = 0.2\nopacity = {board}"), [0.8, 0.2]),
        (format!("type = 'mix'\nfirst = {{ color = 0.1 }}\nsecond = {{ color = 0.5 }}\nweight = {board}"), [0.2, 0.5]),
    ];
    for (material, cells) in cases {
        // The bottom left cell is even.
        render(&sheet(&material, ""), 4096).assert_is(|x, y| cells[(x / 4 + y / 4 + 1) % 2], 0.025, &material);
    }
}

/// A surface whose normal is (−0.6, 0, 0.8) takes the cosine to that normal from a sun overhead or to the left.
#[test]
fn shading_normals_tilt_the_cosine() {
    let ramp = "image = { width = 2, height = 1, pixels = { f32 = [[0, 0, 0, 1], [1, 1, 1, 1]] } }";
    let bump = format!("material.relief = {{ type = 'bump', scale = 0.75, height = {{ {ramp} }} }}");
    let mesh = "mesh.positions = [[-1, -1, 0], [1, -1, 0], [0, 1, 0]]\nmesh.triangles = [[0, 1, 2]]
        mesh.normals = [[-3, 0, 4], [-3, 0, 4], [-3, 0, 4]]\nshading = 'interpolated'";
    let normal_map = "material.relief = { type = 'normal_map', normals = [0.2, 0.5, 0.9] }";
    let weak_map = "material.relief = { type = 'normal_map', normals = [0.35, 0.5, 0.9], strength = 2 }";
    // The shadowing of bumps, for a tilt and a light that both have a tangent of 0.75.
    let shadowing = 2.0 / (1.0 + (1.0 + 0.75_f64.powi(4) / 8.0).sqrt());
    for (shape, relief, share) in [
        ("rectangle = {}", &*bump, shadowing),
        ("rectangle = {}", normal_map, shadowing),
        ("rectangle = {}", weak_map, shadowing),
        (mesh, "", 1.0),
    ] {
        for (direction, cosine) in [("direction = [0, 0, -1]", 0.8), ("direction = [3, 0, -4]", share)] {
            let sun = "[[lights]]\ntype = 'directional'\nirradiance = 3.14159265";
            let lit = scene(&["camera.fov = 2", sun, direction, OBJECT, shape, relief, "material.color = 1"]);
            assert_close(render(&lit, 16).mean(), cosine, 1e-4, (relief, direction));
        }
    }
}
