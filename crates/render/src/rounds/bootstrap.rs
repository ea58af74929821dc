//! What Markov chains learn from independent samples before they start.

use etendue_kernel::integrator::{Emphasis, State};
use etendue_kernel::round::Splats;
use serde::{Deserialize, Serialize};

/// A sample that found light.
pub struct Find {
    pub number: u32,
    pub state: State,
}

/// The brightness of samples, as chains see it.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Survey {
    /// The most that a state counts for. Hundreds of samples reach it, so none draws more than a few chains to itself,
    /// large steps can free those, and a lucky one does not brighten the picture. Brighter states splat more instead.
    pub ceiling: f32,
    /// The sum of the samples' brightness, each up to that.
    pub found: f64,
}

impl Survey {
    /// From the samples that found light.
    pub fn of(lit: &[f32]) -> Self {
        const ENOUGH: usize = 512;
        let rank = (lit.len() / 4).min(ENOUGH);
        let ceiling =
            if lit.is_empty() { f32::MAX } else { *lit.to_vec().select_nth_unstable_by(rank, |a, b| b.total_cmp(a)).1 };
        Self { ceiling, found: lit.iter().map(|brightness| f64::from(brightness.min(ceiling))).sum() }
    }
}

/// The most tiles along a side of the picture.
pub const MOST_TILES: u32 = 64;

/// Tiles of the picture, with a factor for each that evens out their brightness, and their columns and rows.
///
/// Chains would otherwise crowd into the bright parts, where noise shows least (Veach 1997, section 11.5).
pub fn emphasis(finds: &[Find], picture: &Splats) -> (Vec<f32>, [u32; 2]) {
    /// The samples that a tile should have.
    const FILL: f32 = 24.0;
    /// A tile counts as at least this bright, against the mean, since its samples may just have been unlucky.
    const DIMMEST: f64 = 0.2;
    let size = picture.size();
    let side = (size.x * size.y * FILL / finds.len().max(1) as f32).sqrt().max(4.0);
    let tiles = (size / side).to_array().map(|count| (count as u32).clamp(1, MOST_TILES));
    let lit: Vec<f32> = finds.iter().map(|find| find.state.value.mean()).collect();
    let Survey { ceiling, found } = Survey::of(&lit);

    let mut sums = vec![0.0; (tiles[0] * tiles[1]) as usize];
    for (find, brightness) in finds.iter().zip(lit) {
        for (tile, share) in Emphasis::tiles_around(picture.place(find.state.film), tiles) {
            sums[tile as usize] += f64::from(share * brightness.min(ceiling));
        }
    }
    let mean = (found / sums.len() as f64).max(f64::MIN_POSITIVE);
    (sums.iter().map(|sum| (1.0 / (sum / mean + DIMMEST)) as f32).collect(), tiles)
}
