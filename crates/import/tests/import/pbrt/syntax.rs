use std::io::Write;

use etendue_import::load;
use etendue_scene::{Filter, Method, Model, Scene, Shape, Texture};
use flate2::{Compression, write::GzEncoder};

use super::{material_of, scene};
use crate::support::*;

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn a_file_means_the_same_however_it_is_saved() {
    let clean = "Camera \"perspective\"\n# a \"comment\nShape \"sphere\" \"float radius\" [ 2 ]\n";
    let tight = "Camera\"perspective\"Shape\"sphere\"\"float radius\"1\" integer  radius \"[+2.]#";
    for text in [&clean.replace('\n', "\r\n"), &clean.replace('\n', "\r"), &format!("\u{feff}{clean}"), tight] {
        assert_eq!(scene(text), scene(clean), "{text}");
    }
    let packed = Folder::new();
    assert_eq!(load(&packed.write("a.PBRT.gz", gzip(clean.as_bytes())), &[]).unwrap().scene, scene(clean));
}

#[test]
fn the_version_is_told_by_the_content() {
    for (text, filter) in [
        ("Film \"image\"", Filter::Box),
        ("WorldBegin WorldEnd", Filter::Box),
        ("LightSource \"point\" \"color I\" [1 1 1]", Filter::Box),
        ("Film \"rgb\" WorldBegin WorldEnd", Filter::Gaussian),
        ("WorldBegin # WorldEnd\nCoordinateSystem \"WorldEnd\"", Filter::Gaussian),
    ] {
        assert_eq!(scene(text).film.filter, filter, "{text}");
    }
}

#[test]
fn the_integrator_may_decide_the_samples() {
    for (text, method, spp) in [
        ("Sampler 'halton' 'integer pixelsamples' 7 Integrator 'bdpt'", Method::Bdpt, 7),
        ("Integrator 'mlt' 'integer mutationsperpixel' 9 Sampler 'halton'", Method::Mlt, 9),
        ("Integrator 'sppm'", Method::Sppm, 16),
        ("Integrator 'sppm' WorldEnd", Method::Sppm, 64),
    ] {
        let Scene { integrator, sampler, .. } = scene(&text.replace('\'', "\""));
        assert_eq!((integrator.method, integrator.max_bounces, sampler.spp), (method, Some(5), spp), "{text}");
    }
}

#[test]
fn an_include_changes_the_state_and_an_import_does_not() {
    let folder = Folder::new();
    folder.write("Parts/new.pbrt.gz", gzip(b"Translate 1 0 0 Include \"parts/empty.pbrt\" Include \"ball.pbrt\""));
    folder.write("Parts/empty.pbrt", "");
    folder.write("Parts/ball.pbrt", "Shape \"sphere\"");
    let loaded = folder.pbrt(r#"Import "parts\new.pbrt.gz" Include "parts\\new.pbrt.gz" Shape "disk""#).unwrap();
    let places: Vec<f64> = loaded.scene.objects.iter().map(|object| object.transform.matrix().translation.x).collect();
    assert_eq!(places, [1.0; 3]);
    assert!(loaded.files.iter().any(|file| file.ends_with("ball.pbrt")));
}

#[test]
fn version_4_may_use_a_name_before_it_is_defined() {
    let scene = scene(
        r#"ObjectInstance "ball" NamedMaterial "red" Attribute "shape" "float radius" 3 Shape "sphere"
        MakeNamedMaterial "red" "string type" "diffuse" "texture reflectance" "shade"
        Texture "shade" "spectrum" "constant" "rgb value" [0.2 0.2 0.2]
        MakeNamedMaterial "unused" "string type" "hair"
        ObjectBegin "ball" Shape "sphere" "float radius" 4 ObjectEnd"#,
    );
    assert_eq!(material_of(&scene, 0).model, Model::Diffuse { color: Texture::grey(0.2) });
    assert!(matches!(scene.objects[0].shape, Shape::Sphere { radius: 3.0, .. }));
    assert!(matches!(scene.groups[&scene.instances[0].group][0].shape, Shape::Sphere { radius: 4.0, .. }));
}

#[test]
fn version_3_scopes_names_and_lets_a_shape_change_its_material() {
    let scene = scene(
        r#"Texture "t" "color" "constant" "color value" [.1 .1 .1]
        AttributeBegin Texture "t" "color" "constant" "color value" [.2 .2 .2]
            Material "matte" "texture Kd" "t" Shape "disk" AttributeEnd
        TransformBegin Material "matte" "texture Kd" "t" TransformEnd
        Shape "disk" Shape "disk" "color Kd" [.3 .3 .3] Shape "disk" WorldEnd"#,
    );
    for (object, grey) in [0.2, 0.1, 0.3, 0.1].into_iter().enumerate() {
        assert_eq!(material_of(&scene, object).model, Model::Diffuse { color: Texture::grey(grey) });
    }
}

#[test]
fn a_warning_is_given_once_at_its_first_line() {
    let warnings = Folder::new().pbrt(&"\nShape \"sphere\" \"float radios\" 2".repeat(3)).unwrap().warnings;
    assert!(matches!(&warnings[..], [only] if only.ends_with("pbrt:2: `radios` of the shape `sphere` is ignored")));
}

#[test]
fn a_fault_is_named_at_its_line() {
    for (text, cause) in [
        ("Shpae 'disk'", "did you mean `Shape`?"),
        ("Shape 'disk", "not closed"),
        ("Shape 'disk' 'flaot radius' 1", "did you mean `float`?"),
        ("Shape 'disk' 'float radius' [1", "found the end of the file"),
        ("Shape 'disk' 'float radius' 1,5", "decimals with a point"),
        ("Shape 'disk' 'float radius' nan", "a finite number"),
        ("Shape 'disk' 'float radius' [1 2]", "must be one float"),
        ("Translate 1e39 0 0", "a finite number"),
        ("Scale 1e30 1 1 Scale 1e30 1 1 Shape 'sphere'", "not finite"),
        ("Transform [1 0 0 5 0 1 0 0 0 0 1 0 0 0 0 1]", "not affine"),
        ("LookAt 0 0 0 0 1 0 0 1 0", "line of sight"),
        ("AttributeBegin Shape 'disk'", "cut short"),
        ("Shape 'trianglemesh' 'point3 P' [0 0 0 1 0 0 0 1 0] 'integer indices' [0 1 -1]", "not -1"),
        ("Shape 'trianglemesh' 'point3 P' [0 0 0 1]", "3 for each"),
        ("Shape 'loopsubdiv' 'point3 P' [0 0 0 1 0 0 0 1 0] 'integer levels' 99", "more than 67108864 triangles"),
        ("Shape 'plymesh' 'string filename' 'absent.ply'", "absent.ply"),
        ("Include 'absent.pbrt'", "absent.pbrt"),
        ("Include 'scene.pbrt'", "form a loop"),
        ("Film 'rgb' 'integer xresolution' 99999999", "from 1 to 65535"),
        ("NamedMaterial 'absent' Shape 'disk'", "no material `absent`"),
        ("MediumInterface 'absent' ''", "no medium `absent`"),
        ("ObjectInstance 'absent'", "no group `absent`"),
        ("Texture 'a' 'float' 'scale' 'texture tex' 'a' Shape 'disk' 'texture alpha' 'a'", "form a loop"),
        (
            "MakeNamedMaterial 'a' 'string type' 'mix' 'string materials' ['a' 'a'] NamedMaterial 'a' Shape 'disk'",
            "loop",
        ),
        ("MakeNamedMedium 'a' 'string type' 'uniformgrid' 'integer nx' 999 MediumInterface 'a'", "calls for 999"),
        ("Shape 'curve'", "the shape `curve` is not supported"),
        ("Camera 'realistic'", "`realistic` is not supported"),
        ("Material 'subsurface' Shape 'disk'", "`subsurface` is not supported"),
        ("Texture 'a' 'float' 'ptex' Shape 'disk' 'texture alpha' 'a'", "`ptex` is not supported"),
        ("MakeNamedMedium 'a' 'string type' 'nanovdb' MediumInterface 'a'", "`nanovdb` is not supported"),
    ] {
        assert_refused(Folder::new().pbrt(&format!("\n\r\n{}", text.replace('\'', "\""))), &[cause, "scene.pbrt:3"]);
    }
}

#[test]
fn files_that_grow_without_bound_are_refused() {
    let folder = Folder::new();
    for level in 0..30 {
        folder.write(&format!("{level}"), format!("Include \"{}\" ", level + 1).repeat(2));
    }
    folder.write("30", "#".repeat(1 << 20));
    assert_refused(folder.pbrt("Include \"0\""), &["repeated includes"]);

    assert_refused(folder.pbrt(&format!("Shape \"disk\" {}", "\"float a\" 1 ".repeat(300))), &["256 parameters"]);

    folder.write("bomb.gz", gzip(&[b' '; 1 << 20]).repeat(100));
    assert_refused(folder.pbrt("Include \"bomb.gz\""), &["unpacks to over", "scene.pbrt:1"]);

    let mix =
        |n: u32| format!("MakeNamedMaterial 'm{}' 'string type' 'mix' 'string materials' ['m{n}' 'm{n}']\n", n + 1);
    let mixes: String = (0..50).map(mix).collect();
    let text = format!("MakeNamedMaterial 'm0' 'string type' 'diffuse' {mixes} NamedMaterial 'm50' Shape 'disk'");
    assert_refused(folder.pbrt(&text.replace('\'', "\"")), &["more than 64 materials"]);
}
