use serde_json::json;

use crate::support::{Folder, assert_near};

#[test]
fn it_counts_what_the_scene_holds_and_writes_nothing() {
    let folder = Folder::with_room();
    let report = folder.printed_json("info room.xml --json --size 7x5");
    // Three rectangles and a cube; three balls; a lamp and the sky.
    for (key, count) in [("triangles", 3 * 2 + 12), ("quadrics", 3), ("lights", 2), ("instances", 0)] {
        assert_eq!(report[key], count, "{key}");
    }
    assert_eq!((&report["film"]["width"], &report["integrator"]["max_bounces"]), (&json!(7), &json!(7)));
    for (corner, expected) in [(0, -4.0), (1, 4.0)] {
        (0..3).for_each(|axis| assert_near(report["bounds"][corner][axis].as_f64().unwrap(), expected, 1e-3));
    }
    assert!(report["tree"]["leaves"].as_u64().unwrap() > 0);

    let (text, _) = folder.succeed("info room.xml");
    assert!(text.contains("48x36, gaussian filter") && text.contains("triangles   18"), "{text}");
    assert_eq!(folder.files(), ["room.xml"]);
}

#[test]
fn it_lists_the_files_that_are_read() {
    let folder = Folder::with_case("png-grey-alpha");
    let texture = folder.path("t.png").canonicalize().unwrap();
    assert_eq!(folder.printed_json("info scene.xml --json")["files"], json!([texture, "scene.xml"]));

    folder.write("outer.xml", "<scene version='3.0.0'><include filename='scene.xml'/></scene>");
    let included = folder.path("scene.xml").canonicalize().unwrap();
    assert_eq!(folder.printed_json("info outer.xml --json")["files"], json!([included, texture, "outer.xml"]));
}

#[test]
fn an_empty_scene_has_no_bounds() {
    let folder = Folder::new();
    folder.write("empty.toml", "version = 1\n");
    assert!(folder.printed_json("info empty.toml --json")["bounds"].is_null());
    assert!(folder.succeed("info empty.toml").0.contains("bounds      none"));
}

#[test]
fn it_describes_the_chosen_accelerator() {
    let folder = Folder::with_room();
    let kd = "info room.xml --set accelerator.type=kdtree --set accelerator.split=median --set accelerator.max_depth=1";
    assert!(folder.succeed(kd).0.contains("kdtree (median): 1 nodes, 2 leaves, depth 1"));
    let split = folder.printed_json(&format!("{kd} --json"));
    let whole = folder.printed_json("info room.xml --json --set accelerator.type=none");
    assert_eq!((&split["accelerator"]["split"], &whole["tree"]["kind"]), (&json!("median"), &json!("none")));
    for key in ["sah_cost", "bytes", "build_seconds"] {
        assert!([&split, &whole].iter().all(|report| report["tree"][key].as_f64().unwrap() > 0.0), "{key}");
    }
}
