//! Splits cells until a rule or a limit stops it.
//!
//! A split lists some items twice, which could go on doubling a tree at every level. So each cell has an allowance of
//! words: a split pays for its children and its copies, and hands on the rest in proportion to the items.

use etendue_scene::{Accelerator, MAX_KD_DEPTH};
use rayon::prelude::*;

use super::node::{Node, Plane};
use super::sweep::Event;
use super::{Root, clip, split};
use crate::bvh::{Bounds, Item, Reference};
use crate::compile::Geometry;

/// Work on more items than this is shared among threads.
pub const PARALLEL_ABOVE: usize = 1 << 13;
const CHILDREN_WORDS: usize = size_of::<[Node; 2]>() / size_of::<Reference>();

/// What one thread has built.
#[derive(Default)]
pub struct Store {
    pub children: Vec<[Node; 2]>,
    pub references: Vec<Reference>,
    events: Vec<Event>,
}

impl Store {
    /// Takes in another store, and returns what its root has become.
    pub fn adopt(&mut self, other: Self, root: Node) -> Node {
        let (children, references) = (self.children.len(), self.references.len());
        self.children.extend(other.children.iter().map(|pair| pair.map(|node| node.moved(children, references))));
        self.references.extend(other.references);
        root.moved(children, references)
    }

    fn leaf(&mut self, items: &[Item]) -> Node {
        let first = self.references.len();
        self.references.extend(items.iter().map(Reference::to));
        Node::leaf(first..self.references.len())
    }
}

/// A cell that is yet to become a subtree.
struct Task {
    items: Vec<Item>,
    cell: Bounds,
    depth: u32,
    spare_words: usize,
}

pub struct Builder<'a> {
    geometry: &'a Geometry,
    settings: Accelerator,
    max_depth: u32,
}

impl<'a> Builder<'a> {
    pub fn new(geometry: &'a Geometry, settings: Accelerator, count: usize) -> Self {
        let max_depth = settings.max_depth.unwrap_or(16 + 2 * count.max(1).ilog2()).min(MAX_KD_DEPTH);
        Self { geometry, settings, max_depth }
    }

    pub fn tree(&self, items: Vec<Item>, spare_words: usize) -> (Root, Store) {
        let (cell, mut store) = (items.iter().map(Item::bounds).fold(Bounds::EMPTY, Bounds::union), Store::default());
        let node = self.subtree(Task { items, cell, depth: 0, spare_words }, &mut store);
        (Root { node, cell }, store)
    }

    fn subtree(&self, task: Task, store: &mut Store) -> Node {
        let Some((plane, [below, above])) = self.split(&task, &mut store.events) else {
            return store.leaf(&task.items);
        };
        drop(task);
        let index = store.children.len();
        store.children.push([Node::EMPTY; 2]);
        store.children[index] = if below.items.len().min(above.items.len()) > PARALLEL_ABOVE / 8 {
            let mut other = Store::default();
            let (below, above) = rayon::join(|| self.subtree(below, store), || self.subtree(above, &mut other));
            [below, store.adopt(other, above)]
        } else {
            [below, above].map(|task| self.subtree(task, store))
        };
        Node::inner(plane, index)
    }

    fn split(&self, task: &Task, events: &mut Vec<Event>) -> Option<(Plane, [Task; 2])> {
        let count = task.items.len();
        if count <= self.settings.leaf_size as usize || task.depth >= self.max_depth {
            return None;
        }
        let plane = split::choose(self.settings.split, &task.items, task.cell, events)?;
        let cells = plane.halves(task.cell);
        let parts = [0, 1].map(|side| self.parts(&task.items, plane, side, cells[side]));
        let listed = parts[0].len() + parts[1].len();
        let spare_words = (task.spare_words + count).checked_sub(listed + CHILDREN_WORDS)?;
        let child = |items: Vec<Item>, cell| Task {
            spare_words: share(spare_words, items.len(), listed),
            items,
            cell,
            depth: task.depth + 1,
        };
        let [below, above] = parts;
        Some((plane, [child(below, cells[0]), child(above, cells[1])]))
    }

    fn parts(&self, items: &[Item], plane: Plane, side: usize, cell: Bounds) -> Vec<Item> {
        let part = |item| clip::part(self.geometry, item, plane, side, cell);
        if items.len() > 8 * PARALLEL_ABOVE {
            return items.par_iter().with_min_len(PARALLEL_ABOVE).filter_map(part).collect();
        }
        let mut parts = Vec::with_capacity(items.len());
        parts.extend(items.iter().filter_map(part));
        parts
    }
}

/// What falls to `count` out of `total` items.
pub fn share(words: usize, count: usize, total: usize) -> usize {
    (words as u64 * count as u64 / total.max(1) as u64) as usize
}
