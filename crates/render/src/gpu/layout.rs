//! The BVH as the GPU traverses it: boxes in bytes, and children in the slots of their octants.

use std::time::Instant;

use etendue_kernel::geometry::ROUNDING;
use etendue_kernel::gpu::{Content, Entry, Node, STACK_DEPTH, Trees};
use glam::{DVec3, Vec3, Vec3A};
use rayon::prelude::*;

use crate::bvh::{self, Bounds, Child, ItemKind, LeafModel, Reference, Target, WIDTH};
use crate::compile::{Bulk, Geometry, Memory};
use crate::{Error, TreeSummary};

/// The cost is Ylitie, Karras and Laine's.
const LEAVES: LeafModel = LeafModel { capacity: Node::LEAF_CAPACITY, block: 1, block_cost: 0.3, refine_above: 0.0 };

pub struct Layout {
    nodes: Vec<Node>,
    entries: Vec<Entry>,
    /// Whether there is anything but opaque triangles.
    pub general: bool,
}

/// The children of a node, by slot.
type Slots<'a> = [Option<&'a Child>; WIDTH];

impl Layout {
    pub fn new(geometry: &Geometry, summary: &mut TreeSummary) -> Result<Self, Error> {
        let started = Instant::now();
        let trees = bvh::build(geometry, LEAVES, summary);
        Error::check_count("levels in its tree", summary.depth as usize, STACK_DEPTH - 3)?;
        let slotted: Vec<Vec<Slots>> =
            trees.par_iter().map(|tree| tree.nodes.par_iter().map(|node| assign(node)).collect()).collect();

        // Breadth first from all roots, so that each node's children are consecutive in the order of their slots.
        let mut order: Vec<(usize, u32)> = (0..trees.len()).map(|group| (group, 0)).collect();
        let (mut starts, mut items) = (Vec::new(), Vec::new());
        while let Some(&(group, node)) = order.get(starts.len()) {
            starts.push((order.len() as u32, items.len() as u32));
            for child in slotted[group][node as usize].iter().flatten() {
                match child.target {
                    Target::Node(node) => order.push((group, node)),
                    Target::Leaf { .. } => items.extend(trees[group].leaf(child).into_iter().flatten()),
                }
            }
        }
        let compress = |(&(group, node), start): (&(usize, u32), _)| compress(&slotted[group][node as usize], start);
        let nodes: Vec<Node> = order.par_iter().zip(starts).map(compress).collect();
        let entries: Vec<Entry> = items.into_par_iter().map(|item| entry(geometry, item)).collect();
        summary.bytes = (size_of_val(&nodes[..]) + size_of_val(&entries[..])) as u64;
        summary.build_seconds = started.elapsed().as_secs_f64();
        Ok(Self { general: entries.iter().any(|entry| entry.content != Content::TRIANGLE), nodes, entries })
    }

    pub fn view<'a>(&'a self, memory: &mut impl Memory<'a>) -> Trees<'a> {
        Trees { nodes: memory.bulk(Bulk::Trees, &self.nodes), entries: memory.bulk(Bulk::Trees, &self.entries) }
    }
}

fn entry(geometry: &Geometry, item: &Reference) -> Entry {
    let (content, corners) = match item.kind() {
        ItemKind::Triangle => (Content::TRIANGLE, geometry.positions(item.index())),
        ItemKind::CutOut => (Content::CUT_OUT, geometry.positions(item.index())),
        ItemKind::Quadric => (Content::QUADRIC, [Vec3::ZERO; 3]),
        ItemKind::Instance => (Content::INSTANCE, [Vec3::ZERO; 3]),
    };
    Entry { corners, index: item.index(), content, padding: 0 }
}

/// Again and again, gives the free child that comes earliest for the rays of some free octant that octant's slot.
fn assign(children: &[Child]) -> Slots<'_> {
    let middle = Child::bounds_of(children).middle();
    let depth = |child: usize, slot: usize| (children[child].bounds.middle() - middle).dot(bvh::octant_direction(slot));
    let (mut slots, mut waiting) = ([None; WIDTH], (0..children.len()).collect::<arrayvec::ArrayVec<_, WIDTH>>());
    while !waiting.is_empty() {
        let free = || (0..WIDTH).filter(|&slot| slots[slot].is_none());
        let options = (0..waiting.len()).flat_map(|place| free().map(move |slot| (place, slot)));
        let costs = options.map(|(place, slot)| (depth(waiting[place], slot), place, slot));
        let (_, place, slot) = costs.min_by(|a, b| a.0.total_cmp(&b.0)).expect("there are as many slots as children");
        slots[slot] = Some(&children[waiting.swap_remove(place)]);
    }
    slots
}

fn compress(slots: &Slots, (first_node, first_entry): (u32, u32)) -> Node {
    let bounds = Child::bounds_of(slots.iter().flatten().copied());
    let bounds = if bounds.is_empty() { Bounds::around([Vec3::ZERO]) } else { bounds };
    // The kernel measures planes from the grid's origin, and can be wrong by a few roundings of that distance.
    let margin = bounds.size().as_dvec3() * f64::from(4.0 * ROUNDING);
    let origin = (bounds.min.as_dvec3() - margin).as_vec3().map(f32::next_down);
    let reach = bounds.max.as_dvec3() + margin - origin.as_dvec3();
    let exponents = (reach / 255.0).to_array().map(|step| step.log2().ceil().max(-60.0) as i32);
    let steps = DVec3::from(exponents.map(|exponent| 2.0_f64.powi(exponent)));
    let on_grid = |corner: Vec3A, margin: DVec3| (corner.as_dvec3() + margin - origin.as_dvec3()) / steps;

    let (mut planes, mut places, mut inner, mut entries) = ([[[0_u8; WIDTH]; 2]; 3], [0_u8; WIDTH], 0, 0);
    for (slot, child) in slots.iter().enumerate().filter_map(|(slot, child)| Some((slot, (*child)?))) {
        let (low, high) = (on_grid(child.bounds.min, -margin).floor(), on_grid(child.bounds.max, margin).ceil());
        for (axis, [below, above]) in planes.iter_mut().enumerate() {
            (below[slot], above[slot]) = (low[axis] as u8, high[axis] as u8);
        }
        places[slot] = match child.target {
            Target::Node(_) => {
                inner |= 1 << slot;
                1 << 5 | (Node::FIRST_NODE_BIT as u8 + slot as u8)
            }
            Target::Leaf { count, .. } => {
                entries += count as u8;
                ((1 << count) - 1) << 5 | (entries - count as u8)
            }
        };
    }
    let [x, y, z] = exponents.map(|exponent| (exponent + 127) as u8);
    let words = |bytes: [u8; WIDTH]| bytemuck::cast::<_, [u32; 2]>(bytes).map(u32::from_le);
    Node {
        origin,
        steps_and_inner: u32::from_le_bytes([x, y, z, inner]),
        first_node,
        first_entry,
        slots: words(places),
        planes: planes.map(|axis| axis.map(words)),
    }
}
