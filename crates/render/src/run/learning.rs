//! Taking lessons between passes, and passing on what they teach.

use std::sync::Mutex;
use std::time::Instant;

use super::{Run, Watch};
use crate::guiding::{self, Allowance, Learned};
use crate::roster::Roster;
use crate::{Error, Renderer, Stop};

impl Run<'_> {
    /// The samples in each pixel at which the next lesson is due.
    pub(super) fn next_lesson(&self) -> u32 {
        let progress = self.film.learned.as_ref().map_or_else(Default::default, |learned| learned.progress);
        let index = progress.next_lesson(self.renderer.scene.order.len());
        let index = index.filter(|_| guiding::applies(&self.film.record.setup.integrator));
        index.map_or(u32::MAX, |index| index.saturating_sub(self.film.share.range().start))
    }

    pub(super) fn take_lesson(&mut self, watch: Watch) -> Result<Option<Stop>, Error> {
        let (Renderer { scene, backend, .. }, started) = (self.renderer, Instant::now());
        let fresh = Learned::new(scene.order);
        let lesson = backend
            .threads()
            .install(|| self.film.learned.as_ref().unwrap_or(&fresh).lesson(scene.order, &scene.shot.settings));
        let stop = Mutex::new(None);
        let go_on = || {
            let is_in_time = self.film.seconds + started.elapsed().as_secs_f64() < self.deadline;
            let mut stop = stop.lock().expect("no worker panicked");
            *stop = watch(self.gauge(started)(self.film.light.mean_spp())).break_value().max(*stop);
            is_in_time && *stop != Some(Stop::Now)
        };
        backend.teach(scene, &lesson, &go_on)?;
        let stop = stop.into_inner().expect("no worker panicked");
        if let Some(reports) = lesson.into_reports() {
            self.film.light.rays += reports.iter().map(|report| report.rays).sum::<u64>();
            let learned = self.film.learned.get_or_insert(fresh);
            backend.threads().install(|| learned.learn(&reports, scene.order));
            (self.advice, self.roster) = (None, None);
        } else {
            self.is_out_of_time = stop != Some(Stop::Now);
        }
        self.film.seconds += started.elapsed().as_secs_f64();
        Ok(stop)
    }

    /// Makes the advice and the roster for the next pass, if they are out of date.
    pub(super) fn brief(&mut self) {
        let (Renderer { scene, backend, .. }, started) = (self.renderer, Instant::now());
        if let (None, Some(learned)) = (&self.advice, &self.film.learned) {
            self.advice = Some(backend.threads().install(|| learned.advice(scene.order, &scene.shot.settings)));
        }
        let resting = self.film.resting();
        let is_heeded = self.advice.as_ref().is_some_and(|advice| advice.tables.is_some() || advice.budget.splits());
        if self.roster.is_none() && (is_heeded || resting.is_some()) {
            let allowance = |pixel| match (&resting, &self.advice) {
                (Some(rests), _) if rests(pixel) => Allowance::NONE,
                (_, Some(advice)) => advice.budget.of(pixel),
                (_, None) => Allowance::PLAIN,
            };
            self.roster = Some(Roster::new(scene.pixels.iter().map(|&pixel| allowance(pixel).visits(pixel))));
        }
        drop(resting);
        self.film.seconds += started.elapsed().as_secs_f64();
    }
}
