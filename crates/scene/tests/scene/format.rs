use etendue_scene::*;
use glam::{DVec3, Vec2, Vec3};

use crate::{EVERYTHING, parse};

fn material(keys: &str) -> Material {
    parse(&format!("[materials.m]\n{keys}")).materials["m"].clone()
}

fn image(texture: &Texture) -> &ImageTexture {
    let Texture::Image(image) = texture else { panic!("{texture:?} is no image") };
    image
}

#[test]
fn a_small_scene_means_what_it_says() {
    let scene = parse(
        r#"version = 1
        [camera]
        position = [0, 1, 4]
        look_at = [0, 1, 0]
        fov = 40
        [materials.gold]
        type = "conductor"
        metal = "gold"
        roughness = 0.2
        [[objects]]
        mesh = "bunny.ply"
        material = "gold"
        transform = [{ scale = 2 }, { translate = [0, 0.1, 0] }]
        [[objects]]
        sphere = { center = [0, 3, 0], radius = 0.2 }
        emission = [40, 36, 30]"#,
    );
    let gold = Model::Conductor {
        metal: Metal { eta: Color([0.14304, 0.37531, 1.44205]), k: Color([3.983, 2.38556, 1.60336]) },
        color: Texture::grey(1.0),
        roughness: Roughness { u: Texture::grey(0.2), v: None, distribution: Distribution::Ggx },
    };
    let bunny = Object {
        material: Some(MaterialRef::Named("gold".into())),
        transform: glam::DAffine3::from_cols_array(&[2., 0., 0., 0., 2., 0., 0., 0., 2., 0., 0.1, 0.]).into(),
        ..Shape::Mesh { mesh: Asset::file("bunny.ply"), index: 0, shading: Shading::Smooth, flip_v: false }.into()
    };
    let lamp = Object {
        emission: Some(Texture::Constant(Color([40.0, 36.0, 30.0]))),
        ..Shape::Sphere { center: Vec3::new(0.0, 3.0, 0.0), radius: 0.2 }.into()
    };
    let expected = Scene {
        camera: Camera { position: Vec3::new(0.0, 1.0, 4.0), look_at: Vec3::Y, ..Camera::default() },
        materials: [("gold".into(), gold.into())].into(),
        objects: vec![bunny, lamp],
        ..Scene::default()
    };
    assert_eq!(scene, expected);
}

#[test]
fn everything_has_a_default() {
    assert_eq!(parse(""), Scene::default());
    assert_eq!(material(""), Model::Diffuse { color: Texture::grey(0.5) }.into());
    for shape in ["sphere", "rectangle", "disk", "cube", "cylinder"] {
        parse(&format!("[[objects]]\n{shape} = {{}}")).validate().unwrap();
    }
    for light in ["point", "spot", "directional"] {
        parse(&format!("[[lights]]\ntype = '{light}'")).validate().unwrap();
    }
}

#[test]
fn a_written_scene_reads_back_the_same() {
    let scene = parse(EVERYTHING);
    scene.validate().unwrap();
    assert_eq!(scene.sampler.seed, u64::MAX);
    assert_eq!(parse(&scene.to_toml().unwrap()), scene);

    let with_files = parse("environment.image = 'a\\b.exr'\n[[objects]]\nmesh = 'é.ply'\nemission = 'c.png'");
    assert_eq!(parse(&with_files.to_toml().unwrap()), with_files);
}

#[test]
fn transform_steps_act_in_order_and_turn_counter_clockwise() {
    for (steps, expected) in [
        ("{ translate = [1, 0, 0] }, { scale = 2 }", [4.0, 4.0, 6.0]),
        ("{ scale = [2, 1, -1] }, { translate = [1, 0, 0] }", [3.0, 2.0, -3.0]),
        ("{ rotate_x = 90 }", [1.0, -3.0, 2.0]),
        ("{ rotate_y = 90 }", [3.0, 2.0, -1.0]),
        ("{ rotate_z = 90 }", [-2.0, 1.0, 3.0]),
        ("{ rotate = { axis = [5, 5, 5], angle = 120 } }", [3.0, 1.0, 2.0]),
        ("{ look_at = { from = [10, 0, 0], to = [20, 0, 0] } }", [13.0, 2.0, -1.0]),
        ("{ look_at = { from = [0, 5, 0] } }", [1.0, 2.0, 2.0]),
        ("{ matrix = [0, 1, 0, 10, 0, 0, 1, 20, 1, 0, 0, 30, 0, 0, 0, 1] }", [12.0, 23.0, 31.0]),
    ] {
        let matrix = parse(&format!("camera.transform = [{steps}]")).camera.transform.matrix();
        let moved = matrix.transform_point3(DVec3::new(1.0, 2.0, 3.0));
        assert!(moved.abs_diff_eq(expected.into(), 1e-12), "{steps} gave {moved}");
    }
}

#[test]
fn uv_steps_act_in_order() {
    let steps = "[{ translate = [1, 0] }, { scale = [2, 3] }, { rotate = 90 }, { matrix = [[1, 1, 0], [0, 1, 10]] }]";
    let opacity = material(&format!("opacity = {{ image = 'a.png', uv_transform = {steps} }}")).opacity;
    assert!(image(&opacity).uv_transform.transform_point2(Vec2::ONE).abs_diff_eq(Vec2::new(1.0, 14.0), 1e-5));
}

#[test]
fn images_of_numbers_are_raw_and_images_of_colours_are_not() {
    let metal = material(
        "type = 'conductor'\ncolor = 'c.png'\nroughness = 'r.png'\nroughness_v = { image = 'v.png', raw = false }\n\
         opacity = { type = 'checkerboard', odd = 'o.png' }\nrelief = { type = 'normal_map', normals = 'n.png' }",
    );
    let Material {
        model: Model::Conductor { color, roughness: Roughness { u, v: Some(v), .. }, .. },
        opacity: Texture::Checkerboard(board),
        relief: Some(Relief::NormalMap { normals, strength: 1.0, follow_v: true, mirror_back: false }),
        ..
    } = &metal
    else {
        panic!("{metal:?}")
    };
    assert_eq!([color, u, v, &board.odd, normals].map(|texture| image(texture).raw), [false, true, false, true, true]);
}

#[test]
fn optical_constants_have_friendly_names() {
    assert_eq!(Metal::named("Aluminum"), Metal::named("Al"));
    assert_eq!(Metal::named("aluminium").unwrap().k, Color([9.22381, 6.2695, 4.837]));
    assert_eq!(Metal::named("Hg_palik"), Metal::named("mercury"));
    assert_ne!(Metal::named("Cu_palik"), Metal::named("copper"));
    assert_eq!(named_ior("Fused_Quartz"), Ok(1.458));
}

#[test]
fn every_asset_is_found_under_the_key_that_it_was_written_with() {
    let mut scene = parse(
        r#"environment.image = "environment.image"
        lights = [{ type = "spot", texture = "lights.0.texture.image" }]
        groups.g = [{ mesh = "groups.g.0.mesh", emission = "groups.g.0.emission.image" }]
        [[objects]]
        disk = {}
        [objects.material]
        type = "mix"
        weight = { type = "checkerboard", even = "objects.0.material.weight.even.image" }
        first = { type = "plastic", specular = "objects.0.material.first.specular.image" }
        second = { type = "dielectric", roughness_v = "objects.0.material.second.roughness_v.image" }
        relief = { type = "bump", height = "objects.0.material.relief.height.image" }"#,
    );
    let assets = scene.assets_mut();
    assert_eq!(assets.len(), 8);
    for (key, asset) in assets {
        assert_eq!(key.to_string(), asset.path().to_string_lossy());
    }
}

#[test]
fn the_manuals_examples_are_valid_scenes() {
    let manual =
        concat!(include_str!("../../../../docs/scene-format.md"), include_str!("../../../../docs/animation.md"));
    let examples: Vec<&str> = manual.split("```toml").skip(1).filter_map(|rest| rest.split("```").next()).collect();
    assert!(examples.len() >= 3);
    examples.into_iter().for_each(|example| parse(example).validate().unwrap());
}
