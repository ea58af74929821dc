//! A block of rays on its way through the trees.

use bytemuck::{Pod, Zeroable};
use etendue_kernel::SceneView;
use etendue_kernel::integrator::View;
use fearless_simd::{Simd, dispatch};

use super::descent::Descent;
use super::triangles::{Bench, Line};
use super::{BLOCK, Forest};
use crate::bvh::ItemKind;
use crate::bvh::Reference;
use crate::cpu::InstructionSet;
use crate::cpu::columns::{GROUP, VECTOR};
use crate::cpu::search::Search;

/// A leaf's references are copied this many at a time, so that few leaves need a loop.
pub const CHUNK: usize = 16;
/// The pairs that are collected before they are tested.
const PAIRS: usize = 1024;
/// The items that a ray remembers, each in the slot of its index's last bits.
const MAILBOX: usize = 32;

/// The state of a block.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Walk {
    descent: Descent,
    /// No cell beyond these distances matters.
    limits: [f32; BLOCK],
    lines: [Line; BLOCK],
    mailboxes: [[Reference; MAILBOX]; BLOCK],
    /// The two halves of the pairs, with room for the last chunk.
    rays: [u32; PAIRS + CHUNK],
    items: [Reference; PAIRS + CHUNK],
    bench: Bench,
}

pub struct Context<'a> {
    pub scene: &'a SceneView<'a>,
    pub forest: &'a Forest,
    pub instruction_set: InstructionSet,
}

impl Context<'_> {
    /// Finishes up to a block of searches. It takes the first walk, and the next for the instances that they meet.
    pub fn search(&self, walks: &mut [Walk], searches: &mut [Search]) {
        let (walk, deeper) = walks.split_first_mut().expect("instances hold no instances");
        dispatch!(self.instruction_set.0, simd => self.descend(simd, walk, deeper, searches));
    }

    #[inline(always)]
    fn descend<S: Simd>(&self, simd: S, walk: &mut Walk, deeper: &mut [Walk], searches: &mut [Search]) {
        for (ray, search) in searches.iter().enumerate() {
            if walk.descent.start(ray, search, &self.forest.roots[search.group(self.scene)]) {
                (walk.lines[ray], walk.limits[ray]) = (Line::new(&search.ray), search.limit());
                walk.mailboxes[ray].fill(Reference::NONE);
            }
        }
        walk.descent.route(simd);
        let children = &self.forest.children[..];
        loop {
            let Descent { inner, leaves, .. } = &walk.descent;
            let at_leaves = leaves.len > inner.len;
            if self.counts_steps() {
                (if at_leaves { leaves } else { inner }).rays().for_each(|ray| searches[ray].steps += 1);
            }
            if at_leaves {
                self.visit_leaves(walk, deeper, searches);
                walk.descent.resume(&walk.limits);
                walk.descent.route(simd);
            } else if inner.len > 0 {
                walk.descent.step(simd, children);
            } else {
                break;
            }
        }
    }

    fn counts_steps(&self) -> bool {
        self.scene.settings.view == View::TraversalCost
    }

    #[inline(always)]
    fn visit_leaves(&self, walk: &mut Walk, deeper: &mut [Walk], searches: &mut [Search]) {
        let (references, mut len) = (&self.forest.references[..], 0);
        for place in 0..(walk.descent.leaves.len as usize).min(BLOCK) {
            let ray = walk.descent.leaves.slots[place] % BLOCK as u32;
            let mut rest = walk.descent.leaves.stretch(place).node.references();
            loop {
                // An empty leaf copies a chunk too, from anywhere, and keeps none of it.
                let chunk = &references[rest.start.min(references.len() - CHUNK)..][..CHUNK];
                walk.items[len..][..CHUNK].copy_from_slice(chunk);
                walk.rays[len..][..CHUNK].fill(ray);
                len += CHUNK.min(rest.end - rest.start);
                if len > PAIRS - CHUNK {
                    self.test(walk, deeper, searches, std::mem::take(&mut len));
                }
                rest.start += CHUNK;
                if rest.is_empty() {
                    break;
                }
            }
        }
        self.test(walk, deeper, searches, len);
    }

    /// Tests those of the first `len` pairs that have not been tested before.
    ///
    /// A hit counts even if it is beyond the cell, so no item need be tested again in a later one.
    #[inline(never)]
    fn test(&self, walk: &mut Walk, deeper: &mut [Walk], searches: &mut [Search], len: usize) {
        let (mut triangles, mut instances, always) = (0, Vec::new(), !self.forest.mailboxing);
        let counts_steps = self.counts_steps();
        for pair in 0..len.min(PAIRS) {
            let (ray, item) = (walk.rays[pair] as usize % BLOCK, walk.items[pair]);
            let slot = &mut walk.mailboxes[ray][item.index() as usize % MAILBOX];
            let is_new = (std::mem::replace(slot, item) != item) | always;
            if counts_steps {
                searches[ray].steps += u32::from(is_new);
            }
            if item.is(ItemKind::Triangle) | item.is(ItemKind::CutOut) {
                (walk.rays[triangles], walk.items[triangles]) = (ray as u32, item);
                triangles += usize::from(is_new);
            } else if is_new && item.is(ItemKind::Quadric) {
                searches[ray].test_quadric(self.scene, item.index());
                walk.limits[ray] = searches[ray].limit();
            } else if is_new {
                instances.push((ray, item.index()));
            }
        }
        self.test_triangles(walk, searches, triangles);
        for instances in instances.chunks(BLOCK) {
            let enter = |&(ray, instance): &(usize, u32)| searches[ray].enter(self.scene, instance);
            let mut inner: Vec<Search> = instances.iter().map(enter).collect();
            self.search(deeper, &mut inner);
            for (&(ray, _), inner) in instances.iter().zip(&inner) {
                searches[ray].leave(inner);
                walk.limits[ray] = searches[ray].limit();
            }
        }
    }

    #[inline(never)]
    fn test_triangles(&self, walk: &mut Walk, searches: &mut [Search], len: usize) {
        for first in (0..len).step_by(GROUP) {
            let count = GROUP.min(len - first);
            let lanes = first..first + count.next_multiple_of(VECTOR);
            let (rays, items, triangles) = (&walk.rays[lanes.clone()], &walk.items[lanes], &self.forest.triangles);
            let (lines, bench) = (&walk.lines, &mut walk.bench);
            let mut met = dispatch!(self.instruction_set.0, simd => triangles.test(simd, lines, rays, items, bench));
            met &= u128::MAX >> (u128::BITS as usize - count);
            while met != 0 {
                let pair = met.trailing_zeros() as usize;
                met &= met - 1;
                let (search, item) = (&mut searches[rays[pair] as usize], items[pair]);
                search.cross(self.scene, item, triangles.corners(item), walk.bench.distances[pair]);
                walk.limits[rays[pair] as usize] = search.limit();
            }
        }
    }
}
