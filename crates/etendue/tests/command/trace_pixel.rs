//! `etendue render --trace-pixel`.

use crate::support::{Folder, assert_near};

/// The first number in the brackets that follow `word`, on each line that has it.
fn after(text: &str, word: &str) -> Vec<f64> {
    let first = |line: &str| line.split_once(&format!("{word} ("))?.1.split(',').next()?.parse().ok();
    text.lines().filter_map(first).collect()
}

#[test]
fn the_paths_are_those_of_the_render_and_their_terms_add_up() {
    let folder = Folder::with_room();
    let flags = "render room.xml --size 16x12 --spp 9 --set sampler.type=stratified --set integrator.shadow_rays=2";
    let (text, _) = folder.succeed(&format!("{flags} --trace-pixel 5,9"));
    assert_eq!(folder.files(), ["room.xml"]);
    folder.succeed(&format!("{flags} -o out.exr --device cpu"));
    let pixel = f64::from(folder.picture("out.exr").pixels()[9 * 16 + 5][0]);
    assert!(pixel > 0.0);
    assert_near(after(&text, "5,9:")[0] / pixel, 1.0, 1e-3);
    assert_near(after(&text, "adds").iter().sum::<f64>() / 9.0 / pixel, 1.0, 1e-3);
}

#[test]
fn a_vertex_shows_its_object_material_densities_and_weights() {
    let folder = Folder::new();
    let scene = "film = { width = 1, height = 1 }\nsampler = { type = 'center' }\nmaterials.paint = { color = 0.5 }\n\
                 objects = [{ name = 'wall', rectangle = {}, material = 'paint' }]\n\
                 lights = [{ type = 'point', position = [0, 0, 2], intensity = 8 }]";
    folder.write("wall.toml", scene);
    let (text, _) = folder.succeed("render wall.toml --trace-pixel 0,0 --spp 1");
    for expected in [
        "vertex 1: wall, material paint, model Diffuse",
        "distance 5, position (0, 0, 0), normal (0, 0, 1), uv (0.5, 0.5)",
        "a point light (chance 1), towards (0, 0, 1), bsdf·cos (0.1592,",
        "light pdf delta, bounce pdf 0.3183, MIS weight 1; adds (0.3183,",
        "weight (0.5, 0.5, 0.5), survival 1; goes on",
    ] {
        assert!(text.contains(expected), "no `{expected}` in:\n{text}");
    }
}

#[test]
fn a_pixel_outside_the_picture_is_bad_usage() {
    let folder = Folder::with_room();
    folder.refuse("render room.xml --size 16x12 --trace-pixel 16,0", 2, "outside the 16x12 picture");
    folder.refuse("render room.xml --trace-pixel 7", 2, "a column and a row");
}
