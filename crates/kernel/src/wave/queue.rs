//! What a path keeps from step to step.

use core::mem::offset_of;

use bytemuck::{Pod, Zeroable};

use super::lane::layout;
use super::{Class, Column, Store};
use crate::geometry::{Hit, Ray};
use crate::integrator::Trail;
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
    /// The index of refraction along its ray over that at the camera. Its sign is [`Path::is_in_view`], since a word
    /// more would slow every scene.
    pub eta: f32,
    /// How far its ray's origin is from where it last scattered, after passing through surfaces.
    pub passed: f32,
}

impl Path {
    /// One that has just started.
    #[inline(always)]
    pub fn new(slot: u32, id: SampleId) -> Self {
        Self { slot, id, bounces: 0, throughput: Rgb::WHITE, pdf_solid_angle: f32::INFINITY, eta: 1.0, passed: 0.0 }
    }

    /// Whether it has made no bounce yet that a light path could be joined at. Only scenes with rounding keep track.
    #[inline(always)]
    pub fn is_in_view(&self) -> bool {
        self.eta > 0.0
    }

    /// The same path after such a bounce.
    #[inline(always)]
    pub fn out_of_view(self) -> Self {
        Self { eta: -self.eta.abs(), ..self }
    }
}

/// What the queue holds of every path.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Record {
    /// The path's last ray.
    pub ray: Ray,
    /// Where the ray ends.
    pub hit: Hit,
    /// The path.
    pub path: Path,
    /// The part of the material there.
    pub part: u32,
    /// What happens next.
    pub class: Class,
}

layout! {
    Store::Queue;
    /// The whole record.
    RECORD: Record,
    /// What some methods keep beyond it.
    TRAIL: Trail,
}

/// See [`Record`].
pub const RAY: Column<Ray> = RECORD.field(offset_of!(Record, ray));
/// See [`Record`].
pub const PATH: Column<Path> = RECORD.field(offset_of!(Record, path));
/// See [`Record`].
pub const HIT: Column<Hit> = RECORD.field(offset_of!(Record, hit));
/// See [`Record`].
pub const PART: Column<u32> = RECORD.field(offset_of!(Record, part));
/// See [`Record`].
pub const CLASS: Column<Class> = RECORD.field(offset_of!(Record, class));
