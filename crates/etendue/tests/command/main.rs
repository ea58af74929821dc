//! The `etendue` command, end to end.

mod cases;
mod compare;
mod completions;
mod convert;
mod devices;
mod farm;
mod fractal;
mod frames;
mod gltf;
mod guide;
mod info;
mod layers;
mod outputs;
mod render;
#[cfg(unix)]
mod resuming;
mod shards;
mod sheets;
#[cfg(unix)]
mod signals;
mod study;
mod support;
mod trace_pixel;
