//! What the rounds of a method are, whatever device runs them.

use etendue_kernel::integrator::{Settings, Strategy};
use etendue_kernel::round::Round;

use super::Appetite;
use crate::film::PixelOrder;

/// A method that works in rounds, set up for one frame.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    pub order: PixelOrder,
    /// Of the camera paths.
    pub camera: Settings,
    /// Of the light paths, if there are any.
    pub light: Option<Settings>,
    /// What all rounds have in common.
    pub round: Round,
    /// Whether anything moves while the shutter is open.
    pub moves: bool,
    pub work: Work,
}

/// What a round is.
#[derive(Clone, Copy, Debug)]
pub enum Work {
    /// Some camera samples, and as many light paths of their own.
    Private,
    /// One sample of every pixel, and a map of photons that they share.
    Merging(Merging),
    /// A mutation of each chain.
    Mutation(Mutation),
}

#[derive(Clone, Copy, Debug)]
pub struct Merging {
    /// The light paths of a round.
    pub paths: u32,
    /// The radius of the first round, in footprints.
    pub radius: f32,
    /// Hachisuka's α: the area of a search goes with the round's number to the power α − 1.
    pub alpha: f32,
}

impl Merging {
    pub fn radius_of_round(&self, number: u32) -> f32 {
        self.radius * etendue_kernel::math::pow(number as f32 + 1.0, 0.5 * (self.alpha - 1.0))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Mutation {
    pub multiplexed: bool,
    pub chains: Option<u32>,
    pub bootstrap: Option<u32>,
    /// The share of steps that are large.
    pub large_steps: f32,
    pub size: f32,
}

impl Mutation {
    /// Enough for the device, and more for a larger picture, whose chains will each still be long.
    pub fn chains(&self, order: PixelOrder, appetite: Appetite) -> u32 {
        self.chains.unwrap_or((order.len() / 32).next_power_of_two().min(1 << 16).max(appetite.chains))
    }

    pub fn bootstrap(&self, chains: u32) -> u32 {
        self.bootstrap.unwrap_or((128 * chains).clamp(1 << 19, 1 << 23))
    }

    /// A chain's samples are alike, so a large step is worth several of them.
    pub fn large_share(&self) -> f32 {
        4.0 * self.large_steps
    }
}

impl Plan {
    /// Shows one strategy, or all.
    pub fn show(&mut self, strategy: Option<[u32; 2]>, weighted: bool) {
        let only = strategy.map(|[light_vertices, camera_vertices]| Strategy { light_vertices, camera_vertices });
        for settings in self.light.iter_mut().chain([&mut self.camera]) {
            (settings.strategy, settings.unweighted) = (only.unwrap_or(Strategy::ANY), only.is_some() && !weighted);
        }
    }

    /// The connections to light vertices at each camera vertex.
    pub fn connections(&self) -> u32 {
        self.camera.shadow_rays - self.camera.light_samples
    }

    pub fn splat_layers(&self) -> u32 {
        if matches!(self.work, Work::Mutation(_)) { 2 } else { self.camera.joins_lens.into() }
    }

    /// The most samples in each pixel that a pass may have, on a device that likes rounds of `round` samples.
    /// All paths of a round have one time, so where anything moves, each sample of a pixel needs a round of its own.
    pub fn longest_pass(&self, round: u32) -> u32 {
        match self.work {
            Work::Mutation(_) => u32::MAX,
            Work::Private if !self.moves => (round / self.order.len()).max(1),
            _ => 1,
        }
    }
}
