//! [`Distribution::search`] for a group of paths, one level at a time.

use super::stage;
use crate::distribution::{Branches, Distribution};
use crate::wave::scratch::{BRANCH, CHOICE, INDEX, UNIFORM};
use crate::wave::{Group, Lane};
use crate::{SceneView, Table};

/// Readies a search for `uniform` in the tree that starts at node `root`.
#[inline(always)]
pub fn begin(lane: &mut Lane, root: u32, uniform: f32) {
    lane.set(INDEX, root);
    lane.set(UNIFORM, uniform);
    lane.set(CHOICE, 0);
}

/// Sets `CHOICE` to the entry that the search finds.
#[inline(always)]
pub fn finish(group: &mut impl Group, shape: &Distribution, nodes: &Table<Branches>) {
    for height in (0..shape.levels).rev() {
        group.fetch(nodes, INDEX, BRANCH);
        group.run(Descend(shape.nodes_at(height)));
    }
}

stage!(
    fn Descend(_: &SceneView, lane: &mut Lane, level_size: u32) {
        let node = lane.get(CHOICE);
        let choice = node.wrapping_mul(8) + lane.get(BRANCH).choose(lane.get(UNIFORM));
        lane.set(INDEX, lane.get(INDEX).wrapping_sub(node).wrapping_add(level_size).wrapping_add(choice));
        lane.set(CHOICE, choice);
    }
);
