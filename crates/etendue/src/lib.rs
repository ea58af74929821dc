//! Etendue, a physically based Monte Carlo renderer.
//!
//! ```no_run
//! use std::ops::ControlFlow;
//!
//! use etendue::{Limit, Options, Picture, Renderer};
//!
//! let scene = etendue::load("room.toml".as_ref(), &[])?.scene;
//! let renderer = Renderer::new(&scene, &Options::default())?;
//! let film = renderer.render(Limit::Spp(64), &|_progress| ControlFlow::Continue(()))?;
//! Picture::from(&film).save("room.png".as_ref())?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod checkpoint;
pub mod compare;
mod denoise;
mod export;
pub mod fractal;
pub mod output;
mod pace;
mod picture;
mod session;

pub use denoise::{Denoiser, Error as DenoiseError};
pub use etendue_import::{Error as LoadError, Loaded, Request, load, load_assets, load_with, read_image};
pub use etendue_render::{
    Arrival, Bounce, Bsdf, BsdfSample, BsdfValue, Device, DeviceInfo, Error as RenderError, Film, Goal, InstructionSet,
    Intersection, Layer, LightSampling, Limit, Merger, Options, PathStory, PathVertex, Progress, Ray, Renderer, Shard,
    State, Stop, Summary, TreeSummary, Watch, Weighing, devices, turntable,
};
pub use etendue_scene::{self as scene, Scene};
pub use export::Export;
pub use pace::Pace;
pub use picture::{Format, Picture};
pub use session::{Checkpointing, Session};
