//! Paths that are traced in order to learn from them.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering};

use etendue_kernel::SceneView;
use etendue_kernel::film::Batch;
use etendue_kernel::guiding::{Note, Visit};
use etendue_kernel::math::Rgb;
use etendue_kernel::sampler::hash::{derive, to_unit};

use super::Briefing;
use super::briefing::Tables;
use super::cell::Expectation;
use super::report::{Pair, Paths, Report};
use super::tiles::Budget;
use crate::Error;
use crate::film::PixelOrder;
use crate::roster::Roster;
use crate::rounds::{Array, Rig};

pub struct Lesson {
    tables: Tables,
    /// For each cell; none while too little is known.
    expectations: Vec<Expectation>,
    roster: Roster,
    handed_out: AtomicU32,
    /// By the first path of their batch.
    reports: Mutex<BTreeMap<u32, Report>>,
}

impl Lesson {
    /// The samples of each visit.
    pub const SPP: u32 = Pair::PATHS as u32 / 2;

    /// With so many `paths`, a power of two, after `earlier` ones. They are spread evenly over the picture.
    pub(super) fn new(
        earlier: u32,
        paths: u32,
        tables: Tables,
        expectations: Vec<Expectation>,
        budget: &Budget,
        order: PixelOrder,
    ) -> Self {
        let pairs = paths / Pair::PATHS as u32;
        let pair = |number: u32| {
            let along = (f64::from(number) + f64::from(to_unit(derive(earlier, number)))) / f64::from(pairs);
            let pixel = order.pixel((along * f64::from(order.len())) as u32);
            let importance = if earlier == 0 { 0.0 } else { budget.of(pixel).importance };
            // No path of the picture has these variations, so the picture is independent of what guides it.
            let first = Roster::MOST + earlier + 2 * number;
            (first..first + 2).map(move |variation| Visit { pixel, variation, importance })
        };
        Self {
            tables,
            expectations,
            roster: Roster::new((0..pairs).map(pair)),
            handed_out: 0.into(),
            reports: Mutex::default(),
        }
    }

    fn paths(&self) -> u32 {
        self.roster.visits.len() as u32 * Self::SPP
    }

    pub fn briefing(&self) -> Briefing<'_> {
        Briefing { tables: Some(&self.tables), roster: Some(&self.roster) }
    }

    /// Traces batches, as one of so many `workers`, until none is left or it is not to `go_on`. The scene has the
    /// lesson's briefing.
    pub fn attend(
        &self,
        rig: &mut dyn Rig,
        scene: &SceneView,
        workers: u32,
        go_on: &dyn Fn() -> bool,
    ) -> Result<(), Error> {
        // On a CPU, the notes then stay in a core's cache.
        let size = (self.paths() / workers).min(rig.appetite().round / 4).max(1).next_multiple_of(Batch::LONGEST_RUN);
        let (radiance, lengths) = (Array::<Rgb>::new(rig, size)?, Array::<u32>::new(rig, size)?);
        let (notes, mut scene, mut written) = (Array::<Note>::new(rig, size * Note::MOST)?, *scene, Vec::new());
        scene.round.radiance = radiance.buffer();
        (scene.guidance.notes, scene.guidance.lengths) = (notes.buffer(), lengths.buffer());
        while go_on() {
            let first = self.handed_out.fetch_add(size, Ordering::Relaxed);
            if first >= self.paths() {
                break;
            }
            let (count, first_pixel) = (size.min(self.paths() - first), first / Self::SPP);
            radiance.clear(rig, count)?;
            lengths.clear(rig, count)?;
            let rays = rig
                .flow(&scene, Batch { skipped: 0, count, first_index: 0, log2_spp: Self::SPP.ilog2(), first_pixel })?;
            notes.read_into(rig, count * Note::MOST, &mut written)?;
            let paths =
                Paths { radiance: &radiance.read(rig, count)?, lengths: &lengths.read(rig, count)?, notes: &written };
            let report = paths.report(
                &self.roster.visits[first_pixel as usize..],
                self.tables.cells(),
                &self.expectations,
                rays,
            );
            self.reports.lock().expect("no worker panicked").insert(first, report);
        }
        Ok(())
    }

    /// The reports in order, unless it was cut short.
    pub fn into_reports(self) -> Option<Vec<Report>> {
        let is_whole = self.handed_out.load(Ordering::Relaxed) >= self.paths();
        is_whole.then(|| self.reports.into_inner().expect("no worker panicked").into_values().collect())
    }
}
