//! Sample points. Each is a pure function of the seed, the pixel, the sample's index and what it is for.

pub mod hash;
pub mod sobol;
pub mod stratified;

use bytemuck::{Pod, Zeroable};
use hash::{derive, mix, to_unit};

/// How the samples of a pixel are spread.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Pattern {
    /// Owen-scrambled Sobol points.
    Sobol,
    /// Unrelated random points.
    Independent,
    /// One random point in each cell of a grid.
    Stratified,
    /// The proposals of Markov chains. The sampler has only the points that they do not store.
    Metropolis,
}

/// The source of sample points.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Sampler {
    /// How points are spread.
    pub pattern: Pattern,
    /// The two halves of the user's seed.
    pub seed: [u32; 2],
    /// The columns and rows of the stratified pattern; at most 2³⁰ cells.
    pub grid: [u32; 2],
}

/// Names one sample of one pixel.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct SampleId {
    /// From the pixel and the seed.
    pub key: u32,
    /// Counts the pixel's samples.
    pub index: u32,
}

impl SampleId {
    /// The same sample of an unrelated sequence for each `variation`.
    #[inline(always)]
    pub fn varied(self, variation: u32) -> Self {
        Self { key: self.key ^ mix(variation), ..self }
    }
}

/// What a point is drawn for. Points for different purposes, or at different bounces, are unrelated.
#[derive(Clone, Copy, Debug)]
pub enum Purpose {
    /// The place on the film, then on the lens; or the place on a light, the light, and its side.
    Camera,
    /// The moment within the exposure.
    Time,
    /// The direction in which a light path starts. Only a camera path draws a time, so the two share a number.
    Aim,
    /// The part of a mixed material, then the flight through a medium.
    Material,
    /// The direction, the lobe, and Russian roulette.
    Scatter,
    /// The point on a light, then the light, for the shadow ray with this number.
    Light(u32),
}

impl Purpose {
    /// Tells it from the others.
    #[inline(always)]
    pub fn number(self) -> u32 {
        match self {
            Self::Camera => 0,
            Self::Time | Self::Aim => 1,
            Self::Material => 2,
            Self::Scatter => 3,
            Self::Light(ray) => 4 + ray,
        }
    }
}

impl Sampler {
    /// This sampler with a grid for so many samples. One that they fill exactly is best, unless it is far from square.
    pub fn for_count(self, spp: u32) -> Self {
        let cells = spp.clamp(1, 1 << 24);
        let side = cells.isqrt();
        let rows = (side.div_ceil(2)..=side).rev().find(|rows| cells.is_multiple_of(*rows)).unwrap_or(side);
        Self { grid: [cells.div_ceil(rows), rows], ..self }
    }

    /// Names sample `index` of a pixel.
    #[inline(always)]
    pub fn id(&self, pixel: u32, index: u32) -> SampleId {
        SampleId { key: mix(mix(pixel ^ derive(self.seed[1], 0)) ^ derive(self.seed[0], 1)), index }
    }

    /// Names a render's light path. Any run of them is spread evenly.
    #[inline(always)]
    pub fn light_path_id(&self, number: u64) -> SampleId {
        self.sequence_id(0xffff_0000, number)
    }

    /// Names a sample that a Markov chain takes with no regard for its state.
    #[inline(always)]
    pub fn chain_sample_id(&self, number: u64) -> SampleId {
        self.sequence_id(0xfffe_0000, number)
    }

    /// A long sequence is cut into those of pixels in rows that no picture has.
    #[inline(always)]
    fn sequence_id(&self, row: u32, number: u64) -> SampleId {
        self.id(row ^ (number >> 30) as u32, number as u32 & ((1 << 30) - 1))
    }

    /// Random bits for a sample, unrelated for each `salt`, where stratification would gain nothing.
    #[inline(always)]
    pub fn noise(&self, id: SampleId, salt: u32) -> u32 {
        let index = if self.pattern == Pattern::Metropolis { 0 } else { id.index };
        derive(mix(mix(!id.key) ^ index), salt)
    }

    /// Four numbers in [0, 1) for a [`Purpose::number`].
    /// A caller that gives `pattern` as a constant gets code for that one alone.
    #[inline(always)]
    pub fn draw(&self, pattern: Pattern, id: SampleId, bounce: u32, purpose: u32) -> [f32; 4] {
        let seed = derive(id.key, (bounce << 12).wrapping_add(purpose));
        match pattern {
            Pattern::Sobol => sobol::point(id.index, seed),
            Pattern::Independent | Pattern::Metropolis => {
                // A proposal's index only says where its points are stored.
                let stream = mix(seed ^ if pattern == Pattern::Metropolis { 0 } else { mix(id.index) });
                let number = |axis| to_unit(derive(stream, axis));
                [number(0), number(1), number(2), number(3)]
            }
            Pattern::Stratified => {
                let [a, b] = stratified::point(id.index, seed, self.grid);
                let [c, d] = stratified::point(id.index, mix(seed), self.grid);
                [a, b, c, d]
            }
        }
    }
}
