//! Checkpoints and updates, through signals, kills and full disks.

use std::process::Command;
use std::thread::sleep;
use std::time::Duration;

use assert_cmd::assert::OutputAssertExt;
use nix::sys::signal::Signal::{SIGINT, SIGKILL, SIGTERM};

use crate::signals::{ENDLESS, Running};
use crate::support::Folder;

fn spp_of(folder: &Folder, name: &str) -> u32 {
    etendue::checkpoint::load(&folder.path(name)).unwrap().spp()
}

/// Expects the render that goes on from a checkpoint to write the same file as one made in one go.
#[track_caller]
fn assert_resumes(folder: &Folder, flags: &str, checkpoint: &str) {
    let spp = spp_of(folder, checkpoint).next_multiple_of(1 << 10) + 3;
    let said = folder.succeed(&format!("render room.xml --spp {spp} {flags} --resume -o a.exr")).1;
    assert!(said.contains(&format!("Resuming {checkpoint}")), "{said}");
    folder.succeed(&format!("render room.xml --spp {spp} {flags} --checkpoint whole -o whole.exr --restart"));
    assert!(folder.bytes("a.exr") == folder.bytes("whole.exr"));
}

#[test]
fn each_stopped_render_keeps_a_checkpoint_that_resume_finds() {
    let folder = Folder::with_room();
    let mut first = Vec::new();
    for (signal, seed) in [(SIGINT, 1), (SIGTERM, 2)] {
        let mut render = Running::start(
            &folder,
            &format!("render room.xml {ENDLESS} --size 8x6 --seed {seed} -o a.exr --update-every 5spp"),
        );
        render.wait_for_file(&folder.path("a.exr"));
        assert_eq!(render.stop(signal), Some(130));
        render.wait_for("--resume goes on from it");
        std::fs::remove_file(folder.path("a.exr")).unwrap();
        first.push(folder.bytes("a.checkpoint"));
    }
    assert!(first[0] == first[1] && folder.path("a.2.checkpoint").exists());
    folder.refuse("render room.xml --size 8x6 --seed 3 -o a.exr --resume", 1, "differs in `sampler.seed`");
    assert_resumes(&folder, "--size 8x6 --seed 1", "a.checkpoint");
    std::fs::remove_file(folder.path("a.checkpoint")).unwrap();
    assert_resumes(&folder, "--size 8x6 --seed 2", "a.2.checkpoint");
}

#[test]
fn a_shard_that_is_stopped_before_its_first_sample_keeps_its_lessons() {
    let folder = Folder::with_room();
    // It has all 2²³ paths of lessons before it.
    let shard = format!("render room.xml {ENDLESS} --shard 1/2 --threads 1 --checkpoint c --checkpoint-every 0.001");
    let mut render = Running::start(&folder, &shard);
    render.wait_for_file(&folder.path("c"));
    assert_eq!(render.stop(SIGTERM), Some(130));
    render.wait_for("--resume goes on from it");
    render.wait_for("before the first sample");
    Running::start(&folder, &format!("{shard} --resume")).wait_for("Resuming c at 0 spp");
    folder.refuse("merge c --partial -o a.exr", 1, "do not have a sample");
}

#[test]
fn a_checkpoint_is_never_lost_to_a_mistake() {
    let folder = Folder::with_room();
    folder.succeed("render room.xml --checkpoint 'my render' -o a.pfm");
    let good = folder.bytes("my render");
    let render = "render room.xml --checkpoint 'my render' -o a.pfm";
    folder.refuse(render, 1, "--resume goes on from it");
    folder.refuse(&format!("{render} --resume --integrator bdpt"), 1, "differs in `integrator.type`");
    folder.refuse(&format!("{render} --resume --shard 0/2"), 1, "it is a whole render, not shard 0/2");
    folder.refuse("render room.xml --checkpoint room.xml --restart", 1, "would replace the input");
    folder.refuse("render room.xml --checkpoint a.pfm --restart", 1, "it is not a checkpoint");
    folder.refuse("render room.xml --checkpoint b.pfm -o b.pfm", 2, "both a checkpoint and");
    folder.write("room.xml", folder.text("room.xml").replace("20, 18, 15", "20, 18, 16"));
    folder.refuse(&format!("{render} --resume"), 1, "differs in `objects`");
    assert!(folder.bytes("my render") == good);

    for (damaged, reason) in [(&good[..good.len() / 2], "it ends too soon"), (&[&good[..], b"x"].concat(), "checksum")]
    {
        folder.write("my render", damaged);
        folder.refuse(&format!("{render} --resume"), 1, reason);
        assert!(folder.bytes("my render") == damaged);
    }
    folder.succeed(&format!("{render} --restart --spp 3"));
    assert_eq!(spp_of(&folder, "my render"), 3);
}

#[test]
fn fifty_kills_leave_every_file_whole_and_the_result_right() {
    let (folder, mut random) = (Folder::with_room(), fastrand::Rng::with_seed(7));
    let flags = "--size 64x48 --integrator bdpt --aov albedo --checkpoint c";
    for _ in 0..50 {
        // It spends most of its time writing.
        let files = "-o a.exr -o a.png --checkpoint-every 0.001 --update-every 0.001s";
        let mut render = Running::start(&folder, &format!("render room.xml {ENDLESS} {flags} {files} --resume"));
        render.wait_for("Rendering");
        sleep(Duration::from_micros(random.u64(..40_000)));
        render.wait_for_file(&folder.path("a.png"));
        render.wait_for_file(&folder.path("c"));
        assert_eq!(render.stop(SIGKILL), None);
        assert!(
            spp_of(&folder, "c") < 1 << 20 && ["a.exr", "a.png"].iter().all(|name| folder.picture(name).width() == 64)
        );
    }
    let spp = spp_of(&folder, "c") + 2;
    folder.succeed(&format!("render room.xml --spp {spp} {flags} --resume -o a.exr"));
    folder.succeed(&format!("render room.xml --spp {spp} {flags} --restart -o whole.exr"));
    assert!(folder.bytes("a.exr") == folder.bytes("whole.exr"));
}

#[test]
fn a_full_disk_leaves_the_old_files_and_does_not_end_the_render() {
    let folder = Folder::with_room();
    folder.succeed("render room.xml --size 8x6 --spp 5 --checkpoint c -o a.exr");
    let before = (folder.files(), folder.bytes("c"), folder.bytes("a.exr"));
    // No file may grow past 512 bytes.
    let mut limited = Command::new("sh");
    limited.current_dir(folder.path(".")).args([
        "-c",
        "trap '' XFSZ; ulimit -f 1; exec \"$@\"",
        "sh",
        env!("CARGO_BIN_EXE_etendue"),
    ]);
    limited.args("render room.xml --size 8x6 --spp 50 --checkpoint c -o a.exr --resume --update-every 9spp".split(' '));
    let said = String::from_utf8(limited.assert().code(1).get_output().stderr.clone()).unwrap();
    for text in ["warning: cannot write a.exr", "Rendered 50 spp", "error: cannot write a.exr", "error: cannot write c"]
    {
        assert!(said.contains(text), "{said}");
    }
    assert!((folder.files(), folder.bytes("c"), folder.bytes("a.exr")) == before);
    std::fs::rename(folder.path("c"), folder.path("a.checkpoint")).unwrap();
    assert_resumes(&folder, "--size 8x6", "a.checkpoint");
}

#[test]
fn a_checkpoint_that_cannot_be_written_is_reported_while_the_render_goes_on() {
    let folder = Folder::with_room();
    std::fs::create_dir(folder.path("gone")).unwrap();
    let files = "--checkpoint gone/c --checkpoint-every 0.01 --update-every never";
    let mut render = Running::start(&folder, &format!("render room.xml --time 60 {files}"));
    render.wait_for_file(&folder.path("gone/c"));
    std::fs::rename(folder.path("gone"), folder.path("moved")).unwrap();
    render.wait_for("warning: cannot write gone/c");
    assert_eq!(render.stop(SIGINT), Some(1));
}

#[test]
fn a_series_holds_the_picture_at_each_count() {
    let folder = Folder::with_room();
    folder.succeed("render room.xml --spp 10 --update-every 4spp --series -o a.pfm");
    assert_eq!(folder.files(), ["a-000004spp.pfm", "a-000008spp.pfm", "a-000010spp.pfm", "a.pfm", "room.xml"]);
    folder.succeed("render room.xml --spp 8 -o b.pfm");
    assert!(
        folder.bytes("a-000008spp.pfm") == folder.bytes("b.pfm")
            && folder.bytes("a-000010spp.pfm") == folder.bytes("a.pfm")
    );
    folder.refuse("render room.xml --update-every 4", 2, "with its unit");
}

#[test]
fn a_resumed_sequence_skips_its_finished_frames() {
    let folder = Folder::with_room();
    folder.write("a_0002.pfm", "finished");
    let said = folder.succeed("render room.xml --frames 1..3 --resume -o a.pfm --update-every 2spp").1;
    assert!(said.contains("Frame 2 of 1..3 is skipped") && folder.text("a_0002.pfm") == "finished");
    assert_eq!(folder.files(), ["a_0001.pfm", "a_0002.pfm", "a_0003.pfm", "room.xml"]);
}

#[test]
fn a_noise_level_outlasts_the_scenes_count() {
    let folder = Folder::with_room();
    folder.succeed("render room.xml --noise 0.05 -o a.pfm --stats s.json");
    let stats = folder.json("s.json");
    assert!(
        stats["spp"].as_u64().unwrap() > 16
            && stats["noise"].as_f64().unwrap() <= 0.05
            && stats["interrupted"] == false
    );
}
