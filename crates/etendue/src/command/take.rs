//! Rendering one picture to its files, with its checkpoint and its updates.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Instant;

use crate::{Denoiser, Film, Goal, Layer, Limit, Picture, Session, State, Stop};

use crate::command::checkpoints::{Checkpoints, Kept};
use crate::command::failure::Failure;
use crate::command::job::{self, Job};
use crate::command::progress::Meter;
use crate::command::stats::{Counts, Stats};
use crate::command::updates::Updates;
use crate::command::view::Viewer;
use crate::command::{console, outputs, pictures};

/// A finished render that took less is quicker made again than its checkpoint is worth keeping.
const LONG_SECONDS: f64 = 60.0;

/// What the pictures of one command have in common.
pub struct Plan<'a> {
    pub goal: Goal,
    pub checkpoints: &'a Checkpoints,
    pub updates: &'a Updates,
    /// The scene's own files.
    pub inputs: &'a [PathBuf],
    /// Those of the goal's that are written.
    pub layers: Vec<Layer>,
    pub denoiser: Option<Denoiser>,
    pub viewer: Option<&'a Viewer>,
}

/// One picture.
pub struct Take<'a> {
    pub title: &'a str,
    pub frame: Option<u32>,
    /// The first is what a default checkpoint is named after.
    pub names: &'a [PathBuf],
    /// Whether those are written; a shard needs none.
    pub writes_pictures: bool,
}

/// What came of it.
pub struct Outcome {
    /// Nothing if it was stopped before its first sample.
    pub stats: Option<Stats>,
    pub spp: u32,
    /// Whether its files were written.
    pub written: Result<(), Failure>,
}

impl Take<'_> {
    pub fn render(&self, job: &Job, plan: &Plan) -> Result<Outcome, Failure> {
        let mut session = Session::new(&job.renderer, plan.goal.clone())?;
        let kept = plan.checkpoints.attach(&mut session, &self.names[0], self.frame)?;
        let resumed = Counts::of(session.film());
        if session.film().is_begun() {
            console::status(&format!("Resuming {} at {} spp", kept.path.display(), resumed.spp));
        } else if plan.checkpoints.resume && self.frame.is_none() {
            console::status(&format!("There is no {} to resume, so the render starts afresh", kept.path.display()));
        }

        plan.viewer.inspect(|viewer| viewer.begin(self.title, job));
        let started = Instant::now();
        let state = self.sample(&mut session, plan)?;
        let (seconds, film) = (started.elapsed().as_secs_f64(), session.film());
        if film.is_empty() && state == State::Stopped {
            let written = if film.is_begun() { self.settle(&mut session, &kept, state, false) } else { Ok(()) };
            return Ok(Outcome { stats: None, spp: 0, written });
        }
        job::warn_of_dropped_samples(film);
        let (stats, spp) = (Stats::new(job, film, resumed, seconds), film.spp());
        console::status(&format!(
            "{}{}",
            self.frame.map_or(String::new(), |_| format!("{}. ", self.title)),
            stats.summary()
        ));
        plan.viewer.inspect(|viewer| viewer.finish(film));
        let written = self.write(film, plan);
        let saved = self.settle(&mut session, &kept, state, written.is_ok());
        Ok(Outcome { stats: Some(stats), spp, written: Failure::both(written, saved) })
    }

    fn sample(&self, session: &mut Session, plan: &Plan) -> Result<State, Failure> {
        let head_start = match plan.goal.limit {
            Limit::Spp(spp) => f64::from(session.film().spp()) * f64::from(plan.goal.shard.count) / f64::from(spp),
            Limit::Seconds(_) => 0.0,
        };
        let (meter, mut pace) = (Meter::new(self.title).starting_at(head_start), plan.updates.pace(session.film()));
        plan.updates.spp().into_iter().for_each(|spp| session.pause_every(spp));
        session.pause_at_failure();
        let mut updated_spp = session.film().spp();
        loop {
            let state = session.advance(&|progress| {
                job::watch(&meter, progress)?;
                let is_wanted = plan.viewer.is_some_and(|viewer| viewer.update(progress));
                if is_wanted || pace.is_due() { ControlFlow::Break(Stop::Soon) } else { ControlFlow::Continue(()) }
            })?;
            if state != State::Paused {
                return Ok(state);
            }
            session.take_failure().into_iter().for_each(|failure| console::warn(&failure.to_string()));
            plan.viewer.inspect(|viewer| viewer.offer(session));
            let (film, started) = (session.film(), Instant::now());
            if pace.is_due() || plan.updates.spp().is_some_and(|spp| film.spp() / spp > updated_spp / spp) {
                self.update(film, plan);
                updated_spp = film.spp();
                pace.spent(started.elapsed() + session.pause_cost());
            }
        }
    }

    /// Under a frame's own name, an unfinished picture could pass for finished, or replace one that is.
    fn unfinished_names(&self) -> Vec<PathBuf> {
        let tag = if self.frame.is_some() { "-partial" } else { "" };
        self.pictures().iter().map(|path| pictures::tagged(path, tag)).collect()
    }

    fn pictures(&self) -> &[PathBuf] {
        if self.writes_pictures { self.names } else { &[] }
    }

    fn series_names(&self, film: &Film, plan: &Plan) -> Vec<PathBuf> {
        let names = self.pictures().iter().filter(|_| plan.updates.series);
        names.map(|path| pictures::tagged(path, &format!("-{:06}spp", film.spp()))).collect()
    }

    /// A file that cannot be written is no reason to end the render.
    fn update(&self, film: &Film, plan: &Plan) {
        let mut paths = [self.unfinished_names(), self.series_names(film, plan)].concat();
        if plan.denoiser.is_some() {
            paths = paths.iter().map(|path| pictures::raw(path)).collect();
        }
        paths.retain(|path| film.spp() > 0 && outputs::clash(std::slice::from_ref(path), plan.inputs).is_none());
        if !paths.is_empty() {
            let picture = Picture::from(film).keeping(&plan.layers);
            paths
                .iter()
                .filter_map(|path| picture.save(path).err())
                .for_each(|error| console::warn(&error.to_string()));
        }
    }

    fn write(&self, film: &Film, plan: &Plan) -> Result<(), Failure> {
        let (unfinished, series) = (self.unfinished_names(), self.series_names(film, plan));
        let mut paths = [if film.interrupted() { &unfinished } else { self.pictures() }, &series].concat();
        let files = |paths: Vec<PathBuf>| pictures::with_raw(paths, plan.denoiser.is_some());
        let is_input = |path: &PathBuf| outputs::clash(&files(vec![path.clone()]), plan.inputs).is_some();
        paths.retain(|path| !is_input(path));
        let denoised = pictures::write(film, &paths, &plan.layers, plan.denoiser.as_ref())?;
        plan.viewer.zip(denoised).into_iter().for_each(|(viewer, picture)| viewer.hold(picture));
        if self.frame.is_some() && !film.interrupted() {
            files(unfinished)
                .iter()
                .filter(|path| path.exists() && !is_input(path))
                .for_each(|path| _ = std::fs::remove_file(path));
        }
        Ok(())
    }

    /// Keeps the checkpoint, unless it is a default one whose pictures are safe and were quick to make.
    fn settle(&self, session: &mut Session, kept: &Kept, state: State, has_pictures: bool) -> Result<(), Failure> {
        let (path, is_finished) = (kept.path.display(), state == State::Finished);
        if is_finished && !kept.is_wanted {
            if has_pictures && (self.frame.is_some() || session.film().seconds() < LONG_SECONDS) {
                _ = std::fs::remove_file(&kept.path);
                return Ok(());
            }
            session.save_checkpoint();
        }
        if let Some(failure) = session.take_failure() {
            return Err(failure.into());
        }
        console::status(&match is_finished {
            true => format!("Wrote {path}"),
            false => format!("Wrote {path}; the same command with --resume goes on from it"),
        });
        Ok(())
    }
}
