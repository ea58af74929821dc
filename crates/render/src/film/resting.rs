//! Adaptive sampling: which pixels have had their share of the samples that a noise level takes.
//!
//! The mean of σ²/n over the picture reaches a target t² with the fewest samples when each n is σ · mean σ / t².

use rayon::prelude::*;

use super::{PixelOrder, Spread, Sums, Tiling};

/// Pixels rest together, so that a pixel's own luck has little say in when it stops, which would bias it.
pub fn tiling(order: PixelOrder) -> Tiling {
    Tiling::new(order, 8)
}

/// For each tile, 1 if it can sit out the next stretch; empty if none can.
pub fn choose(order: PixelOrder, sums: &Sums, spread: &Spread, noise: f64) -> Vec<u8> {
    /// A tile that looks clean may not have met its rare light yet. So it gets at least this many samples, and this
    /// share of those that the noisiest gets.
    const FEWEST: (u64, u64) = (32, 8);
    let tiling = tiling(order);
    let figures = |tile: usize| {
        let pixels = tiling.indices(tile).count() as f64;
        ((tiling.indices(tile).map(|index| spread.relative_variance(index)).sum::<f64>() / pixels).sqrt(), pixels)
    };
    let tiles: Vec<(f64, f64)> = (0..tiling.len()).into_par_iter().map(figures).collect();
    let mean = tiles.iter().map(|(deviation, pixels)| deviation * pixels).sum::<f64>() / f64::from(order.len());
    let rests = |tile: usize| {
        let nearby = tiling.around(tile, 1).map(|other| tiles[other].0 / 2.0).fold(tiles[tile].0, f64::max);
        let samples = tiling.indices(tile).next().map_or(0, |index| sums.samples(order, index));
        let has_fewest = samples >= FEWEST.0.max(u64::from(spread.spp) / FEWEST.1);
        u8::from(has_fewest && samples as f64 * noise * noise > nearby * mean)
    };
    Some((0..tiling.len()).map(rests).collect::<Vec<_>>()).filter(|resting| resting.contains(&1)).unwrap_or_default()
}
