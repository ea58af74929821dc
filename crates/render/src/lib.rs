//! Compiles a [`Scene`](etendue_scene::Scene) into the kernel's flat arrays and renders it on a device.

mod bvh;
mod compile;
mod cpu;
mod device;
mod error;
mod film;
mod goal;
mod gpu;
mod guiding;
mod kdtree;
mod memory;
mod renderer;
mod roster;
mod rounds;
mod run;
mod sampling;
mod schedule;
mod story;
mod summary;
mod turntable;

pub use cpu::{Bsdf, BsdfSample, BsdfValue, InstructionSet, Intersection, Ray, RayBatch};
pub use device::{Device, DeviceInfo, Options, devices};
pub use error::Error;
pub use film::{Film, Layer, Merger, ReadError};
pub use goal::{Goal, Limit, Shard};
#[cfg(feature = "emulator")]
pub use gpu::Emulator;
pub use renderer::Renderer;
pub use run::{Progress, Run, State, Watch};
pub use schedule::Stop;
pub use story::{Arrival, Bounce, LightSampling, PathStory, PathVertex, Weighing};
pub use summary::{Summary, TreeSummary};
pub use turntable::turntable;
