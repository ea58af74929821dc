//! The BVH as the CPU traverses it: eight boxes or eight triangles side by side.

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;

use super::tour::Tour;
use crate::TreeSummary;
use crate::bvh::{self, Bounds, Child, ItemKind, LeafModel, Reference, Target, Tree, WIDTH};
use crate::compile::Geometry;
use crate::cpu::pages::Pages;

const LEAVES: LeafModel = LeafModel { capacity: WIDTH, block: WIDTH, block_cost: 1.5, refine_above: 1e-3 };

/// What a ray does next, in the top two bits, and to what.
pub mod task {
    pub const NODE: u32 = 0;
    pub const LEAF: u32 = 1 << 30;
    pub const SPECIAL: u32 = 2 << 30;
    pub const DONE: u32 = 3 << 30;
    pub const INDEX: u32 = LEAF - 1;
    /// The first special.
    pub const LEAVE_INSTANCE: u32 = SPECIAL;
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Node {
    /// The least x, the greatest x, the least y, and so on. An unused slot has an empty box.
    pub planes: [[f32; WIDTH]; 6],
    pub children: [u32; WIDTH],
    /// For each octant of directions, the slots from far to near, four bits each.
    pub orders: [u32; 8],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Leaf {
    /// By axis, then by corner. An unused slot has a triangle without area.
    pub corners: [[[f32; WIDTH]; 3]; 3],
    pub primitives: [u32; WIDTH],
}

/// Work that is too rare to be done without branches.
#[derive(Clone, Copy)]
pub enum Special {
    LeaveInstance,
    EnterInstance(u32),
    /// A primitive that stops every ray, and its place among the quadrics.
    Quadric(u32, u32),
    /// A quadric that rays may pass through.
    CutOutQuadric(u32),
    /// A leaf of triangles that rays may pass through.
    CutOuts(u32),
}

/// The trees of all groups. Every task in it has an index within its array.
pub struct Forest {
    pub nodes: Pages<Node>,
    pub leaves: Pages<Leaf>,
    pub specials: Vec<Special>,
    /// The root of each group.
    pub roots: Vec<u32>,
    /// The most tasks that a ray can have waiting.
    pub stack_depth: usize,
    /// Primitives from this one on belong to instances.
    pub first_instanced: u32,
    /// The quicker way through a small scene.
    pub tour: Option<Tour>,
}

impl Forest {
    pub fn new(geometry: &Geometry, summary: &mut TreeSummary) -> Self {
        let trees = bvh::build(geometry, LEAVES, summary);
        let (mut roots, mut specials, mut leaf_items) = (Vec::new(), vec![Special::LeaveInstance], Vec::new());
        let mut sources = Vec::with_capacity(summary.nodes as usize);
        for tree in &trees {
            let root = sources.len() as u32;
            roots.push(root);
            for children in &tree.nodes {
                let mut tasks = [task::DONE; WIDTH];
                for (task, child) in tasks.iter_mut().zip(children) {
                    *task = task_of(geometry, tree, child, root, &mut leaf_items, &mut specials);
                }
                sources.push((&children[..], tasks));
            }
        }
        let (mut nodes, mut leaves) = (Pages::zeroed(sources.len()), Pages::zeroed(leaf_items.len()));
        nodes.par_iter_mut().zip(sources).for_each(|(node, (children, tasks))| *node = Node::new(children, tasks));
        leaves.par_iter_mut().zip(leaf_items).for_each(|(leaf, items)| *leaf = Leaf::new(geometry, items));
        summary.bytes = (size_of_val(&nodes[..]) + size_of_val(&leaves[..]) + size_of_val(&specials[..])) as u64;
        // Each level leaves up to seven siblings; then come the node in hand and the two markers.
        let stack_depth = summary.depth as usize * (WIDTH - 1) + 3;
        let (first_instanced, tour) = (geometry.groups[0].primitives.end as u32, Tour::new(geometry));
        Self { nodes, leaves, specials, roots, stack_depth, first_instanced, tour }
    }
}

fn task_of<'a>(
    geometry: &Geometry,
    tree: &'a Tree,
    child: &Child,
    root: u32,
    leaves: &mut Vec<&'a [Reference]>,
    specials: &mut Vec<Special>,
) -> u32 {
    let items = match child.target {
        Target::Node(node) => return task::NODE | (root + node),
        Target::Leaf { first, count } => &tree.items[first as usize..][..count as usize],
    };
    let mut add_leaf = || {
        leaves.push(items);
        leaves.len() as u32 - 1
    };
    specials.push(match items[0].kind() {
        ItemKind::Triangle => return task::LEAF | add_leaf(),
        ItemKind::CutOut => Special::CutOuts(add_leaf()),
        ItemKind::Quadric => {
            let (index, primitive) = (items[0].index(), geometry.primitives[items[0].index() as usize]);
            let is_cut_out = geometry.objects[primitive.object as usize].is_cut_out();
            if is_cut_out { Special::CutOutQuadric(index) } else { Special::Quadric(index, primitive.corners[0]) }
        }
        ItemKind::Instance => Special::EnterInstance(items[0].index()),
    });
    task::SPECIAL | (specials.len() as u32 - 1)
}

impl Node {
    fn new(children: &[Child], tasks: [u32; WIDTH]) -> Self {
        let boxes: [Bounds; WIDTH] = std::array::from_fn(|slot| children.get(slot).map_or(Bounds::EMPTY, |c| c.bounds));
        let planes = std::array::from_fn(|row| boxes.map(|bounds| [bounds.min, bounds.max][row % 2][row / 2]));
        let orders = std::array::from_fn(|octant| {
            let direction = bvh::octant_direction(octant);
            let depths: [f32; WIDTH] = std::array::from_fn(|slot| {
                children.get(slot).map_or(0.0, |child| child.bounds.middle().dot(direction))
            });
            let farther = |a: usize, b: usize| (depths[a] > depths[b]) | ((depths[a] == depths[b]) & (a < b));
            let rank = |slot: usize| (0..WIDTH).filter(|&other| farther(other, slot)).count();
            (0..WIDTH).fold(0, |order, slot| order | (slot as u32) << (4 * rank(slot)))
        });
        Self { planes, children: tasks, orders }
    }
}

impl Leaf {
    fn new(geometry: &Geometry, items: &[Reference]) -> Self {
        let mut leaf = Self::zeroed();
        for (slot, item) in items.iter().enumerate() {
            leaf.primitives[slot] = item.index();
            for (corner, position) in geometry.positions(item.index()).into_iter().enumerate() {
                for axis in 0..3 {
                    leaf.corners[axis][corner][slot] = position[axis];
                }
            }
        }
        leaf
    }
}
