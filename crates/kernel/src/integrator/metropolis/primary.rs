//! Where a chain's primary samples are stored.
//!
//! A page starts with the point that picks the length, the strategy and the time. Then come the points of the start
//! and of each bounce, with those of the camera's side and the light's in turn.

use super::{Chains, State};
use crate::SceneView;
use crate::sampler::{Pattern, Purpose, SampleId};
use crate::wave::queue::Path;

/// The subpath that a point is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Side {
    Camera,
    Light,
}

impl Chains {
    /// The points that a state stores.
    pub const PAGE: u32 = 64;

    /// Where a page of a chain starts.
    #[inline(always)]
    pub(super) fn page_start(chain: u32, page: u32) -> u32 {
        (2 * chain + page) * Self::PAGE
    }

    /// The place on its page of the camera side's point for a [`Purpose::number`].
    #[inline(always)]
    pub(super) fn place(&self, bounce: u32, purpose: u32) -> u32 {
        let first_of_bounce = Purpose::Material.number();
        let slot = if purpose < first_of_bounce { purpose } else { purpose + 3 * bounce.min(Self::PAGE) };
        1 + (slot << u32::from(self.multiplexed))
    }

    /// Names a side of a chain's proposal.
    #[inline(always)]
    pub(crate) fn proposed(&self, number: u32, side: Side) -> (SampleId, State) {
        let (chain, side) = (self.chains.get(number), side as u32);
        let id = SampleId { key: chain.proposed.key, index: Self::page_start(number, chain.page ^ 1) + side };
        (id.varied(side), chain.proposed)
    }
}

impl SceneView<'_> {
    /// Whether samples are the proposals of chains.
    #[inline(always)]
    pub fn is_mutating(&self) -> bool {
        self.sampler.pattern == Pattern::Metropolis
    }

    /// The point of a proposal for a [`Purpose::number`].
    #[inline(always)]
    pub(crate) fn draw_proposed(&self, path: &Path, purpose: u32) -> [f32; 4] {
        let chains = &self.round.chains;
        let place = chains.place(path.bounces, purpose);
        let stored = chains.points.get(path.id.index.wrapping_add(place));
        let hashed = self.sampler.draw(Pattern::Metropolis, path.id, path.bounces, purpose);
        if place + 1 < Chains::PAGE { stored } else { hashed }
    }

    /// The point that decides what a ray meets: the part of a material, then the flight through a medium.
    #[inline(always)]
    pub(crate) fn draw_encounter(&self, path: &Path) -> [f32; 4] {
        let purpose = Purpose::Material.number();
        if self.is_mutating() && path.passed == 0.0 {
            return self.draw_proposed(path, purpose);
        }
        // Each surface that a ray passes needs a point of its own.
        self.sampler.draw(self.sampler.pattern, path.id.varied(path.passed.to_bits()), path.bounces, purpose)
    }
}
