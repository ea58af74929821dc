use etendue_scene::{Channel, MaterialRef, Model, Pixels, Texture};
use glam::{Vec2, Vec3};
use image::{Rgba, RgbaImage};

use super::{material_of, scene};
use crate::support::*;

fn model(material: &str, end: &str) -> Model {
    material_of(&scene(&format!("Material {material} Shape 'sphere' {end}").replace('\'', "\"")), 0).model.clone()
}

fn value(texture: &Texture) -> [f32; 3] {
    let Texture::Constant(color) = texture else { panic!("{texture:?} is no constant") };
    color.0
}

#[test]
fn roughness_is_remapped_as_its_version_has_it() {
    for (material, end, alpha) in [
        ("'conductor' 'float roughness' 0.09", "", 0.3),
        ("'conductor' 'float roughness' 0.09 'bool remaproughness' false", "", 0.09),
        ("'dielectric' 'float roughness' 0.0009 'bool remaproughness' false", "", 0.0),
        ("'metal'", "WorldEnd", 0.139),
        ("'metal' 'float roughness' 0.5 'float uroughness' 0", "WorldEnd", 0.047),
        ("'glass'", "WorldEnd", 0.0),
    ] {
        let (Model::Conductor { roughness, .. } | Model::Dielectric { roughness, .. }) = model(material, end) else {
            panic!("{material}")
        };
        assert_near(value(&roughness.u), [alpha; 3], 5e-4);
    }
}

#[test]
fn a_metal_has_its_colour_head_on() {
    for (parameters, expected) in [
        ("", [0.955, 0.638, 0.538]),
        ("'spectrum eta' 'metal-Au-eta' 'spectrum k' 'metal-Au-k'", [1.0, 0.782, 0.343]),
        ("'rgb reflectance' [0 0.5 0.9]", [0.0, 0.5, 0.9]),
        ("'spectrum eta' [300 2 900 2] 'spectrum k' [300 1 900 1]", [0.2; 3]),
    ] {
        let Model::Conductor { metal, .. } = model(&format!("'conductor' {parameters}"), "") else { panic!() };
        let (eta, k) = (Vec3::from(metal.eta.0), Vec3::from(metal.k.0));
        assert_near(1.0 - 4.0 * eta / ((eta + 1.0) * (eta + 1.0) + k * k), expected, 1e-3);
    }
}

/// The albedos head on were rendered with pbrt-v4. Glass of index 1.5 sends back 59.63% of diffuse light from inside.
#[test]
fn a_coat_loses_as_much_light_as_in_pbrt() {
    for (parameters, expected) in [
        ("", 0.303),
        ("'float reflectance' 1", 0.863),
        ("'float reflectance' 1 'integer maxdepth' 100", 0.916),
        ("'float reflectance' 1 'integer maxdepth' 100 'float thickness' 0", 1.0),
    ] {
        let Model::Plastic { color, nonlinear: true, .. } = model(&format!("'coateddiffuse' {parameters}"), "") else {
            panic!()
        };
        assert_near(value(&color).map(|base| 0.04 + 0.96 * base * 0.4037 / (1.0 - base * 0.5963)), [expected; 3], 4e-3);
    }
}

#[test]
fn a_clear_coat_with_an_endless_walk_is_our_plastic_at_any_roughness() {
    for roughness in [0.0, 0.01, 0.3, 1.0] {
        let coat = format!("'coateddiffuse' 'float thickness' 0 'integer maxdepth' 999 'float roughness' {roughness}");
        let Model::Plastic { color, .. } = model(&coat, "") else { panic!() };
        assert_near(value(&color), [0.5; 3], 1e-5);
    }
}

#[test]
fn the_lobes_of_version_3_add_up() {
    let plastic = model("'plastic' 'color Kd' [.4 .2 .1] 'color Ks' [.5 .5 .5]", "WorldEnd");
    let Model::Mix { first: MaterialRef::Inline(first), second: MaterialRef::Inline(second), weight } = plastic else {
        panic!("{plastic:?}")
    };
    let (Model::Diffuse { color: matte }, Model::Conductor { color: gloss, .. }) = (first.model, second.model) else {
        panic!()
    };
    assert_near(value(&matte).map(|color| color * (1.0 - value(&weight)[0])), [0.4, 0.2, 0.1], 1e-6);
    assert_near(value(&gloss).map(|color| color * value(&weight)[0]), [0.5; 3], 1e-6);
}

#[test]
fn a_mix_weighs_the_second_in_version_4_and_the_first_in_3() {
    let parts = "MakeNamedMaterial 'a' 'string type' 'diffuse' MakeNamedMaterial 'b' 'string type' 'conductor'";
    for (names, share) in
        [("'string materials' ['a' 'b']", 0.25), ("'string namedmaterial1' 'a' 'string namedmaterial2' 'b'", 0.75)]
    {
        let Model::Mix { weight, .. } = model(&format!("'mix' {names} 'float amount' 0.25"), parts) else { panic!() };
        assert_eq!(weight, Texture::grey(share));
    }
}

#[test]
fn a_picture_gives_a_number_by_its_alpha_or_its_mean() {
    let folder = Folder::new();
    for (name, alpha) in [("solid.png", 255), ("clear.png", 9)] {
        RgbaImage::from_pixel(1, 1, Rgba([255, 0, 0, alpha])).save(folder.write(name, "")).unwrap();
    }
    let text = r#"Texture "r" "float" "imagemap" "string filename" "solid.png" "float scale" 0.75
        Texture "a" "float" "imagemap" "string filename" "clear.png" "float uscale" 2 "float udelta" 1
        Material "conductor" "texture roughness" "r" Shape "sphere" "texture alpha" "a" Shape "sphere""#;
    let scene = folder.pbrt(text).unwrap().scene;
    let (Model::Conductor { roughness, .. }, Texture::Image(opacity)) =
        (&material_of(&scene, 0).model, &material_of(&scene, 0).opacity)
    else {
        panic!()
    };
    assert_eq!((opacity.channel, opacity.uv_transform.transform_point2(Vec2::ONE)), (Channel::A, Vec2::new(3.0, 1.0)));
    assert_eq!(material_of(&scene, 1).opacity, Texture::grey(1.0));
    let Texture::Image(alpha) = &roughness.u else { panic!() };
    let Pixels::F32(pixels) = &alpha.image.data.as_ref().unwrap().pixels else { panic!() };
    assert_near(pixels[0].map(|value| value * alpha.scale.0[0]), [0.5, 0.5, 0.5, 1.0], 1e-6);
}
