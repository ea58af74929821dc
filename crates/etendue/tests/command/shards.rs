//! `--shard` and `etendue merge`.

use crate::support::Folder;

#[test]
fn merged_shards_are_the_single_render() {
    let folder = Folder::with_room();
    let flags = "--spp 10 --exposure 1 --alpha --aov normal";
    for index in 0..3 {
        folder.succeed(&format!("render room.xml {flags} --shard {index}/3"));
    }
    let shards = ["room.2-of-3.checkpoint", "room.0-of-3.checkpoint", "room.1-of-3.checkpoint"].join(" ");
    assert_eq!(folder.files().len(), 4);
    folder.succeed(&format!("merge {shards} -o merged.exr -o merged.png"));
    folder.succeed(&format!("render room.xml {flags} -o whole.exr -o whole.png"));
    assert!(
        folder.bytes("merged.exr") == folder.bytes("whole.exr")
            && folder.bytes("merged.png") == folder.bytes("whole.png")
    );
}

#[test]
fn merge_names_what_is_wrong_with_its_shards() {
    let folder = Folder::with_room();
    for (name, flags) in [("a", "0/4"), ("c", "2/4"), ("seeded", "1/4 --seed 5"), ("half", "1/2")] {
        folder.succeed(&format!("render room.xml --checkpoint {name} --shard {flags}"));
    }
    folder.refuse("merge c a -o m.exr", 1, "shards 1/4, 3/4 are missing");
    folder.refuse("merge a c a -o m.exr", 1, "shard 0/4 is given twice");
    folder.refuse("merge a seeded -o m.exr", 1, "cannot merge seeded with a: it is of another scene");
    folder.refuse("merge a half -o m.exr", 1, "shard 1/2 of 8 spp");
    folder.refuse("merge a room.xml -o m.exr", 1, "room.xml: it is not a checkpoint");
    folder.refuse("merge a b -o m.exr", 1, "cannot read b");
    assert!(folder.succeed("merge c a -o m.exr --partial").1.contains("Merged 4 spp"));
    folder.refuse("render room.xml --shard 4/4", 2, "I from 0");
    folder.refuse("render room.xml --shard 0/4 --time 1", 2, "--time");
}
