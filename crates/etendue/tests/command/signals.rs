//! Ctrl-C and SIGTERM.

use std::fs;
use std::io::{BufRead, BufReader, Lines};
use std::path::Path;
use std::process::{Child, ChildStderr, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use nix::sys::signal::Signal::{self, SIGINT, SIGTERM};
use nix::sys::signal::kill;
use nix::unistd::Pid;

use crate::support::{Folder, assert_near, mean};

pub const ENDLESS: &str = "--spp 4000000000";
/// Has the pictures tell when there are samples.
const SOON: &str = "--update-every 64spp";

/// A command that is killed if its test fails.
pub struct Running {
    child: Child,
    messages: Lines<BufReader<ChildStderr>>,
}

impl Running {
    pub fn start(folder: &Folder, arguments: &str) -> Self {
        let mut child = folder.command(arguments).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        Self { messages: BufReader::new(child.stderr.take().unwrap()).lines(), child }
    }

    pub fn wait_for(&mut self, text: &str) {
        assert!(self.messages.any(|line| line.unwrap().contains(text)), "it never said {text:?}");
    }

    pub fn wait_for_file(&mut self, path: &Path) {
        let started = Instant::now();
        while !path.exists() {
            let can_come = self.child.try_wait().unwrap().is_none() && started.elapsed() < Duration::from_secs(300);
            assert!(can_come, "it never wrote {}", path.display());
            sleep(Duration::from_micros(200));
        }
    }

    /// Sends the signal, and gives the exit status.
    pub fn stop(&mut self, signal: Signal) -> Option<i32> {
        kill(Pid::from_raw(self.child.id() as i32), signal).unwrap();
        self.child.wait().unwrap().code()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.child.kill();
    }
}

#[test]
fn a_signal_writes_the_picture_so_far() {
    for signal in [SIGINT, SIGTERM] {
        let folder = Folder::with_case("furnace");
        let mut render = Running::start(&folder, &format!("render scene.xml {ENDLESS} --stats stats.json {SOON}"));
        render.wait_for_file(&folder.path("scene.png"));
        assert_eq!(render.stop(signal), Some(130));
        assert_eq!(folder.files(), ["scene.checkpoint", "scene.exr", "scene.png", "scene.xml", "stats.json"]);
        assert_eq!(folder.json("stats.json")["interrupted"], true);
        assert_near(mean(folder.picture("scene.exr").pixels())[0], 2.0, 0.2);
    }
}

#[test]
fn a_signal_during_loading_leaves_old_pictures_alone() {
    let folder = Folder::new();
    folder.write("scene.png", "old");
    // More warnings than a pipe holds keep the command from getting past loading.
    let unread: String = (0..5000).map(|index| format!("<float name='unread_{index}' value='1'/>")).collect();
    folder.write("scene.xml", format!("<scene version='3.0.0'><shape type='sphere'>{unread}</shape></scene>"));
    let mut render = Running::start(&folder, "render scene.xml");
    render.wait_for("unread_");
    assert_eq!(render.stop(SIGINT), Some(130));
    assert_eq!(folder.files(), ["scene.png", "scene.xml"]);
    assert_eq!(folder.text("scene.png"), "old");
}

#[test]
fn an_output_that_fails_does_not_cost_the_others() {
    let folder = Folder::with_case("furnace");
    fs::create_dir(folder.path("gone")).unwrap();
    let mut render = Running::start(&folder, &format!("render scene.xml {ENDLESS} -o gone/a.exr -o b.exr {SOON}"));
    render.wait_for_file(&folder.path("b.exr"));
    fs::rename(folder.path("gone"), folder.path("moved")).unwrap();
    assert_eq!(render.stop(SIGINT), Some(1));
    render.wait_for("cannot write gone/a.exr");
    assert_eq!(folder.files(), ["b.exr", "moved", "scene.xml"]);
}

#[test]
fn a_stopped_study_keeps_the_variants_that_are_done() {
    let folder = Folder::with_case("furnace");
    let variants = "label=done label=stopped path path path path path path";
    let mut study = Running::start(&folder, &format!("study scene.xml {variants} --time 0.5 --reference-spp 4"));
    study.wait_for("Variant 2");
    assert_eq!(study.stop(SIGINT), Some(130));
    assert!(folder.text("scene-study.csv").contains("\ndone,"));
    assert!(folder.text("scene-study.html").contains("\"done\""));
}

#[test]
fn a_stopped_sequence_keeps_its_finished_frames() {
    let folder = Folder::with_case("furnace");
    let mut render = Running::start(&folder, "render scene.xml --frames 1..999 --time 0.3 -o a.exr --stats s.json");
    render.wait_for("Wrote a_0002.exr");
    assert_eq!(render.stop(SIGINT), Some(130));
    let finished = folder.json("s.json")["frames"].as_u64().unwrap();
    render.wait_for(&format!("frames {}..999 are not finished", finished + 1));
    let mut pictures = folder.files();
    pictures.retain(|name| name.ends_with(".exr") && *name != format!("a_{:04}-partial.exr", finished + 1));
    assert_eq!(pictures, (1..=finished).map(|frame| format!("a_{frame:04}.exr")).collect::<Vec<_>>());
    assert_near(mean(folder.picture("a_0002.exr").pixels())[0], 2.0, 0.2);
}
