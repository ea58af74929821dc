//! What the flags of `render` do to the picture, and what it reports.

use std::process::Stdio;

use crate::support::{Folder, assert_near, case, mean};

fn room(flags: &str) -> Vec<u8> {
    let folder = Folder::with_room();
    folder.succeed(&format!("render room.xml -o out.pfm {flags}"));
    folder.bytes("out.pfm")
}

#[test]
fn the_picture_depends_on_the_seed_and_not_on_the_threads() {
    let flags = "--size 131x77 --spp 37";
    let picture = room(&format!("{flags} --threads 1"));
    assert!(picture == room(&format!("{flags} --threads 2")));
    assert!(picture == room(&format!("{flags} --threads 5")));
    assert!(picture != room(&format!("{flags} --seed 1")));
}

#[test]
fn a_flag_changes_only_what_it_names() {
    let as_it_is = room("");
    assert!(as_it_is == room("--integrator path --size 48x36 --spp 8 --seed 0 --max-bounces 7"));
    assert!(as_it_is != room("--max-bounces 1"));
    assert!(room("--max-bounces 1") == room("--set integrator.max_bounces=1"));
    assert!(room("--max-bounces 1") == room("--max-bounces 1 --set integrator.max_bounces=3"));
    assert!(room("--spp 3") == room("--set sampler.spp=3"));
}

#[test]
fn another_filter_has_its_own_radius() {
    assert!(room("--filter box") == room("--set film.filter=box --set film.filter_radius=0.5"));
    assert!(room("--filter box") != room("--filter box --set film.filter_radius=2"));
}

#[test]
fn another_size_keeps_the_axis_of_the_field_of_view() {
    // The room's field of view spans its width, so a taller picture shows the same rows in its middle.
    let folder = Folder::with_room();
    folder.succeed("render room.xml --spp 256 --size 32x8 -o low.exr");
    folder.succeed("render room.xml --spp 256 --size 32x64 -o tall.exr");
    let (low, tall) = (folder.picture("low.exr"), folder.picture("tall.exr"));
    let middle = mean(&tall.pixels()[28 * 32..36 * 32]);
    (0..3).for_each(|channel| assert_near(mean(low.pixels())[channel], middle[channel], 0.03 * middle[channel]));
}

#[test]
fn the_statistics_describe_the_render() {
    let folder = Folder::new();
    let furnace = case("furnace/scene.xml");
    folder.succeed(&format!("render {furnace} --size 10x6 --spp 5 --max-bounces 0 --device cpu --stats stats.json"));
    let stats = folder.json("stats.json");
    let expected = serde_json::json!({
        "width": 10, "height": 6, "spp": 5, "device": "cpu", "integrator": "path", "triangles": 12, "rays": 300,
        "non_finite_samples": 0, "interrupted": false,
    });
    expected.as_object().unwrap().iter().for_each(|(key, value)| assert_eq!(&stats[key], value, "{key}"));
    for key in ["load_seconds", "build_seconds", "render_seconds"] {
        assert!(stats[key].as_f64().unwrap() > 0.0);
    }
    if cfg!(target_os = "linux") {
        assert!((1 << 20..1 << 30).contains(&stats["peak_memory_bytes"].as_u64().unwrap()));
    }
}

#[test]
fn a_time_replaces_the_sample_count() {
    let folder = Folder::new();
    let furnace = case("furnace/scene.xml");
    folder.succeed(&format!("render {furnace} --time 0.2 --set sampler.spp=4000000000 --stats stats.json"));
    assert!((1.0..4e9).contains(&folder.json("stats.json")["spp"].as_f64().unwrap()));
    assert_near(mean(folder.picture("scene.exr").pixels())[0], 2.0, 0.2);
}

#[test]
fn bad_usage_is_status_2_and_bad_input_is_status_1() {
    let folder = Folder::with_room();
    for (flags, text) in [
        ("--spp 0", "--spp"),
        ("--spp 4 --time 1", "--time"),
        ("--time nan", "--time"),
        ("--time 1e300", "--time"),
        ("--size 100", "1920x1080"),
        ("--size 0x5", "--size"),
        ("--size 70000x1", "limit"),
        ("--threads 0", "--threads"),
        ("--device abacus", "cuda"),
        ("--filter sharp", "gaussian"),
        ("--integrator guess", "path"),
        ("--set camera.fov", "KEY=VALUE"),
        ("--set camera.fvo=30", "fov"),
        ("--set camera.fov=wide", "camera.fov"),
        ("--set camera.fov=200", "180"),
    ] {
        folder.refuse(&format!("render room.xml {flags}"), 2, text);
    }
    folder.write("broken.xml", "<scene version='3.0.0'>\n\n<shape type='teapot'/></scene>");
    folder.refuse("render broken.xml", 1, "broken.xml:3");
    folder.refuse("render absent.xml", 1, "absent.xml");
}

#[test]
fn a_log_gets_plain_lines_and_quiet_leaves_only_warnings() {
    let folder = Folder::with_room();
    folder.write("room.xml", folder.text("room.xml").replace("\"independent\"", "\"multijitter\""));
    let (stdout, stderr) = folder.succeed("render room.xml --time 0.3");
    assert!(stdout.is_empty() && stderr.contains("Wrote room.png"));
    assert!(!stderr.contains(['\x1b', '\r']));
    let (_, stderr) = folder.succeed("render room.xml --quiet");
    assert!(stderr.starts_with("warning: room.xml:") && stderr.lines().count() == 1, "{stderr}");
}

#[test]
fn closed_pipes_do_not_stop_it() {
    let folder = Folder::with_room();
    for (arguments, status) in [("render room.xml", 0), ("info room.xml", 0), ("--help", 0), ("render absent.xml", 1)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = folder.command(arguments);
        command.stdin(Stdio::null()).stdout(writer.try_clone().unwrap()).stderr(writer);
        assert_eq!(command.status().unwrap().code(), Some(status), "{arguments}");
    }
    assert_eq!(folder.files(), ["room.exr", "room.png", "room.xml"]);
}

#[cfg(unix)]
#[test]
fn a_terminal_gets_a_bar_with_the_time_left() {
    use std::io::Read;

    let (folder, terminal) = (Folder::with_room(), nix::pty::openpty(None, None).unwrap());
    let arguments = "render room.xml --time 1";
    let mut child = folder.command(arguments).env("TERM", "xterm").stderr(terminal.slave).spawn().unwrap();
    let mut shown = Vec::new();
    // On Linux the end of a terminal is an error.
    _ = std::fs::File::from(terminal.master).read_to_end(&mut shown);
    assert!(child.wait().unwrap().success());
    let shown = String::from_utf8(shown).unwrap();
    assert!(shown.contains("Rendering [") && shown.contains(" s left"), "{shown}");
}
