use etendue_scene::{Key, line_of};

use crate::{EVERYTHING, parse};

#[test]
fn each_bad_value_is_reported_under_its_key() {
    for (key, value) in [
        ("camera.fov", "180"),
        ("camera.fov", "nan"),
        ("camera.look_at", "[1, 2, 3]"),
        ("camera.up", "[1, 1, 3]"),
        ("camera.position", "[1e39, 0, 0]"),
        ("camera.far", "0.5"),
        ("camera.transform", "{ scale = [1, 0, 1] }"),
        ("film", "{ width = 65535, height = 65535 }"),
        ("camera.keyframes.0.fov", "180"),
        ("camera.keyframes.0.look_at", "[1, 2, 4]"),
        ("camera.keyframes.1.up", "[nan, 0, 0]"),
        ("camera.keyframes.1.time", "0"),
        ("camera.keyframes.1.transform", "{ scale = 0 }"),
        ("animation.fps", "0"),
        ("animation.frame", "nan"),
        ("animation.shutter", "-1"),
        ("objects.1.keyframes.0", "{ frame = 0, time = 0 }"),
        ("objects.1.keyframes.1", "{}"),
        ("objects.1.keyframes.1.time", "1e8"),
        ("instances.0.keyframes.0.transform", "{ rotate_x = inf }"),
        ("lights.0.keyframes.0.frame", "inf"),
        ("environment.keyframes.0.transform", "{ scale = 0 }"),
        ("film.width", "65536"),
        ("film.height", "0"),
        ("film.filter_radius", "0"),
        ("sampler.spp", "0"),
        ("accelerator.max_depth", "65"),
        ("accelerator.leaf_size", "0"),
        ("materials.water.ior", "0"),
        ("materials.gold.roughness_v", "-1"),
        ("materials.pane.opacity", "1.5"),
        ("materials.wall.color.odd", "[0, -1, 0]"),
        ("materials.worn.first", "silver"),
        ("materials.worn.second.metal.k", "inf"),
        ("materials.paint.color.image.pixels", "{ u8 = [] }"),
        ("atmosphere", "absent"),
        ("camera.medium", "1"),
        ("media.vacuum", "{}"),
        ("media.haze.extinction", "-1"),
        ("media.haze.albedo", "[0, 1.1, 0]"),
        ("media.haze.anisotropy", "-1"),
        ("media.haze.anisotropy", "nan"),
        ("media.smoke.density.grid", "unloaded.vol"),
        ("media.smoke.density.grid.size", "[2000, 2000, 2000]"),
        ("media.smoke.density.grid.size", "[0, 1, 1]"),
        ("media.smoke.density.grid.channels", "2"),
        ("media.smoke.density.grid.values", "[1]"),
        ("media.smoke.albedo_map.grid.values.1", "-1"),
        ("media.smoke.density.transform", "{ scale = [1, 0, 1] }"),
        ("objects.1.interior", "absent"),
        ("objects.1.exterior", "absent"),
        ("objects.0.material", "absent"),
        ("objects.0.mesh", "unloaded.obj"),
        ("objects.0.mesh.triangles.0", "[0, 1, 3]"),
        ("objects.0.mesh.positions.1", "[0, nan, 0]"),
        ("objects.0.mesh.uvs", "[[0, 0]]"),
        ("objects.1.sphere.radius", "-1"),
        ("objects.1.emission", "-1"),
        ("objects.2.transform", "{ rotate = { axis = [0, 0, 0], angle = 1 } }"),
        ("objects.2.transform", "{ look_at = { to = [0, 1, 0], up = [0, 1, 0] } }"),
        ("groups.post.0.cube.size", "-1"),
        ("instances.0.group", "absent"),
        ("lights.1.inner_angle", "31"),
        ("lights.1.angle", "90"),
        ("lights.1.up", "[0, -2, 0]"),
        ("lights.2.direction", "[0, 0, 0]"),
        ("environment.transform", "{ scale = 0 }"),
    ] {
        let (key, mut scene) = (Key::parse(key).unwrap(), parse(EVERYTHING));
        scene.set(&key, value).unwrap();
        assert_eq!(scene.validate().map_err(|invalid| invalid.key), Err(key), "{value}");
    }
}

#[test]
fn a_material_loop_is_refused() {
    let scene =
        parse("materials.a = { type = 'mix', first = {}, second = { type = 'sides', front = {}, back = 'a' } }");
    assert!(scene.validate().unwrap_err().cause.contains("`a` contains itself"));
}

#[test]
fn a_material_expands_to_at_most_64_models() {
    let doubled = |times: usize| {
        let mix = |n| format!("materials.m{} = {{ type = 'mix', first = 'm{n}', second = 'm{n}' }}\n", n + 1);
        parse(&format!("materials.m0 = {{}}\n{}", (0..times).map(mix).collect::<String>()))
    };
    assert_eq!(doubled(6).validate(), Ok(()));
    for times in [7, 200] {
        assert!(doubled(times).validate().unwrap_err().cause.contains("more than 64"));
    }
}

#[test]
fn at_most_8_checkerboards_nest() {
    let nested = |depth| {
        parse(&format!("materials.a.color = {}1{}", "{ type = 'checkerboard', odd = ".repeat(depth), "}".repeat(depth)))
    };
    assert_eq!(nested(8).validate(), Ok(()));
    assert!(nested(9).validate().is_err());
}

#[test]
fn a_key_is_traced_to_its_line_or_that_of_its_table() {
    let text = "[[objects]]\ndisk = {}\n\n[[objects]]\nname = 'a'\nsphere = { radius = -1 }";
    let line = |key| line_of(text, &Key::parse(key).unwrap());
    assert_eq!([line("objects.1.sphere.radius"), line("objects.1.material"), line("camera")], [Some(6), Some(4), None]);
}
