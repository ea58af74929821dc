//! One ray's step at a node or a leaf.

#![allow(unsafe_code)]

use etendue_kernel::geometry::slab::ENTRY_SLACK;
use etendue_kernel::geometry::triangle::Sheared;
use fearless_simd::prelude::*;
use fearless_simd::{f32x8, mask32x8, u32x8};

use super::block::{BLOCK, Block};
use super::forest::{Forest, Leaf, Node, task};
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

/// A block of rays on its way through a forest.
pub struct Walk<'a, S> {
    simd: S,
    pub block: &'a mut Block,
    nodes: &'a [Node],
    pub leaves: &'a [Leaf],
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
        debug_assert!(place + 8 <= self.stacks.len());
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
        let octant = block.octant[ray] as usize % 8;
        let (mut entry, mut exit) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, block.distance[ray]));
        for axis in 0..3 {
            let near = octant >> axis & 1;
            let (scale, offset) = (block.reciprocal[axis][ray], block.scaled_origin[axis][ray]);
            entry = entry.max(f32x8::load_array_ref(simd, &node.planes[2 * axis + near]).mul_sub(scale, offset));
            exit = exit.min(f32x8::load_array_ref(simd, &node.planes[2 * axis + (near ^ 1)]).mul_sub(scale, offset));
        }
        let (mut entry, mut tasks) = (entry * ENTRY_SLACK, u32x8::load_array_ref(simd, &node.children));
        if !SHADOW {
            let order =
                u32x8::splat(simd, node.orders[octant]) >> u32x8::load_array(simd, [0, 4, 8, 12, 16, 20, 24, 28]);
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

    /// The distances to a leaf's triangles, and which of them the ray meets before its nearest hit.
    #[inline(always)]
    pub fn test(&self, ray: usize, leaf: &Leaf) -> (f32x8<S>, mask32x8<S>) {
        let (simd, block) = (self.simd, &*self.block);
        let splat = |values: &[[f32; _]; 3], axis: usize| f32x8::splat(simd, values[axis][ray]);
        let (origin, shear) = (&block.sheared_origin, &block.shear);
        let sheared = Sheared {
            origin: [splat(origin, 0), splat(origin, 1), splat(origin, 2)],
            shear: [splat(shear, 0), splat(shear, 1), splat(shear, 2)],
        };
        // The axes x, y, z, x, y, two bits each, from the one after the ray's own.
        let axes = 0b01_00_10_01_00_usize >> (2 * (block.axis[ray] % 4).min(2) + 2);
        let [x, y, z] = [axes & 3, axes >> 2 & 3, block.axis[ray] as usize].map(|axis| &leaf.corners[axis.min(2)]);
        let load = |values| f32x8::load_array_ref(simd, values);
        let corners = [
            [load(&x[0]), load(&y[0]), load(&z[0])],
            [load(&x[1]), load(&y[1]), load(&z[1])],
            [load(&x[2]), load(&y[2]), load(&z[2])],
        ];
        let ([u, v, w], distance) = (sheared.edges(&corners), sheared.plane_distance(&corners));
        let inside = u.min(v).min(w).simd_ge(0.0) | u.max(v).max(w).simd_le(0.0);
        (distance, inside & distance.simd_gt(0.0) & distance.simd_lt(block.distance[ray]))
    }

    /// Tests a leaf's triangles, drops the tasks that a hit makes needless, and returns the next task.
    #[inline(always)]
    pub fn leaf<const SHADOW: bool>(&mut self, ray: usize, index: u32) -> u32 {
        use std::hint::select_unpredictable as select;
        // SAFETY: the index comes from a task of this forest.
        let leaf = unsafe { self.leaves.get_unchecked(index as usize) };
        let (distances, met) = self.test(ray, leaf);
        let (before, any) = (self.block.distance[ray], met.to_bitmask() != 0);
        if SHADOW {
            self.block.distance[ray] = f32::from_bits(select(any, 0, before.to_bits()));
            return select(any, task::DONE, self.pop(ray));
        }
        let distances = met.select(distances, f32x8::splat(self.simd, before));
        let nearest = distances.reduce_min();
        let slot = distances.simd_eq(nearest).to_bitmask().trailing_zeros() as usize % 8;
        self.block.distance[ray] = nearest;
        self.block.primitive[ray] = select(any, leaf.primitives[slot], self.block.primitive[ray]);
        self.pop_within(ray, nearest)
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
