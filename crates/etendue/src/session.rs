//! A render that can be paused, looked at, saved and resumed.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use etendue_render::{Film, Goal, Progress, Renderer, Run, State, Stop, Watch};

use crate::checkpoint::{self, Error, ReadError};
use crate::{Pace, RenderError, output};

/// Where and when a [`Session`] saves its film.
#[derive(Clone, Debug)]
pub struct Checkpointing {
    /// The file. Without `resume` or `restart`, one that exists is refused.
    pub path: PathBuf,
    /// Go on from it, if it exists.
    pub resume: bool,
    /// Replace it, if it is a checkpoint.
    pub restart: bool,
    /// The time between saves; by default as [`Pace::for_files`].
    pub interval_seconds: Option<f64>,
    /// Also save the finished film, so that it can be merged or given more samples.
    pub when_finished: bool,
}

impl Checkpointing {
    /// A new file, which is kept when the render is finished.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), resume: false, restart: false, interval_seconds: None, when_finished: true }
    }
}

impl Default for Checkpointing {
    fn default() -> Self {
        Self::new("etendue.checkpoint")
    }
}

/// A render under way.
pub struct Session<'a> {
    run: Run<'a>,
    checkpoint: Option<(Checkpointing, Pace)>,
    pause_every: Option<u32>,
    pauses_at_failure: bool,
    pause_cost: Duration,
    failure: Option<output::Error>,
}

impl<'a> Session<'a> {
    /// Starts with an empty film.
    pub fn new(renderer: &'a Renderer, goal: impl Into<Goal>) -> Result<Self, RenderError> {
        Ok(Self {
            run: Run::new(renderer, goal.into())?,
            checkpoint: None,
            pause_every: None,
            pauses_at_failure: false,
            pause_cost: Duration::ZERO,
            failure: None,
        })
    }

    /// Goes on from an earlier film of the same scene, settings and shard.
    pub fn resume(&mut self, film: Film) -> Result<(), RenderError> {
        self.run.resume(film)
    }

    /// Saves the film now and then, and whenever the render is stopped. After an error the session is as it was.
    pub fn keep_checkpoint(&mut self, checkpointing: Checkpointing) -> Result<(), Error> {
        let path = &checkpointing.path;
        output::check(path)?;
        if path.exists() {
            if checkpointing.resume {
                self.resume(checkpoint::load(path)?).map_err(|cause| Error::Mismatch { path: path.clone(), cause })?;
            } else if let Err(error @ Error::Read { cause: ReadError::Stranger, .. }) = checkpoint::shard_of(path) {
                return Err(error);
            } else if !checkpointing.restart {
                return Err(Error::Exists(path.clone()));
            }
        }
        let pixels = u64::from(self.film().width()) * u64::from(self.film().height());
        let pace = checkpointing.interval_seconds.map_or_else(|| Pace::for_files(pixels), Pace::every);
        self.checkpoint = Some((checkpointing, pace));
        Ok(())
    }

    /// Also pauses whenever the samples in each pixel are a multiple of this.
    pub fn pause_every(&mut self, spp: u32) {
        self.pause_every = Some(spp.max(1));
        self.run.pause_every(spp);
    }

    /// Also pauses when a checkpoint could not be written, so that the user can be [told](Session::take_failure) in time.
    pub fn pause_at_failure(&mut self) {
        self.pauses_at_failure = true;
    }

    /// Renders until the goal, a pause or a stop. After an error the film means nothing.
    ///
    /// A checkpoint that cannot be written does not end the render: ask [`Session::take_failure`].
    pub fn advance(&mut self, watch: Watch) -> Result<State, RenderError> {
        loop {
            let (is_asked, pace) = (AtomicBool::new(false), self.checkpoint.as_ref().map(|(_, pace)| pace));
            let (spp_before, left_at) = (self.run.film().spp(), OnceLock::new());
            let state = self.run.advance(&|progress: Progress| {
                let wish = watch(progress);
                is_asked.fetch_or(wish.is_break(), Ordering::Relaxed);
                let is_due = wish.is_continue() && pace.is_some_and(Pace::is_due);
                let wish = if is_due { ControlFlow::Break(Stop::Soon) } else { wish };
                if wish.is_break() {
                    left_at.get_or_init(Instant::now);
                }
                wish
            })?;
            // Starting again takes about as long as leaving did.
            self.pause_cost = left_at.get().map_or(Duration::ZERO, |left_at| 2 * left_at.elapsed());
            let is_due = self.checkpoint.as_ref().is_some_and(|(checkpointing, pace)| match state {
                State::Paused => pace.is_due(),
                State::Stopped => self.film().is_begun(),
                State::Finished => checkpointing.when_finished,
            });
            if is_due {
                self.save_checkpoint();
            }
            let spp = self.film().spp();
            let is_at_count = spp > spp_before && self.pause_every.is_some_and(|every| spp.is_multiple_of(every));
            let has_failed = is_due && self.pauses_at_failure && self.failure.is_some();
            if state != State::Paused || is_asked.into_inner() || is_at_count || has_failed {
                return Ok(state);
            }
        }
    }

    /// About the time that the last pause itself takes from sampling, to tell a [`Pace`].
    pub fn pause_cost(&self) -> Duration {
        self.pause_cost
    }

    /// Saves the checkpoint now, if one is kept.
    pub fn save_checkpoint(&mut self) {
        if let Some((checkpointing, pace)) = &mut self.checkpoint {
            let started = Instant::now();
            self.failure = checkpoint::save(self.run.film(), &checkpointing.path).err();
            pace.spent(started.elapsed() + self.pause_cost);
        }
    }

    /// Why the last save failed, if it did. The checkpoint before it is still there.
    pub fn take_failure(&mut self) -> Option<output::Error> {
        self.failure.take()
    }

    /// The film so far.
    pub fn film(&self) -> &Film {
        self.run.film()
    }

    /// Takes the film.
    pub fn into_film(self) -> Film {
        self.run.into_film()
    }
}
