//! The rules that choose a cell's plane.

use etendue_scene::Split;
use glam::Vec3Swizzles;

use super::node::Plane;
use super::sweep::{self, Candidate, Event};
use crate::bvh::{Bounds, Item};

/// The cost of testing a primitive, in steps through a node.
pub const TEST_COST: f32 = 0.5;
/// Scales the cost of a split that cuts off empty space, which also spares rays the work at a leaf.
pub const EMPTY_FACTOR: f32 = 0.8;
/// The surface area heuristic tries every plane in cells with at most this many items.
const EXACT_UP_TO: usize = 256;

/// The plane that a rule chooses, strictly within the cell; none if the cell is better left whole.
pub fn choose(rule: Split, items: &[Item], cell: Bounds, events: &mut Vec<Event>) -> Option<Plane> {
    match rule {
        Split::Sah => surface_area(items, cell, events),
        Split::Median => median(items, cell),
        Split::Overlap => overlap(items, cell, events),
    }
}

/// The cheapest plane so far.
struct Best {
    plane: Option<Plane>,
    cost: f32,
}

impl Best {
    fn offer(&mut self, plane: Plane, cost: f32) {
        if cost < self.cost {
            *self = Self { plane: Some(plane), cost };
        }
    }
}

/// MacDonald and Booth 1990: a line through a cell meets a part of it with the ratio of their areas.
fn surface_area(items: &[Item], cell: Bounds, events: &mut Vec<Event>) -> Option<Plane> {
    let size = cell.size();
    let (caps, girths) = (size.yzx() * size.zxy() / cell.area(), (size.yzx() + size.zxy()) / cell.area());
    let mut best = Best { plane: None, cost: TEST_COST * items.len() as f32 };
    let mut visit = |Candidate { plane, below, above }| {
        let Plane { axis, position } = plane;
        let chance = |length: f32| caps[axis] + girths[axis] * length;
        let tests = chance(position - cell.min[axis]) * below as f32 + chance(cell.max[axis] - position) * above as f32;
        best.offer(plane, 1.0 + TEST_COST * tests * if below.min(above) == 0 { EMPTY_FACTOR } else { 1.0 });
    };
    if items.len() > EXACT_UP_TO {
        sweep::binned(items, cell, visit);
    } else {
        (0..3).for_each(|axis| sweep::exact(items, cell, axis, events, &mut visit));
    }
    best.plane
}

fn overlap(items: &[Item], cell: Bounds, events: &mut Vec<Event>) -> Option<Plane> {
    let mut best = Best { plane: None, cost: f32::INFINITY };
    for axis in 0..3 {
        sweep::exact(items, cell, axis, events, |Candidate { plane, below, above }| {
            let share_below = (plane.position - cell.min[axis]) / cell.size()[axis];
            let weighted = above as f32 * (1.0 - share_below) + below as f32 * share_below;
            best.offer(plane, above.abs_diff(below) as f32 + weighted);
        });
    }
    best.plane
}

/// A plane that cuts through over three quarters of the items, as one within a wall does, yields to the next axis.
fn median(items: &[Item], cell: Bounds) -> Option<Plane> {
    let mut axes = [0, 1, 2];
    axes.sort_by(|&a, &b| cell.size()[b].total_cmp(&cell.size()[a]));
    let across = |axis: usize| {
        let mut centres: Vec<f32> = items.iter().map(|item| item.bounds().middle()[axis] / 2.0).collect();
        Plane { axis, position: *centres.select_nth_unstable_by(items.len() / 2, f32::total_cmp).1 }
    };
    axes.into_iter().map(across).find(|plane| {
        let cut = items.iter().filter(|item| plane.sides(item.bounds()) == [true; 2]).count();
        plane.sides(cell) == [true; 2] && 4 * cut <= 3 * items.len()
    })
}
