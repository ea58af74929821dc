//! Kd-trees: space is cut by axis-aligned planes, and a primitive is listed in every cell that it reaches.
//!
//! Primitives are thickened by what a test against them can be wrong by. So none is flat, one that touches a plane is
//! on both its sides, and a ray that runs within a plane may take either.

mod build;
mod clip;
mod node;
mod split;
mod sweep;
#[cfg(test)]
mod tests;

pub use clip::thickened;
use etendue_scene::Accelerator;
pub use node::Node;
use rayon::prelude::*;
pub use split::TEST_COST;

use self::build::{Builder, Store};
use crate::TreeSummary;
use crate::bvh::{Bounds, Item, Reference};
use crate::compile::Geometry;

/// The words that the trees may take for each primitive, besides its first reference.
const SPARE_WORDS: usize = 32;
/// The least and the most such words in all. The most keeps every index within its bits.
const SPARE_RANGE: (usize, usize) = (1 << 16, 1 << 28);

/// A tree for each group.
pub struct Trees {
    /// The world's comes first.
    pub roots: Vec<Root>,
    /// The children of the inner nodes, the one below the plane first.
    pub children: Vec<[Node; 2]>,
    /// The contents of the leaves.
    pub references: Vec<Reference>,
}

#[derive(Clone, Copy, Debug)]
pub struct Root {
    pub node: Node,
    pub cell: Bounds,
}

impl Trees {
    pub fn new(geometry: &Geometry, settings: Accelerator, summary: &mut TreeSummary) -> Self {
        let thicken = |item: Item| item.within(thickened(item.bounds()));
        let items = |group| geometry.items(group).map(thicken).collect();
        let groups: Vec<Vec<Item>> = (0..geometry.groups.len()).into_par_iter().map(items).collect();
        let total = groups.iter().map(Vec::len).sum::<usize>().max(1);
        let spare = (SPARE_WORDS * total).clamp(SPARE_RANGE.0, SPARE_RANGE.1);
        let build = |items: Vec<Item>| {
            let spare = build::share(spare, items.len(), total);
            Builder::new(geometry, settings, items.len()).tree(items, spare)
        };
        let built: Vec<(Root, Store)> = groups.into_par_iter().map(build).collect();

        let mut all = Store::default();
        let roots = built.into_iter().map(|(root, store)| Root { node: all.adopt(store, root.node), ..root }).collect();
        let trees = Self { roots, children: all.children, references: all.references };
        *summary = trees.summary();
        trees
    }

    fn summary(&self) -> TreeSummary {
        let measures: Vec<_> = self.roots.par_iter().map(|root| self.measure(root.node, root.cell)).collect();
        let (depth, cost) = measures[0];
        TreeSummary {
            kind: "kdtree",
            nodes: self.children.len() as u64,
            leaves: (self.children.len() + self.roots.len()) as u64,
            depth: depth + measures[1..].iter().map(|&(depth, _)| depth).max().unwrap_or(0),
            sah_cost: cost / f64::from(self.roots[0].cell.area().max(f32::MIN_POSITIVE)),
            ..TreeSummary::default()
        }
    }

    /// A subtree's depth, and the sum of its cells' costs times their areas.
    fn measure(&self, node: Node, cell: Bounds) -> (u32, f64) {
        let area = f64::from(cell.area());
        if node.is_leaf() {
            return (0, area * f64::from(TEST_COST) * node.references().len() as f64);
        }
        let (children, cells) = (self.children[node.children()], node.plane().halves(cell));
        let [below, above] = [0, 1].map(|side| self.measure(children[side], cells[side]));
        (1 + below.0.max(above.0), area + below.1 + above.1)
    }
}
