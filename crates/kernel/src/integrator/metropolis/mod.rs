//! Metropolis light transport in primary sample space (Kelemen et al. 2002, "A Simple and Robust Mutation Strategy for
//! the Metropolis Light Transport Algorithm"), as a sampler for the other methods' paths.
//!
//! Over bidirectional paths it is multiplexed (Hachisuka et al. 2014): the state also picks the path's length and one
//! strategy. Every length has a chance, and numbers past the stored ones come from a key that large steps renew, so
//! there is no limit on depth.

mod emphasis;
mod judge;
mod primary;
mod propose;

use bytemuck::{Pod, Zeroable};
pub use emphasis::Emphasis;
pub use judge::Verdict;
pub(crate) use primary::Side;
pub use propose::Proposal;

use super::Strategy;
use crate::Buffer;
use crate::math::{Rgb, Vec2};

/// A state of a chain, but for its stored numbers.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct State {
    /// Names the numbers that are not stored.
    pub key: u32,
    /// Within the exposure.
    pub time: f32,
    /// Where the path meets the film.
    pub film: Vec2,
    /// The strategy that makes the path.
    pub strategy: Strategy,
    /// Its contribution, over the density of a large step. Until that is known, the factor that will make it so.
    pub value: Rgb,
}

/// One Markov chain.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Chain {
    /// The sum of the brightness that its large steps found.
    pub found: f64,
    /// Where it is.
    pub current: State,
    /// Where it might go.
    pub proposed: State,
    /// Which of its two pages holds the numbers of `current`.
    pub page: u32,
    /// The sample of the bootstrap at which it starts.
    pub origin: u32,
}

/// The chains, and the step that they are making.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Chains {
    /// All of them.
    pub chains: Buffer<Chain>,
    /// Two pages of [`Chains::PAGE`] points for each.
    pub points: Buffer<[f32; 4]>,
    /// The first chain that makes this step.
    pub first: u32,
    /// The number of the step. Together with a chain's, it names a large step's sample.
    pub step: u64,
    /// Whether a state has a light path and picks one strategy.
    pub multiplexed: bool,
    /// The largest move of a number, in a small step that moves them all.
    pub mutation_size: f32,
    /// The mean brightness that the bootstrap found.
    pub brightness: f32,
    /// What makes a state bright.
    pub emphasis: Emphasis,
    /// How much the large steps count as samples of their own, against the chains.
    pub large_share: f32,
}
