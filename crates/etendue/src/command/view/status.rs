//! What the page is told.

use crate::scene::{DisplayTransform, Method};
use serde::Serialize;

#[derive(Clone, Default, Serialize)]
pub struct Status {
    /// Grows with each change that the page should hear of at once.
    pub version: u64,
    /// The name of the scene's file.
    pub scene: String,
    pub phase: Phase,
    /// Whether the command is about to exit.
    pub closing: bool,
    pub errors: Vec<String>,
    pub warnings: Vec<String>,
    /// What is being rendered, such as which frame.
    pub title: String,
    pub device: String,
    pub integrator: Option<Method>,
    /// The scene's own, from which the page starts.
    pub display: DisplayTransform,
    pub tally: Tally,
    pub picture: Option<PictureFacts>,
    /// Only in `etendue view`.
    pub controls: Option<Controls>,
}

/// In the order of how final they are.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    #[default]
    Loading,
    Rendering,
    Stopped,
    Finished,
    Failed,
}

/// How far the render has come.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Tally {
    pub spp: f64,
    pub fraction: f64,
    pub noise: Option<f64>,
    pub seconds: f64,
    pub seconds_left: Option<f64>,
}

#[derive(Clone, Serialize)]
pub struct PictureFacts {
    /// Differs for each picture.
    pub serial: u64,
    /// A draft has fewer pixels, and is stretched to this size.
    pub size: [u32; 2],
    pub draft: bool,
    pub layers: Vec<LayerFacts>,
}

#[derive(Clone, Serialize)]
pub struct LayerFacts {
    pub name: &'static str,
    pub channels: &'static [&'static str],
}

#[derive(Clone, Serialize)]
pub struct Controls {
    pub integrators: Vec<String>,
    pub layers: Vec<&'static str>,
    /// As a section of a native scene.
    pub camera: String,
    /// Whether that is no longer the file's.
    pub moved: bool,
}
