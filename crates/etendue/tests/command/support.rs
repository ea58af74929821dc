//! A folder to run the command in, and readers for what it writes.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use assert_cmd::assert::Assert;
use serde_json::Value;
use tempfile::TempDir;

/// Only there to turn a hang into a failure.
pub const PATIENCE: Duration = Duration::from_secs(300);

pub fn cases() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases")
}

/// The path of a file among the cases, quoted as an argument.
pub fn case(file: &str) -> String {
    shlex::try_quote(cases().join(file).to_str().unwrap()).unwrap().into_owned()
}

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// A folder that holds room.xml: a small scene with several materials and lights, whose picture is noisy.
    pub fn with_room() -> Self {
        let folder = Self::new();
        folder.write("room.xml", include_str!("../room.xml"));
        folder
    }

    /// A copy of one of the cases.
    pub fn with_case(name: &str) -> Self {
        let folder = Self::new();
        for file in fs::read_dir(cases().join(name)).unwrap().map(Result::unwrap) {
            folder.write(file.file_name().to_str().unwrap(), fs::read(file.path()).unwrap());
        }
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// The command with these arguments, which are split as a shell would.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_etendue"));
        command.current_dir(&self.0).args(shlex::split(arguments).unwrap());
        command
    }

    pub fn run(&self, arguments: &str) -> Assert {
        assert_cmd::Command::from_std(self.command(arguments)).timeout(PATIENCE).assert()
    }

    /// Expects success, and gives stdout and stderr.
    #[track_caller]
    pub fn succeed(&self, arguments: &str) -> (String, String) {
        let output = self.run(arguments).success().get_output().clone();
        (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
    }

    /// Expects this status, this text in the message, and no new file.
    #[track_caller]
    pub fn refuse(&self, arguments: &str, status: i32, text: &str) {
        let before = self.files();
        let message = String::from_utf8(self.run(arguments).code(status).get_output().stderr.clone()).unwrap();
        assert!(message.contains(text), "`{arguments}` should name {text:?}, and said: {message}");
        assert_eq!(self.files(), before);
    }

    #[track_caller]
    pub fn printed_json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.succeed(arguments).0).unwrap()
    }

    pub fn files(&self) -> Vec<String> {
        let mut names: Vec<_> =
            fs::read_dir(&self.0).unwrap().map(|file| file.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.text(name)).unwrap()
    }

    pub fn picture(&self, name: &str) -> etendue::Picture {
        (&etendue::read_image(&self.path(name)).unwrap()).into()
    }
}

/// The mean of each channel.
pub fn mean<'a>(pixels: impl IntoIterator<Item = &'a [f32; 3]>) -> [f64; 3] {
    let pixels: Vec<_> = pixels.into_iter().collect();
    [0, 1, 2].map(|channel| pixels.iter().map(|pixel| f64::from(pixel[channel])).sum::<f64>() / pixels.len() as f64)
}

#[track_caller]
pub fn assert_near(value: f64, expected: f64, tolerance: f64) {
    assert!((value - expected).abs() <= tolerance, "{value} is not within {tolerance} of {expected}");
}
