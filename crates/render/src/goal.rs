//! What a render is asked for.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{Error, Layer};

/// When a render ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Limit {
    /// After this many samples in each pixel, those of a resumed film included. A pass that the film was stopped in is
    /// finished, and what a pixel has sat out under a noise level is not made up.
    Spp(u32),
    /// After the most samples, the same in each pixel and at least one, that fit this much more time.
    Seconds(f64),
}

impl Limit {
    /// For a render that only its noise or its watcher ends.
    pub const NONE: Self = Self::Spp(u32::MAX);
}

/// One of some equal shares of a render's samples.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    /// From 0.
    pub index: u32,
    /// How many there are.
    pub count: u32,
}

impl Shard {
    /// The most shards of a render.
    pub const MOST: u32 = 1 << 16;

    pub(crate) fn exists(self) -> bool {
        self.index < self.count && self.count <= Self::MOST
    }

    /// Its sample indices, of so many in all.
    pub(crate) fn range(self, spp: u32) -> Range<u32> {
        let start = |index: u32| (u64::from(spp) * u64::from(index)).div_ceil(self.count.into()) as u32;
        start(self.index)..start(self.index + 1)
    }
}

impl Default for Shard {
    /// The whole render.
    fn default() -> Self {
        Self { index: 0, count: 1 }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}/{}", self.index, self.count)
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number = |text: &str| text.trim().parse().ok();
        let shard =
            text.split_once('/').and_then(|(index, count)| Some(Self { index: number(index)?, count: number(count)? }));
        shard
            .filter(|shard| shard.exists())
            .ok_or(format!("expected I/N with I from 0 to N - 1, and N up to {}", Self::MOST))
    }
}

/// What a render is asked for.
#[derive(Clone, Debug, PartialEq)]
pub struct Goal {
    /// When it ends at the latest.
    pub limit: Limit,
    /// It also ends when [`Film::noise`](crate::Film::noise) is down to this.
    pub noise: Option<f64>,
    /// The share of the samples to take. Any but the whole needs a limit in samples.
    pub shard: Shard,
    /// What to make beside the picture.
    pub layers: Vec<Layer>,
    /// Whether to estimate the noise, coarsely, even if nothing else needs it.
    pub measure_noise: bool,
}

impl From<Limit> for Goal {
    fn from(limit: Limit) -> Self {
        Self { limit, noise: None, shard: Shard::default(), layers: Vec::new(), measure_noise: false }
    }
}

impl Goal {
    pub(crate) fn check(&self) -> Result<(), Error> {
        let problem = match self.limit {
            _ if !self.shard.exists() => "there is no such shard",
            _ if self.shard.count > 1 && self.count().is_none() => {
                "a shard needs a sample count, not a time or a noise level"
            }
            _ if self.noise.is_some_and(|noise| !(noise > 0.0 && noise.is_finite())) => {
                "the noise level must be above 0"
            }
            Limit::Spp(0) => "the sample count must be at least 1",
            Limit::Seconds(seconds) if !(seconds >= 0.0 && seconds.is_finite()) => "the time must be 0 or more",
            _ => return Ok(()),
        };
        Err(Error::Goal(problem.into()))
    }

    /// The samples that each pixel gets from all shards, if that is known beforehand.
    pub(crate) fn count(&self) -> Option<u32> {
        match self.limit {
            Limit::Spp(spp) if self.noise.is_none() && self.limit != Limit::NONE => Some(spp),
            _ => None,
        }
    }

    /// Into how many stretches each doubling of the samples is cut, to measure the noise by; 0 if it is not measured.
    pub(crate) fn stretches(&self) -> u32 {
        if self.noise.is_some() || self.layers.contains(&Layer::Variance) { 16 } else { self.measure_noise.into() }
    }
}
