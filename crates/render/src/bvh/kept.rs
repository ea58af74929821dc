//! Building once what is the same in every frame.

use std::sync::{Mutex, PoisonError};

use arrayvec::ArrayVec;
use rayon::prelude::*;

use super::{Child, LeafModel, Target, Tree};
use crate::compile::Geometry;

/// The trees over all that has no keyframes. They are kept only if something has.
#[derive(Default)]
pub struct KeptTrees(Mutex<Option<(LeafModel, Vec<Tree>)>>);

impl KeptTrees {
    /// A tree for each group. What deforms gets a new one. So does what has keyframes, under a common root with the
    /// rest of the world.
    pub(super) fn build(&self, geometry: &Geometry, model: LeafModel) -> Vec<Tree> {
        let kept = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let earlier = kept().take().filter(|(known, _)| *known == model);
        let build_group = |group| Tree::new(geometry, geometry.list_fixed_items(group), model);
        let build_all = || (0..geometry.groups.len()).into_par_iter().map(build_group).collect();
        let renew = |(group, tree)| if geometry.deforms(group) { build_group(group) } else { tree };
        let fixed: Vec<Tree> =
            earlier.map_or_else(build_all, |(_, trees)| trees.into_par_iter().enumerate().map(renew).collect());
        if geometry.first_keyed() == geometry.instances.len() {
            return fixed;
        }
        let world = join([&fixed[0], &Tree::new(geometry, geometry.keyed_items().collect(), model)]);
        let trees = [world].into_iter().chain(fixed[1..].iter().cloned()).collect();
        *kept() = Some((model, fixed));
        trees
    }
}

/// One tree over the items of both.
fn join(parts: [&Tree; 2]) -> Tree {
    let parts: Vec<&Tree> = parts.into_iter().filter(|part| !part.items.is_empty()).collect();
    let mut tree = Tree { nodes: vec![ArrayVec::new(); 1 + parts.len()], items: Vec::new(), depth: 1, cost: 0.0 };
    for (root, part) in (1..).zip(parts) {
        let (nodes_before, items_before) = (tree.nodes.len() as u32 - 1, tree.items.len() as u32);
        let shifted = |child: &Child| {
            let target = match child.target {
                Target::Node(node) => Target::Node(nodes_before + node),
                Target::Leaf { first, count } => Target::Leaf { first: items_before + first, count },
            };
            Child { target, ..*child }
        };
        tree.nodes[root] = part.nodes[0].iter().map(shifted).collect();
        tree.nodes.extend(part.nodes[1..].iter().map(|children| children.iter().map(shifted).collect()));
        tree.items.extend_from_slice(&part.items);
        let bounds = Child::bounds_of(&part.nodes[0]);
        tree.nodes[0].push(Child { bounds, target: Target::Node(root as u32) });
        tree.depth = tree.depth.max(1 + part.depth);
        tree.cost += part.cost * bounds.area();
    }
    tree.cost = 1.0 + tree.cost / Child::bounds_of(&tree.nodes[0]).area().max(f32::MIN_POSITIVE);
    tree
}
