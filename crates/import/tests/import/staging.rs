use std::io::Write;

use etendue_import::{Error, Loaded, Request, load, load_with};
use etendue_scene::Scene;
use glam::{DVec2, DVec3};

use crate::support::*;

fn with_camera(path: &std::path::Path, camera: &str, overrides: &[(&str, &str)]) -> Result<Loaded, Error> {
    let overrides = overrides.iter().map(|&(key, value)| (key.into(), value.into())).collect();
    load_with(path, &Request { camera: Some(camera.into()), overrides, ..Request::default() })
}

/// The box around points in the picture, whose edges are at ±1.
fn in_picture(scene: &Scene, points: impl IntoIterator<Item = DVec3>) -> [DVec2; 2] {
    let film = DVec2::new(scene.film.width.into(), scene.film.height.into());
    let reach = film / film.min_element() * (f64::from(scene.camera.fov) / 2.0).to_radians().tan();
    let seen = points.into_iter().map(|point| {
        let point = scene.camera.to_world().inverse().transform_point3(point);
        assert!(point.z > 0.0);
        point.truncate() / point.z / reach
    });
    seen.fold([DVec2::MAX, DVec2::MIN], |[low, high], point| [low.min(point), high.max(point)])
}

#[track_caller]
fn assert_fills(scene: &Scene, points: impl IntoIterator<Item = DVec3>) {
    let [low, high] = in_picture(scene, points);
    assert!(
        (high.max(-low).max_element() - 0.86).abs() < 0.01 && (low + high).abs().max_element() < 0.01,
        "{low} {high}"
    );
}

fn corners(center: DVec3, size: DVec3) -> [DVec3; 8] {
    std::array::from_fn(|bits| {
        center + size * DVec3::from([1, 2, 4].map(|bit| if bits & bit == 0 { -0.5 } else { 0.5 }))
    })
}

#[test]
fn framing_fills_any_picture_with_any_box() {
    let (folder, mut random) = (Folder::new(), fastrand::Rng::with_seed(1));
    for _ in 0..50 {
        let scale = 10_f64.powi(random.i32(-4..5));
        let [center, size] = [(); 2].map(|()| DVec3::from([(); 3].map(|()| 0.1 + 3.0 * random.f64())) * scale);
        let text = format!(
            "groups.a = [{{ cube.size = {size} }}]\ninstances = [{{ group = 'a', transform.translate = {center} }}]"
        );
        let [width, height] = [(); 2].map(|()| random.u32(50..400).to_string());
        let overrides =
            [("film.width", &*width), ("film.height", &*height), ("camera.fov", ["15", "40"][random.usize(..2)])];
        let scene = with_camera(&folder.write("a.toml", text), "auto", &overrides).unwrap().scene;
        assert_fills(&scene, corners(center, size));
        assert!((scene.camera.position - scene.camera.look_at).min_element() > 0.0);
    }
}

#[test]
fn framing_leaves_out_strays_and_unused_vertices() {
    let folder = Folder::new();
    let cubes: String =
        (0..8).map(|x| format!("[[objects]]\ncube = {{}}\ntransform.translate = [{x}, 0, 0]\n")).collect();
    let stray =
        "[[objects]]\nmesh = { positions = [[1, 0, 0], [1, 1, 0], [1e5, 0, 0], [0, 20, 0]], triangles = [[0, 1, 2]] }";
    let scene = with_camera(&folder.write("a.toml", cubes + stray), "auto", &[]).unwrap().scene;
    assert_fills(&scene, corners(DVec3::X * 3.5, DVec3::new(9.0, 2.0, 2.0)));
}

#[test]
fn framing_takes_any_axis_as_up() {
    let folder = Folder::new();
    for up in [DVec3::X, DVec3::Y, DVec3::Z, DVec3::NEG_Z] {
        let frame = |shape: &str| {
            let path = folder.write("a.toml", format!("[[objects]]\n{shape} = {{}}"));
            with_camera(&path, "auto", &[("camera.up", &up.to_string())]).unwrap().scene
        };
        let scene = frame("cube");
        assert_fills(&scene, corners(DVec3::ZERO, DVec3::splat(2.0)));
        assert!(scene.camera.up == up.as_vec3() && scene.camera.position.as_dvec3().dot(up) > 1.0);
        assert_fills(&frame("rectangle"), corners(DVec3::ZERO, DVec3::new(2.0, 2.0, 0.0)));
    }
}

#[test]
fn a_flat_model_faces_the_camera() {
    let folder = Folder::new();
    for (turn, normal) in [("x = -90", [0.0, 1.0, 0.0]), ("y = 180", [0.0, 0.0, -1.0]), ("y = 30", [0.5, 0.0, 0.866])] {
        let path = folder.write("a.toml", format!("[[objects]]\nrectangle = {{}}\ntransform.rotate_{turn}"));
        let camera = with_camera(&path, "auto", &[]).unwrap().scene.camera;
        assert_near((camera.position - camera.look_at).normalize(), normal, 1e-3);
    }
}

#[test]
fn cameras_are_chosen_by_name_or_number() {
    let path = Folder::new();
    let path = &path.write("a.toml", "cameras = [{ fov = 10 }, { name = 'Side', fov = 20 }, { name = '0', fov = 30 }]");
    assert_eq!(load(path, &[]).unwrap().scene.camera.fov, 10.0);
    for (wanted, fov) in [("side", 20.0), ("1", 20.0), ("0", 30.0)] {
        let Loaded { scene, cameras, .. } = with_camera(path, wanted, &[]).unwrap();
        assert_eq!((scene.camera.fov, scene.cameras.len(), cameras[1].as_deref()), (fov, 2, Some("Side")));
    }
    assert_refused(with_camera(path, "3", &[]), &["no camera `3`", "0, 1 `Side`, 2 `0`, `auto`"]);
}

#[test]
fn each_sensor_brings_its_film() {
    let folder = Folder::new();
    let text = "<scene version='3.0.0'><sensor type='perspective'><film type='hdrfilm'><integer name='width' value='7'/>\
                </film></sensor><sensor type='orthographic' id='top'/></scene>";
    let path = folder.write("a.xml", text);
    assert_eq!(["0", "top"].map(|name| with_camera(&path, name, &[]).unwrap().scene.film.width), [7, 768]);
}

#[test]
fn an_environment_replaces_the_sky() {
    let folder = Folder::new();
    let path = folder.write("a.toml", "environment = { radiance = 3, daylight = {} }");
    let with = |image| load_with(&path, &Request { environment: Some(image), ..Request::default() });
    let sky = folder.write("sky.pfm", [b"Pf 1 1 -1\n".as_slice(), &2_f32.to_le_bytes()].concat());
    let Loaded { scene, files, .. } = with(sky.clone()).unwrap();
    let environment = scene.environment.unwrap();
    assert!(environment.daylight.is_none() && environment.radiance.0 == [1.0; 3] && environment.image.is_some());
    assert!(files.contains(&sky.canonicalize().unwrap()));
    assert_refused(with("absent.exr".into()), &["cannot read absent.exr"]);
}

#[test]
fn packed_files_are_unpacked_unless_they_are_bombs() {
    let pack = |bytes: &[u8]| {
        let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
        packer.write_all(bytes).unwrap();
        packer.finish().unwrap()
    };
    let folder = Folder::new();
    assert_eq!(load(&folder.write("a.TOML.GZ", pack(b"film.width = 9")), &[]).unwrap().scene.film.width, 9);
    assert_refused(
        load(&folder.write("b.toml.gz", pack(&[b' '; 1 << 20]).repeat(65)), &[]),
        &["b.toml.gz", "100 times"],
    );
}
