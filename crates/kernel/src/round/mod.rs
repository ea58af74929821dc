//! What the paths of one round share, in the methods that trace from the lights or mutate paths.
//!
//! A round is a set of light paths, which leave vertices, photons and splats behind, and the camera paths that use them.

mod chore;
mod footprint;
mod photon_map;
mod sort;
mod splat;

pub use chore::Chore;
pub use footprint::Footprint;
pub use photon_map::{Photon, PhotonMap, Spot};
pub use sort::{Sorting, Ticket};
pub use splat::Splats;

use crate::Buffer;
use crate::bsdf::Parameters;
use crate::integrator::{Chains, LightVertex};
use crate::light::Target;
use crate::math::Rgb;

/// The entries of [`Round::counters`].
#[derive(Clone, Copy, Debug)]
pub enum Counter {
    /// The light vertices that wanted a place in the cache.
    Vertices,
    /// The photons that wanted one in the map.
    Photons,
    /// The splats that were not finite.
    NonFinite,
}

impl Counter {
    /// How many there are.
    pub const COUNT: usize = 3;
}

/// One round.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Round {
    /// The number of its first light path within the render.
    pub first_path: u64,
    /// The time of all its paths.
    pub time: f32,
    /// What it takes for granted of the other rounds.
    pub counts: Counts,
    /// Where light from infinitely far away is aimed. Its radius is also the weights' unit of length.
    pub target: Target,
    /// How large a pixel is.
    pub footprint: Footprint,
    /// The radiance of each sample of the batch.
    pub radiance: Buffer<Rgb>,
    /// One entry for each [`Counter`].
    pub counters: Buffer<u32>,
    /// The light vertices that camera paths connect to.
    pub cache: VertexCache,
    /// The photons that they merge with.
    pub map: PhotonMap,
    /// The light that lands in any pixel.
    pub splats: Splats,
    /// The Markov chains.
    pub chains: Chains,
    /// The sort that is under way.
    pub sorting: Sorting,
}

/// How often each strategy is tried for one camera path, as far as the weights are concerned; 0 if it is not used.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Counts {
    /// The light paths that are joined to the lens, for each sample of all pixels.
    pub lens: f32,
    /// The connections that a given pair of subpath lengths can expect.
    pub connections: f32,
    /// The light paths that leave photons.
    pub merges: f32,
}

/// The light vertex cache of Davidovič et al. 2014, "Progressive Light Transport Simulation on the GPU".
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct VertexCache {
    /// The round's light paths below this number leave vertices.
    pub paths: u32,
    /// The vertices, in order of arrival; for Metropolis, one for each chain.
    pub vertices: Buffer<LightVertex>,
    /// The parameters of their models.
    pub models: Buffer<Parameters>,
    /// A ticket for each. Once sorted, they list the vertices by path and depth.
    pub tickets: Buffer<Ticket>,
}
