//! The binary tree, with the costs by which it is collapsed.
//!
//! The costs are those of Ylitie, Karras and Laine 2017, "Efficient Incoherent Ray Traversal on GPUs Through
//! Compressed Wide BVHs", section 3.1.

use super::spatial::Cut;
use super::split::{self, Division, Extent};
use super::{Bounds, Item, LeafModel, WIDTH};
use crate::compile::Geometry;

/// Below this depth, groups are halved by count.
const DEEPEST_BY_AREA: u32 = 48;
/// Subtrees of fewer items are built by one thread.
const PARALLEL_ABOVE: usize = 2048;
/// Space is cut only where dividing the items leaves an overlap of this share of the root's area.
const OVERLAP_WORTH_CUTTING: f32 = 1e-3;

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

struct Builder<'a> {
    geometry: &'a Geometry,
    model: LeafModel,
    root_area: f32,
}

impl Node {
    /// Builds over one or more items. It puts them in the order of the leaves, with gaps and with the pieces of those it cuts.
    pub fn new(geometry: &Geometry, items: &mut Vec<Item>, model: LeafModel) -> Self {
        let (count, root_area) = (items.len(), Extent::of(items).bounds.area());
        // A small scene can afford more pieces, and its triangles are larger.
        let spare = count / 8 + count.min(1 << 17);
        items.reserve_exact(spare);
        items.resize(count + spare, items[0]);
        Builder { geometry, model, root_area }.build(items, count, 0, 0)
    }

    /// The least cost of two siblings as at most `slots` children, and how many of those the first takes.
    pub fn share([left, right]: &[Self; 2], slots: usize) -> (f32, usize) {
        let option = |taken: usize| (left.costs[taken - 1] + right.costs[slots - taken - 1], taken);
        (2..slots).map(option).fold(option(1), |best, option| if option.0 < best.0 { option } else { best })
    }
}

impl Builder<'_> {
    /// Divides the first `count` items of `room` into two groups, and returns their sizes.
    fn divide(&self, room: &mut [Item], count: usize, extent: &Extent, depth: u32) -> [usize; 2] {
        let division =
            (count > 2 && depth < DEEPEST_BY_AREA).then(|| Division::find(&room[..count], extent, &self.model));
        let Some(division) = division.flatten() else {
            let first = split::by_count(&mut room[..count], extent);
            return [first, count - first];
        };
        // What may become one leaf must stay in one piece.
        if count > self.model.capacity
            && division.overlap > OVERLAP_WORTH_CUTTING * self.root_area
            && let Some(cut) = Cut::find(self.geometry, &room[..count], extent.bounds, room.len() - count, &self.model)
            && cut.cost < division.cost
        {
            let sizes = cut.apply(self.geometry, room, count);
            let total = sizes[0] + sizes[1];
            // Rounding can leave a side empty.
            return if sizes.contains(&0) { [total / 2, total - total / 2] } else { sizes };
        }
        let first = division.apply(&mut room[..count]);
        [first, count - first]
    }

    fn build(&self, room: &mut [Item], count: usize, first: u32, depth: u32) -> Node {
        let items = &room[..count];
        let extent = Extent::of(items);
        let (bounds, area) = (extent.bounds, extent.bounds.area());
        let fits = count <= self.model.capacity && Item::can_share_leaf(items);
        let leaf_cost = if fits { area * self.model.blocks(count) * self.model.block_cost } else { f32::INFINITY };
        let mut node =
            Node { bounds, first, count: count as u32, children: None, costs: [leaf_cost; WIDTH - 1], is_leaf: fits };
        if count == 1 || (fits && area <= self.model.refine_above * self.root_area) {
            return node;
        }

        let [left_count, right_count] = self.divide(room, count, &extent, depth);
        // The groups share the spare room by their sizes. Order is free, so only the second's head need move.
        let total = left_count + right_count;
        let gap = if fits { 0 } else { (room.len() - total) * left_count / total };
        let moved = gap.min(right_count);
        room.copy_within(left_count..left_count + moved, total + gap - moved);
        let (left, right) = room.split_at_mut(left_count + gap);
        let mut build_left = || self.build(left, left_count, first, depth + 1);
        let mut build_right = || self.build(right, right_count, first + (left_count + gap) as u32, depth + 1);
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
