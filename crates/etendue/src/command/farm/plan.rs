//! A render that has been checked and cut into parts, and what is left to do of it.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::path::{self, Path, PathBuf};

use crate::{Device, Limit};
use rayon::prelude::*;
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use super::Arguments;
use super::flags::flag;
use super::folder::{CHECKPOINT, DONE, Folder, MERGE, Record};
use super::parts::Parts;
use crate::command::failure::Failure;
use crate::command::{console, frames, pictures, render};

pub struct Plan {
    pub parts: Parts,
    pub folder: Folder,
    /// The pictures, before any numbering.
    pub pictures: Vec<PathBuf>,
    pub denoises: bool,
    /// What the folder's record is to say, but for the jobs.
    pub record: Record,
}

impl Plan {
    /// Finds every fault that `render` would find before its first sample.
    pub fn new(arguments: &mut Arguments) -> Result<Self, Failure> {
        arguments.flags.check()?;
        // This machine need not have the tasks' GPUs.
        let prepared = render::prepare(&mut arguments.flags.render, Device::Cpu)?;
        let (flags, render) = (&arguments.flags, &arguments.flags.render);
        let parts = match (render.frames.range(), render.goal(prepared.job.sampler.spp).limit) {
            (Some(frames), _) => Parts::frames(arguments.shards, frames),
            (None, Limit::Spp(spp)) => Parts::shards(arguments.shards, spp),
            (None, Limit::Seconds(_)) => unreachable!("the flags are checked"),
        };
        if parts.tasks < arguments.shards {
            console::status(&format!("There is work for only {} of the {} tasks", parts.tasks, arguments.shards));
        }
        let pictures = render.pictures(prepared.tag).iter().map(path::absolute).collect::<io::Result<Vec<_>>>()?;
        let folder = Folder::new(&arguments.work.clone().unwrap_or_else(|| default_folder(&pictures[0], &parts)))?;

        let mut essence = flags.essential();
        essence.extend([env!("CARGO_PKG_VERSION").into(), parts.tasks.to_string().into()]);
        essence.extend(hash_files(&prepared.inputs)?.iter().map(|hash| hash.to_string().into()));
        let outputs = Vec::from_iter(pictures.iter().map(|path| flag("output", path)));
        if !parts.are_shards() {
            essence.extend(outputs.iter().cloned());
        }
        let marks = parts.count() + usize::from(parts.are_shards());
        let record = Record { render: hash_words(&essence), merge: hash_words(&outputs), marks, jobs: Vec::new() };
        Ok(Self { parts, folder, pictures, denoises: flags.has("denoise"), record })
    }

    /// The marks of an earlier run that still hold; or nothing, if its files are to be thrown away.
    pub fn reusable(&self, earlier: &Record, restart: bool) -> Result<Option<HashSet<String>>, Failure> {
        let (mut done, checkpoints) = (self.folder.stems(DONE)?, self.folder.stems(CHECKPOINT)?);
        if restart || earlier.render != self.record.render {
            let has_unfinished_work = done.len() < earlier.marks && !(done.is_empty() && checkpoints.is_empty());
            if has_unfinished_work && !restart {
                return Err(self.folder.error(
                    "it holds an unfinished render of another scene, or with other flags; \
                     --restart throws that away, and --work names another folder",
                ));
            }
            return Ok(None);
        }
        if !self.parts.are_shards() {
            for frame in self.parts.numbers.clone().filter(|&frame| !self.exist(Some(frame))) {
                done.remove(&self.parts.stem(frame));
            }
        } else if !(done.contains(MERGE) && earlier.merge == self.record.merge && self.exist(None)) {
            done.retain(|stem| checkpoints.contains(stem));
        }
        Ok(Some(done))
    }

    pub fn is_finished(&self, done: &HashSet<String>) -> bool {
        if self.parts.are_shards() { done.contains(MERGE) } else { self.parts.unfinished_tasks(done).is_empty() }
    }

    /// The pictures of a frame, or of the only one.
    pub fn files(&self, frame: Option<u32>) -> Vec<PathBuf> {
        let number = |path: &PathBuf| frames::of_frame(path, frame);
        pictures::with_raw(self.pictures.iter().map(number).collect(), self.denoises)
    }

    fn exist(&self, frame: Option<u32>) -> bool {
        self.files(frame).iter().all(|path| path.exists())
    }
}

/// Beside the picture. Two ranges of one animation get a folder each.
fn default_folder(picture: &Path, parts: &Parts) -> PathBuf {
    if parts.are_shards() {
        return picture.with_extension("farm");
    }
    let (first, last) = parts.numbers.clone().into_inner();
    frames::numbered(picture, first, &format!("-{last}")).with_extension("farm")
}

fn hash_words(words: &[OsString]) -> String {
    format!("{:032x}", xxh3_128(words.join("\0".as_ref()).as_encoded_bytes()))
}

/// In an order that does not depend on that of loading.
fn hash_files(paths: &[PathBuf]) -> Result<Vec<u128>, Failure> {
    let hash = |path: &PathBuf| {
        let mut hasher = Xxh3::new();
        let read = File::open(path).and_then(|mut file| io::copy(&mut file, &mut hasher));
        read.map_err(|cause| Failure::error(format!("cannot read {}: {cause}", path.display())))?;
        Ok(hasher.digest128())
    };
    let mut hashes = paths.par_iter().map(hash).collect::<Result<Vec<_>, Failure>>()?;
    hashes.sort_unstable();
    hashes.dedup();
    Ok(hashes)
}
