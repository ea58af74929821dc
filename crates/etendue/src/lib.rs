//! Etendue, a physically based Monte Carlo renderer.
//!
//! ```
//! use etendue::{Limit, Scene};
//!
//! let scene = Scene::from_toml("film = { width = 32, height = 24 }\n[environment]\n[[objects]]\nsphere = {}")?;
//! let picture = etendue::render(&scene, Limit::Spp(4))?;
//! assert_eq!(picture.pixels()[0], [1.0; 3]);
//! # Ok::<(), etendue::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Get a [`Scene`] | [`load`], [`Scene::from_toml`], or the plain types of [`scene`] |
//! | Render it once | [`render`] |
//! | Choose the device, watch progress, cancel, edit and render again | [`Renderer`] |
//! | Pause, save checkpoints and resume | [`Session`] |
//! | Read the result | [`Film`], and the [`Picture`] that is made from it |

pub mod checkpoint;
#[doc(hidden)]
pub mod command;
pub mod compare;
mod denoise;
mod error;
mod export;
pub mod fractal;
pub mod output;
mod pace;
mod picture;
mod session;

use std::ops::ControlFlow;
use std::path::Path;

pub use denoise::{Denoiser, Error as DenoiseError};
pub use error::Error;
pub use etendue_import::{Error as LoadError, Loaded, Request, load_assets, load_with, read_image};
pub use etendue_render::{
    Arrival, Bounce, Bsdf, BsdfSample, BsdfValue, Device, DeviceInfo, Error as RenderError, Film, Goal, InstructionSet,
    Intersection, Layer, LightSampling, Limit, Merger, Options, PathStory, PathVertex, Progress, Ray, RayBatch,
    Renderer, Shard, State, Stop, Summary, TreeSummary, Watch, Weighing, devices, turntable,
};
pub use etendue_scene::{self as scene, Scene};
pub use export::Export;
pub use glam;
pub use pace::Pace;
pub use picture::{Format, Picture};
pub use session::{Checkpointing, Session};

/// Reads a scene file of any format, with its meshes and images. [`load_with`] can also change it as the command's flags do.
pub fn load(path: impl AsRef<Path>) -> Result<Loaded, LoadError> {
    load_with(path.as_ref(), &Request::default())
}

/// Renders a scene on the best device.
pub fn render(scene: &Scene, goal: impl Into<Goal>) -> Result<Picture, RenderError> {
    let film = Renderer::new(scene, &Options::default())?.render(goal, &|_| ControlFlow::Continue(()))?;
    Ok(Picture::from(&film))
}
