//! Where things appear in the picture, and how sharp.

use std::f64::consts::PI;

use etendue_scene::Filter;

use crate::scenes::*;
use crate::support::{assert_close, integrate, render};

/// Shines where x and y are both positive, up to 1.
const TILE: &str = "[[objects]]\nrectangle = { size = 1 }\ntransform = { translate = [0.5, 0.5, 0] }\nemission = 1";
/// Shines where x is positive.
const HALF_PLANE: &str = "[[objects]]\nrectangle = { size = 80 }\ntransform = { translate = [40, 0, 0] }\nemission = 1";

#[test]
fn framing() {
    let wide = "position = [0, 0, 2]\nfov = 90";
    let cases = [
        (wide, "fov_axis = 'y'", 6..8, 2..4),
        (wide, "fov_axis = 'smaller'", 6..8, 2..4),
        (wide, "fov_axis = 'x'", 6..9, 1..4),
        (wide, "fov_axis = 'larger'", 6..9, 1..4),
        (wide, "shift = [0.25, 0.125]", 3..5, 3..5),
        (wide, "transform = { scale = [-1, 1, 1] }", 4..6, 2..4),
        (wide, "up = [1, 0, 0]", 4..6, 2..4),
        ("type = 'orthographic'", "view_size = 8", 6..7, 3..4),
        ("type = 'orthographic'", "view_size = 7.2111025\nfov_axis = 'diagonal'", 6..8, 2..4),
    ];
    for (camera, setting, columns, rows) in cases {
        let picture = render(&sized(scene(&["[camera]", camera, setting, TILE]), 12, 8), 16);
        picture.assert_is(|x, y| f64::from(columns.contains(&x) && rows.contains(&y)), 0.0, setting);
    }
}

/// An edge seen through a lens is blurred by a disk, which is a point if the edge is in focus.
#[test]
fn a_thin_lens_blurs_by_its_circle_of_confusion() {
    for (focus, blur) in [("", 0.0), ("focus_distance = 1", 1.5), ("focus_distance = 4", 0.75)] {
        let camera = "[camera]\nposition = [0, 0, 2]\nfov = 90\naperture_radius = 1.5";
        let covered = |x: f64| {
            let x = (x / blur).clamp(-1.0, 1.0);
            0.5 + (x.asin() + x * (1.0 - x * x).sqrt()) / PI
        };
        let expected = |column: usize, _| integrate(50, |x, _| covered((column as f64 + x) / 2.0 - 2.0));
        render(&scene(&[camera, focus, HALF_PLANE]), 4096).assert_is(expected, 8e-3, focus);
    }
}

#[test]
fn filters_spread_an_edge_by_their_profile() {
    let gaussian: fn(f64) -> f64 = |x| (-8.0 * x * x).exp();
    let filters = [
        (Filter::Box, Some(1.25), 1.25, (|_| 1.0) as fn(f64) -> f64),
        (Filter::Tent, None, 1.0, |x| 1.0 - x.abs()),
        (Filter::Gaussian, None, 2.0, gaussian),
        (Filter::Gaussian, Some(4.0), 4.0, gaussian),
    ];
    for (filter, given, radius, profile) in filters {
        let mut edge = scene(&[PLAN_VIEW, HALF_PLANE]);
        (edge.film.filter, edge.film.filter_radius) = (filter, given);
        let up_to = |end: f64| (end + 1.0) * integrate(100, |x, _| profile(x * (end + 1.0) - 1.0));
        let expected = |column: usize, _| up_to(((column as f64 - 3.5) / radius).clamp(-1.0, 1.0)) / up_to(1.0);
        render(&edge, 1024).assert_is(expected, 2e-3, filter);
    }
}

#[test]
fn near_and_far_are_planes_that_cut_only_camera_rays() {
    let wall = "[[objects]]\nrectangle = { size = 80 }\nmaterial = { color = 0.5 }";
    let cases = [("near = 4.99\nfar = 5.01", 0.5), ("near = 5.01", 1.0), ("far = 4.99", 1.0)];
    for (clip, expected) in cases {
        for projection in ["fov = 120", "type = 'orthographic'"] {
            let picture = render(&scene(&["[camera]", projection, clip, WHITE_SKY, wall]), 4);
            picture.assert_is(|_, _| expected, 1e-6, (clip, projection));
        }
    }
    let behind_the_camera = "[[objects]]\nsphere = { center = [0, 0, 20], radius = 10 }\nemission = 8";
    let clipped = scene(&["[camera]", "fov = 0.1", cases[0].0, wall, behind_the_camera]);
    assert_close(render(&clipped, 64).mean(), 1.0, 2e-3, ());
}
