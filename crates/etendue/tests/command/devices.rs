//! `etendue devices` and `--device`, on a machine with or without a GPU.

use crate::support::Folder;

#[test]
fn the_devices_that_are_listed_as_usable_are_the_ones_that_render() {
    let folder = Folder::with_room();
    let (list, _) = folder.succeed("devices");
    assert!(list.starts_with("cpu   CPU, ") && list.contains("\ncuda  "), "{list}");
    let has_code = !list.contains("this build has no GPU code: ");
    match option_env!("ETENDUE_GPU") {
        Some("on") => assert!(has_code, "{list}"),
        _ => assert!(!has_code || !cfg!(debug_assertions), "{list}"),
    }
    let has_gpu = list.lines().any(|line| line.starts_with("cuda") && !line.contains("not usable"));

    let (_, messages) = folder.succeed("render room.xml --spp 1 -o out.exr --stats stats.json");
    assert_eq!(folder.json("stats.json")["device"], if has_gpu { "cuda" } else { "cpu" });
    assert_eq!(messages.contains(" on CPU, "), !has_gpu, "{messages}");
    if !has_gpu {
        let reason = list.split("not usable: ").nth(1).unwrap().lines().next().unwrap();
        folder.refuse("render room.xml --device cuda", 1, &format!("cannot render on a GPU: {reason}"));
    }
}

#[test]
fn a_kd_tree_takes_the_cpu_or_is_refused() {
    let folder = Folder::with_room();
    folder.refuse("render room.xml --device cuda --set accelerator.type=kdtree", 1, "only the accelerator `bvh`");
    folder.succeed("render room.xml --spp 1 -o out.exr --stats stats.json --set accelerator.type=kdtree");
    assert_eq!(folder.json("stats.json")["device"], "cpu");
}
