//! The flags that make a sequence of pictures, and the names of its files.

use std::ffi::OsString;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use crate::scene::MAX_FRAME;
use crate::{RenderError, Scene};
use clap::value_parser;

/// Every file is tried before the first frame is rendered.
const MOST_FRAMES: u32 = 100_000;
const FRAMES_A_TURN: u32 = 120;

#[derive(clap::Args)]
#[command(next_help_heading = "Animation")]
pub struct Frames {
    /// Render frames A to B, both included. The number replaces a run of # in each picture's name, or follows the name
    #[arg(long, value_name = "A..B", value_parser = range)]
    frames: Option<RangeInclusive<u32>>,
    /// Circle the camera around what it shows, once in N frames [default: once over --frames, or in 120 frames]
    #[arg(long, value_name = "N", require_equals = true, value_parser = value_parser!(u32).range(1..=i64::from(MOST_FRAMES)))]
    turntable: Option<Option<u32>>,
    /// Render only this one of those frames. A farm's tasks need it, since the turntable's speed depends on the range
    #[arg(long, hide = true, value_name = "N")]
    only_frame: Option<u32>,
}

impl Frames {
    /// The frames to render, if a sequence is asked for.
    pub fn range(&self) -> Option<RangeInclusive<u32>> {
        self.whole().map(|whole| self.only_frame.map_or(whole, |frame| frame..=frame))
    }

    fn whole(&self) -> Option<RangeInclusive<u32>> {
        self.frames.clone().or_else(|| Some(0..=self.turntable?.unwrap_or(FRAMES_A_TURN) - 1))
    }

    /// Sets the scene to the first frame, and gives it the turntable's camera.
    pub fn prepare(&self, scene: &mut Scene) -> Result<(), RenderError> {
        let Some((first, last)) = self.whole().map(RangeInclusive::into_inner) else { return Ok(()) };
        scene.animation.frame = self.only_frame.unwrap_or(first).into();
        match self.turntable {
            Some(Some(period)) => crate::turntable(scene, 0.0, period.into()),
            Some(None) => crate::turntable(scene, first.into(), (last - first + 1).into()),
            None => Ok(()),
        }
    }
}

fn range(text: &str) -> Result<RangeInclusive<u32>, String> {
    let (first, last) = text.split_once("..=").or_else(|| text.split_once("..")).unwrap_or((text, text));
    let number = |text: &str| text.trim().parse().ok().filter(|&frame: &u32| f64::from(frame) <= MAX_FRAME);
    match (number(first), number(last)) {
        (Some(first), Some(last)) if last < first => Err("the last frame is before the first".into()),
        (Some(first), Some(last)) if last - first < MOST_FRAMES => Ok(first..=last),
        (Some(_), Some(_)) => Err(format!("the limit is {MOST_FRAMES} frames at a time")),
        _ => Err(format!("expected the first and the last frame, from 0 to {MAX_FRAME:e}, as in 1..48")),
    }
}

/// A file's name for one frame of a sequence, or as it is for a single picture.
pub fn of_frame(path: &Path, frame: Option<u32>) -> PathBuf {
    frame.map_or(path.into(), |frame| numbered(path, frame, ""))
}

/// The file of one frame, with `tag` before its extension.
pub fn numbered(path: &Path, frame: u32, tag: &str) -> PathBuf {
    let stem = path.file_stem().unwrap_or_default();
    let mut name = OsString::new();
    if let Some((head, tail)) = stem.to_string_lossy().rsplit_once('#') {
        let before = head.trim_end_matches('#');
        name.push(format!("{before}{frame:0width$}{tail}", width = head.len() - before.len() + 1));
    } else {
        name.push(stem);
        name.push(format!("_{frame:04}"));
    }
    name.push(tag);
    path.with_file_name(name).with_added_extension(path.extension().unwrap_or_default())
}
