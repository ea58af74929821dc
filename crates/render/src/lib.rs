//! Compiles a [`Scene`](etendue_scene::Scene) into the kernel's flat arrays and renders it on a device.

mod bvh;
mod compile;
mod cpu;
mod error;
mod film;
mod renderer;
mod schedule;
mod summary;

pub use cpu::InstructionSet;
pub use error::Error;
pub use film::Film;
pub use renderer::{Device, DeviceInfo, Options, Renderer};
pub use schedule::{Limit, Progress};
pub use summary::{Summary, TreeSummary};
