//! The binary tree, with the costs by which it is collapsed.
//!
//! The costs are those of Ylitie, Karras and Laine 2017, "Efficient Incoherent Ray Traversal on GPUs Through
//! Compressed Wide BVHs", section 3.1.

use super::split::{self, Extent};
use super::{Bounds, Item, LeafModel, WIDTH};

/// Below this depth, groups are halved by count.
const DEEPEST_BY_AREA: u32 = 48;
/// Subtrees of fewer items are built by one thread.
const PARALLEL_ABOVE: usize = 2048;

pub struct Node {
    pub bounds: Bounds,
    pub first: u32,
    pub count: u32,
    pub children: Option<Box<[Node; 2]>>,
    /// Entry `n` is the least cost of this subtree as at most `n + 1` children of a wide node.
    pub costs: [f32; WIDTH - 1],
    /// Whether, as a single child, it is cheapest as a leaf.
    pub is_leaf: bool,
}

struct Builder {
    model: LeafModel,
    refine_above: f32,
}

impl Node {
    /// Builds over one or more items, and puts them in the order of the leaves.
    pub fn new(items: &mut [Item], model: LeafModel) -> Self {
        let refine_above = Extent::of(items).bounds.area() * model.refine_above;
        Builder { model, refine_above }.build(items, 0, 0)
    }

    /// The least cost of two siblings as at most `slots` children, and how many of those the first takes.
    pub fn share([left, right]: &[Self; 2], slots: usize) -> (f32, usize) {
        let option = |taken: usize| (left.costs[taken - 1] + right.costs[slots - taken - 1], taken);
        (2..slots).map(option).fold(option(1), |best, option| if option.0 < best.0 { option } else { best })
    }
}

impl Builder {
    fn build(&self, items: &mut [Item], first: u32, depth: u32) -> Node {
        let extent = Extent::of(items);
        let (bounds, count, area) = (extent.bounds, items.len(), extent.bounds.area());
        let fits = count <= self.model.capacity && Item::can_share_leaf(items);
        let leaf_cost = if fits { area * self.model.blocks(count) * self.model.block_cost } else { f32::INFINITY };
        let mut node =
            Node { bounds, first, count: count as u32, children: None, costs: [leaf_cost; WIDTH - 1], is_leaf: fits };
        if count == 1 || (fits && area <= self.refine_above) {
            return node;
        }

        let middle = if depth < DEEPEST_BY_AREA {
            split::by_area(items, &extent, &self.model)
        } else {
            split::by_count(items, &extent)
        };
        let (left, right) = items.split_at_mut(middle);
        let mut build_left = || self.build(left, first, depth + 1);
        let mut build_right = || self.build(right, first + middle as u32, depth + 1);
        let children: [Node; 2] = if count > PARALLEL_ABOVE {
            rayon::join(build_left, build_right).into()
        } else {
            [build_left(), build_right()]
        };

        let inner_cost = area + Node::share(&children, WIDTH).0;
        node.is_leaf = fits && leaf_cost <= inner_cost;
        node.costs[0] = leaf_cost.min(inner_cost);
        for slots in 2..WIDTH {
            node.costs[slots - 1] = Node::share(&children, slots).0.min(node.costs[slots - 2]);
        }
        node.children = Some(Box::new(children));
        node
    }
}
