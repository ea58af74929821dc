//! What a path keeps from step to step.

use bytemuck::{Pod, Zeroable};

use super::lane::layout;
use super::{Class, Store};
use crate::geometry::{Hit, Ray};
use crate::math::Rgb;
use crate::sampler::SampleId;

/// A path up to the start of its last ray.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Path {
    /// Its place in the batch.
    pub slot: u32,
    /// The sample that it is.
    pub id: SampleId,
    /// How often it has scattered.
    pub bounces: u32,
    /// The factor on light that arrives along its ray.
    pub throughput: Rgb,
    /// The density of its ray's direction; infinite if no light sample could have taken it.
    pub pdf_solid_angle: f32,
    /// The index of refraction along its ray over that at the camera.
    pub eta: f32,
    /// How far its ray's origin is from where it last scattered, after passing through surfaces.
    pub passed: f32,
}

layout! {
    Store::Queue;
    /// The path's last ray.
    RAY: Ray,
    /// The path.
    PATH: Path,
    /// Where the ray ends.
    HIT: Hit,
    /// The part of the material there.
    PART: u32,
    /// What happens next.
    CLASS: Class,
}
