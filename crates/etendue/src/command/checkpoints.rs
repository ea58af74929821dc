//! The flags that save and resume a render, and the names of its checkpoints.

use std::path::{Path, PathBuf};

use crate::checkpoint::Error;
use crate::{Checkpointing, Session, Shard};

use crate::command::failure::Failure;
use crate::command::{console, frames, values};

#[derive(clap::Args)]
#[command(next_help_heading = "Long renders")]
pub struct Checkpoints {
    /// Save the render here now and then, when it is stopped and when it is finished
    /// [default: beside the first picture, and a finished render keeps it only if it took a minute]
    #[arg(long, value_name = "FILE")]
    pub checkpoint: Option<PathBuf>,
    /// Go on from the checkpoint, if there is one. The sample count may be higher than before
    #[arg(long)]
    pub resume: bool,
    /// Start afresh, and replace the checkpoint
    #[arg(long, conflicts_with = "resume")]
    restart: bool,
    /// The time between checkpoints [default: 10 for a small picture, and more as the render goes]
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds)]
    checkpoint_every: Option<f64>,
    /// Render share I, from 0, of N shares of the samples to the checkpoint, for `etendue merge`
    #[arg(long, value_name = "I/N", conflicts_with_all = ["time", "noise", "pyramid", "trace_pixel"])]
    pub shard: Option<Shard>,
}

/// The checkpoint of one picture.
pub struct Kept {
    pub path: PathBuf,
    /// Whether it is wanted even of a short render that is finished.
    pub is_wanted: bool,
}

impl Checkpoints {
    /// The file that the flags name, for a frame or for the only picture. A shard's default is one such.
    pub fn named(&self, picture: &Path, frame: Option<u32>) -> Option<PathBuf> {
        let of_shard = |Shard { index, count }| picture.with_extension(format!("{index}-of-{count}.checkpoint"));
        let given = self.checkpoint.as_ref().map(|path| frames::of_frame(path, frame));
        given.or(self.shard.map(of_shard))
    }

    /// Refuses, before any work, a named checkpoint that a new render would replace.
    pub fn check(&self, path: &Path) -> Result<(), Failure> {
        if path.exists() && !self.resume && !self.restart {
            let path = path.display();
            return Err(Failure::error(format!("{path} exists: --resume goes on from it, and --restart replaces it")));
        }
        Ok(())
    }

    /// Whether a picture has a checkpoint by default.
    pub fn has_default(picture: &Path) -> bool {
        !default_numbers(picture).is_empty()
    }

    /// Has a session keep the checkpoint of a picture, and resume it if that is asked.
    pub fn attach(&self, session: &mut Session, picture: &Path, frame: Option<u32>) -> Result<Kept, Failure> {
        let mut keep = |path: PathBuf, is_wanted: bool| {
            let &Self { resume, restart, checkpoint_every: interval_seconds, .. } = self;
            let checkpointing =
                Checkpointing { path: path.clone(), resume, restart, interval_seconds, when_finished: is_wanted };
            session.keep_checkpoint(checkpointing).map(|()| Kept { path, is_wanted })
        };
        if let Some(path) = self.named(picture, frame) {
            return Ok(keep(path, true)?);
        }
        // Each stopped render has a default file of its own, so that a new one is neither refused nor costs an old one.
        let taken = default_numbers(picture);
        let Some(&last) = taken.last() else { return Ok(keep(default_name(picture, 1), false)?) };
        let newest = default_name(picture, last);
        if self.restart {
            return Ok(keep(newest, false)?);
        }
        if !self.resume {
            let newest = newest.display();
            console::warn(&format!(
                "{newest} holds an earlier render, and is kept; --resume goes on from it, and --restart replaces it"
            ));
            return Ok(keep(default_name(picture, last + 1), false)?);
        }
        let mut refusals = Vec::new();
        for number in taken.into_iter().rev() {
            match keep(default_name(picture, number), frame.is_none()) {
                Err(error @ Error::Mismatch { .. }) => refusals.push(error.to_string()),
                kept => return Ok(kept?),
            }
        }
        Err(Failure::Errors(refusals))
    }
}

/// Those of the default checkpoints that exist, of which a user may have removed some.
fn default_numbers(picture: &Path) -> Vec<usize> {
    const WIDEST_GAP: usize = 100;
    let next = |after: usize| (after + 1..=after + WIDEST_GAP).find(|&number| default_name(picture, number).exists());
    std::iter::successors(next(0), |&number| next(number)).collect()
}

fn default_name(picture: &Path, number: usize) -> PathBuf {
    picture.with_extension(if number == 1 { "checkpoint".into() } else { format!("{number}.checkpoint") })
}
