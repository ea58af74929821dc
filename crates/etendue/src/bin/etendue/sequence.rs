//! Rendering frame after frame of one loaded scene.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use etendue::{Film, Limit, Picture};

use crate::failure::Failure;
use crate::job::Job;
use crate::stats::Stats;
use crate::{console, frames, interrupt, outputs};

/// What to make of a job.
pub struct Sequence<'a> {
    pub frames: RangeInclusive<u32>,
    pub limit: Limit,
    /// The names that are numbered.
    pub pictures: &'a [PathBuf],
    pub stats: Option<&'a PathBuf>,
    /// The scene's own files.
    pub inputs: &'a [PathBuf],
}

impl Sequence<'_> {
    /// Writes each frame as it is finished. The job is at the first.
    pub fn run(&self, mut job: Job) -> Result<(), Failure> {
        let mut total = None;
        let rendered = self.frames.clone().try_for_each(|frame| self.render(&mut job, frame, &mut total));
        let saved = self.stats.zip(total).map_or(Ok(()), |(path, mut total): (_, Stats)| {
            total.interrupted = matches!(rendered, Err(Failure::Interrupted));
            outputs::write_all(std::slice::from_ref(path), |path| total.save(path))
        });
        rendered.and(saved)
    }

    fn render(&self, job: &mut Job, frame: u32, total: &mut Option<Stats>) -> Result<(), Failure> {
        let stop = || {
            console::warn(&format!("interrupted: frames {frame}..{} are not finished", self.frames.end()));
            Failure::Interrupted
        };
        if interrupt::requested() {
            return Err(stop());
        }
        if frame != *self.frames.start() {
            job.set_frame(frame)?;
        }
        let title = format!("Frame {frame} of {}..{}", self.frames.start(), self.frames.end());
        let (film, seconds) = job.render(&title, self.limit)?;
        let stats = Stats::new(job, &film, seconds);
        if film.rays() > 0 {
            console::status(&format!("{title}. {}", stats.summary()));
        }
        *total = Some(stats.after(total.take()));
        if !film.interrupted() {
            return self.save(job, &film, frame, "");
        }
        // Under the frame's own name, it could pass for finished, or replace one that is.
        if film.rays() > 0 {
            self.save(job, &film, frame, "-partial")?;
        }
        Err(stop())
    }

    fn save(&self, job: &Job, film: &Film, frame: u32, tag: &str) -> Result<(), Failure> {
        let paths: Vec<PathBuf> = self.pictures.iter().map(|path| frames::numbered(path, frame, tag)).collect();
        if !tag.is_empty() {
            outputs::check(&paths, self.inputs)?;
        }
        let picture = Picture::from(film).shown(job.display);
        outputs::write_all(&paths, |path: &Path| picture.save(path))
    }
}
