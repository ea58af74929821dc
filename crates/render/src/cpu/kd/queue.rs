//! Rays and the cells that they are in, with an array for each field.

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;

use super::BLOCK;
use crate::cpu::columns::VECTOR;
use crate::kdtree::Node;

/// The stretch of a ray within a node's cell. Its entry is early by the slack, so rounding never hides a cell.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Stretch {
    pub node: Node,
    pub entry: f32,
    pub exit: f32,
}

/// A vector of stretches, each with its ray's slot: the ray's number, plus a block for each cell on its stack.
#[derive(Clone, Copy)]
pub struct Lanes<S: Simd> {
    pub slot: S::u32s,
    pub value: S::u32s,
    pub tag: S::u32s,
    pub entry: S::f32s,
    pub exit: S::f32s,
}

impl<S: Simd> Lanes<S> {
    /// The same stretches at other nodes.
    #[inline(always)]
    pub fn at(self, value: S::u32s, tag: S::u32s) -> Self {
        Self { value, tag, ..self }
    }

    /// These stretches where `chosen`, and the same rays' others elsewhere.
    #[inline(always)]
    pub fn or_else(self, chosen: S::mask32s, other: Self) -> Self {
        Self {
            slot: self.slot,
            value: chosen.select(self.value, other.value),
            tag: chosen.select(self.tag, other.tag),
            entry: chosen.select(self.entry, other.entry),
            exit: chosen.select(self.exit, other.exit),
        }
    }

    #[inline(always)]
    pub fn is_worth_a_visit(self) -> S::mask32s {
        self.entry.simd_le(self.exit) & !self.tag.simd_eq(Node::EMPTY.tag)
    }
}

/// With room to write a vector past the last.
type Field = [u32; BLOCK + VECTOR];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Queue {
    pub slots: Field,
    values: Field,
    pub tags: Field,
    entries: Field,
    exits: Field,
    pub len: u32,
    padding: [u32; 15],
}

impl Queue {
    /// Empties the queue and returns how long it was. Its places can be read until they are filled again.
    #[inline(always)]
    pub fn take(&mut self) -> usize {
        (std::mem::take(&mut self.len) as usize).min(BLOCK)
    }

    /// The numbers of its rays.
    pub fn rays(&self) -> impl Iterator<Item = usize> {
        self.slots[..self.len as usize].iter().map(|&slot| slot as usize % BLOCK)
    }

    #[inline(always)]
    pub fn stretch(&self, place: usize) -> Stretch {
        let (entry, exit) = (f32::from_bits(self.entries[place]), f32::from_bits(self.exits[place]));
        Stretch { node: Node { value: self.values[place], tag: self.tags[place] }, entry, exit }
    }

    #[inline(always)]
    pub fn set(&mut self, place: usize, slot: u32, Stretch { node, entry, exit }: Stretch) {
        (self.slots[place], self.values[place], self.tags[place]) = (slot, node.value, node.tag);
        (self.entries[place], self.exits[place]) = (entry.to_bits(), exit.to_bits());
    }

    #[inline(always)]
    pub fn push(&mut self, slot: u32, stretch: Stretch) {
        self.set(self.len as usize, slot, stretch);
        self.len += 1;
    }

    #[inline(always)]
    pub fn lanes<S: Simd>(&self, simd: S, first: usize) -> Lanes<S> {
        Lanes {
            slot: load(simd, &self.slots, first),
            value: load(simd, &self.values, first),
            tag: load(simd, &self.tags, first),
            entry: load(simd, &self.entries, first).bitcast(),
            exit: load(simd, &self.exits, first).bitcast(),
        }
    }

    #[inline(always)]
    pub fn append<S: Simd>(&mut self, chosen: S::mask32s, lanes: Lanes<S>) {
        let (end, width) = ((self.len as usize).min(BLOCK), S::u32s::LEN);
        lanes.slot.compress(chosen).store_slice(&mut self.slots[end..][..width]);
        lanes.value.compress(chosen).store_slice(&mut self.values[end..][..width]);
        lanes.tag.compress(chosen).store_slice(&mut self.tags[end..][..width]);
        lanes.entry.bitcast::<S::u32s>().compress(chosen).store_slice(&mut self.entries[end..][..width]);
        lanes.exit.bitcast::<S::u32s>().compress(chosen).store_slice(&mut self.exits[end..][..width]);
        self.len += chosen.to_bitmask().count_ones();
    }
}

#[inline(always)]
pub fn load<S: Simd>(simd: S, words: &[u32], first: usize) -> S::u32s {
    S::u32s::from_slice(simd, &words[first..][..S::u32s::LEN])
}
