use std::fs;

use crate::support::{Folder, case};

/// Every kind of data that a scene can hold without a file.
const EMBEDDED: &str = r#"
cameras = [{ name = "near", position = [0, 0, 3] }, { name = "far" }]
display.tone_map = "agx"
environment.image = { width = 2, height = 1, pixels.f32 = [[0.1, 2, 3, 1], [4, 0.5, 0.6, 0.5]] }
media.smoke.density.grid = { size = [2, 1, 1], values = [0.25, 1] }
materials."../../up".color.image = { width = 1, height = 1, pixels.u8 = [[1, 2, 3, 4]] }
materials.NUL.color.image = { width = 1, height = 1, pixels.u16 = [[1, 2, 300, 4]] }
[[objects]]
name = "NUL"
material = "NUL"
[objects.mesh]
positions = [[0, 0, 0], [1, 0, 0], [0, 1, 0.1]]
normals = [[0, 0, 2], [0, 0, 0], [0, 0.1, 1]]
ws = [1, 2, 3]
more_uvs = [[], [[0, 0], [1, 0], [0, 0.3]]]
colors = [[0.1, 0.2, 3, 0.4], [1, 1, 1, 1], [0, 0, 0, 0]]
triangles = [[0, 1, 2], [2, 2, 1]]
[[objects]]
name = "nul"
mesh = { positions = [], triangles = [] }
"#;

fn without_paths(folder: &Folder, name: &str) -> etendue::Scene {
    let mut scene = etendue::load(folder.path(name)).unwrap().scene;
    scene.assets_mut().into_iter().for_each(|(_, mut asset)| asset.path_mut().clear());
    scene
}

#[test]
fn embedded_data_comes_back_exactly_from_files_with_safe_names() {
    let folder = Folder::new();
    folder.write("a.toml", EMBEDDED);
    folder.succeed("convert a.toml 'my b.toml'");
    assert_eq!(without_paths(&folder, "my b.toml"), without_paths(&folder, "a.toml"));
    let mut names: Vec<_> =
        fs::read_dir(folder.path("my_b_files")).unwrap().map(|file| file.unwrap().file_name()).collect();
    names.sort();
    assert_eq!(names, ["NUL-color.png", "NUL_.ply", "environment.exr", "media.vol", "nul_-2.ply", "up-color.png"]);
}

#[test]
fn a_converted_scene_gives_the_same_pixels_wherever_it_is_moved() {
    let folder = Folder::with_room();
    let cases =
        ["mtl-paths/cube.obj", "ply-big-endian/mesh.ply", "saved-on-windows/scene.xml", "lamp-mirrored/scene.xml"];
    for scene in cases.map(case).into_iter().chain(["room.xml".into()]) {
        fs::create_dir(folder.path("here")).unwrap();
        folder.succeed(&format!("convert {scene} here/out.toml --size 24x16"));
        fs::rename(folder.path("here"), folder.path("there")).unwrap();
        folder.succeed(&format!("render {scene} --size 24x16 --spp 2 --device cpu -o a.pfm"));
        folder.succeed("render there/out.toml --spp 2 --device cpu -o b.pfm");
        assert!(folder.bytes("a.pfm") == folder.bytes("b.pfm"), "{scene}");
        fs::remove_dir_all(folder.path("there")).unwrap();
    }
}

#[test]
fn nothing_is_replaced_unasked_and_an_input_never() {
    let folder = Folder::new();
    folder.write("a.toml", EMBEDDED);
    folder.refuse("convert a.toml ./a.toml --force", 1, "input's files");
    folder.refuse("convert a.toml b.xml", 2, ".toml");
    folder.refuse("convert a.toml absent/b.toml", 1, "absent");
    folder.succeed("convert a.toml b.toml");
    folder.refuse("convert a.toml b.toml", 1, "--force");
    folder.succeed("convert a.toml b.toml --force");
    fs::rename(folder.path("b.toml"), folder.path("c.toml")).unwrap();
    folder.refuse("convert a.toml b.toml", 1, "b_files");
    folder.refuse("convert c.toml b.toml --force", 1, "input's files");
}

#[test]
fn exposure_and_tone_maps_change_only_pictures_for_display() {
    let folder = Folder::new();
    folder.write("a.toml", "environment.radiance = 0.72\ndisplay = { exposure = -2, tone_map = 'agx' }");
    // Middle grey is at the middle of AgX's range, and loses 0.04 in PBR Neutral.
    for (flags, code) in [
        ("", 127.5),
        ("--tone-map srgb", 118.0),
        ("--tone-map neutral", 105.0),
        ("--tone-map srgb --exposure -1", 162.0),
    ] {
        folder.succeed(&format!("render a.toml --size 1x1 --spp 1 -o a.png -o a.exr {flags}"));
        let etendue::scene::Pixels::U8(pixels) = etendue::read_image(&folder.path("a.png")).unwrap().pixels else {
            panic!()
        };
        assert!((f32::from(pixels[0][1]) - code).abs() <= 0.5, "{flags}: {pixels:?}");
        assert_eq!(folder.picture("a.exr").pixels(), [[0.72; 3]]);
    }
    folder.refuse("render a.toml --exposure nan", 2, "display.exposure");
}
