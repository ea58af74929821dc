//! Solid checkerboards and fractals, wherever a texture can stand.

use std::f64::consts::PI;

use glam::{DAffine3, DVec3};

use crate::scenes::*;
use crate::support::{assert_close, integrate, render};

const BOARD: &str = "type = 'solid_checkerboard', even = 0.25, odd = 1";

fn cell(place: DVec3) -> f64 {
    if place.floor().element_sum() % 2.0 == 0.0 { 0.25 } else { 1.0 }
}

/// The centre of a pixel of the plan view.
fn centre(column: usize, row: usize) -> DVec3 {
    DVec3::new(column as f64 / 4.0 - 0.875, 0.875 - row as f64 / 4.0, 0.0)
}

#[test]
fn cubes_fill_the_objects_own_space_wherever_it_is_put() {
    let emission = format!("emission = {{ {BOARD}, size = 0.5, transform = {{ translate = [0.25, 0, 0.5] }} }}");
    let far = DAffine3::from_translation(DVec3::new(30.0, -20.0, 50.0));
    let moves = [DAffine3::IDENTITY, DAffine3::from_rotation_x(-PI / 2.0), far * DAffine3::from_rotation_y(0.7)];
    // Every face lies exactly between two layers of cells.
    for (shape, height) in
        [("rectangle = { size = 300 }", 0.0), ("disk = { radius = 3 }", 0.0), ("cube = { size = 3 }", 1.5)]
    {
        for map in moves {
            let mut still = scene(&[PLAN_VIEW, "[sampler]\ntype = 'center'", OBJECT, shape, &emission]);
            still.camera.transform = map.into();
            let expected = |x, y| cell(2.0 * (centre(x, y).with_z(height) - DVec3::new(0.25, 0.0, 0.5)));
            render(&mapped(still.clone(), 0, map), 1).assert_is(expected, 1e-5, (shape, map));
            render(&instanced(still, 0, &[far.inverse(), map]), 1).assert_is(expected, 1e-5, (shape, map, "instanced"));
        }
    }
    let flattened = scene(&[PLAN_VIEW, OBJECT, "rectangle = {}", &emission, "transform = { scale = [2, 2, 0] }"]);
    let expected = |x, y| cell(centre(x, y) - DVec3::new(0.5, 0.0, 1.0));
    render(&flattened, 16).assert_is(expected, 1e-5, "flattened");
}

#[test]
fn cubes_fill_the_space_of_texture_coordinates() {
    let mesh = "mesh.positions = [[-1, -1, 0], [3, -1, 0], [-1, 3, 0]]\nmesh.triangles = [[0, 1, 2]]
        mesh.uvs = [[0, 0], [0, 4], [0, 0]]";
    let emission = format!("emission = {{ {BOARD}, coordinates = 'uvw' }}");
    let hidden = "[[objects]]\ncube = {}\ntransform = { translate = [0, 0, -3] }";
    for (ws, rise) in [("mesh.ws = [0, 0, 8]", 2.0), ("", 0.0)] {
        let sheet = scene(&[PLAN_VIEW, "[sampler]\ntype = 'center'", hidden, OBJECT, mesh, ws, &emission, hidden]);
        let expected = |x, y| cell(DVec3::new(0.0, centre(x, y).x + 1.0, rise * (centre(x, y).y + 1.0)));
        render(&sheet, 1).assert_is(expected, 1e-5, ws);
    }
}

#[test]
fn they_choose_colours_parts_and_holes() {
    let disk = "type = 'julia', c = [0, 0], zoom = 1.5, inside = 0.25, outside = 1";
    for (texture, mean) in [(BOARD, 0.625), (disk, 1.0 - 0.75 * PI / 4.0)] {
        for (material, expected) in [
            (format!("color = {{ {texture} }}"), mean),
            (format!("color = 0\nopacity = {{ {texture} }}"), 1.0 - mean),
            (format!("type = 'mix'\nfirst.color = 0\nsecond.color = 0.5\nweight = {{ {texture} }}"), 0.5 * mean),
        ] {
            // Moved by half a cell, so that cells fixed in the world would have their edges elsewhere.
            let camera = "position = [0.5, 0.5, 5]\nlook_at = [0.5, 0.5, 0]";
            let sheet =
                scene(&[PLAN_VIEW, camera, WHITE_SKY, OBJECT, "rectangle = {}", "[objects.material]", &material]);
            let moved = DAffine3::from_translation(DVec3::new(0.5, 0.5, 0.0));
            for sheet in [mapped(sheet.clone(), 0, moved), instanced(sheet, 0, &[moved])] {
                let picture = render(&sheet, 2048);
                assert_close(picture.mean(), expected, 0.015, &material);
                if texture == BOARD {
                    let value = |x: usize, y: usize| picture.values[8 * y + x];
                    assert!((value(0, 0) - value(3, 3)).abs() < 0.1 && (value(3, 3) - value(4, 3)).abs() > 0.3);
                }
            }
        }
    }
}

#[test]
fn light_samples_and_hits_see_the_same_lamp() {
    let textures = [
        format!("{BOARD}, size = 0.8, transform = {{ translate = [0.3, 0.4, 0.1] }}"),
        format!("{BOARD}, size = 0.6, coordinates = 'uvw'"),
        "type = 'mandelbrot', inside = 0.1, scale = 3".into(),
    ];
    let ramp = format!("{TETRAHEDRON}\nmesh.ws = [0, 1, 2, 3]");
    let above = DAffine3::from_translation(DVec3::new(0.2, 0.0, 1.8));
    for texture in textures {
        for shape in ["sphere = { radius = 1.2 }", "cylinder = {}", "rectangle = {}\nflip_normals = true", &ramp] {
            let [sampled, hit] = ["mis = 'none'", "nee = false"].map(|switch| {
                let lamp = scene(&[DIRECT_ONLY, switch, METER, OBJECT, shape, &format!("emission = {{ {texture} }}")]);
                render(&instanced(mapped(lamp, 1, maps()[1]), 1, &[above]), 16384).mean()
            });
            assert!(hit > 1e-3);
            assert_close(sampled, hit, 0.015, (&texture, shape));
        }
    }
}

#[test]
fn the_sets_are_where_their_definition_puts_them() {
    let bounded = |[mut x, mut y]: [f64; 2], [cx, cy]: [f64; 2]| {
        (0..40).all(|_| {
            (x, y) = (x * x - y * y + cx, 2.0 * x * y + cy);
            x.hypot(y) <= 256.0
        })
    };
    for (keys, julia, [x0, y0], span) in [
        ("type = 'mandelbrot'", None, [-0.65, 0.0], 3.0),
        ("type = 'mandelbrot', center = [-0.2, 0.7], zoom = 4", None, [-0.2, 0.7], 0.75),
        ("type = 'julia'", Some([-0.8, 0.156]), [0.0, 0.0], 3.0),
    ] {
        let emission = format!("emission = {{ {keys}, iterations = 40, inside = 1, outside = 0 }}");
        let expected = |column: usize, row: usize| {
            integrate(96, |u, v| {
                let point = [x0 + span * ((column as f64 + u) / 8.0 - 0.5), y0 + span * (0.5 - (row as f64 + v) / 8.0)];
                f64::from(julia.map_or_else(|| bounded([0.0; 2], point), |c| bounded(point, c)))
            })
        };
        render(&scene(&[PLAN_VIEW, OBJECT, "rectangle = {}", &emission]), 4096).assert_is(expected, 0.02, keys);
    }
}

#[test]
fn a_slide_that_points_down_has_its_top_towards_minus_z() {
    let camera = "position = [0, 5, 0]\nup = [0, 0, -1]\nview_size = 0.01";
    let floor = "rectangle = {}\nmaterial.color = 1\ntransform = { rotate_x = -90 }";
    let spot = "[[lights]]\ntype = 'spot'\nposition = [0, 1, 0]\nintensity = 3.14159265";
    let slide = "texture = { interpolate = false, image = { width = 2, height = 2, pixels = { f32 = [
        [1, 0, 0, 1], [2, 0, 0, 1], [3, 0, 0, 1], [4, 0, 0, 1]] } } }";
    let picture = render(&scene(&[PLAN_VIEW, camera, OBJECT, floor, spot, slide]), 4);
    picture.assert_is(|x, y| (1 + x / 4 + y / 4 * 2) as f64, 2e-3, "from above");
}
