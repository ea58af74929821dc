//! Choosing among many entries by their probabilities.
//!
//! A distribution is a search tree with eight branches a node, stored level by level from the root. A node holds
//! where each branch begins in [0, 1), so the last level is the cumulative distribution itself.

use bytemuck::{Pod, Zeroable};

use crate::Table;

/// Where each of eight branches begins; 1 for those past the end.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(16))]
pub struct Branches(pub [f32; 8]);

impl Branches {
    /// The branch that `uniform` falls in.
    #[inline(always)]
    pub fn choose(&self, uniform: f32) -> u32 {
        let mut branch = 0;
        for start in &self.0[1..] {
            branch += u32::from(*start <= uniform);
        }
        branch
    }
}

/// The shape of the tree over some number of entries.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Distribution {
    /// The number of entries.
    pub count: u32,
    /// The number of levels; none if there is nothing to choose.
    pub levels: u32,
    /// The number of nodes above the last level.
    pub inner_nodes: u32,
}

impl Distribution {
    /// For this many entries.
    pub fn new(count: u32) -> Self {
        let levels = count.max(1).next_power_of_two().ilog2().div_ceil(3);
        let shape = Self { count, levels, inner_nodes: 0 };
        Self { inner_nodes: (1..levels).map(|height| shape.nodes_at(height)).sum(), ..shape }
    }

    /// The number of nodes in the level `height` above the last.
    #[inline(always)]
    pub fn nodes_at(&self, height: u32) -> u32 {
        (self.count >> (3 * height + 3)) + 1
    }

    /// The number of nodes.
    #[inline(always)]
    pub fn size(&self) -> u32 {
        self.inner_nodes + self.nodes_at(0)
    }

    /// The entry that `uniform` falls in, for the tree that starts at node `root`.
    #[inline(always)]
    pub fn search(&self, nodes: &Table<Branches>, root: u32, uniform: f32) -> u32 {
        let (mut level_start, mut choice) = (root, 0);
        for height in (0..self.levels).rev() {
            choice = 8 * choice + nodes.at(level_start + choice).choose(uniform);
            level_start += self.nodes_at(height);
        }
        choice
    }

    /// Where an entry begins, and its probability.
    #[inline(always)]
    pub fn interval(&self, nodes: &Table<Branches>, root: u32, entry: u32) -> (f32, f32) {
        let last_level = root.wrapping_add(self.inner_nodes);
        let start = |entry: u32| nodes.at(last_level.wrapping_add(entry / 8)).0[entry as usize % 8];
        (start(entry), start(entry.wrapping_add(1)) - start(entry))
    }
}
