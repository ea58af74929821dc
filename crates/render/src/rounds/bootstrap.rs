//! What Markov chains learn from independent samples before they start.

use etendue_kernel::integrator::{Emphasis, State};
use glam::Vec2;

use crate::film::PixelOrder;

/// So many samples must reach a brightness for its share of the light to count as known.
const ENOUGH: usize = 32;

/// A sample that found light.
pub struct Find {
    pub number: u32,
    pub state: State,
}

/// The brightness of samples, as chains see it.
#[derive(Clone, Copy, Default)]
pub struct Survey {
    pub mean: f64,
    /// A brightness that enough samples reach.
    pub ceiling: f32,
    /// The sum of their brightness, each up to that.
    pub found: f64,
}

impl Survey {
    /// From the samples that found light, and the number of all.
    pub fn of(lit: &[f32], samples: u64) -> Self {
        let Some(rank) = lit.len().min(ENOUGH).checked_sub(1) else { return Self::default() };
        let ceiling = *lit.to_vec().select_nth_unstable_by(rank, |a, b| b.total_cmp(a)).1;
        let sum = |most: f32| lit.iter().map(|brightness| f64::from(brightness.min(most))).sum::<f64>();
        Self { mean: sum(f32::MAX) / samples as f64, ceiling, found: sum(ceiling) }
    }
}

/// The most tiles along a side of the picture.
pub const MOST_TILES: u32 = 64;

/// Tiles of the picture, with a factor for each that evens out their brightness, and their columns and rows.
///
/// Chains would otherwise crowd into the bright parts, where noise shows least (Veach 1997, section 11.5).
pub fn emphasis(finds: &[Find], order: PixelOrder) -> (Vec<f32>, [u32; 2]) {
    /// The samples that a tile should have.
    const FILL: f32 = 24.0;
    /// A tile counts as at least this bright, against the mean, since its samples may just have been unlucky.
    const DIMMEST: f64 = 0.2;
    let size = Vec2::new(order.width as f32, order.height as f32);
    let side = (size.x * size.y * FILL / finds.len().max(1) as f32).sqrt().max(4.0);
    let tiles = (size / side).to_array().map(|count| (count as u32).clamp(1, MOST_TILES));
    let lit: Vec<f32> = finds.iter().map(|find| find.state.value.mean()).collect();
    let Survey { ceiling, found, .. } = Survey::of(&lit, 1);

    let mut sums = vec![0.0; (tiles[0] * tiles[1]) as usize];
    for (find, brightness) in finds.iter().zip(lit) {
        for (tile, share) in Emphasis::tiles_around(find.state.film / size, tiles) {
            sums[tile as usize] += f64::from(share * brightness.min(ceiling));
        }
    }
    let mean = (found / sums.len() as f64).max(f64::MIN_POSITIVE);
    (sums.iter().map(|sum| (1.0 / (sum / mean + DIMMEST)) as f32).collect(), tiles)
}
