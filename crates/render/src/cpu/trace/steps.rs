//! One ray's step at a node or a leaf.

#![allow(unsafe_code)]

use etendue_kernel::geometry::slab::ENTRY_SLACK;
use etendue_kernel::geometry::triangle::Sheared;
use fearless_simd::prelude::*;
use fearless_simd::{f32x8, f32x16, u32x8};

use super::block::{BLOCK, Block, PLANE_BYTES, Values};
use super::forest::{Forest, Leaf, Node, task};
use super::{Queue, Tasks};
use crate::cpu::pages::Pages;

/// Eight tasks, or the distances at which their boxes begin.
type Eight = [u32; 8];

/// A stack for each ray of a block: its tasks, then their distances.
pub struct Stacks {
    words: Pages<u32>,
    /// From a task to its distance. Twice this leads to the next ray's stack.
    half: usize,
}

impl Stacks {
    pub fn new(forest: &Forest) -> Self {
        // There is room to read or write two vectors past the top. An odd number of lines spreads over the cache.
        let half = ((forest.stack_depth + 16).div_ceil(16) | 1) * 16;
        let mut words = Pages::zeroed(BLOCK * (2 * half + 16));
        // The bottom task has distance 0, so it is never dropped.
        words.iter_mut().step_by(2 * half + 16).for_each(|bottom| *bottom = task::DONE);
        Self { words, half }
    }
}

/// What a sweep over leaves found.
#[derive(Clone, Copy, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub struct Hits {
    /// By pairs of places in the queue.
    distances: [[f32; 16]; BLOCK / 2],
    met: [[u8; 2]; BLOCK / 2],
    /// The places whose ray met something.
    places: [u32; BLOCK],
}

/// A block of rays on its way through a forest.
pub struct Walk<'a, S> {
    simd: S,
    pub block: &'a mut Block,
    nodes: &'a [Node],
    leaves: &'a [Leaf],
    stacks: &'a mut [u32],
    half: usize,
}

impl<'a, S: Simd> Walk<'a, S> {
    /// Empties the stacks, which must have been made for this forest.
    #[inline(always)]
    pub fn new(simd: S, forest: &'a Forest, block: &'a mut Block, stacks: &'a mut Stacks) -> Self {
        assert!(stacks.half >= forest.stack_depth + 16);
        let walk = Self {
            simd,
            block,
            nodes: &forest.nodes,
            leaves: &forest.leaves,
            stacks: &mut stacks.words,
            half: stacks.half,
        };
        for ray in 0..BLOCK {
            walk.block.top[ray] = walk.bottom(ray) as u32 + 1;
        }
        walk
    }

    #[inline(always)]
    fn bottom(&self, ray: usize) -> usize {
        ray * (2 * self.half + 16)
    }

    #[inline(always)]
    fn eight(&mut self, place: usize) -> &mut Eight {
        #[cfg(test)]
        assert!(place + 8 <= self.stacks.len());
        // SAFETY: a ray's top stays within the forest's stack depth, and each stack has room beyond that.
        unsafe { &mut *self.stacks.as_mut_ptr().add(place).cast() }
    }

    /// Takes the task below `top`.
    #[inline(always)]
    fn pop_from(&mut self, ray: usize, top: usize) -> u32 {
        self.block.top[ray] = top as u32 - 1;
        self.eight(top - 1)[0]
    }

    #[inline(always)]
    pub fn pop(&mut self, ray: usize) -> u32 {
        self.pop_from(ray, self.block.top[ray] as usize)
    }

    /// Adds a task that no hit can make needless.
    #[inline(always)]
    pub fn push(&mut self, ray: usize, task: u32) {
        let top = self.block.top[ray] as usize;
        (self.stacks[top], self.stacks[top + self.half]) = (task, 0);
        self.block.top[ray] += 1;
    }

    /// Tests a node's boxes, stacks those that the ray meets with the nearest on top, and returns the next task.
    #[inline(always)]
    pub fn node<const SHADOW: bool>(&mut self, ray: usize, index: u32) -> u32 {
        let (simd, block) = (self.simd, &*self.block);
        // SAFETY: the index comes from a task of this forest.
        let node = unsafe { self.nodes.get_unchecked(index as usize) };
        let [x, y, z, octant]: [u8; 4] = *bytemuck::cast_ref(&block.entry_planes[ray]);
        let (mut entry, mut exit) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, block.distance[ray]));
        for (axis, near) in [x, y, z].map(usize::from).into_iter().enumerate() {
            let (scale, offset) = (block.reciprocal[axis][ray], block.scaled_origin[axis][ray]);
            entry = entry.max(eight_at(simd, node, near).mul_sub(scale, offset));
            exit = exit.min(eight_at(simd, node, near ^ PLANE_BYTES as usize).mul_sub(scale, offset));
        }
        let (mut entry, mut tasks) = (entry * ENTRY_SLACK, u32x8::load_array_ref(simd, &node.children));
        if !SHADOW {
            let order = u32x8::splat(simd, node.orders[usize::from(octant) % 8])
                >> u32x8::load_array(simd, [0, 4, 8, 12, 16, 20, 24, 28]);
            entry = permute(entry.bitcast(), order).bitcast();
            exit = permute(exit.bitcast(), order).bitcast();
            tasks = permute(tasks, order);
        }
        let (met, top) = (entry.simd_le(exit), block.top[ray] as usize);
        tasks.compress(met).store_array(self.eight(top));
        if !SHADOW {
            entry.bitcast::<u32x8<S>>().compress(met).store_array(self.eight(top + self.half));
        }
        self.pop_from(ray, top + met.to_bitmask().count_ones() as usize)
    }

    /// Tests two rays, each against a leaf of its own. Returns the distances to the triangles that each meets before
    /// its nearest hit, with infinity for the others, and a bit for each of those that it meets.
    #[inline(always)]
    pub fn test(&self, rays: [usize; 2], leaves: [u32; 2]) -> (f32x16<S>, u16) {
        let (simd, block) = (self.simd, &*self.block);
        let (origin, shear) = (&block.sheared_origin, &block.shear);
        let sheared = Sheared {
            origin: [self.both(rays, &origin[0]), self.both(rays, &origin[1]), self.both(rays, &origin[2])],
            shear: [self.both(rays, &shear[0]), self.both(rays, &shear[1]), self.both(rays, &shear[2])],
        };
        let mut corners = [[f32x16::splat(simd, 0.0); 3]; 3];
        for axis in 0..3 {
            let offsets = rays.map(|ray| bytemuck::cast_ref::<_, [u8; 4]>(&block.leaf_axes[ray])[axis]);
            for (corner, coordinates) in corners.iter_mut().enumerate() {
                let [first, second] = offsets.map(|offset| usize::from(offset) + corner * PLANE_BYTES as usize);
                let first = eight_at(simd, self.leaf(leaves[0]), first);
                coordinates[axis] = first.combine(eight_at(simd, self.leaf(leaves[1]), second));
            }
        }
        let ([u, v, w], distance) = (sheared.edges(&corners), sheared.plane_distance(&corners));
        let inside = u.min(v).min(w).simd_ge(0.0) | u.max(v).max(w).simd_le(0.0);
        let met = inside & distance.simd_gt(0.0) & distance.simd_lt(self.both(rays, &block.distance));
        (met.select(distance, f32x16::splat(simd, f32::INFINITY)), met.to_bitmask() as u16)
    }

    #[inline(always)]
    fn both(&self, [first, second]: [usize; 2], values: &Values<f32>) -> f32x16<S> {
        f32x8::splat(self.simd, values[first]).combine(f32x8::splat(self.simd, values[second]))
    }

    #[inline(always)]
    pub fn leaf(&self, index: u32) -> &'a Leaf {
        // SAFETY: the index comes from a task of this forest.
        unsafe { self.leaves.get_unchecked((index & task::INDEX) as usize) }
    }

    /// Gives each of the first `count` rays of a queue its step at a leaf, and sets their next tasks.
    ///
    /// Hits are seen to in a loop of their own: one long chain of dependent instructions would stall the processor.
    #[inline(always)]
    pub fn leaves<const SHADOW: bool>(&mut self, queue: &mut Queue, count: usize, hits: &mut Hits, next: &mut Tasks) {
        // Rays go in pairs, so an odd one out is tested twice.
        (queue.rays[count], queue.tasks[count]) = (queue.rays[count - 1], queue.tasks[count - 1]);
        let mut found = 0;
        let pairs = queue.rays.as_chunks::<2>().0.iter().zip(queue.tasks.as_chunks::<2>().0).zip(&mut hits.distances);
        for (pair, ((rays, &leaves), distances)) in pairs.take(count.div_ceil(2)).enumerate() {
            let (tested, met) = self.test(rays.map(|ray| ray as usize % BLOCK), leaves);
            if !SHADOW {
                tested.store_array(distances);
            }
            hits.met[pair] = met.to_le_bytes();
        }
        for (place, ((next, &ray), &met)) in
            next[..count].iter_mut().zip(&queue.rays).zip(hits.met.as_flattened()).enumerate()
        {
            *next = self.pop(ray as usize % BLOCK);
            hits.places[found % BLOCK] = place as u32;
            found += usize::from(met != 0);
        }
        for &place in &hits.places[..found] {
            let place = place as usize % BLOCK;
            let ray = queue.rays[place] as usize % BLOCK;
            if SHADOW {
                (self.block.distance[ray], next[place]) = (0.0, task::DONE);
            } else {
                let distances = f32x8::from_slice(self.simd, &hits.distances.as_flattened()[8 * place..][..8]);
                let nearest = distances.reduce_min();
                let slot = distances.simd_eq(nearest).to_bitmask().trailing_zeros() as usize % 8;
                self.block.distance[ray] = nearest;
                self.block.primitive[ray] = self.leaf(queue.tasks[place]).primitives[slot];
                self.block.top[ray] += 1;
                next[place] = self.pop_within(ray, nearest);
            }
        }
    }

    /// Drops those of the top eight tasks that begin beyond `distance`, and takes the next.
    #[inline(always)]
    pub fn pop_within(&mut self, ray: usize, distance: f32) -> u32 {
        let (simd, top) = (self.simd, self.block.top[ray] as usize);
        let first = top.saturating_sub(8).max(self.bottom(ray));
        let (tasks, entries) = (*self.eight(first), *self.eight(first + self.half));
        let (tasks, entries) = (u32x8::load_array(simd, tasks), u32x8::load_array(simd, entries));
        let stacked = u32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7]).simd_lt((top - first) as u32);
        let kept = stacked & entries.bitcast::<f32x8<S>>().simd_le(distance);
        tasks.compress(kept).store_array(self.eight(first));
        entries.compress(kept).store_array(self.eight(first + self.half));
        self.pop_from(ray, first + kept.to_bitmask().count_ones() as usize)
    }
}

/// The eight floats at a byte offset into a node or a leaf, which [`Block::aim`] has worked out.
#[inline(always)]
fn eight_at<S: Simd, T>(simd: S, record: &T, offset: usize) -> f32x8<S> {
    #[cfg(test)]
    assert!(offset + PLANE_BYTES as usize <= size_of::<T>());
    // SAFETY: those offsets name planes of a node and coordinates of a leaf.
    f32x8::load_array_ref(simd, unsafe { &*std::ptr::from_ref(record).byte_add(offset).cast() })
}

/// Lane `n` of the result is the lane of `values` that the low three bits of lane `n` of `order` name.
#[inline(always)]
fn permute<S: Simd>(values: u32x8<S>, order: u32x8<S>) -> u32x8<S> {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = values.simd.level().as_avx2() {
        use std::arch::x86_64::{__m256i, _mm256_permutevar8x32_epi32};
        fearless_simd::kernel!(
            #[inline(always)]
            fn permute_lanes(_token: Avx2, values: __m256i, order: __m256i) -> __m256i {
                _mm256_permutevar8x32_epi32(values, order)
            }
        );
        let raw = |lanes: u32x8<S>| u32x8::load_array(avx2, lanes.to_array()).into();
        let permuted: u32x8<_> = permute_lanes(avx2, raw(values), raw(order)).simd_into(avx2);
        return u32x8::load_array(values.simd, permuted.to_array());
    }
    values.swizzle_dyn(((order & 7) * 0x0404_0404 + 0x0302_0100).to_bytes())
}
