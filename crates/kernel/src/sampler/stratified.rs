//! Jittered sampling: one point in each cell of a grid (Cook 1986, "Stochastic Sampling in Computer Graphics").

use super::hash::{derive, mix, to_unit};
use crate::math::{ONE_BELOW, min};

/// Point `index` of the set that `seed` names.
///
/// Cells are visited in random order, and again in another order when all are used, so any count is unbiased.
#[inline(always)]
pub fn point(index: u32, seed: u32, [columns, rows]: [u32; 2]) -> [f32; 2] {
    let cells = (columns * rows).max(1);
    let order = derive(seed, index / cells);
    // The shift makes each cell exactly as likely, whatever the quality of the permutation.
    let cell = (permute(index % cells, cells, order) + mix(order) % cells) % cells;
    let (row, jitter) = (cell / columns.max(1), derive(!seed, index));
    let place = |step: u32, steps: u32, bits: u32| min((step as f32 + to_unit(bits)) / steps as f32, ONE_BELOW);
    [place(cell - row * columns, columns, jitter), place(row, rows, derive(jitter, 0))]
}

/// Walks a keyed bijection of the next power of two until it lands below `count`
/// (Kensler 2013, "Correlated Multi-Jittered Sampling").
#[inline(always)]
fn permute(mut index: u32, count: u32, key: u32) -> u32 {
    let mask = count.next_power_of_two() - 1;
    let half = mask.count_ones().div_ceil(2).max(1);
    loop {
        for round in 0..4 {
            let round_key = derive(key, round);
            index = index.wrapping_mul(round_key | 1).wrapping_add(round_key >> 8) & mask;
            index ^= index >> half;
        }
        if index < count {
            return index;
        }
    }
}
