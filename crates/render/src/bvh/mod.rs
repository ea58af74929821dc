//! Bounding volume hierarchies: built as binary trees, then collapsed to eight children a node.
//! Each device gives the result a layout of its own.

mod binary;
mod bounds;
mod item;
mod kept;
mod spatial;
mod split;
mod wide;

pub use bounds::Bounds;
pub use item::{Item, ItemKind, Reference};
pub use kept::KeptTrees;
pub use wide::{Child, Target, Tree};

use crate::TreeSummary;
use crate::compile::Geometry;

/// The children of a node.
pub const WIDTH: usize = 8;

/// What a device's leaves hold and cost.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LeafModel {
    /// The most triangles in a leaf.
    pub capacity: usize,
    /// How many triangles are tested at once.
    pub block: usize,
    /// The cost of that test, in node tests.
    pub block_cost: f32,
    /// Triangles that fit a leaf are split further only if their box has this share of the root's area.
    pub refine_above: f32,
}

impl LeafModel {
    fn blocks(&self, count: usize) -> f32 {
        ((count + self.block - 1) >> self.block.trailing_zeros()) as f32
    }
}

/// The diagonal of an octant, whose bits say along which axes it runs backwards.
pub fn octant_direction(octant: usize) -> glam::Vec3A {
    [1, 2, 4].map(|bit| if octant & bit == 0 { 1.0 } else { -1.0 }).into()
}

/// A tree for each group, the world's first.
pub fn build(geometry: &Geometry, model: LeafModel, summary: &mut TreeSummary) -> Vec<Tree> {
    let trees = geometry.kept_trees.build(geometry, model);
    *summary = TreeSummary {
        kind: "bvh",
        nodes: trees.iter().map(|tree| tree.nodes.len() as u64).sum(),
        leaves: trees.iter().map(|tree| tree.leaves().count() as u64).sum(),
        depth: trees[0].depth + trees[1..].iter().map(|tree| tree.depth).max().unwrap_or(0),
        sah_cost: trees[0].cost.into(),
        ..TreeSummary::default()
    };
    trees
}
