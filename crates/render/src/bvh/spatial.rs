//! Dividing space rather than items, with the triangles that lie across the cut on both sides
//! (Stich, Friedrich and Dietrich 2009, "Spatial Splits in Bounding Volume Hierarchies").

use etendue_kernel::geometry::ROUNDING;
use glam::Vec3A;
use rayon::prelude::*;

use super::split::{SHARE, partition};
use super::{Bounds, Item, ItemKind, LeafModel};
use crate::compile::Geometry;

const BINS: usize = 16;

/// A plane across one axis.
#[derive(Clone, Copy)]
pub struct Cut {
    axis: usize,
    position: f32,
    pub cost: f32,
}

struct Bins {
    bounds: [Bounds; BINS],
    /// How many items begin in each bin, and how many end there.
    begin: [u32; BINS],
    end: [u32; BINS],
}

impl Cut {
    /// The cheapest cut across the longest axis that makes no more than `spare` new items.
    pub fn find(geometry: &Geometry, items: &[Item], bounds: Bounds, spare: usize, model: &LeafModel) -> Option<Self> {
        let axis = bounds.size().max_position();
        let (start, step) = (bounds.min[axis], bounds.size()[axis] / BINS as f32);
        let fill = |items| Bins::of(geometry, items, axis, start, step);
        let bins = if items.len() > SHARE {
            items.par_chunks(SHARE).map(fill).reduce_with(Bins::merged)?
        } else {
            fill(items)
        };

        let mut after = [(Bounds::EMPTY, 0); BINS + 1];
        for bin in (0..BINS).rev() {
            after[bin] = (after[bin + 1].0.union(bins.bounds[bin]), after[bin + 1].1 + bins.end[bin] as usize);
        }
        let mut before = (Bounds::EMPTY, 0);
        let cuts = (1..BINS).filter_map(|bin| {
            before = (before.0.union(bins.bounds[bin - 1]), before.1 + bins.begin[bin - 1] as usize);
            let cost = before.0.area() * model.blocks(before.1) + after[bin].0.area() * model.blocks(after[bin].1);
            let helps = before.1.max(after[bin].1) < items.len() && before.1 + after[bin].1 <= items.len() + spare;
            helps.then_some(Self { axis, position: start + step * bin as f32, cost })
        });
        cuts.min_by(|a, b| a.cost.total_cmp(&b.cost))
    }

    /// Cuts the first `count` items, using the room after them. Returns the sizes of the two groups that result.
    pub fn apply(&self, geometry: &Geometry, room: &mut [Item], count: usize) -> [usize; 2] {
        let (axis, mut total) = (self.axis, count);
        for index in 0..count {
            let (item, bounds) = (room[index], room[index].bounds());
            if total < room.len()
                && is_divisible(&item)
                && bounds.min[axis] < self.position
                && self.position < bounds.max[axis]
            {
                let [below, above] = clip(corners(geometry, &item), bounds, axis, self.position);
                if !below.is_empty() && !above.is_empty() {
                    (room[index], room[total]) = (item.within(below), item.within(above));
                    total += 1;
                }
            }
        }
        let first = partition(&mut room[..total], |item| item.bounds().middle()[axis] < 2.0 * self.position);
        [first, total - first]
    }
}

impl Bins {
    fn of(geometry: &Geometry, items: &[Item], axis: usize, start: f32, step: f32) -> Self {
        let mut bins = Self { bounds: [Bounds::EMPTY; BINS], begin: [0; BINS], end: [0; BINS] };
        let bin_of = |position: f32| (((position - start) * step.recip()) as usize).min(BINS - 1);
        for item in items {
            let mut rest = item.bounds();
            let (mut first, mut last) = (bin_of(rest.min[axis]), bin_of(rest.max[axis]));
            if first != last && is_divisible(item) {
                let corners = corners(geometry, item);
                for bin in first..last {
                    let [below, above] = clip(corners, rest, axis, start + step * (bin + 1) as f32);
                    (bins.bounds[bin], rest) = (bins.bounds[bin].union(below), above);
                }
            } else if first != last {
                first = bin_of(rest.middle()[axis] / 2.0);
                last = first;
            }
            bins.bounds[last] = bins.bounds[last].union(rest);
            bins.begin[first] += 1;
            bins.end[last] += 1;
        }
        bins
    }

    fn merged(self, other: Self) -> Self {
        Self {
            bounds: std::array::from_fn(|bin| self.bounds[bin].union(other.bounds[bin])),
            begin: std::array::from_fn(|bin| self.begin[bin] + other.begin[bin]),
            end: std::array::from_fn(|bin| self.end[bin] + other.end[bin]),
        }
    }
}

fn is_divisible(item: &Item) -> bool {
    matches!(item.kind(), ItemKind::Triangle | ItemKind::CutOut)
}

fn corners(geometry: &Geometry, item: &Item) -> [Vec3A; 3] {
    geometry.positions(item.index()).map(Vec3A::from)
}

/// Boxes around the parts of a triangle, within `bounds`, below and above a plane.
fn clip(corners: [Vec3A; 3], bounds: Bounds, axis: usize, position: f32) -> [Bounds; 2] {
    let mut sides = [Bounds::EMPTY; 2];
    for (from, to) in [(corners[0], corners[1]), (corners[1], corners[2]), (corners[2], corners[0])] {
        let side = usize::from(from[axis] >= position);
        sides[side] = sides[side].including(from);
        if side != usize::from(to[axis] >= position) {
            let crossing = from + (to - from) * ((position - from[axis]) / (to[axis] - from[axis]));
            // The triangle test, too, is only as exact here as the far ends of the edge are.
            let margin = from.abs().max(to.abs()) * (16.0 * ROUNDING);
            sides = sides.map(|side| side.union(Bounds { min: crossing - margin, max: crossing + margin }));
        }
    }
    sides.map(|side| side.intersection(bounds))
}
