//! The files that `render` writes, and those that it must not.

use std::fs;

use crate::support::{Folder, assert_near};

#[test]
fn default_pictures_are_named_after_the_scene_in_the_current_folder() {
    let folder = Folder::with_room();
    fs::create_dir(folder.path("scenes")).unwrap();
    fs::rename(folder.path("room.xml"), folder.path("scenes/my café v1.2.XML")).unwrap();
    folder.succeed("render 'scenes/my café v1.2.XML'");
    assert_eq!(folder.files(), ["my café v1.2.exr", "my café v1.2.png", "scenes"]);
}

#[test]
fn every_format_holds_the_same_picture() {
    let folder = Folder::with_room();
    folder.succeed("render room.xml --spp 64 -o a.exr -o a.pfm -o a.hdr -o a.PNG -o a.jpg");
    let exact = folder.picture("a.exr");
    assert_eq!(exact, folder.picture("a.pfm"));
    for (pixel, stored) in exact.pixels().iter().zip(folder.picture("a.hdr").pixels()) {
        let step = f64::from(pixel.iter().copied().fold(0.0, f32::max)) / 128.0;
        (0..3).for_each(|channel| assert_near(stored[channel].into(), pixel[channel].into(), step));
    }

    let code = |&linear: &f32| {
        let linear = f64::from(linear.min(1.0));
        255.0 * if linear < 0.0031308 { 12.92 * linear } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
    };
    let errors = |name: &str| -> Vec<f64> {
        let stored = image::open(folder.path(name)).unwrap().into_rgb8().into_raw();
        exact.pixels().as_flattened().iter().map(code).zip(stored).map(|(a, b)| (a - f64::from(b)).abs()).collect()
    };
    assert!(errors("a.PNG").iter().all(|&error| error < 0.501));
    assert!(errors("a.jpg").iter().sum::<f64>() < 3.0 * (48 * 36 * 3) as f64);
}

#[test]
fn a_bad_output_is_found_before_the_scene_is_read() {
    let folder = Folder::new();
    fs::create_dir(folder.path("folder.png")).unwrap();
    folder.write("kept.exr", "old");
    let mut permissions = fs::metadata(folder.path("kept.exr")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(folder.path("kept.exr"), permissions).unwrap();
    for (flags, status, text) in [
        ("-o out.tiff", 2, ".exr, .pfm"),
        ("-o out", 2, ".exr, .pfm"),
        ("-o absent.xml", 2, ".exr, .pfm"),
        ("--stats absent.xml", 2, ".json"),
        ("-o good.png -o nowhere/out.png", 1, "nowhere/out.png"),
        ("--stats nowhere/stats.json", 1, "nowhere/stats.json"),
        ("-o folder.png", 1, "folder.png"),
        ("-o kept.exr", 1, "read-only"),
    ] {
        folder.refuse(&format!("render absent.xml {flags}"), status, text);
    }
}

#[test]
fn a_texture_is_never_replaced() {
    for (name, written) in [("scene.png", "scene.png"), ("Scene.PNG", "scene.png")] {
        let folder = Folder::with_case("png-grey-alpha");
        let texture = folder.bytes("t.png");
        fs::rename(folder.path("t.png"), folder.path(name)).unwrap();
        folder.write("scene.xml", folder.text("scene.xml").replace("t.png", written));
        folder.refuse("render scene.xml -o ./scene.png", 1, "replace the input");
        folder.succeed("render scene.xml");
        assert!(folder.files().iter().filter(|file| *file != name).eq([
            "scene-render.exr",
            "scene-render.png",
            "scene.xml"
        ]));
        assert_eq!(folder.bytes(name), texture);
    }
}

#[test]
fn a_texture_that_goes_unused_is_not_replaced_either() {
    let folder = Folder::with_case("png-grey-alpha");
    let texture = folder.bytes("t.png");
    folder.write("scene.png", &texture);
    let unused = r#"<texture type="bitmap" id="spare"><string name="filename" value="scene.png"/></texture></scene>"#;
    folder.write("scene.xml", folder.text("scene.xml").replace("</scene>", unused));
    folder.succeed("render scene.xml");
    folder.refuse("render scene.xml --set objects.0.material= -o t.png", 1, "replace the input");
    assert!(folder.bytes("scene.png") == texture && folder.bytes("t.png") == texture);
}

#[cfg(unix)]
#[test]
fn a_link_to_an_input_is_refused() {
    let folder = Folder::with_case("png-grey-alpha");
    std::os::unix::fs::symlink("t.png", folder.path("link.png")).unwrap();
    std::os::unix::fs::symlink("scene.xml", folder.path("link.json")).unwrap();
    folder.refuse("render scene.xml -o link.png", 1, "replace the input");
    folder.refuse("render scene.xml --stats link.json", 1, "replace the input");
}
