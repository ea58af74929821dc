//! Rounding shows nowhere: not at any scale, far from the origin, on huge floors or on slivers.

use std::f64::consts::PI;

use etendue_scene::{Mesh, Scene, Shading, Shape};
use glam::{DAffine3, DVec3, Vec3};

use crate::scenes::*;
use crate::support::{assert_close, render};

const SUN: &str = "[[lights]]\ntype = 'directional'\ndirection = [1, 0, -1]\nirradiance = 4.442883";
const WHITE: &str = "material = { color = 1 }";

fn placements() -> [(f64, DVec3); 5] {
    let far = DVec3::new(300.0, -200.0, 500.0);
    [(1e-3, DVec3::ZERO), (1e4, DVec3::ZERO), (1e-7, DVec3::ZERO), (1e9, DVec3::ZERO), (1.0, far)]
}

#[test]
fn the_picture_is_the_same_at_any_scale_and_place() {
    let mut original = sized(scene(&[EVERYTHING]), 24, 16);
    original.materials.get_mut("dents").unwrap().relief = None;
    let expected = render(&original, 512);
    for (scale, offset) in placements() {
        let found = render(&resized(original.clone(), scale, offset), 512);
        assert_close(found.mean(), expected.mean(), 2e-3, (scale, offset));
        found.assert_like(&expected, 0.01, (scale, offset));
    }
}

/// A convex white shape in a white sky is exactly white, unless a ray meets the surface that it left.
#[test]
fn no_shape_shadows_itself() {
    for shape in SOLIDS.iter().chain(&SHEETS[..2]) {
        for (scale, offset) in placements().into_iter().chain([(1.0, DVec3::splat(1e4))]) {
            for camera in ["camera.fov = 30", "camera = { position = [300, 400, 1e4], fov = 0.003 }"] {
                let plain = scene(&[camera, WHITE_SKY, DIRECT_ONLY, OBJECT, shape, WHITE]);
                for placed in [mapped(plain.clone(), 0, maps()[2]), instanced(plain, 0, &maps()[2..])] {
                    let picture = render(&resized(placed, scale, offset), 128);
                    picture.assert_is(|_, _| 1.0, 1e-5, (shape, scale, offset, camera));
                }
            }
        }
    }
}

const HUGE_FLOORS: [&str; 3] = [
    "rectangle = { size = 1e5 }",
    "disk = { radius = 5e4 }",
    "
    mesh.positions = [[-5e4, -4e4, 0], [5e4, -3e4, 0], [1e4, 5e4, 0]]
    mesh.triangles = [[0, 1, 2]]",
];

/// Each floor under a cube of side 0.01, directly and as an instance.
fn cubes_on_huge_floors(settings: &[&str]) -> impl Iterator<Item = (&'static str, Scene)> {
    let cube = "[[objects]]\ncube = { size = 0.01 }\ntransform = { translate = [0, 0, 0.0049] }";
    HUGE_FLOORS.into_iter().flat_map(move |floor| {
        let plain = scene(&[settings, &[cube, "material = { color = 0 }", OBJECT, floor, WHITE]].concat());
        [(floor, instanced(plain.clone(), 1, &[DAffine3::from_rotation_z(0.4)])), (floor, plain)]
    })
}

#[test]
fn a_small_shadow_on_a_huge_floor_is_sharp_and_attached() {
    for (floor, scene) in cubes_on_huge_floors(&[PLAN_VIEW, "view_size = 0.04", SUN, DIRECT_ONLY]) {
        let lit = |x: usize, y: usize| match (x, y) {
            (3..=5, 3..=4) => 0.0,
            (6, 3..=4) => 0.02,
            _ => 1.0,
        };
        render(&scene, 256).assert_is(lit, 0.01, floor);
    }
}

#[test]
fn no_light_gets_under_a_small_box_on_a_huge_floor() {
    let inside = "camera = { position = [0, 0, 0.008], fov = 120 }";
    for (floor, scene) in cubes_on_huge_floors(&[inside, SUN, WHITE_SKY]) {
        render(&scene, 256).assert_is(|_, _| 0.0, 0.0, floor);
    }
}

#[test]
fn a_closed_room_leaks_nothing() {
    let camera = "camera = { position = [0, 0, 0.1], fov = 150 }";
    let bulb = "[[objects]]\nsphere = { center = [5, 0, 0] }\nemission = 10";
    for shape in SOLIDS {
        for map in maps() {
            let plain = scene(&[camera, WHITE_SKY, SUN, bulb, OBJECT, shape, "material = { color = 0.8 }"]);
            for room in [mapped(plain.clone(), 1, map), instanced(plain, 1, &[map])] {
                render(&room, 128).assert_is(|_, _| 0.0, 0.0, (shape, map));
            }
        }
    }
}

/// The square from −1 to 1 in strips.
fn slivers(strips: u32) -> Shape {
    let corner = |n: u32| Vec3::new((n / 2) as f32 * 2.0 / strips as f32 - 1.0, (n % 2) as f32 * 2.0 - 1.0, 0.0);
    let triangles = (0..strips).flat_map(|n| [[2 * n, 2 * n + 2, 2 * n + 1], [2 * n + 3, 2 * n + 1, 2 * n + 2]]);
    let mesh = Mesh {
        positions: (0..2 * strips + 2).map(corner).collect(),
        triangles: triangles.collect(),
        ..Mesh::default()
    };
    Shape::Mesh { mesh: mesh.into(), index: 0, shading: Shading::Flat, flip_v: false }
}

#[test]
fn slivers_shade_and_shine_like_the_sheet_that_they_make() {
    let slant = DAffine3::from_rotation_y(-0.3) * DAffine3::from_rotation_z(0.6);
    let mut sheet = mapped(scene(&["camera.fov = 10", SUN, OBJECT, "rectangle = {}", WHITE]), 0, slant);
    sheet.objects[0].shape = slivers(2000);
    assert_close(render(&sheet, 64).mean(), (PI / 4.0 - 0.3).cos() * 2.0_f64.sqrt(), 1e-3, "lit");

    let above = DAffine3::from_translation(DVec3::Z * 1.5) * slant;
    let whole = mapped(scene(&[METER, OBJECT, "rectangle = {}", "flip_normals = true", "emission = 1"]), 1, above);
    let mut cut = whole.clone();
    cut.objects[1].shape = slivers(2000);
    assert_close(render(&cut, 256).mean(), render(&whole, 256).mean(), 3e-3, "shining");
}
