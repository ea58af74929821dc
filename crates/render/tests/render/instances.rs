//! An instance looks like the same objects placed directly.

use glam::{DAffine3, DVec3};

use crate::scenes::*;
use crate::support::render;

const STAGE: &str = "
    [environment]
    radiance = 0.2
    [[lights]]
    type = 'point'
    position = [2, 3, 4]
    intensity = 30
    [[objects]]
    rectangle = { size = 9 }
    transform = { translate = [0, 0, -2] }";

const LOOKS: [&str; 5] = [
    "material = { color = { type = 'checkerboard', odd = 0.2 }, two_sided = false }",
    "material = { type = 'conductor', roughness = 0.5, roughness_v = 0.2 }",
    "material = { opacity = { type = 'checkerboard' } }",
    "material.relief = { type = 'normal_map', normals = [0.6, 0.7, 0.9] }",
    "emission = { type = 'checkerboard', even = 3, odd = 1 }",
];
/// Its normals are equal, since blending them before a stretch is not the same as after.
const SMOOTH: &str = "mesh.positions = [[-1, -1, 0], [1, -1, 0], [0, 1, 0.5]]\nmesh.triangles = [[0, 1, 2]]
    mesh.normals = [[-1, 1, 3], [-1, 1, 3], [-1, 1, 3]]";

fn check(shape: &str, look: &str, map: DAffine3) {
    let plain = sized(scene(&[STAGE, OBJECT, shape, look, "transform = { rotate_y = 20 }"]), 16, 16);
    let direct = render(&mapped(plain.clone(), 1, map), 64);
    render(&instanced(plain, 1, &[map]), 64).assert_like(&direct, 5e-3, (shape, look, map));
}

#[test]
fn under_any_map() {
    for shape in SOLIDS.into_iter().chain(SHEETS).chain([SMOOTH]) {
        for look in LOOKS {
            maps()[1..].iter().for_each(|&map| check(shape, look, map));
        }
    }
}

/// A sheet that is pressed flat keeps its front, however the rounding of the map's determinant falls.
#[test]
fn flattened() {
    for shape in ["rectangle = {}", "disk = {}", SMOOTH] {
        for (number, look) in LOOKS.into_iter().chain([LOOKS[0]; 7]).enumerate() {
            let turn = DAffine3::from_axis_angle(DVec3::new(0.6, 0.8, 0.0), 0.1 + 0.05 * number as f64);
            let press = |thickness| turn * DAffine3::from_scale(DVec3::new(1.0, 1.0, thickness)) * turn.inverse();
            let plain = sized(scene(&[STAGE, OBJECT, shape, look]), 16, 16);
            let nearly = render(&instanced(plain.clone(), 1, &[press(1e-4)]), 64);
            for flat in [instanced(plain.clone(), 1, &[press(0.0)]), mapped(plain, 1, press(0.0))] {
                render(&flat, 64).assert_like(&nearly, 5e-3, (shape, look));
            }
        }
    }
}

#[test]
fn lamps_of_several_groups_keep_their_own_light() {
    let place =
        |x, y| DAffine3::from_translation(DVec3::new(x, y, 0.0)) * maps()[2] * DAffine3::from_scale(DVec3::splat(0.3));
    let groups = [
        ([OBJECT, "cube = {}", "emission = 1", OBJECT, "sphere = { center = [2, 0, 1] }", "emission = 4"], -1.0),
        ([OBJECT, "disk = { radius = 2 }", "", OBJECT, TETRAHEDRON, "emission = 9"], 1.0),
    ];
    let mut direct = sized(scene(&[STAGE, "emission = 0.1"]), 16, 16);
    let mut shared = direct.clone();
    for (lines, y) in groups {
        let places = [place(-1.0, y), place(1.0, y)];
        direct.objects.extend(places.iter().flat_map(|&place| mapped(scene(&lines), 0, place).objects));
        shared.objects.extend(scene(&lines).objects);
        shared = instanced(shared, 1, &places);
    }
    render(&shared, 256).assert_like(&render(&direct, 256), 2e-3, ());
}
