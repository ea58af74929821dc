//! Daylight against the paper's formulas and published positions of the sun, and probes against their mappings.

use std::f64::consts::{PI, TAU};

use etendue_scene::{Environment, Image, Layout, Light, Pixels, Scene};
use glam::{DMat3, DVec2, DVec3};

use super::{assert_close, compile, parse};
use crate::compile::sky::{sun, sun_position};
use crate::compile::{Compiled, Host};

const DAYLIGHT: &str = "[environment.daylight]";
/// Candelas a square metre, as the manual states it.
const UNIT: f64 = 25_000.0;

fn radiance(compiled: &Compiled) -> impl Fn(DVec3) -> DVec3 {
    let scene = compiled.view(&mut Host::default());
    move |direction| {
        DVec3::from(scene.environment.look_up(&scene.textures, direction.as_vec3()).0.to_array().map(f64::from))
    }
}

fn bearing(elevation: f64, azimuth: f64) -> DVec3 {
    DMat3::from_rotation_y(-azimuth.to_radians()) * DMat3::from_rotation_x(elevation.to_radians()) * DVec3::NEG_Z
}

/// The integral of a function over the directions within an angle of an axis.
fn over_cone(axis: DVec3, angle: f64, steps: u32, function: impl Fn(DVec3) -> DVec3) -> DVec3 {
    let ((x, y), count) = (axis.any_orthonormal_pair(), f64::from(steps));
    let sample = |n: u32| {
        let (polar, around) =
            ((f64::from(n / steps) + 0.5) / count * angle, (f64::from(n % steps) + 0.5) / count * TAU);
        function(axis * polar.cos() + (x * around.cos() + y * around.sin()) * polar.sin()) * polar.sin()
    };
    (0..steps * steps).map(sample).sum::<DVec3>() * (angle * TAU / (count * count))
}

#[track_caller]
fn assert_color(found: DVec3, expected: DVec3, tolerance: f64, context: impl std::fmt::Debug) {
    let is_close = found.abs_diff_eq(expected, tolerance * expected.max_element());
    assert!(is_close, "found {found}, expected {expected}: {context:?}");
}

/// Y in cd/m², x and y, as the paper writes them.
fn paper(t: f64, sun: DVec3, view: DVec3) -> [f64; 3] {
    let (s, theta, gamma) = (sun.y.acos(), view.y.acos(), sun.angle_between(view));
    let relative = |[a, b, c, d, e]: [f64; 5]| {
        let f = |theta: f64, gamma: f64| {
            (1.0 + a * (b / theta.cos()).exp()) * (1.0 + c * (d * gamma).exp() + e * gamma.cos().powi(2))
        };
        f(theta, gamma) / f(0.0, s)
    };
    let luminance = (4.0453 * t - 4.9710) * ((4.0 / 9.0 - t / 120.0) * (PI - 2.0 * s)).tan() - 0.2155 * t + 2.4192;
    let x = (0.00166 * t * t - 0.02903 * t + 0.11693) * s.powi(3)
        + (-0.00375 * t * t + 0.06377 * t - 0.21196) * s * s
        + (0.00209 * t * t - 0.03202 * t + 0.06052) * s
        + (0.00394 * t + 0.25886);
    let y = (0.00275 * t * t - 0.04214 * t + 0.15346) * s.powi(3)
        + (-0.00610 * t * t + 0.08970 * t - 0.26756) * s * s
        + (0.00317 * t * t - 0.04153 * t + 0.06670) * s
        + (0.00516 * t + 0.26688);
    let line = |slopes: [f64; 5], offsets: [f64; 5]| relative(std::array::from_fn(|i| slopes[i] * t + offsets[i]));
    [
        1e3 * luminance * line([0.1787, -0.3554, -0.0227, 0.1206, -0.0670], [-1.4630, 0.4275, 5.3251, -2.5771, 0.3703]),
        x * line([-0.0193, -0.0665, -0.0004, -0.0641, -0.0033], [-0.2592, 0.0008, 0.2125, -0.8989, 0.0452]),
        y * line([-0.0167, -0.0950, -0.0079, -0.0441, -0.0109], [-0.2608, 0.0092, 0.2102, -1.6537, 0.0529]),
    ]
}

#[test]
fn the_sky_has_the_papers_luminance_and_chromaticity() {
    // IEC 61966-2-1.
    let to_xyz = DMat3::from_cols_array(&[0.4124, 0.2126, 0.0193, 0.3576, 0.7152, 0.1192, 0.1805, 0.0722, 0.9505]);
    for (turbidity, elevation, azimuth) in [(2.0, 90.0, 0.0), (3.0, 40.0, 100.0), (6.0, 15.0, 250.0), (2.5, 3.0, -30.0)]
    {
        let keys = format!("turbidity = {turbidity}\nelevation = {elevation}\nazimuth = {azimuth}\nsun = false");
        let compiled = compile(&parse(&[DAYLIGHT, &keys]));
        for view in (0..400).map(|n| bearing(1.0 + f64::from(n) * 0.22, f64::from(n) * 137.5)) {
            let xyz = to_xyz * radiance(&compiled)(view) * UNIT;
            let found = [xyz.y, xyz.x / xyz.element_sum(), xyz.y / xyz.element_sum()];
            for (found, expected) in found.into_iter().zip(paper(turbidity, bearing(elevation, azimuth), view)) {
                assert_close(found, expected, 2e-3, (&keys, view));
            }
        }
    }
}

/// The values, in lux, come from NumPy: the paper's transmittances at every nanometre, with Mitsuba's CIE observer.
#[test]
fn the_sun_is_attenuated_as_in_the_paper() {
    for (elevation, turbidity, expected) in [
        (90.0, 2.0, [115_666.0, 100_293.0, 89_650.0]),
        (45.0, 3.0, [95_870.0, 78_835.0, 63_685.0]),
        (10.0, 6.0, [8108.0, 3410.0, 709.0]),
        (2.0, 3.0, [862.0, 145.0, 0.0]),
    ] {
        assert_color(sun::irradiance(bearing(elevation, 0.0).y, turbidity), expected.into(), 0.01, elevation);
    }
}

#[test]
fn the_disk_in_the_map_and_whitteds_light_bring_the_suns_irradiance() {
    // Overhead, on the map's seam, at an ordinary place, and half set.
    for (elevation, azimuth, seen) in [(90.0, 0.0, 1.0), (30.0, 0.0, 1.0), (61.3, 77.7, 1.0), (0.0, 200.0, 0.5)] {
        let sky = "[environment]\nradiance = 2\ntransform = { rotate_z = 20 }";
        let keys = format!("{sky}\n{DAYLIGHT}\nground = 0\nelevation = {elevation}\nazimuth = {azimuth}");
        let [with, without, whitted] =
            ["", "sun = false", "[integrator]\ntype = 'whitted'"].map(|more| compile(&parse(&[&keys, more])));
        let towards = DMat3::from_rotation_z(20_f64.to_radians()) * bearing(elevation, azimuth);
        let expected = sun::irradiance(bearing(elevation, 0.0).y, 3.0) * (2.0 * seen / UNIT);
        let tolerance = if seen == 1.0 { 5e-4 } else { 0.01 };

        let (with, without) = (radiance(&with), radiance(&without));
        let found = over_cone(towards, 0.015, 300, |view| (with(view) - without(view)) * view.dot(towards));
        assert_color(found, expected, tolerance, &keys);

        let [Light::Directional { direction, irradiance, .. }] = whitted.sky.lights[..] else { panic!("no sun") };
        assert!(direction.as_dvec3().distance(-towards) < if seen == 1.0 { 1e-5 } else { sun::RADIUS });
        assert_color(irradiance.0.map(f64::from).into(), expected, tolerance, &keys);
        assert_eq!(radiance(&whitted)(towards), without(towards));
    }
}

#[test]
fn the_ground_reflects_the_sky_and_the_sun() {
    let compiled = compile(&parse(&[DAYLIGHT, "sun_direction = [0, 3, 4]\nground = [0.1, 0.2, 0.4]"]));
    let sky = compile(&parse(&[DAYLIGHT, "sun_direction = [0, 3, 4]\nsun = false"]));
    let from_sky = over_cone(DVec3::Y, PI / 2.0, 200, |view| radiance(&sky)(view) * view.y);
    let expected = (from_sky + sun::irradiance(0.6, 3.0) * 0.6 / UNIT) * DVec3::new(0.1, 0.2, 0.4) / PI;
    assert_color(radiance(&compiled)(bearing(-10.0, 0.0)), expected, 1e-3, "the ground");
}

#[test]
fn the_sky_fades_without_a_jump_after_sunset() {
    for turbidity in [2, 10] {
        let light = [1.0, 0.001, -0.001, -1.0, -6.0, -25.0, -90.0].map(|elevation| {
            compile(&parse(&[DAYLIGHT, &format!("turbidity = {turbidity}\nelevation = {elevation}")])).sky.fluence
        });
        assert!(light.is_sorted_by(|a, b| a > b) && light[6] == 0.0, "{light:?}");
        assert_close(light[2], light[1], 0.005, turbidity);
    }
}

#[test]
fn the_sun_stands_where_almanacs_have_it() {
    let sun = |keys| sun_position::direction(&parse(&[DAYLIGHT, keys]).environment.unwrap().daylight.unwrap());
    // The example of Reda and Andreas, "Solar Position Algorithm for Solar Radiation Applications", before refraction.
    for clock in ["time = 12:30:30\ntime_zone = -7", "time = '19:30:30'\ntime_zone = 0", "time = 12.49643"] {
        let keys = format!("latitude = 39.742476\nlongitude = -105.1786\ndate = 2003-10-17\n{clock}");
        let day = parse(&[DAYLIGHT, &keys]).environment.unwrap().daylight.unwrap();
        assert!(sun_position::direction(&day).angle_between(bearing(39.872_046, 194.340_241)).to_degrees() < 0.01);
    }
    // At a pole the elevation is the declination, which is the obliquity at a solstice and 0 at an equinox.
    for (keys, elevation) in [
        ("latitude = 90\ndate = 2024-06-20\ntime = '20:51'", 23.436),
        ("latitude = -90\ndate = 2024-12-21\ntime = '9:20'", 23.436),
        ("latitude = 90\ndate = 2024-03-20\ntime = '3:06'", 0.0),
    ] {
        assert!((sun(keys).y.asin().to_degrees() - elevation).abs() < 0.01, "{keys}");
    }
    // The date line and the leap day are crossed without a step.
    let before = sun("latitude = -20\nlongitude = 180\ndate = 2024-02-29\ntime = 24");
    assert!(before.distance(sun("latitude = -20\nlongitude = 180\ndate = 2024-03-01\ntime = 0")) < 1e-9);
    assert!(before.distance(sun("latitude = -20\nlongitude = -180\ndate = 2024-02-29\ntime = 0")) < 1e-9);
}

/// The direction at a point of the unit disk. A mirror ball reflects the view about its normal there.
fn probe_direction(layout: Layout, point: DVec2) -> DVec3 {
    if layout == Layout::Angular {
        let angle = PI * point.length();
        return (point.normalize_or_zero() * angle.sin()).extend(angle.cos());
    }
    DVec3::NEG_Z.reflect(point.extend((1.0 - point.length_squared()).sqrt()))
}

/// A probe whose corners are bright, as a caption there would be.
fn probe(layout: Layout, side: u32, color: impl Fn([u32; 2], DVec3) -> DVec3) -> Scene {
    let pixel = |n: u32| {
        let point = (DVec2::new((n % side).into(), (side - 1 - n / side).into()) + 0.5) * 2.0 / f64::from(side) - 1.0;
        let inside = (point.length() <= 1.0).then(|| color([n % side, n / side], probe_direction(layout, point)));
        inside.unwrap_or(DVec3::splat(100.0)).as_vec3().extend(1.0).to_array()
    };
    let image = Image { width: side, height: side, pixels: Pixels::F32((0..side * side).map(pixel).collect()) };
    let environment = Environment { image: Some(image.into()), layout: Some(layout), ..Environment::default() };
    Scene { environment: Some(environment), ..parse(&[]) }
}

#[test]
fn probes_show_each_direction_where_their_layout_has_it() {
    for layout in [Layout::Angular, Layout::MirrorBall] {
        let compiled = compile(&probe(layout, 200, |_, direction| direction + 1.0));
        for view in (0..500).map(|n| bearing(f64::from(n) * 0.356 - 89.0, f64::from(n) * 137.5)) {
            // A ball squeezes what is behind it into its last pixels.
            assert_color(radiance(&compiled)(view), view + 1.0, if view.z > -0.9 { 5e-3 } else { 0.2 }, (layout, view));
        }
        for side in [1, 2, 7] {
            assert_close(compile(&probe(layout, side, |_, _| DVec3::ONE)).sky.fluence, 4.0 * PI, 1e-5, (layout, side));
        }
    }
}

#[test]
fn a_sun_of_one_pixel_keeps_its_energy() {
    const SIDE: u32 = 300;
    for layout in [Layout::Angular, Layout::MirrorBall] {
        // In each layout, one of these is at the pole of the map.
        for place in [[150, 150], [150, 75], [149, 44], [200, 90], [40, 170], [230, 250]] {
            let scene = probe(layout, SIDE, |pixel, _| DVec3::splat(f64::from(pixel == place)));
            let pixel = 2.0 / f64::from(SIDE);
            let point = ((DVec2::from(place.map(f64::from)) + 0.5) * pixel - 1.0) * DVec2::new(1.0, -1.0);
            let radius = point.length();
            let stretch = if layout == Layout::Angular { PI * (PI * radius).sin() / radius } else { 4.0 };
            let energy = over_cone(probe_direction(layout, point), 0.1, 300, radiance(&compile(&scene))).x;
            assert_close(energy, stretch * pixel * pixel, 0.01, (layout, place));
        }
    }
}

#[test]
fn each_pixel_of_an_equal_area_map_shines_alike_from_its_place() {
    const SIDE: u32 = 100;
    for [column, row] in [[50, 50], [60, 20], [10, 45], [5, 90], [80, 85], [97, 3]] {
        let pixels = (0..SIDE * SIDE).map(|n| [f32::from(n == row * SIDE + column); 4]);
        let image = Image { width: SIDE, height: SIDE, pixels: Pixels::F32(pixels.collect()) };
        let sky = Environment { image: Some(image.into()), layout: Some(Layout::EqualArea), ..Environment::default() };
        let [a, b] = [column, SIDE - 1 - row].map(|n| (f64::from(n) + 0.5) * 2.0 / f64::from(SIDE) - 1.0);
        let inside = 1.0 - a.abs() - b.abs();
        let radius = 1.0 - inside.abs();
        let (sin, cos) = (PI / 4.0 * ((b.abs() - a.abs()) / radius + 1.0)).sin_cos();
        let across = DVec2::new(cos.copysign(a), sin.copysign(b)) * radius * (2.0 - radius * radius).sqrt();
        let direction = across.extend((1.0 - radius * radius).copysign(inside));
        let energy =
            over_cone(direction, 0.1, 300, radiance(&compile(&Scene { environment: Some(sky), ..parse(&[]) })));
        assert_close(energy.x, 4.0 * PI / f64::from(SIDE * SIDE), 0.02, [column, row]);
    }
}

#[test]
fn a_probe_of_bytes_is_decoded_from_srgb() {
    let image = "image = { width = 1, height = 1, pixels = { u8 = [[128, 128, 128, 255]] } }";
    for layout in ["layout = 'lat_long'", "layout = 'angular'", "layout = 'mirror_ball'"] {
        assert_close(compile(&parse(&["[environment]", image, layout])).sky.fluence, 4.0 * PI * 0.215_86, 1e-4, layout);
    }
}
