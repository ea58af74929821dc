//! The way of a block of rays through the cells of a tree, from near to far, with a ray in each lane of a vector.

use bytemuck::{Pod, Zeroable};
use etendue_kernel::geometry::slab::{self, ENTRY_SLACK};
use etendue_kernel::math::min;
use etendue_scene::MAX_KD_DEPTH;
use fearless_simd::prelude::*;

use super::BLOCK;
use super::queue::{Lanes, Queue, Stretch, load};
use crate::cpu::columns::{GROUP, ScratchRow, VECTOR};
use crate::cpu::search::Search;
use crate::cpu::transpose::fetch;
use crate::kdtree::{Node, Root};

/// The slot of a ray that has nowhere left to go.
const DONE: u32 = u32::MAX;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Descent {
    /// The rays that wait at inner nodes.
    pub inner: Queue,
    /// Those that wait at leaves, or have missed both children of a node.
    pub leaves: Queue,
    /// What is on its way to the stacks, or from them.
    transit: Queue,
    /// For each ray and axis, a record that begins with the origin and the reciprocal of the direction.
    lines: [[[f32; 4]; 3]; BLOCK],
    /// The far children that wait, level by level. A ray's slot is its top one; the first level ends the ray.
    stacks: [[Stretch; BLOCK]; MAX_KD_DEPTH as usize + 1],
    records: [ScratchRow; 2],
    fetched_lines: [ScratchRow; 4],
    fetched_children: [ScratchRow; 4],
}

impl Descent {
    /// Adds a ray, unless it misses its tree, and returns whether it did. [`Self::route`] must follow.
    #[inline(always)]
    pub fn start(&mut self, ray: usize, search: &Search, root: &Root) -> bool {
        let (origin, reciprocal) = (search.ray.origin, slab::reciprocal(search.ray.direction));
        let (entry, exit) = search.span(root.cell);
        let exit = min(exit, search.hit.distance);
        if entry <= exit {
            self.lines[ray] = [0, 1, 2].map(|axis| [origin[axis], reciprocal[axis], 0.0, 0.0]);
            self.stacks[0][ray].entry = f32::NAN;
            self.transit.push(ray as u32, Stretch { node: root.node, entry, exit });
        }
        entry <= exit
    }

    /// Takes each ray at an inner node to the nearer child that it meets, and stacks the other if it meets both.
    #[inline(always)]
    pub fn step<S: Simd>(&mut self, simd: S, children: &[[Node; 2]]) {
        let len = self.inner.take();
        for group in (0..len).step_by(GROUP) {
            let count = GROUP.min(len - group);
            self.fetch(simd, children, group, count.next_multiple_of(VECTOR));
            for first in (0..count).step_by(S::u32s::LEN) {
                let here = self.inner.lanes(simd, group + first);
                let origin: S::f32s = load(simd, &self.fetched_lines[0], first).bitcast();
                let reciprocal: S::f32s = load(simd, &self.fetched_lines[1], first).bitcast();
                let crossing = (here.value.bitcast::<S::f32s>() - origin) * reciprocal;

                let (rows, falls) = (&self.fetched_children, reciprocal.simd_lt(0.0));
                let below = here.at(load(simd, &rows[0], first), load(simd, &rows[1], first));
                let above = here.at(load(simd, &rows[2], first), load(simd, &rows[3], first));
                let near = Lanes { exit: here.exit.min(crossing), ..above.or_else(falls, below) };
                let far = Lanes { entry: here.entry.max(crossing * ENTRY_SLACK), ..below.or_else(falls, above) };
                let (meets_near, meets_far) = (near.is_worth_a_visit(), far.is_worth_a_visit());

                let real = first_lanes(simd, count - first);
                let slot = (meets_near & meets_far).select(here.slot + BLOCK as u32, here.slot);
                self.transit.append(real & meets_near & meets_far, Lanes { slot, ..far });
                let next = near.or_else(meets_near, far);
                let tag = (meets_near | meets_far).select(next.tag, S::u32s::splat(simd, Node::LEAF));
                self.enqueue(real, Lanes { slot, tag, ..next });
            }
        }
        let stacks = self.stacks.as_flattened_mut();
        for place in 0..self.transit.take() {
            stacks[self.transit.slots[place] as usize] = self.transit.stretch(place);
        }
    }

    /// Fetches the children of some of the inner queue's nodes, and their rays along the axes of their planes.
    #[inline(always)]
    fn fetch<S: Simd>(&mut self, simd: S, children: &[[Node; 2]], first: usize, count: usize) {
        let [lines, pairs] = &mut self.records;
        let (lines, pairs) = (&mut lines[..count], &mut pairs[..count]);
        let waiting = self.inner.slots[first..].iter().zip(&self.inner.tags[first..]);
        for ((line, pair), (&slot, &tag)) in lines.iter_mut().zip(pairs.iter_mut()).zip(waiting) {
            let node = Node { value: 0, tag };
            (*line, *pair) = (slot % BLOCK as u32 * 3 + node.plane().axis as u32, node.children() as u32);
        }
        fetch(simd, bytemuck::cast_slice(children), 4, pairs, &mut self.fetched_children);
        fetch(simd, bytemuck::cast_slice(&self.lines), 4, lines, &mut self.fetched_lines);
    }

    /// Takes each ray at a leaf to the next cell on its stack that can still matter. [`Self::route`] must follow.
    #[inline(always)]
    pub fn resume(&mut self, limits: &[f32; BLOCK]) {
        let (stacks, len) = (self.stacks.as_flattened(), self.leaves.take());
        for (place, &slot) in self.leaves.slots[..len].iter().enumerate() {
            let (next, limit) = (stacks[slot as usize], limits[slot as usize % BLOCK]);
            // No cell that waits begins earlier than the next one by more than the slack.
            let goes_on = next.entry * ENTRY_SLACK <= limit;
            let slot = std::hint::select_unpredictable(goes_on, slot.wrapping_sub(BLOCK as u32), DONE);
            self.transit.set(place, slot, Stretch { exit: min(next.exit, limit), ..next });
        }
        self.transit.len = len as u32;
    }

    /// Queues the rays that have started or resumed.
    #[inline(always)]
    pub fn route<S: Simd>(&mut self, simd: S) {
        let len = self.transit.take();
        for first in (0..len).step_by(S::u32s::LEN) {
            let lanes = self.transit.lanes(simd, first);
            self.enqueue(first_lanes(simd, len - first) & !lanes.slot.simd_eq(DONE), lanes);
        }
    }

    #[inline(always)]
    fn enqueue<S: Simd>(&mut self, chosen: S::mask32s, lanes: Lanes<S>) {
        let at_leaf = (lanes.tag & Node::LEAF).simd_eq(Node::LEAF);
        self.inner.append(chosen & !at_leaf, lanes);
        self.leaves.append(chosen & at_leaf, lanes);
    }
}

#[inline(always)]
fn first_lanes<S: Simd>(simd: S, count: usize) -> S::mask32s {
    S::u32s::from_fn(simd, |lane| lane as u32).simd_lt(count as u32)
}
