//! A small scene's tree, walked by sixteen rays together (Wald et al. 2001, "Interactive Rendering with Coherent Ray
//! Tracing").
//!
//! Scattered rays share little of a large tree. But where all of it costs little, going through it once for a vector of
//! rays beats sorting them into queues. The order is fixed and a ray takes only what is in boxes that it meets itself, so
//! its answer does not depend on its neighbours.

use std::iter::successors;
use std::ops::Range;

use etendue_kernel::geometry::Quadric;
use fearless_simd::prelude::*;

use super::block::Block;
use super::packet::{Corners, Packet, Patch};
use super::special::Specials;
use crate::bvh::{Bounds, ItemKind, LeafModel, Reference, Target, Tree};
use crate::compile::Geometry;
use crate::cpu::columns::VECTOR;

/// In rooms of cubes, panels or balls, queues are faster beyond this [cost](Tour::cost).
const MOST_COST: f32 = 50.0;
/// On a wide floor that cost says little, since rays go where the objects are.
const MOST_PRIMITIVES: usize = 64;
/// A box costs little, but the branch on it is hard to predict, and one ray in it makes all sixteen pay for its triangles.
const LEAVES: LeafModel = LeafModel { capacity: Patch::MOST_FACES, block: 1, block_cost: 0.1, refine_above: 0.0 };

/// A tree's boxes, depth first.
pub struct Tour(Vec<Stop>);

struct Stop {
    bounds: Bounds,
    /// Where the tour goes on if no ray meets the box.
    after: usize,
    contents: Contents,
}

enum Contents {
    Boxes,
    Triangles(Patch),
    Quadric { primitive: u32, shape: Box<Quadric> },
}

impl Tour {
    /// Nothing unless the scene is simple, and has only triangles and quadrics that stop every ray.
    pub fn new(geometry: &Geometry) -> Option<Self> {
        let is_small = geometry.primitives.len() <= MOST_PRIMITIVES && geometry.instances.len() == 1;
        let mut tour = is_small.then_some(Self(Vec::new()))?;
        tour.add(geometry, &Tree::new(geometry, geometry.list_fixed_items(0), LEAVES), 0)?;
        (tour.cost() <= MOST_COST).then_some(tour)
    }

    /// For a packet of unrelated rays, by the surface area heuristic, in tests of a triangle.
    fn cost(&self) -> f32 {
        const BOX: f32 = 1.0;
        const QUADRIC: f32 = 4.0;
        let whole = self.0.iter().fold(Bounds::EMPTY, |whole, stop| whole.union(stop.bounds)).area();
        let boxes_in = |places: Range<usize>| {
            let next = |&place: &usize| self.0.get(place).map(|stop| stop.after);
            successors(Some(places.start), next).take_while(|&place| place < places.end).count() as f32
        };
        let cost_of = |(place, stop): (usize, &Stop)| {
            let chance = 1.0 - (1.0 - stop.bounds.area() / whole).powi(VECTOR as i32);
            chance
                * match &stop.contents {
                    Contents::Boxes => BOX * boxes_in(place + 1..stop.after),
                    Contents::Triangles(patch) => patch.len() as f32,
                    Contents::Quadric { .. } => QUADRIC,
                }
        };
        BOX * boxes_in(0..self.0.len()) + self.0.iter().enumerate().map(cost_of).sum::<f32>()
    }

    fn add(&mut self, geometry: &Geometry, tree: &Tree, node: u32) -> Option<()> {
        for child in &tree.nodes[node as usize] {
            let contents = tree.leaf(child).map_or(Some(Contents::Boxes), |items| Contents::new(geometry, items))?;
            let place = self.0.len();
            self.0.push(Stop { bounds: child.bounds, after: 0, contents });
            if let Target::Node(inner) = child.target {
                self.add(geometry, tree, inner)?;
            }
            self.0[place].after = self.0.len();
        }
        Some(())
    }

    /// Answers so many rays of a queue in a block, and returns how many of them have a length.
    #[inline(always)]
    pub(super) fn trace<S: Simd, const SHADOW: bool>(
        &self,
        simd: S,
        block: &mut Block,
        queue: &Specials,
        count: usize,
    ) -> usize {
        block.load(queue.rows, queue.rays, queue.first, count);
        block.distance[count..][..VECTOR].fill(0.0);
        let (mut corners, mut traced) = (Corners::new(simd), 0);
        for first in (0..count).step_by(VECTOR) {
            let mut packet = Packet::<S, SHADOW>::load(simd, block, first);
            traced += packet.len();
            let mut place = if packet.len() > 0 { 0 } else { self.0.len() };
            while let Some(stop) = self.0.get(place) {
                let within = packet.meets(&stop.bounds);
                if !within.any_true() {
                    place = stop.after;
                    continue;
                }
                match &stop.contents {
                    Contents::Boxes => {}
                    Contents::Triangles(patch) => packet.test_patch(within, patch, &mut corners),
                    Contents::Quadric { primitive, shape } => packet.test_quadric(within, *primitive, shape, queue),
                }
                place += 1;
            }
            packet.store(block);
        }
        traced
    }
}

impl Contents {
    fn new(geometry: &Geometry, items: &[Reference]) -> Option<Self> {
        match items[0].kind() {
            ItemKind::Triangle => Some(Self::Triangles(Patch::new(geometry, items))),
            ItemKind::Quadric => {
                let primitive = geometry.primitives[items[0].index() as usize];
                let shape = geometry.quadrics[primitive.quadric()? as usize].into();
                let is_cut_out = geometry.objects[primitive.object as usize].is_cut_out();
                (!is_cut_out).then_some(Self::Quadric { primitive: items[0].index(), shape })
            }
            ItemKind::CutOut | ItemKind::Instance => None,
        }
    }
}
