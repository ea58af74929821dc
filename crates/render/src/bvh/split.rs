//! Dividing items in two by the surface area heuristic, over bins (Wald 2007, "On fast Construction of SAH-based
//! Bounding Volume Hierarchies").

use glam::Vec3A;
use rayon::prelude::*;

use super::{Bounds, Item, LeafModel};

const MOST_BINS: usize = 32;
/// Items that one thread bins by itself.
pub const SHARE: usize = 1 << 16;

/// The boxes around some items and around their middles.
#[derive(Clone, Copy)]
pub struct Extent {
    pub bounds: Bounds,
    middles: Bounds,
}

impl Extent {
    const EMPTY: Self = Self { bounds: Bounds::EMPTY, middles: Bounds::EMPTY };

    pub fn of(items: &[Item]) -> Self {
        items.iter().fold(Self::EMPTY, |extent, item| {
            let bounds = item.bounds();
            Self { bounds: extent.bounds.union(bounds), middles: extent.middles.including(bounds.middle()) }
        })
    }
}

/// The cheapest division of some items by the bins of their middles.
pub struct Division {
    grid: Grid,
    axis: usize,
    /// The last bin of the first group.
    last_bin: usize,
    pub cost: f32,
    /// The area that the two groups' boxes share.
    pub overlap: f32,
}

impl Division {
    /// Nothing if all middles coincide.
    pub fn find(items: &[Item], extent: &Extent, model: &LeafModel) -> Option<Self> {
        match items.len() {
            ..=24 => Self::among::<8>(items, extent, model),
            25..=128 => Self::among::<16>(items, extent, model),
            _ => Self::among::<MOST_BINS>(items, extent, model),
        }
    }

    fn among<const BINS: usize>(items: &[Item], extent: &Extent, model: &LeafModel) -> Option<Self> {
        let size = extent.middles.size();
        let scale = Vec3A::select(size.cmpgt(Vec3A::splat(1e-30)), BINS as f32 * 0.9999 / size, Vec3A::ZERO);
        let grid = Grid { start: extent.middles.min, scale };
        let bins = if items.len() > SHARE {
            items.par_chunks(SHARE).map(|share| Bins::<BINS>::of(share, grid)).reduce(|| Bins::EMPTY, Bins::merged)
        } else {
            Bins::<BINS>::of(items, grid)
        };
        let (axis, last_bin, cost) = bins.cheapest_cut(model)?;
        let around = |bins: &[Bounds]| bins.iter().copied().fold(Bounds::EMPTY, Bounds::union);
        let (first, second) = bins.bounds[axis].split_at(last_bin + 1);
        Some(Self { grid, axis, last_bin, cost, overlap: around(first).intersection(around(second)).area() })
    }

    /// Reorders the items, and returns how many form the first group; some, but not all.
    pub fn apply(&self, items: &mut [Item]) -> usize {
        partition(items, |item| self.grid.bins(item)[self.axis] <= self.last_bin)
    }
}

/// The same with equal groups, which bounds the depth whatever the geometry.
pub fn by_count(items: &mut [Item], extent: &Extent) -> usize {
    let (axis, half) = (extent.middles.size().max_position(), items.len() / 2);
    items.select_nth_unstable_by(half, |a, b| a.bounds().middle()[axis].total_cmp(&b.bounds().middle()[axis]));
    half
}

/// Every item is swapped, since a branch on its side could not be predicted.
pub fn partition(items: &mut [Item], goes_first: impl Fn(&Item) -> bool) -> usize {
    let mut first_group = 0;
    for index in 0..items.len() {
        let goes_first = goes_first(&items[index]);
        items.swap(index, first_group);
        first_group += usize::from(goes_first);
    }
    first_group
}

#[derive(Clone, Copy)]
struct Grid {
    start: Vec3A,
    scale: Vec3A,
}

impl Grid {
    #[inline(always)]
    fn bins(&self, item: &Item) -> [usize; 3] {
        // Adding 2²³ rounds to a whole number and leaves it in the low bits, with no conversion.
        let place = (item.bounds().middle() - self.start) * self.scale - 0.5;
        (place.max(Vec3A::ZERO) + 8_388_608.0).to_array().map(|bin| bin.to_bits() as usize % MOST_BINS)
    }
}

struct Bins<const BINS: usize> {
    bounds: [[Bounds; BINS]; 3],
    counts: [[u32; BINS]; 3],
}

impl<const BINS: usize> Bins<BINS> {
    const EMPTY: Self = Self { bounds: [[Bounds::EMPTY; BINS]; 3], counts: [[0; BINS]; 3] };

    #[inline(always)]
    fn add(&mut self, axis: usize, bin: usize, bounds: Bounds, count: u32) {
        self.bounds[axis][bin] = self.bounds[axis][bin].union(bounds);
        self.counts[axis][bin] += count;
    }

    fn of(items: &[Item], grid: Grid) -> Self {
        let mut bins = Self::EMPTY;
        for item in items {
            for (axis, bin) in grid.bins(item).into_iter().enumerate() {
                bins.add(axis, bin % BINS, item.bounds(), 1);
            }
        }
        bins
    }

    fn merged(mut self, other: Self) -> Self {
        for (axis, bin) in (0..3).flat_map(|axis| (0..BINS).map(move |bin| (axis, bin))) {
            self.add(axis, bin, other.bounds[axis][bin], other.counts[axis][bin]);
        }
        self
    }

    /// The axis, the last bin of the first group, and the cost.
    fn cheapest_cut(&self, model: &LeafModel) -> Option<(usize, usize, f32)> {
        let (mut least, mut cut) = (f32::INFINITY, None);
        for axis in 0..3 {
            let sweep = |(bounds, count): &mut (Bounds, u32), bin: usize| {
                (*bounds, *count) = (bounds.union(self.bounds[axis][bin]), *count + self.counts[axis][bin]);
                if *count == 0 { f32::INFINITY } else { bounds.area() * model.blocks(*count as usize) }
            };
            let (mut before, mut after) = ((Bounds::EMPTY, 0), (Bounds::EMPTY, 0));
            let mut costs_after = [0.0; BINS];
            for bin in (1..BINS).rev() {
                costs_after[bin - 1] = sweep(&mut after, bin);
            }
            for (bin, cost_after) in costs_after[..BINS - 1].iter().enumerate() {
                let cost = sweep(&mut before, bin) + cost_after;
                if cost < least {
                    (least, cut) = (cost, Some((axis, bin, cost)));
                }
            }
        }
        cut
    }
}
