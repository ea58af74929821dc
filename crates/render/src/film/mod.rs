//! All samples of a render so far.

mod check;
mod checkpoint;
mod contents;
mod layer;
mod merge;
mod order;
mod record;
mod resting;
mod spread;
mod sums;
mod tiling;

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;

pub use checkpoint::ReadError;
pub(crate) use contents::Contents;
use etendue_scene::{Camera, DisplayTransform, Sampler};
pub(crate) use layer::Guide;
pub use layer::Layer;
pub use merge::Merger;
pub(crate) use order::PixelOrder;
pub(crate) use record::{Record, Setup};
use serde::{Deserialize, Serialize};
pub(crate) use spread::{FLOOR, Spread};
pub(crate) use sums::{Cursor, Exposure, Sums, Tally};
pub(crate) use tiling::Tiling;

use crate::Shard;
use crate::guiding::Learned;

/// Which samples a film takes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Share {
    pub shard: Shard,
    /// The count that was first asked of all shards together, if any was.
    pub spp: Option<u32>,
}

impl Share {
    pub fn range(self) -> Range<u32> {
        self.shard.range(self.spp.unwrap_or(u32::MAX))
    }
}

impl fmt::Display for Share {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.spp.filter(|_| self.shard.count > 1) {
            Some(spp) => write!(formatter, "shard {} of {spp} spp", self.shard),
            None => formatter.write_str("a whole render"),
        }
    }
}

/// A picture and its layers as the sums of their samples. A [`Run`](crate::Run) can add more.
#[derive(Clone, Debug)]
pub struct Film {
    pub(crate) record: Record,
    pub(crate) share: Share,
    pub(crate) light: Sums,
    pub(crate) guides: BTreeMap<Guide, Sums>,
    pub(crate) spread: Option<Spread>,
    pub(crate) learned: Option<Learned>,
    layers: Vec<Layer>,
    /// The kind of device that took the last samples.
    pub(crate) device: String,
    pub(crate) seconds: f64,
    pub(crate) interrupted: bool,
    pub(crate) is_merged: bool,
}

impl Film {
    pub(crate) fn new(record: Record, share: Share) -> Self {
        Self {
            light: Sums::new(PixelOrder::of(&record.setup.film)),
            record,
            share,
            guides: BTreeMap::new(),
            spread: None,
            learned: None,
            layers: Vec::new(),
            device: String::new(),
            seconds: 0.0,
            interrupted: false,
            is_merged: false,
        }
    }

    fn order(&self) -> PixelOrder {
        PixelOrder::of(&self.record.setup.film)
    }

    /// Keeps the guides that these layers and alpha need, and starts those that are missing.
    pub(crate) fn choose_layers(&mut self, layers: &[Layer]) {
        self.layers = Layer::ALL.into_iter().filter(|layer| layers.contains(layer)).collect();
        let backdrop = self.record.setup.film.alpha.then_some(Guide::Backdrop);
        let (mut old, order) = (std::mem::take(&mut self.guides), self.order());
        for guide in layers.iter().filter_map(|layer| layer.guide()).chain(backdrop) {
            self.guides.entry(guide).or_insert_with(|| old.remove(&guide).unwrap_or_else(|| Sums::new(order)));
        }
    }

    /// Ends a stretch. Pixels that have had their share of the samples for a `wanted` noise level sit out the next.
    pub(crate) fn measure_noise(&mut self, wanted: Option<f64>) {
        let (order, light) = (self.order(), &self.light);
        if let Some(spread) = self.spread.as_mut().filter(|spread| spread.spp < light.cursor.spp) {
            spread.extend(order, light);
            spread.resting = wanted.map_or(Vec::new(), |noise| resting::choose(order, light, spread, noise));
        }
    }

    /// Which [pixels](PixelOrder::pixel) rest, if any do.
    pub(crate) fn resting(&self) -> Option<impl Fn(u32) -> bool> {
        let (resting, tiling) = (&self.spread.as_ref()?.resting, resting::tiling(self.order()));
        (!resting.is_empty()).then_some(move |pixel| resting[tiling.of_pixel(pixel)] == 1)
    }

    /// Whether some pixels may have other than one path a sample. Batches must then end between pixels.
    pub(crate) fn may_have_roster(&self) -> bool {
        self.learned.is_some() || self.resting().is_some()
    }

    /// Pixels in a row.
    pub fn width(&self) -> u32 {
        self.order().width
    }

    /// Rows.
    pub fn height(&self) -> u32 {
        self.order().height
    }

    /// For a crop: the column and row at which it starts, and the width and height of the whole film.
    pub fn window(&self) -> Option<([u32; 2], [u32; 2])> {
        self.record.setup.film.crop.map(|_| (self.order().corner, self.order().whole))
    }

    /// The samples that every pixel has. After an interruption some have more; under a noise level some have fewer.
    pub fn spp(&self) -> u32 {
        self.light.cursor.spp
    }

    /// The samples of all pixels together.
    pub fn samples(&self) -> u64 {
        self.light.pixels.iter().fold(0, |sum, pixel| sum.saturating_add(pixel.samples))
    }

    /// Whether no pixel has a sample yet.
    pub fn is_empty(&self) -> bool {
        self.light.mean_spp() == 0.0
    }

    /// Whether it holds work that a checkpoint would keep: samples, or the lessons that a shard takes before its first.
    pub fn is_begun(&self) -> bool {
        !self.is_empty() || self.learned.is_some()
    }

    /// Which share of the samples it has.
    pub fn shard(&self) -> Shard {
        self.share.shard
    }

    /// The rays traced, shadow rays included.
    pub fn rays(&self) -> u64 {
        self.guides.values().fold(self.light.rays, |rays, guide| rays.saturating_add(guide.rays))
    }

    /// The time that all its samples took.
    pub fn seconds(&self) -> f64 {
        self.seconds
    }

    /// The samples that were dropped for being infinite or NaN. Any at all are a fault of the renderer.
    pub fn non_finite_samples(&self) -> u64 {
        self.light.non_finite_samples
    }

    /// Whether the render is short of its goal.
    pub fn interrupted(&self) -> bool {
        self.interrupted
    }

    /// An estimate of the root of the relative mean squared error, if the [goal](crate::Goal) had it measured.
    pub fn noise(&self) -> Option<f64> {
        self.spread.as_ref()?.summary().noise_at(self.light.mean_spp())
    }

    /// The scene's exposure and tone map.
    pub fn display(&self) -> DisplayTransform {
        self.record.setup.display
    }

    /// The settings that made it, as JSON with the tables of the native format. It has no path, name or timing.
    pub fn settings(&self) -> String {
        let Setup { camera, sampler, animation, .. } = &self.record.setup;
        let camera = Camera { keyframes: Vec::new(), medium: None, ..camera.at(animation, animation.frame) };
        let setup =
            Setup { camera, sampler: Sampler { spp: self.spp(), ..sampler.clone() }, ..self.record.setup.clone() };
        #[derive(Serialize)]
        struct Settings<'a> {
            etendue: &'a str,
            device: &'a str,
            #[serde(flatten)]
            setup: Setup,
        }
        let settings = Settings { etendue: env!("CARGO_PKG_VERSION"), device: &self.device, setup };
        serde_json::to_string(&settings).expect("settings have only text keys")
    }

    /// Linear RGB, row by row from the top, already multiplied by any alpha. A pixel without samples is black.
    pub fn pixels(&self) -> Vec<[f32; 3]> {
        self.light.map(self.order(), |mean| mean.map(|value| value as f32))
    }

    /// How much of each pixel is covered, if the scene's `film.alpha` is set.
    pub fn alpha(&self) -> Option<Vec<f32>> {
        let cover = |[r, g, b]: [f64; 3]| (1.0 - (r + g + b) / 3.0).clamp(0.0, 1.0) as f32;
        Some(self.guides.get(&Guide::Backdrop)?.map(self.order(), cover))
    }

    /// The layers that it has.
    pub fn layers(&self) -> &[Layer] {
        &self.layers
    }

    /// One of those, row by row, with each pixel's [channels](Layer::channels) together.
    pub fn layer(&self, layer: Layer) -> Option<Vec<f32>> {
        let order = self.layers.contains(&layer).then(|| self.order())?;
        let samples = (0..self.light.pixels.len()).map(|index| self.light.samples(order, index));
        let guide = || self.guides.get(&layer.guide()?);
        Some(match layer {
            Layer::Samples => samples.map(|samples| samples as f32).collect(),
            Layer::Variance => {
                let spread = self.spread.as_ref()?;
                samples
                    .enumerate()
                    .flat_map(|(index, samples)| spread.variance(index, samples))
                    .map(|value| value as f32)
                    .collect()
            }
            Layer::Id => guide()?.map(order, |mean| mean[0] as f32),
            Layer::Depth => guide()?.map(order, |mean| mean[1] as f32),
            _ => guide()?.map(order, |mean| mean.map(|value| value as f32)).into_flattened(),
        })
    }
}
