//! The tree with up to eight children a node.

use arrayvec::ArrayVec;
use rayon::prelude::*;

use super::binary::Node;
use super::{Bounds, Item, LeafModel, Reference, WIDTH};
use crate::compile::Geometry;

/// A tree over one group. Node 0 is the root, and the inner children of each node are consecutive.
#[derive(Clone)]
pub struct Tree {
    pub nodes: Vec<ArrayVec<Child, WIDTH>>,
    pub items: Vec<Reference>,
    pub depth: u32,
    /// By the surface area heuristic, in node tests.
    pub cost: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct Child {
    /// Padded against rounding.
    pub bounds: Bounds,
    pub target: Target,
}

impl Child {
    /// The box around some children.
    pub fn bounds_of<'a>(children: impl IntoIterator<Item = &'a Self>) -> Bounds {
        children.into_iter().map(|child| child.bounds).fold(Bounds::EMPTY, Bounds::union)
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Target {
    Node(u32),
    /// A run of the items.
    Leaf {
        first: u32,
        count: u32,
    },
}

impl Tree {
    pub fn new(geometry: &Geometry, mut items: Vec<Item>, model: LeafModel) -> Self {
        let root = (!items.is_empty()).then(|| Node::new(geometry, &mut items, model));
        // Their boxes are no longer needed, and take eight times the memory.
        let references = items.par_iter().with_min_len(1 << 16).map(Reference::to).collect();
        drop(items);
        let mut tree = Self { nodes: vec![ArrayVec::new()], items: references, depth: 1, cost: 0.0 };
        if let Some(root) = root {
            tree.cost = root.costs[0] / root.bounds.area().max(f32::MIN_POSITIVE);
            tree.fill(0, &root, 1);
        }
        tree
    }

    /// The items of each leaf, node by node.
    pub fn leaves(&self) -> impl Iterator<Item = &[Reference]> {
        self.nodes.iter().flatten().filter_map(|child| self.leaf(child))
    }

    /// The items of a child that is a leaf.
    pub fn leaf(&self, child: &Child) -> Option<&[Reference]> {
        match child.target {
            Target::Leaf { first, count } => Some(&self.items[first as usize..][..count as usize]),
            Target::Node(_) => None,
        }
    }

    fn fill(&mut self, index: usize, source: &Node, depth: u32) {
        self.depth = self.depth.max(depth);
        let mut members = ArrayVec::new();
        match &source.children {
            Some(children) => spread(children, WIDTH, &mut members),
            None => members.push(source),
        }
        for member in &members {
            let target = if member.is_leaf {
                Target::Leaf { first: member.first, count: member.count }
            } else {
                self.nodes.push(ArrayVec::new());
                Target::Node(self.nodes.len() as u32 - 1)
            };
            self.nodes[index].push(Child { bounds: member.bounds.padded(), target });
        }
        for (slot, member) in members.iter().enumerate() {
            if let Target::Node(child) = self.nodes[index][slot].target {
                self.fill(child as usize, member, depth + 1);
            }
        }
    }
}

/// Finds the subtrees that stand for two siblings at least cost, in at most `slots` children.
fn spread<'a>(siblings: &'a [Node; 2], slots: usize, members: &mut ArrayVec<&'a Node, WIDTH>) {
    let taken = Node::share(siblings, slots).1;
    for (node, slots) in siblings.iter().zip([taken, slots - taken]) {
        match &node.children {
            Some(children) if node.costs[slots - 1] < node.costs[0] => spread(children, slots, members),
            _ => members.push(node),
        }
    }
}
