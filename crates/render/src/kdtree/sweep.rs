//! The planes worth trying in a cell: those at which an item begins or ends.

use rayon::prelude::*;

use super::build::PARALLEL_ABOVE;
use super::node::Plane;
use crate::bvh::{Bounds, Item};

const BINS: usize = 64;

/// A plane, and how many items reach below and above it.
#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    pub plane: Plane,
    pub below: u32,
    pub above: u32,
}

/// Where an item ends or begins, as an integer that sorts by position. The lowest bit is set if it begins.
pub type Event = i64;

/// Maps the bits of a float to an integer of the same order, and back.
fn ordered(bits: i32) -> i32 {
    bits ^ (bits >> 31 & i32::MAX)
}

fn event(position: f32, begins: bool) -> Event {
    // Adding zero turns −0 into 0.
    Event::from(ordered((position + 0.0).to_bits().cast_signed())) << 1 | Event::from(begins)
}

/// Visits every such plane across an axis that is strictly within the cell, in O(n log n).
pub fn exact(items: &[Item], cell: Bounds, axis: usize, events: &mut Vec<Event>, mut visit: impl FnMut(Candidate)) {
    events.resize(2 * items.len(), 0);
    let (mut len, mut below, mut above) = (0, 0, items.len() as u32);
    for item in items {
        let (start, end) = (item.bounds().min[axis], item.bounds().max[axis]);
        events[len] = event(start, true);
        len += usize::from(start > cell.min[axis]);
        below += u32::from(start <= cell.min[axis]);
        events[len] = event(end, false);
        len += usize::from(end < cell.max[axis]);
    }
    let events = &mut events[..len];
    if items.len() > PARALLEL_ABOVE {
        events.par_sort_unstable()
    } else {
        events.sort_unstable()
    };
    for alike in events.chunk_by(|a, b| a >> 1 == b >> 1) {
        let starts = alike.iter().filter(|&event| event & 1 == 1).count() as u32;
        let position = f32::from_bits(ordered((alike[0] >> 1) as i32).cast_unsigned());
        above -= alike.len() as u32 - starts;
        visit(Candidate { plane: Plane { axis, position }, below, above });
        below += starts;
    }
}

#[derive(Clone, Copy)]
struct Bin {
    starts: u32,
    ends: u32,
    first_start: f32,
    last_end: f32,
}

type Bins = [[Bin; BINS]; 3];

/// Visits the first start and the last end in each of some even slices of the cell, along each axis, in O(n).
/// Items that begin or end in the plane's own slice may be counted on a side that they do not reach.
pub fn binned(items: &[Item], cell: Bounds, mut visit: impl FnMut(Candidate)) {
    let bins = if items.len() > PARALLEL_ABOVE {
        items.par_chunks(PARALLEL_ABOVE).map(|items| count(items, cell)).reduce(|| count(&[], cell), merge)
    } else {
        count(items, cell)
    };
    for (axis, bins) in bins.iter().enumerate() {
        let (mut below, mut above) = (0, items.len() as u32);
        let mut offer = |position: f32, below, above| {
            if cell.min[axis] < position && position < cell.max[axis] {
                visit(Candidate { plane: Plane { axis, position }, below, above });
            }
        };
        for bin in bins {
            offer(bin.first_start, below, above);
            (below, above) = (below + bin.starts, above - bin.ends);
            offer(bin.last_end, below, above);
        }
    }
}

fn count(items: &[Item], cell: Bounds) -> Bins {
    let mut bins = [[Bin { starts: 0, ends: 0, first_start: f32::INFINITY, last_end: f32::NEG_INFINITY }; BINS]; 3];
    let scale = BINS as f32 / cell.size();
    for Bounds { min, max } in items.iter().map(Item::bounds) {
        let [first, last] = [min, max].map(|corner| ((corner - cell.min) * scale).to_array().map(|bin| bin as u32));
        for (axis, bins) in bins.iter_mut().enumerate() {
            let bin = &mut bins[(first[axis] as usize).min(BINS - 1)];
            (bin.starts, bin.first_start) = (bin.starts + 1, bin.first_start.min(min[axis]));
            let bin = &mut bins[(last[axis] as usize).min(BINS - 1)];
            (bin.ends, bin.last_end) = (bin.ends + 1, bin.last_end.max(max[axis]));
        }
    }
    bins
}

fn merge(mut bins: Bins, others: Bins) -> Bins {
    for (bin, other) in bins.as_flattened_mut().iter_mut().zip(others.as_flattened()) {
        (bin.starts, bin.first_start) = (bin.starts + other.starts, bin.first_start.min(other.first_start));
        (bin.ends, bin.last_end) = (bin.ends + other.ends, bin.last_end.max(other.last_end));
    }
    bins
}
