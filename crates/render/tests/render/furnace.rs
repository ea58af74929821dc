//! What loses no light is invisible in uniform light.

use etendue_scene::{Mesh, Shading, Shape};

use crate::scenes::*;
use crate::support::{assert_close, render};

const OPAQUE_OR_THIN: [&str; 9] = [
    "material = { color = 1 }",
    "material = { type = 'mirror' }",
    "material = { type = 'conductor', metal = { eta = 0, k = 1 } }",
    "material = { type = 'thin_dielectric' }",
    "material = { type = 'plastic', color = 1 }",
    "material = { type = 'translucent', reflectance = 0.4, transmittance = 0.6 }",
    "material = { color = 1, opacity = { type = 'checkerboard', odd = 0.3 } }",
    "material = { type = 'mix', first = { color = 1, opacity = 0.5 }, second = { type = 'mirror' }, weight = 0.3 }",
    "material = { type = 'sides', front = { type = 'mirror' }, back = { color = 1 } }",
];
const GLASS: [&str; 2] = ["material = { type = 'dielectric' }", "material = { type = 'dielectric', ior = 0.8 }"];

/// The sky, which only scattered rays find; the sky as a map; and a lamp around everything.
const FURNACES: [&str; 3] = [
    WHITE_SKY,
    "[environment]\nimage = { width = 1, height = 1, pixels = { f32 = [[1, 1, 1, 1]] } }",
    "[[objects]]\nsphere = { radius = 9 }\nflip_normals = true\nemission = 1",
];

fn check(shapes: &[&str], materials: &[&str]) {
    for (row, shape) in shapes.iter().enumerate() {
        for (column, material) in materials.iter().enumerate() {
            for (number, furnace) in FURNACES.into_iter().enumerate() {
                let map = maps()[(row + column + number) % 3];
                let picture = render(&mapped(scene(&[PLAN_VIEW, furnace, OBJECT, shape, material]), 0, map), 512);
                assert_close(picture.mean(), 1.0, 5e-3, (shape, material, furnace));
                picture.assert_is(|_, _| 1.0, 0.1, (shape, material, furnace));
            }
        }
    }
}

#[test]
fn solids_vanish() {
    check(&SOLIDS, &OPAQUE_OR_THIN);
    check(&SOLIDS, &GLASS);
}

#[test]
fn sheets_vanish() {
    check(&SHEETS, &OPAQUE_OR_THIN);
}

#[test]
fn radiance_inside_glass_is_greater_by_the_squared_index() {
    let picture = render(&scene(&[WHITE_SKY, OBJECT, "sphere = { radius = 20 }", GLASS[0]]), 256);
    assert_close(picture.mean(), 2.25, 2e-3, ());
}

/// Each bounce in a glowing room adds a term of the geometric series of its albedo.
#[test]
fn a_glowing_room_sums_its_bounces() {
    for (shape, map) in SOLIDS.into_iter().zip(maps().into_iter().rev()) {
        let camera = "camera = { position = [0, 0, 0.1], fov = 120 }";
        let walls = "flip_normals = true\nemission = 1\nmaterial = { color = 0.75 }";
        let mut room = mapped(scene(&[camera, OBJECT, shape, walls]), 0, map);
        for (bounces, radiance) in [(Some(0), 1.0), (Some(1), 1.75), (Some(4), 3.050_781), (None, 4.0)] {
            room.integrator.max_bounces = bounces;
            assert_close(render(&room, 1024).mean(), radiance, 5e-3, (shape, bounces));
        }
    }
}

#[test]
fn paths_end_in_a_closed_room_that_absorbs_nothing() {
    for shape in SOLIDS {
        for material in &OPAQUE_OR_THIN[..2] {
            let room = scene(&["camera.position = [0, 0, 0.1]", OBJECT, shape, material]);
            render(&room, 16).assert_is(|_, _| 0.0, 0.0, (shape, material));
        }
    }
}

#[test]
fn nothing_leaves_the_sky_as_it_is() {
    let mut empty_lamp = scene(&[WHITE_SKY, OBJECT, "sphere = {}", "emission = 5"]);
    empty_lamp.objects[0].shape =
        Shape::Mesh { mesh: Mesh::default().into(), index: 0, shading: Shading::Smooth, flip_v: false };
    let line = "mesh = { positions = [[0, 0, 0], [1, 1, 0], [2, 2, 0]], triangles = [[0, 1, 2], [0, 0, 0]] }";
    let scenes = [
        scene(&[WHITE_SKY]),
        scene(&[WHITE_SKY, "[[lights]]", "type = 'point'"]),
        scene(&[WHITE_SKY, OBJECT, line, "emission = 5"]),
        scene(&[WHITE_SKY, OBJECT, "cube = {}", "material = { opacity = 0 }"]),
        scene(&[WHITE_SKY, OBJECT, "sphere = {}", "transform = { scale = 0 }", "emission = 5"]),
        instanced(scene(&[WHITE_SKY]), 0, &maps()),
        instanced(scene(&[WHITE_SKY, OBJECT, "cube = {}"]), 0, &[]),
        instanced(empty_lamp.clone(), 0, &maps()),
        empty_lamp,
    ];
    for (number, scene) in scenes.iter().enumerate() {
        render(scene, 3).assert_is(|_, _| 1.0, 0.0, number);
    }
    render(&scene(&[]), 3).assert_is(|_, _| 0.0, 0.0, "no sky");
}
