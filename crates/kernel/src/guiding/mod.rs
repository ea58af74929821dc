//! What the path tracer learns about a scene, as its stages read it.
//!
//! Vertices fall into cells. Each knows where its light comes from and how much a path gains by going on. Any values
//! give the same picture in the limit; good ones give it sooner.

mod cells;
mod mixture;

use bytemuck::{Pod, Zeroable};
pub use cells::{Fork, Place, Split};
pub use mixture::{LOBES, Lobe, Mixture};

use crate::math::Vec3;
use crate::{Buffer, Table};

/// All of it. It does not change during a pass.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Guidance<'a> {
    /// The tree that finds a vertex's cell; empty if nothing is learned.
    pub forks: Table<'a, Fork>,
    /// The most forks on the way to a cell.
    pub levels: u32,
    /// One for each cell.
    pub prospects: Table<'a, Prospect>,
    /// One for each cell; empty if directions are left to the materials.
    pub mixtures: Table<'a, Mixture>,
    /// What stands in place of the scene's pixels, if it is not empty.
    pub visits: Table<'a, Visit>,
    /// Roulette lets no throughput rise above the reciprocal of this; 0 if it does not go by the prospects.
    pub caution: f32,
    /// In a lesson, [`Note::MOST`] entries for each path of the batch; otherwise empty.
    pub notes: Buffer<Note>,
    /// In a lesson, the vertices at which each path has scattered.
    pub lengths: Buffer<u32>,
}

impl Default for Guidance<'_> {
    /// None.
    #[inline(always)]
    fn default() -> Self {
        Self {
            forks: Table::new(&[]),
            levels: 0,
            prospects: Table::new(&[]),
            mixtures: Table::new(&[]),
            visits: Table::new(&[]),
            caution: 0.0,
            notes: Buffer::default(),
            lengths: Buffer::default(),
        }
    }
}

/// What lies ahead of a cell's vertices. Times a path's worth, the first two are the chances with which work is best
/// done (Rath et al. 2022, "EARS: Efficiency-Aware Russian Roulette and Splitting").
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(16))]
pub struct Prospect {
    /// The root of the second moment of what scattering finds, over its cost.
    pub onward: f32,
    /// The root of the chance that a light sample is not blocked, over the cost of finding out.
    pub shadow: f32,
    /// The share of a diffuse surface's directions that the mixture draws; below 1.
    pub share: f32,
    /// Fills a vector.
    pub unused: f32,
}

/// One of the paths into which each sample of a pixel is split.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Visit {
    /// As in [`SceneView::pixels`](crate::SceneView::pixels).
    pub pixel: u32,
    /// Tells it from the pixel's other paths.
    pub variation: u32,
    /// What a unit of its radiance is worth, in the error that a unit of work removes elsewhere.
    pub importance: f32,
}

/// A vertex of a lesson's path. Light is the mean of its channels.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Note {
    /// Where it is.
    pub place: Place,
    /// Its cell.
    pub cell: u32,
    /// Where the path went on.
    pub direction: Vec3,
    /// The density of that; infinite for a delta.
    pub pdf_solid_angle: f32,
    /// The model's own.
    pub model_pdf_solid_angle: f32,
    /// The path's throughput as it arrived.
    pub throughput: f32,
    /// The chance that roulette gave it; negative if it ended here.
    pub survival: f32,
    /// What the vertex's shadow rays would add if none were blocked.
    pub offered: f32,
    /// The sample's radiance before they were traced, and after.
    pub radiance: [f32; 2],
}

impl Note {
    /// The first so many vertices of a path are noted.
    pub const MOST: u32 = 8;
}
