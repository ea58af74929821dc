//! Proposing a chain's next state.

use super::{Chain, Chains, State};
use crate::SceneView;
use crate::integrator::Strategy;
use crate::math::{ONE_BELOW, Rgb, Vec2, floor, max, min, sqrt, square, truncate};
use crate::sampler::hash::{derive, mix, to_unit};
use crate::sampler::{Purpose, SampleId, sobol};

/// How a state is proposed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Proposal {
    /// By moving each number a little.
    Small,
    /// With no regard for the current state.
    Large,
    /// As the sample of the bootstrap at which the chain starts.
    Origin,
}

/// The share of paths with at least k bounces is (`SCALE` / (`SCALE` + k))².
const SCALE: f32 = 6.0;

/// The number of bounces that `uniform` picks, and its probability.
#[inline(always)]
fn pick_bounces(uniform: f32, most: u32) -> (u32, f32) {
    let at_least = |bounces: f32| square(SCALE / (SCALE + bounces));
    let covered = 1.0 - at_least(most as f32 + 1.0);
    let bounces = (truncate(SCALE / sqrt(1.0 - uniform * covered) - SCALE) as u32).min(most);
    let past = SCALE + bounces as f32;
    (bounces, square(SCALE / (past * (past + 1.0))) * (2.0 * past + 1.0) / covered)
}

/// A number up to `largest`, spread about evenly over so many octaves: the bits of a float are close to its logarithm.
#[inline(always)]
fn up_to(largest: f32, octaves: u32, bits: u32) -> f32 {
    f32::from_bits(largest.to_bits().wrapping_sub((bits >> 9) * octaves))
}

/// A small step. It moves each number to either side, by up to `size`, so it is as likely as its reverse.
#[derive(Clone, Copy)]
struct Move {
    size: f32,
    /// The first point that it moves.
    first: u32,
    /// 1 if it moves only that point's side of the path, else 0.
    one_side: u32,
}

impl Move {
    #[inline(always)]
    fn apply(self, value: f32, place: u32, bits: u32) -> f32 {
        let moved = value + f32::from_bits(up_to(self.size, 2, bits).to_bits() | bits << 31);
        let applies = (place >= self.first) & ((place ^ self.first) & self.one_side == 0);
        if applies { min(moved - floor(moved), ONE_BELOW) } else { value }
    }
}

impl Chains {
    #[inline(always)]
    pub(crate) fn propose(&self, scene: &SceneView, index: u32, proposal: Proposal) {
        let number = self.first + index;
        let mut chain = self.chains.get(number);
        let fresh = self.step * u64::from(self.chains.len()) + u64::from(number);
        let id = scene.sampler.chain_sample_id(if proposal == Proposal::Origin { chain.origin.into() } else { fresh });
        self.points.update(
            Self::page_start(number, 0),
            2 * Self::PAGE,
            #[inline(always)]
            |pages| {
                let Some((first, second)) = pages.split_at_mut_checked(Self::PAGE as usize) else { return };
                let (current, proposed) = if chain.page == 0 { (first, second) } else { (second, first) };
                let (Ok(current), Ok(proposed)) = ((&*current).try_into(), proposed.try_into()) else { return };
                chain.proposed = self.fill(scene, &chain, id, proposal == Proposal::Small, current, proposed);
            },
        );
        self.chains.set(number, chain);
    }

    /// Kelemen's step moves all numbers. The others keep the light's part of the path, which is the hard part to find,
    /// and move the end at the camera much further. They keep the strategy too, so they may depend on it.
    #[inline(always)]
    fn choose_move(&self, strategy: Strategy, noise: u32) -> Move {
        /// The share of small steps that move only that end, and how much further.
        const END_STEPS: f32 = 0.6;
        const END_SIZE: f32 = 6.0;
        let whole = Move { size: up_to(self.mutation_size, 5, derive(noise, !0)), first: 0, one_side: 0 };
        if !self.multiplexed || to_unit(derive(noise, !1)) >= END_STEPS {
            return whole;
        }
        let first = match (strategy.light_vertices, strategy.camera_vertices) {
            (0 | 1, _) => return Move { first: 1, ..whole },
            (2, 1) => self.place(0, Purpose::Aim.number()) + 1,
            (s, 1) => self.place(s - 3, Purpose::Scatter.number()) + 1,
            _ => self.place(0, Purpose::Camera.number()),
        };
        Move { size: up_to(END_SIZE * self.mutation_size, 4, derive(noise, !0)), first, one_side: 1 }
    }

    #[inline(always)]
    fn fill(
        &self,
        scene: &SceneView,
        chain: &Chain,
        id: SampleId,
        is_small: bool,
        current: &[[f32; 4]; Self::PAGE as usize],
        proposed: &mut [[f32; 4]; Self::PAGE as usize],
    ) -> State {
        let noise = mix(id.key ^ mix(id.index));
        // A small step keeps the length, so the points past it stay unused.
        let length = if is_small { current[0][0] } else { sobol::point(id.index, derive(id.key, 0))[0] };
        let most = scene.settings.max_bounces;
        let (bounces, chance) = if self.multiplexed { pick_bounces(length, most) } else { (most, 1.0) };
        // Whole vectors, so that the loops have no scalar end.
        let used = (self.place(bounces.saturating_add(1), Purpose::Material.number()) + 15) & !15;
        let used = used.min(Self::PAGE) as usize;
        if is_small {
            let step = self.choose_move(chain.current.strategy, noise);
            let numbers = proposed.as_flattened_mut().iter_mut().zip(current.as_flattened()).take(4 * used);
            for (axis, (proposed, &current)) in numbers.enumerate() {
                *proposed = step.apply(current, axis as u32 / 4, derive(noise, axis as u32));
            }
        } else {
            for (place, point) in proposed.iter_mut().take(used).enumerate() {
                *point = sobol::point(id.index, derive(id.key, place as u32));
            }
        }
        proposed[0][0] = length;

        // The film is widened by what the filter reaches beyond it.
        let ([_, choice, time, _], [x, y, ..]) = (proposed[0], proposed[1]);
        let (margin, size) = (max(scene.filter.radius - 0.5, 0.0), scene.round.splats.size());
        let wide = size + 2.0 * margin;
        // Lamps that are seen directly have one strategy, and without the lens there is none with t = 1.
        let strategies = if bounces == 0 { 1 } else { bounces + 1 + u32::from(scene.settings.joins_lens) };
        let light_vertices = (truncate(choice * strategies as f32) as u32).min(strategies.saturating_sub(1));
        let one = Strategy { light_vertices, camera_vertices: bounces.wrapping_add(2).wrapping_sub(light_vertices) };
        let (strategy, factor) =
            if self.multiplexed { (one, strategies as f32 / chance) } else { (Strategy::ANY, 1.0) };
        let film_factor = if strategy.camera_vertices == 1 { 1.0 } else { wide.x * wide.y / (size.x * size.y) };
        State {
            key: if is_small { chain.current.key } else { noise },
            time,
            film: Vec2::new(x, y) * wide - margin + scene.round.splats.origin(),
            strategy,
            value: Rgb::splat(factor * film_factor),
        }
    }
}
