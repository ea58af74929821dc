//! Paths in waves: their storage, and what a device must supply to advance them.
//!
//! A wave's queue is dense. Once a bounce it is sorted by [`Class`] and each path moves to its new place, so that
//! stages read and write consecutive memory and meet one kind of material at a time.

mod class;
mod lane;
pub mod queue;
pub mod scratch;
pub mod shadow;

pub use class::Class;
pub use lane::{Column, Lane, LaneMemory, Store};

use bytemuck::Pod;

use crate::film::Batch;
use crate::geometry::Query;
use crate::{Buffer, SceneView, Table};

/// A function of one path's state. The CPU gives each stage a loop of its own.
pub trait Stage: Copy {
    /// Whether it changes nothing but its own lane's columns, and is worth vectorising. It may then also be run on the
    /// spare lanes that fill up a vector. Any other stage is scalar, and is compiled for one instruction set only.
    const VECTOR: bool = true;

    /// Does the work.
    fn run(self, scene: &SceneView, lane: &mut Lane);
}

/// A point in the shading of a vertex.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    /// The light that the ray itself finds, in `FOUND` and `WEIGHING`, has been added.
    Arrived,
    /// The shadow ray with this number is queued.
    SampledLight(u32),
    /// The next ray is queued.
    Scattered,
}

/// Paths of one class that go through stages together: a few hundred on the CPU, one in a GPU thread.
pub trait Group {
    /// Runs a stage for each path.
    fn run<S: Stage>(&mut self, stage: S);

    /// Copies to `into` the start of the entry of `table` that each path's `index` names.
    ///
    /// A stage could do the same, but the CPU loads whole entries and transposes them, several times as fast.
    fn fetch<T: Pod, U: Pod>(&mut self, table: &Table<T>, index: Column<u32>, into: Column<U>);

    /// Whether any path has this value in a column of scratch.
    fn any(&self, column: Column<u32>, value: u32) -> bool;

    /// Copies each path's record, from before it was sorted, to [`scratch::ARRIVED`]; and its trail, if the step has one.
    fn arrive(&mut self);

    /// Replaces each path's `place`, unless it is [`NONE`](crate::NONE), by a number taken from one of `counters`.
    fn reserve(&mut self, counters: &Buffer<u32>, counter: u32, place: Column<u32>);

    /// Marks a moment at which a device that follows one path for a user looks at its columns.
    #[inline(always)]
    fn note(&mut self, _moment: Moment) {}
}

/// Stages that follow each other without tracing or sorting, and share scratch columns. One launch on the GPU.
pub trait Step: Copy {
    /// The name of its entry point on the GPU.
    const NAME: &'static str;
    /// Whether its paths keep a [`queue::TRAIL`].
    const HAS_TRAIL: bool = false;

    /// Runs the stages. `class` has a meaning only in a step that is given to [`Device::shade`].
    fn run(self, scene: &SceneView, batch: &Batch, class: Class, group: &mut impl Group);
}

/// What an integrator needs of a device.
pub trait Device {
    /// Fills the queue's free places with samples of the batch that have not been started, and runs `step` on those.
    fn refill<S: Step>(&mut self, step: S);

    /// Answers the rays of the queue, or those of the shadow queue.
    fn trace(&mut self, query: Query);

    /// Finds the closest hit of each shadow ray, and tells whether there was any such ray.
    fn trace_shadow_hits(&mut self) -> bool;

    /// Runs `step` on the whole queue.
    fn visit<S: Step>(&mut self, step: S);

    /// Sorts the queue by class and runs `step` on all paths that are not finished.
    /// Those of classes that go on are the new queue.
    fn shade<S: Step>(&mut self, step: S);
}
