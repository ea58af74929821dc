//! How many paths a sample of each pixel has, where that is not always one.

use etendue_kernel::film::{Batch, RunSum};
use etendue_kernel::guiding::Visit;

/// The paths of one sample of all pixels, in the order of rendering.
pub struct Roster {
    pub visits: Vec<Visit>,
    /// Where the visits of each pixel start, and then where the last end.
    starts: Vec<u32>,
}

impl Roster {
    /// The most visits to one pixel. A pass has at most [`Batch::LONGEST_RUN`] samples, so any worker can take them all.
    pub const MOST: u32 = 16;

    /// From the visits to each pixel.
    pub fn new(pixels: impl Iterator<Item = impl Iterator<Item = Visit>>) -> Self {
        let (mut visits, mut starts) = (Vec::new(), vec![0]);
        for pixel in pixels {
            visits.extend(pixel);
            starts.push(visits.len() as u32);
        }
        Self { visits, starts }
    }

    /// How many pixels, from `first` on, have at most so many visits; at least one.
    pub fn pixels_within(&self, first: u32, visits: u32) -> u32 {
        let starts = &self.starts[first as usize..];
        (starts.partition_point(|start| start - starts[0] <= visits) as u32 - 1).max(1)
    }

    /// The paths of a batch of whole pixels.
    pub fn paths(&self, batch: Batch) -> Batch {
        let [first, end] =
            [0, batch.count >> batch.log2_spp].map(|pixel| self.starts[(batch.first_pixel + pixel) as usize]);
        Batch { first_pixel: first, count: (end - first) << batch.log2_spp, ..batch }
    }

    /// The sum for each pixel of that batch that is visited, from those of its visits.
    pub fn gather(&self, batch: Batch, runs: &[RunSum]) -> impl Iterator<Item = Option<RunSum>> {
        let starts = &self.starts[batch.first_pixel as usize..][..=(batch.count >> batch.log2_spp) as usize];
        let mean = move |bounds: &[u32]| {
            let runs = &runs[(bounds[0] - starts[0]) as usize..(bounds[1] - starts[0]) as usize];
            let channel = |at: usize| runs.iter().map(|run| run.radiance[at]).sum::<f64>() / runs.len() as f64;
            let non_finite = runs.iter().map(|run| run.non_finite).sum();
            (!runs.is_empty()).then(|| RunSum { radiance: [0, 1, 2].map(channel), non_finite })
        };
        starts.windows(2).map(mean)
    }
}
