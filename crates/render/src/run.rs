//! A render under way: the picture, its layers and its noise, stint by stint.

mod learning;

use std::ops::ControlFlow;
use std::time::Instant;

use etendue_kernel::film::Batch;

use crate::film::{Guide, Share, Spread};
use crate::guiding::{self, Advice, Briefing};
use crate::roster::Roster;
use crate::sampling::Sampling;
use crate::schedule::{Schedule, Stint};
use crate::{Error, Film, Goal, Limit, Renderer, Stop};

/// With fewer samples, a low estimate of the noise may be luck.
const FEWEST_FOR_NOISE: u32 = 16;

/// How far a render has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// From 0 to 1.
    pub fraction: f64,
    /// The mean number of samples in a pixel.
    pub spp: f64,
    /// As [`Film::noise`].
    pub noise: Option<f64>,
}

/// Is told of progress many times a second, from any thread, and can stop or pause the render.
pub type Watch<'a> = &'a (dyn Fn(Progress) -> ControlFlow<Stop> + Sync);

/// Why [`Run::advance`] returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    /// The watcher gave [`Stop::Soon`], or the count of [`Run::pause_every`] came up.
    Paused,
    /// The watcher gave [`Stop::Now`].
    Stopped,
    /// The goal is reached.
    Finished,
}

/// A film on its way to a goal.
pub struct Run<'a> {
    renderer: &'a Renderer,
    goal: Goal,
    film: Film,
    /// The film's seconds at which a limit in time is reached.
    deadline: f64,
    /// Its mean samples and seconds when it was taken up. Those may be another machine's, so they say nothing of the speed.
    taken_up_at: (f64, f64),
    is_out_of_time: bool,
    pause_every: u32,
    /// From what the film has learned, once it is needed.
    advice: Option<Advice>,
    roster: Option<Roster>,
}

impl<'a> Run<'a> {
    /// Starts with an empty film.
    pub fn new(renderer: &'a Renderer, goal: Goal) -> Result<Self, Error> {
        goal.check()?;
        let share = Share { shard: goal.shard, spp: goal.count() };
        let film = Film::new(renderer.record(), share);
        let mut run = Self {
            renderer,
            goal,
            film,
            deadline: 0.0,
            taken_up_at: (0.0, 0.0),
            is_out_of_time: false,
            pause_every: u32::MAX,
            advice: None,
            roster: None,
        };
        run.take_up();
        Ok(run)
    }

    /// Checks that a film is of this scene and this shard, and says why if it is not.
    pub fn check(&self, film: &Film) -> Result<(), Error> {
        self.film.record.check(&film.record)?;
        let (own, other) = (self.film.share, film.share);
        if film.is_merged {
            Err(Error::Mismatch("it is merged from shards, and only those can go on".into()))
        } else if own.shard != other.shard || (own.shard.count > 1 && own != other) {
            Err(Error::Mismatch(format!("it is {other}, not {own}")))
        } else {
            Ok(())
        }
    }

    /// Goes on from an earlier film instead, if it passes the [check](Self::check).
    pub fn resume(&mut self, film: Film) -> Result<(), Error> {
        self.check(&film)?;
        self.film = film;
        self.take_up();
        Ok(())
    }

    /// Also pauses whenever the samples in each pixel are a multiple of this.
    pub fn pause_every(&mut self, spp: u32) {
        self.pause_every = spp.max(1);
    }

    /// The film so far.
    pub fn film(&self) -> &Film {
        &self.film
    }

    /// Takes the film.
    pub fn into_film(self) -> Film {
        self.film
    }

    /// Renders until the goal, a pause or a stop. After an error the film means nothing.
    pub fn advance(&mut self, watch: Watch) -> Result<State, Error> {
        let (spp_at_start, mut stop) = (self.film.spp(), None);
        let state = loop {
            let (lagging, is_done) = (self.lagging_guide(), self.is_done());
            let is_at_pause = self.film.spp() > spp_at_start && self.is_at(self.pause_every);
            match stop {
                _ if is_done && lagging.is_none() => break State::Finished,
                Some(Stop::Now) => break State::Stopped,
                // A picture without its alpha would be wrong even as a preview.
                Some(Stop::Soon) if lagging.is_none_or(|(guide, _)| self.film.guides[&guide].cursor.spp > 0) => {
                    break State::Paused;
                }
                None if is_at_pause && lagging.is_none() => break State::Paused,
                _ => {}
            }
            let now = match lagging {
                Some((guide, spp)) => self.work(Some(guide), spp, watch)?,
                None if self.next_lesson() <= self.film.spp() && self.is_at(1) => self.take_lesson(watch)?,
                None => self.work_on_light(watch)?,
            };
            stop = now.or(stop);
        };
        self.film.interrupted = state != State::Finished;
        Ok(state)
    }

    fn take_up(&mut self) {
        let film = &mut self.film;
        film.record = self.renderer.record();
        film.device = self.renderer.device().kind.into();
        film.choose_layers(&self.goal.layers);
        film.learned = film.learned.take().filter(|_| guiding::applies(&film.record.setup.integrator));
        (self.advice, self.roster) = (None, None);
        if let Some(spread) = film.spread.as_mut().filter(|_| self.goal.noise.is_none()) {
            spread.resting.clear();
        }
        if self.goal.stretches() > 0 {
            film.spread.get_or_insert_with(Spread::default);
        }
        self.deadline =
            if let Limit::Seconds(seconds) = self.goal.limit { film.seconds + seconds } else { f64::INFINITY };
        (self.taken_up_at, self.is_out_of_time) = ((film.light.mean_spp(), film.seconds), false);
        self.film.interrupted = !self.is_done() || self.lagging_guide().is_some();
    }

    /// The most samples that this shard takes.
    fn last_spp(&self) -> u32 {
        match self.goal.limit {
            Limit::Spp(spp) => self.goal.shard.range(spp).len() as u32,
            Limit::Seconds(_) => u32::MAX,
        }
    }

    fn is_at(&self, multiple: u32) -> bool {
        self.film.light.cursor.taken == 0 && self.film.spp().is_multiple_of(multiple)
    }

    fn is_done(&self) -> bool {
        let spread = self.film.spread.as_ref().filter(|spread| spread.spp == self.film.spp() && self.is_at(1));
        let noise = spread.filter(|spread| spread.spp >= FEWEST_FOR_NOISE).and_then(|spread| spread.noise);
        let is_clean = noise.zip(self.goal.noise).is_some_and(|(noise, wanted)| noise <= wanted);
        self.film.spp() >= self.last_spp() || self.is_out_of_time || is_clean
    }

    /// Guides catch up at multiples of this. Their last stint comes after a limit in time, so there it must be short.
    fn guide_step(&self) -> u32 {
        let doubling: u32 = 1 << self.film.spp().max(1).ilog2();
        if self.deadline.is_finite() { doubling.div_ceil(8) } else { doubling }
    }

    /// A guide that is behind the picture, and the samples that it should have.
    fn lagging_guide(&self) -> Option<(Guide, u32)> {
        let spp = self.film.spp();
        let due = if self.is_done() || self.is_at(self.pause_every) { spp } else { spp - spp % self.guide_step() };
        let due = due.max(1).min(self.last_spp());
        let wanted = self.film.guides.keys().map(|&guide| (guide, due.min(guide.most_spp())));
        wanted
            .filter(|(guide, spp)| self.film.guides[guide].cursor.spp < *spp)
            .min_by_key(|(guide, _)| self.film.guides[guide].cursor.spp)
    }

    /// How far the render is with so many samples, in work that began at `started`.
    fn gauge(&self, started: Instant) -> impl Fn(f64) -> Progress + Sync + use<> {
        let (limit, wanted, last_spp) = (self.goal.limit, self.goal.noise, f64::from(self.last_spp()));
        let (left, measured) = (self.deadline - self.film.seconds, self.film.spread.as_ref().map(Spread::summary));
        move |spp| {
            let noise = measured.and_then(|spread| spread.noise_at(spp));
            let by_limit = match limit {
                Limit::Spp(_) => spp / last_spp,
                Limit::Seconds(limit) => 1.0 - (left - started.elapsed().as_secs_f64()) / limit,
            };
            let by_noise = noise.zip(wanted).map_or(0.0, |(noise, wanted)| (wanted / noise).powi(2));
            Progress { fraction: by_limit.max(by_noise).clamp(0.0, 1.0), spp, noise }
        }
    }

    /// Renders the picture up to the next count at which something else is due.
    fn work_on_light(&mut self, watch: Watch) -> Result<Option<Stop>, Error> {
        let spp = self.film.spp();
        let next = |step: u32| (spp / step + 1).saturating_mul(step);
        let doubling: u32 = 1 << spp.max(1).ilog2();
        let is_guided = self.film.guides.iter().any(|(guide, sums)| sums.cursor.spp < guide.most_spp());
        let stretch_end = doubling.checked_div(self.goal.stretches()).map_or(u32::MAX, |step| next(step.max(1)));
        let until = self.last_spp().min(next(self.pause_every)).min(stretch_end);
        let until = if is_guided { until.min(next(self.guide_step())) } else { until };
        let until = until.min(self.next_lesson().max(spp + (1 << self.film.light.cursor.log2_spp)));

        self.brief();
        let stop = self.work(None, until, watch)?;
        self.is_out_of_time = stop.is_none() && self.film.spp() < until;
        if self.goal.stretches() > 0 && self.is_at(1) && (self.film.spp() >= stretch_end || self.is_done()) {
            let started = Instant::now();
            let wanted = self.goal.noise.filter(|_| self.renderer.scene.shot.plan.is_none());
            let had_resting = self.film.resting().is_some();
            self.renderer.backend.threads().install(|| self.film.measure_noise(wanted));
            self.roster.take_if(|_| had_resting || self.film.resting().is_some());
            self.film.seconds += started.elapsed().as_secs_f64();
        }
        Ok(stop)
    }

    fn work(&mut self, guide: Option<Guide>, spp: u32, watch: Watch) -> Result<Option<Stop>, Error> {
        let (Renderer { scene, backend, .. }, film, started) = (self.renderer, &self.film, Instant::now());
        let plan = scene.shot.plan.as_ref().filter(|_| guide.is_none());
        let (seconds, spp_before) = (film.seconds, film.light.mean_spp());
        let (gained, spent) = (spp_before - self.taken_up_at.0, seconds - self.taken_up_at.1);
        let briefing = Briefing {
            tables: self.advice.as_ref().and_then(|advice| advice.tables.as_ref()),
            roster: self.roster.as_ref(),
        };
        let briefing = if guide.is_some() { Briefing::default() } else { briefing };
        let stint = Stint {
            sampling: Sampling { strata: film.share.spp, view: guide.map(Guide::view) },
            first_index: film.share.range().start,
            spp,
            seconds: if guide.is_some() { f64::INFINITY } else { (self.deadline - seconds).max(0.0) },
            speed: if spent > 0.0 { gained / spent } else { 0.0 },
            longest_pass: if guide.is_none() && film.may_have_roster() {
                Batch::LONGEST_RUN
            } else {
                backend.longest_pass(plan)
            },
        };
        let gauge = self.gauge(started);
        let report = |spp: f64| watch(gauge(if guide.is_some() { spp_before } else { spp }));
        let sums = guide.and_then(|guide| self.film.guides.get_mut(&guide)).unwrap_or(&mut self.film.light);
        let schedule = Schedule::new(sums, stint, briefing, &report);
        backend.render(scene, plan, &schedule)?;
        let stop = schedule.stopped();
        self.film.seconds += started.elapsed().as_secs_f64();
        Ok(stop)
    }
}
