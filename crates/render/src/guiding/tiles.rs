//! How bright, noisy and costly each part of the picture is, and from that, how much work its paths deserve.
//!
//! The aim is the least product of relative variance and cost (Rath et al. 2022, "EARS: Efficiency-Aware Russian Roulette
//! and Splitting"). Paths are split where they start, which spreads them over the pixel and the lens too.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use etendue_kernel::guiding::Visit;
use etendue_kernel::integrator::Settings;
use glam::DVec2;

use super::report::Pair;
use crate::film::{FLOOR, PixelOrder, Tiling};
use crate::roster::Roster;

/// Sums over the pairs of visits to one tile, of which older ones count for less.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Tile {
    pairs: f64,
    mean: f64,
    variance: f64,
    length: f64,
}

#[derive(Clone, Debug)]
pub struct Tiles(pub Vec<Tile>);

/// The work for each tile.
pub struct Budget {
    tiling: Tiling,
    allowances: Vec<Allowance>,
}

#[derive(Clone, Copy)]
pub struct Allowance {
    /// The paths of one sample.
    pub paths: u32,
    /// As in a [`Visit`].
    pub importance: f32,
}

/// A tile as its neighbours and its own paths suggest.
#[derive(Clone, Copy)]
struct Estimate {
    /// The square of the value that errors are relative to.
    scale: f64,
    relative_variance: f64,
    /// In vertices.
    cost: f64,
}

fn tiling(order: PixelOrder) -> Tiling {
    /// Lessons have too few paths for more.
    const MOST: u32 = 4096;
    Tiling::new(order, ((order.len() / MOST).isqrt() + 1).max(4))
}

impl Tiles {
    pub fn new(order: PixelOrder) -> Self {
        Self(bytemuck::zeroed_vec(tiling(order).len()))
    }

    /// Keeps a share of what it knows, and takes in more.
    pub fn add<'a>(&mut self, order: PixelOrder, kept: f64, pairs: impl Iterator<Item = &'a Pair>) {
        bytemuck::cast_slice_mut::<_, f64>(&mut self.0).iter_mut().for_each(|sum| *sum *= kept);
        let tiling = tiling(order);
        for pair in pairs.filter(|pair| pair.variance.is_finite()) {
            let tile = &mut self.0[tiling.of_pixel(pair.pixel)];
            tile.pairs += 1.0;
            tile.mean += f64::from(pair.mean);
            tile.variance += f64::from(pair.variance);
            tile.length += f64::from(pair.length);
        }
    }

    fn estimates(&self, tiling: Tiling) -> Vec<Estimate> {
        let total = |of: fn(&Tile) -> f64| self.0.iter().map(of).sum::<f64>();
        let whole = |of| total(of) / total(|tile| tile.pairs).max(1.0);
        // As in the relative mean squared error, unless the whole picture is that dark.
        let (squared_mean, variance) = (whole(|tile| tile.mean).powi(2), whole(|tile| tile.variance));
        let floor = squared_mean.clamp(1e-30, FLOOR);
        let noise = (variance / (squared_mean + floor)).min(100.0);
        let means = self.smoothed(tiling, |tile| self.0[tile].mean, |_| 1.0 + 6.0 * noise);
        let scale = |tile: usize| means[tile].powi(2) + floor;
        let variances =
            self.smoothed(tiling, |tile| self.0[tile].variance / scale(tile), |known| 16.0 * (1.0 + known.min(30.0)));
        let lengths = self.smoothed(tiling, |tile| self.0[tile].length, |_| 4.0);
        (0..self.0.len())
            .map(|tile| Estimate { scale: scale(tile), relative_variance: variances[tile], cost: lengths[tile] + 1.0 })
            .collect()
    }

    /// The mean of something in each tile, from its `sum` there. A window narrows around the tile, and is trusted as
    /// far as it has the pairs that are `needed` for what is known so far.
    fn smoothed(&self, tiling: Tiling, sum: impl Fn(usize) -> f64, needed: impl Fn(f64) -> f64) -> Vec<f64> {
        let stride = tiling.columns + 1;
        let mut summed = vec![DVec2::ZERO; stride * (tiling.rows + 1)];
        for (index, tile) in self.0.iter().enumerate() {
            let at = (index / tiling.columns + 1) * stride + index % tiling.columns + 1;
            summed[at] =
                DVec2::new(tile.pairs, sum(index)) + summed[at - 1] + (summed[at - stride] - summed[at - stride - 1]);
        }
        let window = |[across, down]: [Range<usize>; 2]| {
            let row = |row: usize| summed[row * stride + across.end] - summed[row * stride + across.start];
            let [pairs, sum] = (row(down.end) - row(down.start)).max(DVec2::ZERO).to_array();
            (pairs, sum / pairs.max(1e-3))
        };
        let whole = window([0..tiling.columns, 0..tiling.rows]).1;
        let narrow = |tile: usize, known: f64, reach: usize| {
            let (pairs, near) = window(tiling.window(tile, reach));
            known + (near - known) * pairs / (pairs + needed(known))
        };
        (0..self.0.len())
            .map(|tile| [8, 4, 2, 1, 0].into_iter().fold(whole, |known, reach| narrow(tile, known, reach)))
            .collect()
    }

    pub fn budget(&self, order: PixelOrder, settings: &Settings) -> Budget {
        /// Split paths are not stratified among each other, so splitting gains less than it promises.
        const LEAST_GAIN: f64 = 1.3;
        let (tiling, estimates) = (tiling(order), self.estimates(tiling(order)));
        // A few fireflies must not decide how the rest of the picture is sampled.
        let mut variances: Vec<f64> = estimates.iter().map(|tile| tile.relative_variance).collect();
        let usual = *variances.select_nth_unstable_by(estimates.len() * 97 / 100, f64::total_cmp).1;
        let capped: Vec<_> = estimates
            .iter()
            .map(|tile| Estimate { relative_variance: tile.relative_variance.min(usual), ..*tile })
            .collect();
        let mean = |of: &dyn Fn(&Estimate) -> f64| capped.iter().map(of).sum::<f64>() / estimates.len() as f64;
        let need = |tile: &Estimate| (tile.relative_variance / tile.cost).sqrt();
        let unit = mean(&need).max(1e-30);
        let paths = |tile: &Estimate, most: u32| (need(tile) / unit).round().clamp(1.0, most.into());
        let figures = |most| {
            (mean(&|tile| tile.relative_variance / paths(tile, most)), mean(&|tile| tile.cost * paths(tile, most)))
        };
        let (whole, split) = (figures(1), figures(Roster::MOST));
        let pays = settings.roulette_start != u32::MAX && whole.0 * whole.1 > LEAST_GAIN * split.0 * split.1;
        let (most, (variance, cost)) = if pays { (Roster::MOST, split) } else { (1, whole) };
        let allowance = |tile: &Estimate| Allowance {
            paths: paths(tile, most) as u32,
            importance: ((cost / (variance.max(1e-6) * tile.scale)).sqrt() / paths(tile, most)) as f32,
        };
        Budget { tiling, allowances: estimates.iter().map(allowance).collect() }
    }
}

impl Budget {
    pub fn splits(&self) -> bool {
        self.allowances.iter().any(|allowance| allowance.paths > 1)
    }

    pub fn of(&self, pixel: u32) -> Allowance {
        self.allowances[self.tiling.of_pixel(pixel)]
    }
}

impl Allowance {
    /// Where nothing is learned.
    pub const PLAIN: Self = Self { paths: 1, importance: 0.0 };

    /// For a pixel that rests.
    pub const NONE: Self = Self { paths: 0, importance: 0.0 };

    pub fn visits(self, pixel: u32) -> impl Iterator<Item = Visit> {
        (0..self.paths).map(move |variation| Visit { pixel, variation, importance: self.importance })
    }
}
