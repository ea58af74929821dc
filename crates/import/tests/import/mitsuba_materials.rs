//! Numbers marked "Mitsuba" are what release 3.9.1 gives for the same XML.

use etendue_import::load;
use etendue_scene::{Color, Light, Material, MaterialRef, Model, Scene, Texture};
use glam::{Vec2, Vec3};

use crate::support::*;

const BITMAP: &str = "type='bitmap'><string name='filename' value='a.pfm'/></texture>";

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("a.pfm", b"Pf 1 1 -1\n\0\0\0\0");
    folder.write("a.spd", "# nm, value\r\n400 0.1\r\n550 0.9\r\n700 0.3");
    folder
}

fn inline(reference: Option<MaterialRef>) -> Material {
    let Some(MaterialRef::Inline(material)) = reference else { panic!("{reference:?}") };
    *material
}

fn material(bsdf: &str) -> Material {
    inline(folder().scene(&format!("<shape type='disk'>{bsdf}</shape>")).objects.remove(0).material)
}

#[test]
fn each_bsdf_equals_its_native_spelling() {
    let bk7 = 1.5046_f32 / 1.000277;
    let polypropylene = 1.49_f32 / 1.000277;
    let diffuse = "<bsdf type='diffuse'/>";
    for (bsdf, native) in [
        ("", "two_sided = false"),
        ("<bsdf type='null'/>", "color = 0, opacity = 0"),
        (&format!("<bsdf type='twosided'>{diffuse}</bsdf>"), "two_sided = true"),
        ("<bsdf type='conductor'/>", "type = 'mirror', two_sided = false"),
        (
            "<bsdf type='roughconductor'><string name='material' value='Cu'/></bsdf>",
            "type = 'conductor', metal = 'copper', roughness = 0.1, distribution = 'beckmann', two_sided = false",
        ),
        (
            "<bsdf type='roughconductor'><rgb name='eta' value='1 2 3'/><spectrum name='k' value='4'/>
             <string name='distribution' value='GGX'/><float name='alpha_u' value='0.2'/><float name='alpha_v' value='0'/></bsdf>",
            "type = 'conductor', metal = { eta = [1, 2, 3], k = 4 }, roughness = 0.2, roughness_v = 0, two_sided = false",
        ),
        ("<bsdf type='phong'/>", "type = 'phong', color = 0.5, specular = 0.2, exponent = 30, two_sided = false"),
        (
            "<bsdf type='ward'><float name='alpha' value='0.3'/><float name='alpha_v' value='0.05'/></bsdf>",
            "type = 'ward', color = 0.5, specular = 0.2, roughness = 0.3, roughness_v = 0.05, two_sided = false",
        ),
        (
            &format!("<bsdf type='twosided'><bsdf type='bumpmap'><texture type='uniform'/>{diffuse}</bsdf></bsdf>"),
            "relief = { type = 'bump', height = 1, mirror_back = true }",
        ),
        (
            &format!("<bsdf type='bumpmap'><texture type='uniform'/><bsdf type='twosided'>{diffuse}</bsdf></bsdf>"),
            "relief = { type = 'bump', height = 1 }",
        ),
        ("<bsdf type='dielectric'/>", &format!("type = 'dielectric', ior = {bk7}, two_sided = false")),
        (
            "<bsdf type='thindielectric'><string name='int_ior' value='Water'/><float name='ext_ior' value='2'/></bsdf>",
            "type = 'thin_dielectric', ior = 0.6665, two_sided = false",
        ),
        (
            "<bsdf type='roughplastic'><boolean name='nonlinear' value='true'/></bsdf>",
            &format!("type = 'plastic', ior = {polypropylene}, roughness = 0.1, distribution = 'beckmann', nonlinear = true, two_sided = false"),
        ),
        (
            &format!("<bsdf type='mask'><rgb name='opacity' value='0 0 0.75'/>{diffuse}</bsdf>"),
            "opacity = 0.25, two_sided = false",
        ),
        (
            &format!("<bsdf type='mask'><bsdf type='mask'>{diffuse}</bsdf></bsdf>"),
            "type = 'mix', first = { color = 0, opacity = 0 }, second = { opacity = 0.5, two_sided = false }",
        ),
        (
            "<bsdf type='twosided'><bsdf type='blendbsdf'><float name='weight' value='3'/><bsdf type='diffuse' id='a'/><bsdf type='conductor'/></bsdf></bsdf>",
            "type = 'mix', weight = 1, first = {}, second = { type = 'mirror' }",
        ),
        (
            &format!("<bsdf type='twosided'>{diffuse}<bsdf type='conductor'/></bsdf>"),
            "type = 'sides', front = { two_sided = false }, back = { type = 'mirror' }",
        ),
        (
            "<bsdf type='diffuse'><texture type='checkerboard' name='reflectance'/></bsdf>",
            "color = { type = 'checkerboard', even = 0.4, odd = 0.2 }, two_sided = false",
        ),
        (
            &format!("<bsdf type='bumpmap'><float name='scale' value='2'/><texture type='checkerboard'/>{diffuse}</bsdf>"),
            "relief = { type = 'bump', scale = 2, height = { type = 'checkerboard', even = 0.2, odd = 0.4 } }, two_sided = false",
        ),
        (
            &format!("<bsdf type='normalmap'><texture type='checkerboard' name='normalmap'/>{diffuse}</bsdf>"),
            "relief = { type = 'normal_map', follow_v = false, normals = { type = 'checkerboard', even = 0.4, odd = 0.2 } }, two_sided = false",
        ),
    ] {
        assert_eq!(material(bsdf), Scene::from_toml(&format!("materials.m = {{ {native} }}")).unwrap().materials["m"], "{bsdf}");
    }
}

#[test]
fn colours_and_spectra_depend_on_their_role() {
    let reflected =
        |value: &str| match material(&format!("<bsdf type='diffuse'><{value} name='reflectance'/></bsdf>")).model {
            Model::Diffuse { color: Texture::Constant(Color(rgb)) } => rgb,
            other => panic!("{other:?}"),
        };
    let emitted = |value: &str| {
        folder()
            .scene(&format!("<emitter type='constant'><{value} name='radiance'/></emitter>"))
            .environment
            .unwrap()
            .radiance
            .0
    };
    // Mitsuba, whose own quadrature is off by a thousandth: it gives 0.999 for a reflectance of 1.
    for (value, reflectance, emission) in [
        ("float value='0.5'", [0.5; 3], [0.5; 3]),
        ("rgb value='0.1, 0.2, 0.3'", [0.1, 0.2, 0.3], [0.1, 0.2, 0.3]),
        ("spectrum value='1'", [1.0; 3], [1.2048, 0.9483, 0.9089]),
        ("spectrum value='360:1, 830:1'", [1.0; 3], [1.20488, 0.948228, 0.909267]),
        ("spectrum value='400:0.1, 550:0.9, 700:0.3'", [0.619833, 0.828213, 0.336797], [0.747519, 0.792043, 0.293679]),
        ("spectrum filename='a.spd'", [0.619833, 0.828213, 0.336797], [0.747519, 0.792043, 0.293679]),
    ] {
        assert_near(reflected(value), reflectance, 2e-3);
        assert_near(emitted(value), emission, 2e-3);
    }
    assert_near(reflected("spectrum value='400:9, 700:9'"), [1.0; 3], 0.0);
    assert_near(reflected("srgb value='#ff8000'"), [1.0, 0.215861, 0.0], 1e-6);
}

#[test]
fn a_bitmap_has_v_0_at_its_top_after_the_old_offsets_and_scales() {
    let folder = folder();
    let old = "<float name='uscale' value='2'/><float name='uoffset' value='1'/><float name='vscale' value='3'/>";
    let bitmap = BITMAP.replace("</", &format!("{old}</"));
    let text = format!(
        "<scene version='0.6.0'><shape type='disk'><bsdf type='diffuse'><texture name='diffuseReflectance' {bitmap}</bsdf></shape></scene>"
    );
    let material = inline(load(&folder.write("a.xml", text), &[]).unwrap().scene.objects.remove(0).material);
    let Model::Diffuse { color: Texture::Image(image) } = material.model else { panic!() };
    assert_eq!(image.uv_transform.transform_point2(Vec2::new(0.5, 0.25)), Vec2::new(3.0, 0.25));
}

#[test]
fn a_spot_projects_its_slide_the_same_way_round() {
    // Mitsuba: towards (+x, +y) shines the slide's bottom right, and under a mirror its bottom left.
    for (scale, corner) in [(1, [1.0, 0.0]), (-1, [0.0, 0.0])] {
        let text = format!(
            "<emitter type='spot'><transform name='to_world'><scale x='{scale}'/></transform><texture name='texture' {BITMAP}</emitter>"
        );
        let Light::Spot { direction, up, texture: Some(Texture::Image(slide)), angle: 20.0, .. } =
            folder().scene(&text).lights.remove(0)
        else {
            panic!()
        };
        let towards = Vec3::new(1.0, 1.0, 0.0);
        let uv = Vec2::new(towards.dot(direction.cross(up)), towards.dot(up)) / 2.0 + 0.5;
        assert_near(slide.uv_transform.transform_point2(uv), corner, 0.0);
    }
}

#[test]
fn lights_are_placed_by_their_transforms() {
    let placed = "<transform name='to_world'><rotate x='1' angle='90'/><translate x='3'/></transform>";
    let scene = folder().scene(&format!(
        "<emitter type='point'>{placed}</emitter><emitter type='directional'>{placed}</emitter>
         <emitter type='envmap'><string name='filename' value='a.pfm'/><float name='scale' value='2'/></emitter>
         <shape type='disk'><emitter type='area'/></shape>"
    ));
    let [Light::Point { position, .. }, Light::Directional { direction, .. }] = scene.lights[..] else { panic!() };
    assert_near(position, [3.0, 0.0, 0.0], 1e-6);
    assert_near(direction, [0.0, -1.0, 0.0], 1e-6);
    let sky = scene.environment.unwrap();
    assert_eq!((sky.radiance, sky.rows_on_poles), (Color::grey(2.0), true));
    assert_eq!((&scene.objects[0].material, &scene.objects[0].emission), (&None, &Some(Texture::grey(1.0))));
}

#[test]
fn a_square_envmap_is_by_latitude_and_longitude_but_one_set_in_its_place_must_say() {
    let folder = folder();
    folder.write("square.pfm", [b"Pf 8 8 -1\n".as_slice(), &[0; 256]].concat());
    let envmap = "<emitter type='envmap'><string name='filename' value='square.pfm'/></emitter>";
    let path = folder.write("a.xml", format!("<scene version='3.0.0'>{envmap}</scene>"));
    let set =
        [("environment.image", "square.pfm"), ("environment.layout", "lat_long")].map(|(a, b)| (a.into(), b.into()));
    assert!(load(&path, &[]).is_ok() && load(&path, &set).is_ok());
    assert_refused(load(&path, &set[..1]).map(|_| ()), &["light probe"]);
}
