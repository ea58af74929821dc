//! `--frames` and `--turntable`.

use std::fs;

use crate::support::Folder;

const SPIN: &str = "
    film = { width = 16, height = 12 }
    sampler.spp = 4
    animation.shutter = 0.5
    environment = {}
    [[objects]]
    cube = { size = [2, 1, 0.5] }
    keyframes = [{ frame = 0 }, { frame = 12, transform.rotate_z = 180 }]";

fn with_spin() -> Folder {
    let folder = Folder::new();
    folder.write("take #1.toml", SPIN);
    folder
}

#[test]
fn a_sequence_is_numbered_and_each_frame_is_the_still_of_that_number() {
    let folder = with_spin();
    folder.succeed("render 'take #1.toml' --frames 9..10 -o a.exr -o 'b.###.x.png' --stats s.json");
    assert_eq!(folder.files(), ["a_0009.exr", "a_0010.exr", "b.009.x.png", "b.010.x.png", "s.json", "take #1.toml"]);
    assert_eq!(folder.json("s.json")["frames"], 2);
    folder.succeed("render 'take #1.toml' --set animation.frame=10 -o still.exr");
    assert_eq!(folder.picture("a_0010.exr").pixels(), folder.picture("still.exr").pixels());
    assert_ne!(folder.picture("a_0009.exr").pixels(), folder.picture("still.exr").pixels());

    let folder = with_spin();
    folder.succeed("render 'take #1.toml' --frames 3");
    assert_eq!(folder.files(), ["take #1.toml", "take #1_0003.exr", "take #1_0003.png"]);
}

#[test]
fn every_frames_file_is_tried_before_rendering() {
    let folder = with_spin();
    fs::create_dir(folder.path("a_0040.png")).unwrap();
    folder.refuse("render 'take #1.toml' --frames 1..48 -o a.png", 1, "cannot write a_0040.png");
}

#[test]
fn a_frame_does_not_replace_a_texture() {
    let folder = with_spin();
    folder.succeed("render 'take #1.toml' -o sky_0002.exr");
    folder.refuse(
        "render 'take #1.toml' --set environment.image=sky_0002.exr --frames 1..3 -o sky.exr",
        1,
        "the input",
    );
}

#[test]
fn bad_ranges_are_bad_usage() {
    let folder = with_spin();
    for (flag, text) in [
        ("--frames 5..2", "before the first"),
        ("--frames 1-5", "as in 1..48"),
        ("--frames 0..100000", "limit"),
        ("--turntable=0", "--turntable"),
    ] {
        folder.refuse(&format!("render 'take #1.toml' {flag}"), 2, text);
    }
}

#[test]
fn a_turntable_of_an_imported_scene_loops_and_can_be_split() {
    let folder = Folder::with_room();
    let render = |flags: &str| folder.succeed(&format!("render --spp 4 --size 16x16 {flags} room.xml"));
    render("-o still.exr");
    render("-o whole.exr --frames 0..3 --turntable");
    render("-o part.exr --frames 3..4 --turntable=4");
    let difference = |a: &str, b: &str| {
        let [a, b] = [a, b].map(|name| folder.picture(name).pixels().as_flattened().to_vec());
        a.iter().zip(&b).map(|(a, b)| (a - b).abs()).sum::<f32>() / b.iter().sum::<f32>()
    };
    assert!(difference("whole_0000.exr", "still.exr") < 1e-3);
    assert!(difference("whole_0001.exr", "still.exr") > 0.1);
    assert!(difference("part_0004.exr", "still.exr") < 1e-3);
    assert_eq!(folder.picture("part_0003.exr").pixels(), folder.picture("whole_0003.exr").pixels());
}
