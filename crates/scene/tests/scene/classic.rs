//! The classic materials, procedural textures and skies.

use etendue_scene::{Invalid, Key, Scene};

use crate::parse;

const CLASSIC: &str = include_str!("classic.toml");

fn with(key: &str, value: &str) -> Result<Scene, Invalid> {
    let mut scene = parse(CLASSIC);
    scene.set(&Key::parse(key).unwrap(), value).map(|()| scene)
}

#[test]
fn they_read_back_the_same() {
    let scene = parse(CLASSIC);
    scene.validate().unwrap();
    assert_eq!(parse(&scene.to_toml().unwrap()), scene);
}

#[test]
fn each_bad_value_is_reported_under_its_key() {
    for (key, value) in [
        ("materials.phong.exponent", "-1"),
        ("materials.phong.color.size", "0"),
        ("materials.phong.color.transform", "{ scale = [1, 0, 1] }"),
        ("materials.ward.roughness_v", "nan"),
        ("materials.ward.color.c", "[0, 0]"),
        ("materials.ward.color.iterations", "10001"),
        ("materials.ward.color.zoom", "0"),
        ("materials.cook.opacity.outside", "2"),
        ("materials.bottle.tint", "1.1"),
        ("materials.bottle.tint_distance", "0"),
        ("materials.marble.mirror", "-0.1"),
        ("materials.marble", "{ type = 'weighted', diffuse = 0.6, mirror = 0.6 }"),
        ("objects.0.mesh.ws", "[1]"),
        ("environment.daylight.turbidity", "1"),
        ("environment.daylight.latitude", "91"),
        ("environment.daylight.time", "25"),
        ("environment.daylight.ground", "2"),
        ("environment.daylight", "{ elevation = 5, latitude = 0 }"),
        ("environment.daylight", "{ time = 9 }"),
        ("environment", "{ daylight = {}, image = 'a.exr' }"),
    ] {
        assert_eq!(with(key, value).unwrap().validate().map_err(|invalid| invalid.key), Err(Key::parse(key).unwrap()));
    }
}

#[test]
fn dates_and_times_are_read_as_people_write_them() {
    let (date, time) = ("environment.daylight.date", "environment.daylight.time");
    for (key, value) in
        [(date, "2024-06-21"), (date, "'2024-06-21'"), (time, "14:30"), (time, "'14:30'"), (time, "14.5")]
    {
        assert_eq!(with(key, value), Ok(parse(CLASSIC)), "{value}");
    }
    assert_eq!(with(time, "9:15").unwrap(), with(time, "9.25").unwrap());
    for (key, value) in [(date, "2023-02-29"), (date, "21.6.2024"), (date, "2024-06-21T12:00:00"), (time, "2:30 pm")] {
        assert!(with(key, value).unwrap_err().cause.contains("such as"), "{value}");
    }
}

#[test]
fn a_square_sky_must_name_its_layout() {
    let sky = |width: usize, layout: &str| {
        let pixels = "[0, 0, 0, 0],".repeat(8 * width);
        parse(&format!("[environment]\n{layout}\nimage = {{ width = {width}, height = 8, pixels.u8 = [{pixels}] }}"))
    };
    for width in [7, 8, 9] {
        assert!(sky(width, "").validate().unwrap_err().cause.contains("`environment.layout`"));
        assert_eq!(sky(width, "layout = 'lat_long'").validate(), Ok(()));
    }
    assert_eq!(sky(16, "").validate(), Ok(()));
}

#[test]
fn their_pictures_are_found() {
    let mut scene = parse(
        r#"[materials]
        a = { type = "phong", color = { type = "julia", outside = "materials.a.color.outside.image" } }
        b = { type = "ward", roughness_v = { type = "solid_checkerboard", odd = "materials.b.roughness_v.odd.image" } }
        c = { type = "cook_torrance", roughness = "materials.c.roughness.image" }
        d = { type = "weighted", transmittance = "materials.d.transmittance.image" }"#,
    );
    let assets = scene.assets_mut();
    assert_eq!(assets.len(), 4);
    assert!(assets.iter().all(|(key, asset)| key.to_string() == asset.path().to_string_lossy()));
}
