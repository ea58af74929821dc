//! Rendering frame after frame of one loaded scene.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use crate::command::checkpoints::Checkpoints;
use crate::command::failure::Failure;
use crate::command::job::Job;
use crate::command::stats::Stats;
use crate::command::take::{Plan, Take};
use crate::command::{console, frames, interrupt, outputs, pictures};

/// What to make of a job.
pub struct Sequence<'a> {
    pub frames: RangeInclusive<u32>,
    pub plan: &'a Plan<'a>,
    /// The names that are numbered.
    pub pictures: &'a [PathBuf],
    pub writes_pictures: bool,
    pub stats: Option<&'a PathBuf>,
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
        Failure::both(rendered, saved)
    }

    fn render(&self, job: &mut Job, frame: u32, total: &mut Option<Stats>) -> Result<(), Failure> {
        let stop = || {
            console::warn(&format!("interrupted: frames {frame}..{} are not finished", self.frames.end()));
            Failure::Interrupted
        };
        if interrupt::requested() {
            return Err(stop());
        }
        let title = &format!("Frame {frame} of {}..{}", self.frames.start(), self.frames.end());
        let names: &Vec<PathBuf> = &self.pictures.iter().map(|path| frames::numbered(path, frame, "")).collect();
        let checkpoints = self.plan.checkpoints;
        let has_checkpoint = checkpoints.named(&names[0], Some(frame)).is_some() || Checkpoints::has_default(&names[0]);
        let files = pictures::with_raw(names.clone(), self.plan.denoiser.is_some());
        if checkpoints.resume && !has_checkpoint && files.iter().all(|path| path.exists()) {
            console::status(&format!("{title} is skipped, since its pictures exist"));
            return Ok(());
        }
        if frame != *self.frames.start() {
            job.set_frame(frame)?;
        }
        let take = Take { title, frame: Some(frame), names, writes_pictures: self.writes_pictures };
        let outcome = take.render(job, self.plan)?;
        let is_finished = outcome.stats.as_ref().is_some_and(|stats| !stats.interrupted);
        if let Some(stats) = outcome.stats {
            *total = Some(stats.after(total.take()));
        }
        Failure::both(outcome.written, if is_finished { Ok(()) } else { Err(stop()) })
    }
}
