//! The folder in which the jobs of one render keep their scripts, logs and checkpoints.

use std::collections::HashSet;
use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::slurm::Job;
use crate::command::failure::Failure;

const RECORD: &str = "farm.json";
const LOCK: &str = "farm.lock";
/// What Slurm itself has to say.
pub const SLURM_LOG: &str = "slurm.log";
/// The stem of the merge job's script, log and mark.
pub const MERGE: &str = "merge";
/// The stem of the tasks' script, and the start of their logs' names.
pub const TASK: &str = "task";
pub const CHECKPOINT: &str = "checkpoint";
/// The extension of the empty file that a job leaves when a part is finished.
pub const DONE: &str = "done";

/// What was last submitted from a folder.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Record {
    /// A hash of the scene's files and of the flags that change the parts.
    pub render: String,
    /// The same for the flags of the merge.
    pub merge: String,
    /// How many marks there are when all is finished.
    pub marks: usize,
    pub jobs: Vec<Job>,
}

pub struct Folder(PathBuf);

impl Folder {
    pub fn new(path: &Path) -> io::Result<Self> {
        std::path::absolute(path).map(Self)
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn file(&self, stem: &str, extension: &str) -> PathBuf {
        self.0.join(format!("{stem}.{extension}"))
    }

    /// Makes the folder, and keeps other runs of the command out of it for as long as the file is held.
    pub fn claim(&self) -> Result<File, Failure> {
        let open = || {
            fs::create_dir_all(&self.0)?;
            File::options().create(true).append(true).open(self.0.join(LOCK))
        };
        let lock = open().map_err(|cause| self.error(cause))?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => Err(self.error("another `etendue farm` is submitting from it")),
            // Some parallel file systems have no locks.
            _ => Ok(lock),
        }
    }

    /// Refuses a folder that holds anything but a farm, since files in it are replaced and removed.
    pub fn record(&self) -> Result<Record, Failure> {
        match fs::read(self.0.join(RECORD)) {
            Ok(text) => {
                serde_json::from_slice(&text).map_err(|cause| self.error(format!("{RECORD} is damaged: {cause}")))
            }
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(self.error(cause)),
            Err(_) if self.names()?.iter().all(|name| name == LOCK) => Ok(Record::default()),
            Err(_) => Err(self.error("it holds other files; name another with --work")),
        }
    }

    pub fn keep(&self, record: &Record) -> Result<(), Failure> {
        self.write(&self.0.join(RECORD), &serde_json::to_vec(record)?)
    }

    pub fn write(&self, path: &Path, content: &[u8]) -> Result<(), Failure> {
        Ok(crate::output::replace(path, |file| file.write_all(content))?)
    }

    /// The stems of the files with this extension. Listing them gets past what NFS remembers of a file's absence.
    pub fn stems(&self, extension: &str) -> Result<HashSet<String>, Failure> {
        let stem = |name: String| Some(name.strip_suffix(extension)?.strip_suffix('.')?.to_owned());
        Ok(self.names()?.into_iter().filter_map(stem).collect())
    }

    pub fn remove(&self, stem: &str, extension: &str) -> Result<(), Failure> {
        match fs::remove_file(self.file(stem, extension)) {
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(self.error(cause)),
            _ => Ok(()),
        }
    }

    /// Removes what the jobs have left, and nothing else.
    pub fn clear(&self) -> Result<(), Failure> {
        for extension in [DONE, CHECKPOINT, "log"] {
            let is_ours = |stem: &&String| {
                let kind = stem.trim_end_matches(|letter: char| letter.is_ascii_digit());
                ["shard-", "frame-", "task-", MERGE, "slurm"].contains(&kind)
            };
            self.stems(extension)?.iter().filter(is_ours).try_for_each(|stem| self.remove(stem, extension))?;
        }
        Ok(())
    }

    /// The end of a log, if it exists.
    pub fn tail(&self, stem: &str) -> Option<String> {
        let (mut file, mut bytes) = (File::open(self.file(stem, "log")).ok()?, Vec::new());
        file.seek(SeekFrom::Start(file.metadata().ok()?.len().saturating_sub(4096))).ok()?;
        file.read_to_end(&mut bytes).ok()?;
        Some(String::from_utf8_lossy(&bytes).into_owned())
    }

    pub fn error(&self, cause: impl std::fmt::Display) -> Failure {
        Failure::error(format!("cannot work in {}: {cause}", self.0.display()))
    }

    fn names(&self) -> Result<Vec<String>, Failure> {
        let list = || fs::read_dir(&self.0)?.map(|entry| Ok(entry?.file_name().display().to_string())).collect();
        match list() {
            Err::<_, io::Error>(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
            names => names.map_err(|cause| self.error(cause)),
        }
    }
}
