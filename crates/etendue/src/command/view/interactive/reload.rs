//! Loads the scene again when one of its files changes.
//!
//! The files are polled: change notices do not cross a network file system, where a lab's scenes often are.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use crate::Request;

use crate::command::failure::Failure;
use crate::command::job::Source;

const INTERVAL: Duration = Duration::from_millis(200);
const RETRY: Duration = Duration::from_secs(1);
/// The wait after a look or a failed load is this many times as long as it took.
const THRIFT: u32 = 50;

/// When each file was written, and its length; nothing for one that is missing.
type Stamps = BTreeMap<PathBuf, Option<(SystemTime, u64)>>;

pub struct Watched {
    path: PathBuf,
    request: Request,
    stamps: Stamps,
    /// After an error, the cure may be in a file that no good scene has named yet.
    retry: Option<Instant>,
}

impl Watched {
    pub fn new(path: &Path, request: Request) -> Self {
        Self { path: path.into(), request, stamps: [stamp(path)].into(), retry: None }
    }

    pub fn load(&mut self) -> Result<Source, Failure> {
        // Stamps from before the load, so that a change during it is not missed.
        self.stamps = self.look();
        let start = Instant::now();
        let source = Source::load(&self.path, self.request.clone());
        self.retry = source.is_err().then(|| Instant::now() + RETRY.max(THRIFT * start.elapsed()));
        if let Ok(source) = &source {
            let earlier = |file: &PathBuf| self.stamps.remove_entry(file).unwrap_or_else(|| stamp(file));
            self.stamps = source.files.iter().map(earlier).collect();
        }
        source
    }

    /// Waits until the files have changed and are no longer being written.
    pub fn wait(&self) {
        let mut last = None;
        loop {
            let start = Instant::now();
            let stamps = self.look();
            let is_due = stamps != self.stamps || self.retry.is_some_and(|retry| retry <= start);
            if is_due && last.as_ref() == Some(&stamps) {
                return;
            }
            last = Some(stamps);
            thread::sleep(INTERVAL.max(THRIFT * start.elapsed()).min(10 * INTERVAL));
        }
    }

    fn look(&self) -> Stamps {
        self.stamps.keys().map(|file| stamp(file)).collect()
    }
}

fn stamp(file: &Path) -> (PathBuf, Option<(SystemTime, u64)>) {
    (file.into(), file.metadata().and_then(|facts| Ok((facts.modified()?, facts.len()))).ok())
}
