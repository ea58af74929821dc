use std::f32::consts::PI;

use etendue_scene::{Falloff, Layout, Light, Texture};
use glam::DVec3;

use super::{material_of, scene};
use crate::support::*;

/// The colours of spectra are those that pbrt-v4 renders.
#[test]
fn a_light_has_the_strength_and_colour_that_pbrt_gives_it() {
    for (before, parameters, expected) in [
        ("", "'rgb I' [2 1 0.5] 'float scale' 3", [6.0, 3.0, 1.5]),
        ("", "'blackbody I' 3000", [1.771, 0.844, 0.272]),
        ("", "'spectrum I' [300 7 900 7]", [1.205, 0.948, 0.909]),
        ("", "'spectrum I' 'stdillum-D65'", [1.0; 3]),
        ("", "'float power' 4", [1.0 / PI; 3]),
        ("Film 'rgb' 'float iso' 400 Camera 'perspective' 'float shutterclose' 0.5", "", [2.0; 3]),
        ("ColorSpace 'rec2020'", "'rgb I' [1 0.5 0.5]", [1.330, 0.438, 0.491]),
        ("Film 'image' 'float scale' 2", "'spectrum I' [300 1 900 1] 'color scale' [1 0 1]", [2.410, 0.0, 1.818]),
    ] {
        let scene = scene(&format!("{before} WorldBegin LightSource 'point' {parameters}").replace('\'', "\""));
        let Light::Point { intensity, .. } = scene.lights[0] else { panic!("{:?}", scene.lights) };
        assert_near(intensity.0, expected, 3e-3);
    }
}

#[test]
fn a_spot_fades_as_its_version_has_it() {
    for (end, expected) in [("", Falloff::Smooth), ("WorldEnd", Falloff::Quartic)] {
        let scene = scene(&format!(r#"Rotate 90 0 1 0 LightSource "spot" "point3 from" [0 0 3] {end}"#));
        let Light::Spot { position, direction, angle, inner_angle, falloff, .. } = scene.lights[0] else { panic!() };
        assert_near(position, [3.0, 0.0, 0.0], 1e-6);
        assert_near(direction, [-1.0, 0.0, 0.0], 1e-6);
        assert_eq!((angle, inner_angle, falloff), (30.0, Some(25.0), expected));
    }
}

#[test]
fn each_face_of_a_lamp_has_its_power() {
    let scene = scene(
        r#"AreaLightSource "diffuse" "float power" 6 "bool twosided" true Scale 2 3 1
        Shape "trianglemesh" "point3 P" [0 0 0 1 0 0 1 1 0 0 1 0] "integer indices" [0 1 2 0 2 3]
        Material "interface" Shape "disk""#,
    );
    let Some(Texture::Constant(radiance)) = scene.objects[0].emission else { panic!() };
    assert_near(radiance.0, [1.0 / PI; 3], 1e-6);
    assert!(scene.objects[0].two_sided_emission && scene.objects[1].emission.is_none());
}

#[test]
fn alpha_dims_a_lamp_unless_it_is_0() {
    for (alpha, radiance) in [(0.25, 0.25), (0.0, 1.0)] {
        let scene = scene(&format!(r#"AreaLightSource "diffuse" Shape "disk" "float alpha" {alpha}"#));
        assert_eq!(scene.objects[0].emission, Some(Texture::grey(radiance)));
        assert_eq!(material_of(&scene, 0).opacity, Texture::grey(alpha));
    }
}

#[test]
fn a_sky_has_its_top_and_centre_where_its_version_has_them() {
    let folder = Folder::new();
    folder.write("a.pfm", b"Pf 1 1 -1\n\0\0\0\x3f");
    for (end, layout, top, centre) in
        [("", Layout::EqualArea, DVec3::NEG_Y, DVec3::Z), ("WorldEnd", Layout::LatLong, DVec3::Z, DVec3::NEG_X)]
    {
        let name = if end.is_empty() { "filename" } else { "mapname" };
        let loaded = folder.pbrt(&format!(r#"LightSource "infinite" "string {name}" "a.pfm" {end}"#));
        let sky = loaded.unwrap().scene.environment.unwrap();
        assert_eq!(
            (sky.layout, sky.transform.matrix().y_axis, sky.transform.matrix().z_axis),
            (Some(layout), top, centre)
        );
    }
}
