//! What `etendue farm` does before it needs Slurm. tests/slurm has the rest.

use crate::support::Folder;

#[test]
fn a_dry_run_prints_both_jobs_and_writes_nothing() {
    let folder = Folder::with_room();
    let slurm = "-p gpu -t 1:00:00 --gpus a100:2 --mem 8G --at-once 3 --sbatch=--qos=low --sbatch --mem-per-gpu=1G";
    let (text, messages) = folder.succeed(&format!("farm room.xml --spp 5 --shards 8 --exposure -1 --dry-run {slurm}"));
    assert!(messages.contains("only 5 of the 8 tasks"), "{messages}");
    let commands = Vec::from_iter(text.lines().filter_map(|line| shlex::split(line.strip_prefix("$ sbatch ")?)));
    let [tasks, merge] = &commands[..] else { panic!("{text}") };
    for (option, is_for_tasks, is_for_merge) in [
        ("--partition=gpu", true, true),
        ("--time=1:00:00", true, true),
        ("--mem=8G", true, true),
        ("--qos=low", true, true),
        ("--gpus=a100:2", true, false),
        ("--mem-per-gpu=1G", true, false),
        ("--array=0-4%3", true, false),
        ("--dependency=afterany:ARRAY", false, true),
    ] {
        let has = |command: &[String]| command.iter().any(|word| word == option);
        assert_eq!((has(tasks), has(merge)), (is_for_tasks, is_for_merge), "{option} in {text}");
    }
    assert!(
        ["--exposure=-1", "--device=cuda", "room.png", "room.exr"].iter().all(|word| text.contains(word)),
        "{text}"
    );
    assert_eq!(folder.files(), ["room.xml"]);
}

#[cfg(unix)]
#[test]
fn the_nodes_run_this_binary_whatever_it_was_called() {
    let folder = Folder::with_room();
    let mut command = folder.command("farm room.xml --shards 2 --dry-run");
    let text = std::os::unix::process::CommandExt::arg0(&mut command, "alias").output().unwrap().stdout;
    let text = String::from_utf8(text).unwrap();
    let words = text.lines().find_map(|line| shlex::split(line.strip_prefix("set -- ")?)).unwrap();
    assert!(same_file::is_same_file(&words[0], env!("CARGO_BIN_EXE_etendue")).unwrap(), "{text}");
}

#[test]
fn faults_are_found_before_anything_is_submitted() {
    let folder = Folder::with_room();
    for (arguments, status, text) in [
        ("lost.xml", 1, "lost.xml"),
        ("room.xml -o nowhere/out.png", 1, "nowhere/out.png"),
        ("room.xml --set camera.fvo=3", 2, "fvo"),
        ("room.xml --work .", 1, "holds other files"),
        ("room.xml --time 60", 2, "--time-limit"),
        ("room.xml --noise 0.1", 2, "--frames"),
        ("room.xml --shard 0/2", 2, "--shard is for `render`"),
        ("room.xml --sbatch=--array=1", 2, "--array"),
        ("room.xml --sbatch '--qos low'", 2, "--qos=low"),
    ] {
        folder.refuse(&format!("farm --shards 2 {arguments}"), status, text);
    }
}

#[test]
fn without_slurm_or_the_denoiser_it_says_so() {
    let folder = Folder::with_room();
    for (flags, text) in [("", "cannot run sbatch"), ("--denoise", "Open Image Denoise")] {
        let mut command = folder.command(&format!("farm room.xml --shards 2 {flags}"));
        let output = command.env("PATH", folder.path("")).env("ETENDUE_OIDN", folder.path("")).output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.code() == Some(1) && message.contains(text), "{message}");
        assert_eq!(folder.files(), ["room.xml"]);
    }
}
