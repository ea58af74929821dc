//! The ways in which the CPU answers a queue of rays.

use std::mem::offset_of;
use std::time::Instant;

use etendue_kernel::geometry::{Hit, Query, Ray};
use etendue_kernel::integrator::View;
use etendue_kernel::wave::{queue, shadow};
use etendue_kernel::{NONE, SceneView};
use etendue_scene::{Accelerator, Structure};

use super::columns::{self, Row};
use super::search::Search;
use super::{InstructionSet, brute_force, kd, trace};
use crate::TreeSummary;
use crate::compile::Geometry;

/// What the tracers of all threads search.
pub enum Index {
    Bvh(trace::Forest),
    Kd(kd::Forest),
    None(brute_force::Lists),
}

impl Index {
    pub fn new(geometry: &Geometry, settings: Accelerator, summary: &mut TreeSummary) -> Self {
        let started = Instant::now();
        let index = match settings.structure {
            Structure::Bvh => Self::Bvh(trace::Forest::new(geometry, summary)),
            Structure::Kdtree => Self::Kd(kd::Forest::new(geometry, settings, summary)),
            Structure::None => Self::None(brute_force::Lists::new(geometry, summary)),
        };
        summary.build_seconds = started.elapsed().as_secs_f64();
        index
    }
}

/// One thread's tracer.
pub enum Tracer<'a> {
    Bvh(trace::Tracer<'a>),
    Kd(kd::Tracer<'a>),
    None(&'a brute_force::Lists),
}

impl<'a> Tracer<'a> {
    pub fn new(index: &'a Index, instruction_set: InstructionSet) -> Self {
        match index {
            Index::Bvh(forest) => Self::Bvh(trace::Tracer::new(forest, instruction_set)),
            Index::Kd(forest) => Self::Kd(kd::Tracer::new(forest, instruction_set)),
            Index::None(lists) => Self::None(lists),
        }
    }

    /// Whether one queue can take long enough for a person to notice.
    pub fn can_be_slow(&self) -> bool {
        !matches!(self, Self::Bvh(_))
    }

    /// Sets the hits of the first `len` paths of a queue, and returns how many had a ray.
    pub fn find_hits(&mut self, scene: &SceneView, rows: &mut [Row], len: usize) -> u64 {
        self.trace(scene, rows, len, Query::Closest)
    }

    /// Gives the blocked ones among the first `len` shadow rays length 0, and returns how many were traced.
    pub fn drop_blocked(&mut self, scene: &SceneView, rows: &mut [Row], len: usize) -> u64 {
        self.trace(scene, rows, len, Query::Shadow)
    }

    fn trace(&mut self, scene: &SceneView, rows: &mut [Row], len: usize, query: Query) -> u64 {
        match self {
            Self::Bvh(tracer) if query == Query::Closest => tracer.find_hits(scene, rows, len),
            Self::Bvh(tracer) => tracer.drop_blocked(scene, rows, len),
            Self::Kd(tracer) => answer(scene, rows, len, query, |searches| tracer.search(scene, searches)),
            Self::None(lists) => answer(scene, rows, len, query, |searches| {
                searches.iter_mut().for_each(|search| lists.search(scene, search));
            }),
        }
    }
}

/// Makes a search of each ray in a queue, and writes back what `run` finds.
fn answer(scene: &SceneView, rows: &mut [Row], len: usize, query: Query, run: impl FnOnce(&mut [Search])) -> u64 {
    let rays = if query == Query::Closest { queue::RAY } else { shadow::RAY };
    let length = columns::field(rays, offset_of!(Ray, length));
    let lanes: Vec<usize> = (0..len).filter(|&lane| f32::from_bits(rows[length][lane]) > 0.0).collect();
    let mut searches: Vec<_> = lanes.iter().map(|&lane| Search::new(columns::read(rows, rays, lane), query)).collect();
    run(&mut searches);

    let results = lanes.iter().zip(&searches);
    if query == Query::Shadow {
        results.filter(|(_, search)| search.hit.primitive != NONE).for_each(|(&lane, _)| rows[length][lane] = 0);
    } else {
        (0..len).for_each(|lane| columns::write(rows, queue::HIT, lane, Hit::miss(0.0)));
        let shows_cost = scene.settings.view == View::TraversalCost;
        for (&lane, &Search { hit, steps, .. }) in results {
            let distance = if shows_cost { steps as f32 } else { hit.distance };
            columns::write(rows, queue::HIT, lane, Hit { distance, ..hit });
        }
    }
    lanes.len() as u64
}
