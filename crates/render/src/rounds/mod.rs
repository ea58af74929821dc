//! The methods whose paths depend on each other: those that trace from the lights, and Metropolis.
//!
//! Each batch of the schedule is one or more rounds. Their order of work is here once, for any [`Rig`].
//! A batch that has begun is always finished, since its splats cannot be taken back.

mod bootstrap;
mod canvas;
mod light_paths;
mod metropolis;
mod plan;
mod rig;
mod tickets;

pub use canvas::Canvas;
use etendue_kernel::SceneView;
use etendue_kernel::film::{Batch, RunSum};
use etendue_kernel::math::Rgb;
use etendue_kernel::round::{Counter, Round};
use etendue_kernel::sampler::{Pattern, sobol};
use light_paths::LightPaths;
use metropolis::Metropolis;
pub use metropolis::{History, Resting};
pub use plan::{Merging, Mutation, Plan, Work};
pub use rig::{Appetite, Array, Rig};

use crate::Error;
use crate::film::{Exposure, Tally};
use crate::schedule::{Schedule, Worker};

/// With more light paths than this, the others leave only photons, which take a third of the memory.
const MOST_CACHED_PATHS: u32 = 1 << 18;

/// Keeps a rig busy with rounds until the render ends.
pub fn work(
    rig: &mut dyn Rig,
    scene: &SceneView,
    plan: &Plan,
    canvas: &Canvas,
    schedule: &Schedule,
) -> Result<(), Error> {
    let mut rounds = Rounds::new(rig, scene, plan, canvas, schedule).inspect_err(|_| schedule.stop())?;
    schedule.employ(&mut rounds)?;
    let non_finite = rounds.counters.read(rounds.rig, Counter::COUNT as u32)?[Counter::NonFinite as usize];
    schedule.with_sums(|sums| sums.non_finite_samples += u64::from(non_finite));
    if let Paths::Mutated(metropolis) = &rounds.paths {
        if let Some((resting, tally)) = metropolis.rest(rounds.rig)? {
            schedule.with_sums(|sums| (sums.chains, sums.splats.tally) = (Some(resting), tally));
        }
    } else {
        schedule.with_sums(|sums| {
            sums.splats.tally = Tally { samples: [sums.splats.tally.samples[0] + rounds.light_paths, 0], gain: 1.0 }
        });
    }
    Ok(())
}

struct Rounds<'a> {
    rig: &'a mut dyn Rig,
    scene: SceneView<'a>,
    plan: &'a Plan,
    batch_size: u32,
    radiance: Array<Rgb>,
    counters: Array<u32>,
    paths: Paths,
    light_paths: u64,
}

enum Paths {
    /// No light can be sampled.
    CameraOnly,
    Traced(Box<LightPaths>),
    Mutated(Box<Metropolis>),
}

impl<'a> Rounds<'a> {
    fn new(
        rig: &'a mut dyn Rig,
        scene: &SceneView<'a>,
        plan: &'a Plan,
        canvas: &Canvas,
        schedule: &Schedule,
    ) -> Result<Self, Error> {
        let resting = schedule.with_sums(|sums| sums.chains.take());
        let (appetite, pixels) = (rig.appetite(), plan.order.len());
        // The samples of a batch, and the most paths that are followed in one go.
        let (batch_size, paths) = match plan.work {
            Work::Private => (appetite.round, appetite.round),
            Work::Merging(merging) => (pixels, merging.paths),
            Work::Mutation(mutation) => {
                let kept = resting.as_ref().map(|resting| resting.chains.len() as u32);
                let chains = kept.unwrap_or_else(|| mutation.chains(plan.order, appetite));
                ((8 * chains).next_multiple_of(Batch::LONGEST_RUN), chains)
            }
        };
        let is_merging = matches!(plan.work, Work::Merging(_));
        let radiance = Array::new(rig, if is_merging { paths.max(pixels) } else { paths })?;
        let counters = Array::new(rig, Counter::COUNT as u32)?;
        let round =
            Round { radiance: radiance.buffer(), counters: counters.buffer(), splats: canvas.splats(), ..plan.round };
        let mut scene = SceneView { settings: plan.camera, round, ..*scene };

        let paths = match (plan.work, plan.light) {
            (Work::Mutation(mutation), light) => {
                scene.sampler.pattern = Pattern::Metropolis;
                // Chains have no sample indices, so each shard needs other numbers.
                let salt = schedule.stint.first_index.wrapping_mul(0x9e37_79b9);
                scene.sampler.seed = scene.sampler.seed.map(|half| half ^ salt);
                Paths::Mutated(Box::new(Metropolis::new(rig, mutation, light, paths, resting)?))
            }
            (_, None) => Paths::CameraOnly,
            (_, Some(light)) => {
                let cached = if plan.connections() > 0 { paths.min(MOST_CACHED_PATHS) } else { 0 };
                let mut traced = LightPaths::new(rig, light, cached, if is_merging { paths } else { 0 })?;
                if cached > 0 {
                    // A vertex that is used many times is worth less than as many vertices.
                    scene.round.counts.connections /= traced.survey(rig, &scene, &counters)?.max(0.5);
                }
                Paths::Traced(Box::new(traced))
            }
        };
        Ok(Self { rig, scene, plan, batch_size, radiance, counters, paths, light_paths: 0 })
    }

    /// The scene as the round of a batch sees it, and the number of its light paths.
    fn round_of(&self, batch: &Batch) -> (SceneView<'a>, u32) {
        let (mut scene, index) = (self.scene, u64::from(batch.first_index));
        scene.round.time = sobol::point(batch.first_index, scene.sampler.light_path_id(1 << 60).key)[0];
        if let Work::Merging(merging) = self.plan.work {
            scene.round.first_path = index * u64::from(merging.paths);
            scene.round.map.radius = merging.radius_of_round(batch.first_index);
            return (scene, merging.paths);
        }
        let within_pass = (u64::from(batch.first_pixel) << batch.log2_spp) + u64::from(batch.skipped);
        scene.round.first_path = index * u64::from(self.plan.order.len()) + within_pass;
        (scene, batch.count)
    }
}

impl Worker for Rounds<'_> {
    fn batch_size(&self) -> u32 {
        self.batch_size
    }

    fn render(&mut self, batch: Batch, go_on: &dyn Fn() -> bool) -> Result<Option<Exposure>, Error> {
        let (mut scene, paths) = self.round_of(&batch);
        let mut rays = match &mut self.paths {
            Paths::Mutated(metropolis) => {
                let rays = metropolis.mutate(self.rig, &scene, &self.radiance, batch.count, go_on)?;
                let runs = vec![RunSum::default(); (batch.count / batch.run_length()) as usize];
                return Ok(rays.map(|rays| Exposure { runs, rays }));
            }
            Paths::Traced(traced) => traced.trace(self.rig, &mut scene, &self.counters, paths)?,
            Paths::CameraOnly => 0,
        };
        self.light_paths += u64::from(paths);
        self.radiance.clear(self.rig, batch.count)?;
        rays += self.rig.flow(&scene, batch)?;
        Ok(Some(Exposure::of_samples(batch, &self.radiance.read(self.rig, batch.count)?, rays)))
    }
}
