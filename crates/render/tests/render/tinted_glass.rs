//! Absorption against the Beer-Lambert law.

use glam::{DAffine3, DVec3};

use crate::scenes::*;
use crate::support::{assert_close, integrate, render};

/// Light halves every two units.
const TINT: &str = "tint = [0.5, 0, 1]\ntint_distance = 2";
const GLASS: &str = "[objects.material]\ntype = 'dielectric'";

fn kept(distance: f64) -> f64 {
    0.5_f64.powf(distance / 2.0)
}

#[test]
fn a_slab_absorbs_on_every_pass() {
    let slab = scene(&[PLAN_VIEW, WHITE_SKY, OBJECT, "cube = { size = [4, 4, 1] }", GLASS, TINT]);
    let thicker = instanced(slab.clone(), 0, &[DAffine3::from_scale(DVec3::new(-1.0, 1.0, 3.0))]);
    for (slab, pass) in [(slab, kept(1.0)), (thicker, kept(3.0))] {
        assert_close(render(&slab, 1024).mean(), 0.04 + 0.96 * 0.96 * pass / (1.0 - 0.04 * pass), 2e-3, pass);
    }
}

#[test]
fn a_slanted_slab_absorbs_along_the_refracted_ray() {
    let material = "[objects.material]\ntype = 'weighted'\nrefraction = 1";
    let slab = scene(&[PLAN_VIEW, WHITE_SKY, OBJECT, "cube = { size = [8, 8, 1] }", material, TINT]);
    let cos_refracted = (1.0 - (1_f64.sin() / 1.5).powi(2)).sqrt();
    let picture = render(&mapped(slab, 0, DAffine3::from_rotation_y(1.0)), 4);
    picture.assert_is(|_, _| kept(1.0 / cos_refracted), 1e-4, "at one radian");
}

#[test]
fn a_camera_in_the_glass_sees_a_lamp_in_it_dimmed() {
    let around = |shape| scene(&[PLAN_VIEW, OBJECT, "rectangle = {}\nemission = 1", OBJECT, shape, GLASS, TINT]);
    let large = DAffine3::from_scale(DVec3::splat(30.0)) * maps()[2];
    for shape in SOLIDS {
        for scene in [mapped(around(shape), 1, large), instanced(around(shape), 1, &[large])] {
            render(&scene, 4).assert_is(|_, _| kept(5.0), 1e-4, shape);
        }
    }
    let beside = around("sphere = { center = [2, 2, 7], radius = 2.1 }");
    render(&beside, 4).assert_is(|_, _| 1.0, 1e-5, "within the ball's bounds, but outside it");
    let lamp_alone = around("cube = { size = 4 }");
    assert_close(render(&lamp_alone, 1024).mean(), 0.96 / 2.25 * kept(2.0), 2e-3, "a lamp inside, seen from outside");
}

#[test]
fn lamps_in_the_glass_light_a_surface_in_it() {
    let disk = "[[objects]]\ndisk = {}\nemission = 1\nflip_normals = true\ntransform = { translate = [0, 0, 1] }";
    // The share of the irradiance from within an angle is its squared sine.
    let from_disk = 0.5 * integrate(300, |u, _| kept(1.0 / (1.0 - 0.5 * u).sqrt()));
    let point = "[[lights]]\ntype = 'point'\nposition = [0, 0, 3]\nintensity = 3.14159265";
    for (lamp, switch, expected) in [
        (point, "", kept(3.0) / 9.0),
        (disk, "", from_disk),
        (disk, "nee = false", from_disk),
        (disk, "mis = 'none'", from_disk),
    ] {
        let lit = scene(&[DIRECT_ONLY, switch, METER, lamp, OBJECT, "sphere = { radius = 9 }", GLASS, TINT]);
        assert_close(render(&lit, 1024).mean(), expected, 3e-3, (lamp, switch));
    }
}
