//! Accepting or rejecting a proposal, and adding both states to the picture.

use super::Chains;
use crate::SceneView;
use crate::math::{Rgb, min};
use crate::round::Counter;
use crate::sampler::hash::{derive, mix, to_unit};

/// What is done with a proposal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Verdict {
    /// It only gets its value, for the bootstrap.
    Measure,
    /// It is accepted, as the first state.
    Adopt,
    /// It is put to the Metropolis test.
    SmallStep,
    /// The same, and it counts as a sample of its own.
    LargeStep,
}

impl Chains {
    /// The chains' share of a state, by the balance heuristic against large steps (Kelemen et al., section 5).
    #[inline(always)]
    fn share(&self, brightness: f32) -> f32 {
        if self.brightness > 0.0 { brightness / (brightness + self.large_share * self.brightness) } else { 0.0 }
    }

    /// Chains splat to layer 0, which needs a factor that only the whole render can tell, and large steps to layer 1.
    #[inline(always)]
    pub(crate) fn judge(&self, scene: &SceneView, index: u32, verdict: Verdict) {
        let (number, round) = (self.first + index, &scene.round);
        let mut chain = self.chains.get(number);
        chain.proposed.value *= round.radiance.get(index);
        if !chain.proposed.value.is_finite() {
            round.counters.add(Counter::NonFinite as u32, 1);
            chain.proposed.value = Rgb::BLACK;
        }
        if verdict == Verdict::Measure {
            return self.chains.set(number, chain);
        }
        let (current, proposed, picture) = (chain.current, chain.proposed, &round.splats);
        let (old, new) = (self.emphasis.brightness(&current, picture), self.emphasis.brightness(&proposed, picture));
        let acceptance = if old > 0.0 && verdict != Verdict::Adopt { min(new / old, 1.0) } else { 1.0 };
        let noise = mix(mix(mix(self.step as u32 ^ scene.sampler.seed[0]) ^ number) ^ proposed.key);
        if verdict != Verdict::Adopt {
            let large = f32::from(verdict == Verdict::LargeStep);
            chain.found += f64::from(new * large);
            let in_chain = |brightness: f32| self.brightness * self.share(brightness) / brightness;
            let splats = [
                (0, current, old, (1.0 - acceptance) * in_chain(old)),
                (0, proposed, new, acceptance * in_chain(new)),
                (1, proposed, new, large * (1.0 - self.share(new))),
            ];
            for (turn, (layer, state, brightness, weight)) in (1..).zip(splats) {
                if brightness > 0.0 && weight > 0.0 {
                    scene.splat(layer, state.film, state.value * weight, derive(noise, turn));
                }
            }
        }
        if to_unit(derive(noise, 0)) < acceptance {
            (chain.current, chain.page) = (proposed, chain.page ^ 1);
        }
        self.chains.set(number, chain);
    }
}
