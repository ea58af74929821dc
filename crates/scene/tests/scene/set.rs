use std::sync::Arc;

use etendue_scene::{Invalid, Key, Scene, Shape};

use crate::{EVERYTHING, parse};

fn set(scene: &mut Scene, assignment: &str) -> Result<(), Invalid> {
    let (key, value) = assignment.split_once('=').unwrap();
    scene.set(&Key::parse(key).unwrap(), value)
}

#[test]
fn setting_a_key_equals_editing_the_text() {
    for (assignment, old, new) in [
        ("camera.fov=12", "fov = 33.3", "fov = 12"),
        ("camera.position[1]=7", "position = [1, 2, 3]", "position = [1, 7, 3]"),
        ("media.smoke.albedo=0.25", "albedo = 0.6", "albedo = 0.25"),
        ("atmosphere=", "atmosphere = \"haze\"", ""),
        ("camera.far=", "far = 100", ""),
        ("film.filter=box", "filter = \"tent\"", "filter = 'box'"),
        ("sampler.seed=18446744073709551614", "551615", "551614"),
        ("integrator.hide_emitters=false", "hide_emitters = true", ""),
        ("environment.radiance=[3, 2, 1]", "radiance = [1, 2, 3]", "radiance = [3, 2, 1]"),
        ("materials.gold.metal=silver", "metal = \"gold\"", "metal = 'silver'"),
        ("materials.'mirror.001'.color.2=0", "color = 0.9", "color = [0.9, 0.9, 0]"),
        ("materials.paint.color.wrap=clamp", "wrap = \"mirror\"", "wrap = 'clamp'"),
        ("materials.worn.second.metal.k=5", "k = 4", "k = 5"),
        ("materials.new={ type = 'mirror' }", "[materials.leaf]", "[materials.new]\ntype = 'mirror'\n[materials.leaf]"),
        ("materials.new.type=mirror", "[materials.leaf]", "[materials.new]\ntype = 'mirror'\n[materials.leaf]"),
        ("objects.0.name=2024", "name = \"triangle\"", "name = '2024'"),
        ("objects.0.transform.0.scale=3", "{ scale = 2 }", "{ scale = 3 }"),
        ("objects.1.sphere.radius=1", "radius = 0.2", "radius = 1"),
        (
            "objects.1.transform.0.rotate_y=9",
            "flip_normals = true",
            "flip_normals = true\ntransform = { rotate_y = 9 }",
        ),
        ("objects.1.emission=my lamp.png", "[40, 36, 30]", "'my lamp.png'"),
        ("objects.4={ cube = {} }", "[[instances]]", "[[objects]]\ncube = {}\n[[instances]]"),
        ("groups.post.0=", "[[groups.post]]\ncube = { size = 0.5 }", ""),
        ("groups.post.1.cylinder.radius=2", "radius = 0.1 }", "radius = 2 }"),
        ("instances.0.transform=[]", "transform = [{ translate = [1, 0, 0] }]", ""),
        ("lights.2.irradiance=4", "irradiance = 2", "irradiance = 4"),
        ("lights.0.type=directional", "\"point\"\nposition = [1, 1, 1]\nintensity = 5", "'directional'"),
        ("materials.pane.type=mirror", "\"thin_dielectric\"\nior = 1.4", "'mirror'"),
    ] {
        assert_eq!(EVERYTHING.matches(old).count(), 1, "{old}");
        let mut scene = parse(EVERYTHING);
        set(&mut scene, assignment).unwrap_or_else(|error| panic!("{assignment}: {error}"));
        assert_eq!(scene, parse(&EVERYTHING.replace(old, new)), "{assignment}");
    }
}

#[test]
fn a_bad_assignment_is_explained_and_changes_nothing() {
    for (assignment, expected) in [
        ("camera.fob=3", "did you mean `fov`?"),
        ("camera.fob=", "did you mean `fov`?"),
        ("intergator.max_bounces=3", "did you mean `integrator`?"),
        ("materials.glod.roughness=0", "did you mean `gold`?"),
        ("media.smoek.albedo=0", "did you mean `smoke`?"),
        ("materials.gold.type=metal", "unknown name `metal`"),
        (&format!("{}a=1", "a.".repeat(60_000)), "at most 128 parts"),
        ("film.width=wide", "whole number"),
        ("camera.position=[1, 2", "bad TOML"),
        ("objects.9.name=a", "a list of 4"),
        ("objects.2.rectangle.sise=1", "objects.2.rectangle.sise"),
        ("objects.0.material.color=1", "is \"leaf\""),
    ] {
        let mut scene = parse(EVERYTHING);
        let error = set(&mut scene, assignment).expect_err(assignment).to_string();
        assert!(error.contains(expected), "{assignment} gave: {error}");
        assert_eq!(scene, parse(EVERYTHING), "{assignment}");
    }
}

#[test]
fn data_that_is_not_named_is_not_copied() {
    let mesh = |scene: &Scene| match &scene.objects[0].shape {
        Shape::Mesh { mesh, .. } => mesh.data.clone().unwrap(),
        other => panic!("{other:?}"),
    };
    let mut scene = parse(EVERYTHING);
    let before = mesh(&scene);
    for assignment in ["camera.fov=1", "objects.1.name=a", "materials.leaf.opacity=0", "lights.0="] {
        set(&mut scene, assignment).unwrap();
    }
    assert!(Arc::ptr_eq(&before, &mesh(&scene)));
}
