//! Starting Markov chains, and stepping them all together.

use bytemuck::Zeroable;
use etendue_kernel::SceneView;
use etendue_kernel::integrator::{Chain, Chains, Emphasis, Proposal, Settings, Verdict};
use etendue_kernel::math::Rgb;
use etendue_kernel::round::Chore;
use etendue_kernel::sampler::hash::{mix, to_unit};
use serde::{Deserialize, Serialize};

use super::bootstrap::{self, Find, MOST_TILES, Survey};
use super::light_paths::Vertices;
use super::plan::Mutation;
use super::rig::{Array, Rig, numbered};
use crate::Error;
use crate::film::Tally;

/// The fractions of its multiples are spread evenly, however many are taken.
const GOLDEN: f64 = 0.618_033_988_749_894_9;

/// What chains have learned, and how far they have come.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct History {
    /// What the bootstrap found, once it is done.
    survey: Option<Survey>,
    tiles: [u32; 2],
    mutations: u64,
    large_steps: u64,
}

/// Chains at rest, off their device.
#[derive(Clone, Debug, Default)]
pub struct Resting {
    pub history: History,
    pub chains: Vec<Chain>,
    pub points: Vec<[f32; 4]>,
    pub factors: Vec<f32>,
}

impl Resting {
    /// Whether its parts fit each other.
    pub fn is_whole(&self) -> bool {
        let History { tiles, mutations, large_steps, .. } = self.history;
        (1..=etendue_scene::MAX_CHAINS as usize).contains(&self.chains.len())
            && self.points.len() == 2 * Chains::PAGE as usize * self.chains.len()
            && self.factors.len() == (MOST_TILES * MOST_TILES) as usize
            && self.chains.iter().all(|chain| chain.page < 2)
            && tiles.iter().all(|&count| count <= MOST_TILES)
            && large_steps <= mutations
            && mutations < 1 << 62
    }
}

pub struct Metropolis {
    mutation: Mutation,
    /// Of the light paths, if states have any.
    light: Option<Settings>,
    chains: Array<Chain>,
    points: Array<[f32; 4]>,
    vertices: Vertices,
    /// The steps of the bootstrap.
    bootstrap: u64,
    factors: Array<f32>,
    history: History,
}

impl Metropolis {
    /// So many chains, which go on from `resting` if it has any.
    pub fn new(
        rig: &mut dyn Rig,
        mutation: Mutation,
        light: Option<Settings>,
        count: u32,
        resting: Option<Resting>,
    ) -> Result<Self, Error> {
        let mut new = Self {
            mutation,
            light,
            chains: Array::new(rig, count)?,
            points: Array::new(rig, 2 * Chains::PAGE * count)?,
            vertices: Vertices::new(rig, if mutation.multiplexed { count } else { 0 })?,
            bootstrap: mutation.bootstrap(count).div_ceil(count).into(),
            factors: Array::new(rig, MOST_TILES * MOST_TILES)?,
            history: History { tiles: [1; 2], ..History::default() },
        };
        if let Some(Resting { history, chains, points, factors }) = resting {
            new.history = history;
            new.chains.write(rig, &chains)?;
            new.points.write(rig, &points)?;
            new.factors.write(rig, &factors)?;
        }
        Ok(new)
    }

    /// Makes the next mutations, chain by chain and step by step. Returns the rays traced, unless it was stopped.
    pub fn mutate(
        &mut self,
        rig: &mut dyn Rig,
        scene: &SceneView,
        radiance: &Array<Rgb>,
        mutations: u32,
        go_on: &dyn Fn() -> bool,
    ) -> Result<Option<u64>, Error> {
        let mut stepper = Stepper { rig, scene, radiance, rays: 0 };
        if self.history.survey.is_none() && !self.start(&mut stepper, go_on)? {
            return Ok(None);
        }
        let (chains, end) = (u64::from(self.chains.len()), self.history.mutations + u64::from(mutations));
        while self.history.mutations < end {
            let (step, first) = (self.history.mutations / chains, self.history.mutations % chains);
            let count = (chains - first).min(end - self.history.mutations);
            // All chains take their large steps together, so that those are stratified. The first step is one.
            let is_large = (step as f64 * GOLDEN).fract() < f64::from(self.mutation.large_steps);
            let kind =
                if is_large { (Proposal::Large, Verdict::LargeStep) } else { (Proposal::Small, Verdict::SmallStep) };
            self.step(&mut stepper, self.bootstrap + step, first as u32, count as u32, kind)?;
            self.history.mutations += count;
            self.history.large_steps += if is_large { count } else { 0 };
        }
        Ok(Some(stepper.rays))
    }

    /// Draws each chain's first state from independent samples, in proportion to their brightness, which leaves no
    /// start-up bias (Veach 1997, section 11.3.1).
    fn start(&mut self, stepper: &mut Stepper, go_on: &dyn Fn() -> bool) -> Result<bool, Error> {
        let (count, mut finds) = (self.chains.len(), Vec::new());
        for step in 0..self.bootstrap {
            if !go_on() {
                return Ok(false);
            }
            self.step(stepper, step, 0, count, (Proposal::Large, Verdict::Measure))?;
            let proposals = self.chains.read(stepper.rig, count)?.into_iter().map(|chain| chain.proposed);
            let samples = (step as u32 * count..).zip(proposals).map(|(number, state)| Find { number, state });
            finds.extend(samples.filter(|find| find.state.value.mean() > 0.0));
        }
        let picture = &stepper.scene.round.splats;
        let (factors, tiles) = bootstrap::emphasis(&finds, picture);
        let brightness =
            |find: &Find| Emphasis::brightness_by(&find.state, picture, tiles, |tile| factors[tile as usize]);
        let lit: Vec<f32> = finds.iter().map(brightness).collect();
        self.factors.write(stepper.rig, &factors)?;
        let survey = Survey::of(&lit);
        (self.history.tiles, self.history.survey) = (tiles, Some(survey));

        let mut total = 0.0;
        let end = |&brightness: &f32| {
            total += f64::from(brightness.min(survey.ceiling));
            total
        };
        let ends: Vec<f64> = lit.iter().map(end).collect();
        let shift = f64::from(to_unit(mix(stepper.scene.sampler.seed[0] ^ 1)));
        let chain = |number: u32| {
            let target = (shift + f64::from(number) * GOLDEN).fract() * total;
            let find = finds.get(ends.partition_point(|&end| end <= target));
            Chain { origin: find.map_or(0, |find| find.number), ..Chain::zeroed() }
        };
        self.chains.write(stepper.rig, &(0..count).map(chain).collect::<Vec<_>>())?;
        self.step(stepper, 0, 0, count, (Proposal::Origin, Verdict::Adopt))?;
        Ok(true)
    }

    fn step(
        &self,
        Stepper { rig, scene, radiance, rays }: &mut Stepper,
        step: u64,
        first: u32,
        count: u32,
        (proposal, verdict): (Proposal, Verdict),
    ) -> Result<(), Error> {
        let (mut scene, survey) = (**scene, self.history.survey.unwrap_or_default());
        scene.round.chains = Chains {
            chains: self.chains.buffer(),
            points: self.points.buffer(),
            first,
            step,
            multiplexed: self.mutation.multiplexed,
            mutation_size: self.mutation.size,
            brightness: (survey.found / self.bootstrap_samples() as f64) as f32,
            emphasis: Emphasis { factors: self.factors.buffer(), tiles: self.history.tiles, ceiling: survey.ceiling },
            large_share: self.mutation.large_share(),
        };
        scene.round.cache = self.vertices.cache(if self.light.is_some() { self.chains.len() } else { 0 });
        rig.chore(&scene, Chore::Propose(proposal), count)?;
        radiance.clear(*rig, count)?;
        if let Some(settings) = self.light {
            *rays += rig.flow(&SceneView { settings, ..scene }, numbered(first, count))?;
        }
        *rays += rig.flow(&scene, numbered(first, count))?;
        rig.chore(&scene, Chore::Judge(verdict), count)
    }

    fn bootstrap_samples(&self) -> u64 {
        self.bootstrap * u64::from(self.chains.len())
    }

    /// The chains, if they have started, and what all their splats are the sum of.
    pub fn rest(&self, rig: &mut dyn Rig) -> Result<Option<(Resting, Tally)>, Error> {
        let history @ History { survey: Some(survey), mutations, large_steps, .. } = self.history else {
            return Ok(None);
        };
        let (chains, samples) = (self.chains.read(rig, u32::MAX)?, self.bootstrap_samples());
        // Every large step is one more sample of the mean brightness, so that goes on converging.
        let since: f64 = chains.iter().map(|chain| chain.found).sum();
        let mean = (survey.found + since) / (samples + large_steps) as f64;
        let gain = if survey.found > 0.0 { mean * samples as f64 / survey.found } else { 1.0 };
        let (points, factors) = (self.points.read(rig, u32::MAX)?, self.factors.read(rig, u32::MAX)?);
        Ok(Some((Resting { history, chains, points, factors }, Tally { samples: [mutations, large_steps], gain })))
    }
}

/// What a step runs on.
struct Stepper<'a> {
    rig: &'a mut dyn Rig,
    scene: &'a SceneView<'a>,
    radiance: &'a Array<Rgb>,
    rays: u64,
}
