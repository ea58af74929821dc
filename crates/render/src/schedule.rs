//! Hands out a render's samples in batches, and adds the results to the film in order.
//!
//! A render is a series of passes, each a power of two of samples in every pixel. Workers never wait for a pass to
//! end, and since results are added in the order in which they were handed out, the picture does not depend on how
//! many workers there are or how large their batches.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use etendue_kernel::SceneView;
use etendue_kernel::film::Batch;

use crate::Error;
use crate::film::{Exposure, Film, PixelOrder};

/// When a render ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Limit {
    /// After this many samples in each pixel.
    Spp(u32),
    /// After the most samples, the same in each pixel and at least one, that fit this time.
    Seconds(f64),
}

impl Limit {
    /// The scene as it is sampled under this limit. Under a time, its own sample count stands in for the unknown one.
    pub(crate) fn fit(self, scene: SceneView) -> SceneView {
        match self {
            Self::Spp(spp) => SceneView { sampler: scene.sampler.for_count(spp), ..scene },
            Self::Seconds(_) => scene,
        }
    }
}

/// How far a render has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// From 0 to 1.
    pub fraction: f64,
    /// The mean number of samples in a pixel.
    pub spp: f64,
}

/// Is told of progress, and may stop the render.
pub(crate) type Watch<'a> = &'a (dyn Fn(Progress) -> ControlFlow<()> + Sync);

/// Renders batches, one at a time.
pub(crate) trait Worker {
    /// The most samples that a batch should have; a multiple of [`Batch::LONGEST_RUN`].
    fn batch_size(&self) -> u32;

    /// Renders a batch. It asks `go_on` every few milliseconds, and returns nothing if told not to.
    fn render(&mut self, batch: Batch, go_on: &dyn Fn() -> bool) -> Result<Option<Exposure>, Error>;
}

/// A render under way.
pub(crate) struct Schedule<'a> {
    pub limit: Limit,
    pixels: u64,
    /// The most samples in each pixel that a pass may have.
    longest_pass: u32,
    watch: Watch<'a>,
    started: Instant,
    stopped: AtomicBool,
    state: Mutex<State>,
}

struct State {
    pass: Pass,
    handed_out: u64,
    finished_samples: u64,
    /// Results that came before their turn, by the number of their batch.
    early: BTreeMap<u64, Exposure>,
    added: u64,
    film: Film,
}

#[derive(Clone, Copy)]
struct Pass {
    first_index: u32,
    log2_spp: u32,
    /// How many of its samples are handed out.
    taken: u64,
}

impl<'a> Schedule<'a> {
    pub fn new(order: PixelOrder, limit: Limit, longest_pass: u32, watch: Watch<'a>) -> Self {
        let pass = Pass { first_index: 0, log2_spp: 0, taken: 0 };
        let (early, film) = (BTreeMap::new(), Film::new(order));
        let state = Mutex::new(State { pass, handed_out: 0, finished_samples: 0, early, added: 0, film });
        Self {
            limit,
            pixels: order.len().into(),
            longest_pass,
            watch,
            started: Instant::now(),
            stopped: false.into(),
            state,
        }
    }

    /// Keeps a worker busy until the render ends.
    pub fn employ(&self, worker: &mut impl Worker) -> Result<(), Error> {
        while let Some((number, batch)) = self.take(worker.batch_size()) {
            match worker.render(batch, &|| self.report()) {
                Ok(Some(exposure)) => self.deliver(number, exposure),
                Ok(None) => break,
                Err(error) => {
                    self.stop();
                    return Err(error);
                }
            }
            self.report();
        }
        Ok(())
    }

    /// Hands out no more batches.
    pub fn stop(&self) {
        self.stopped.store(true, Ordering::Relaxed);
    }

    pub fn with_film(&self, change: impl FnOnce(&mut Film)) {
        change(&mut self.lock().film);
    }

    pub fn into_film(self) -> Film {
        let mut state = self.state.into_inner().expect("no worker panicked");
        let complete = state.added == state.handed_out && state.pass.taken == self.pixels << state.pass.log2_spp;
        let at_limit = complete && self.limit == Limit::Spp(state.film.spp());
        state.film.interrupted = self.stopped.into_inner() && !at_limit;
        state.film
    }

    fn lock(&self) -> std::sync::MutexGuard<'_, State> {
        self.state.lock().expect("no worker panicked")
    }

    fn take(&self, batch_size: u32) -> Option<(u64, Batch)> {
        if self.stopped.load(Ordering::Relaxed) {
            return None;
        }
        let mut state = self.lock();
        if state.pass.taken == self.pixels << state.pass.log2_spp {
            state.pass = self.pass_after(&state)?;
        }
        let Pass { first_index, log2_spp, taken } = state.pass;
        let count = ((self.pixels << log2_spp) - taken).min(batch_size.into()) as u32;
        let (first_pixel, skipped) = ((taken >> log2_spp) as u32, (taken % (1 << log2_spp)) as u32);
        state.pass.taken += u64::from(count);
        state.handed_out += 1;
        Some((state.handed_out - 1, Batch { skipped, count, first_index, log2_spp, first_pixel }))
    }

    /// Passes double, so that the whole picture appears early and the speed is known before a long pass is begun.
    fn pass_after(&self, state: &State) -> Option<Pass> {
        /// Enough to keep a GPU busy, however small the picture.
        const PASS_SAMPLES: u64 = 1 << 25;
        let done = state.pass.first_index + (1 << state.pass.log2_spp);
        let longest = ((PASS_SAMPLES / self.pixels).max(Batch::LONGEST_RUN.into()) as u32).min(self.longest_pass);
        let wanted = match self.limit {
            Limit::Spp(spp) => spp.saturating_sub(done),
            Limit::Seconds(seconds) => {
                let spp_a_second = self.spp(state) / self.started.elapsed().as_secs_f64();
                // Before any result is in, there is no telling; another sample or two costs little.
                let affordable = if state.finished_samples == 0 { f64::from(done + 1) } else { seconds * spp_a_second };
                ((affordable + 0.5) as u32).saturating_sub(done)
            }
        };
        Some(Pass { first_index: done, log2_spp: wanted.min(done).min(longest).checked_ilog2()?, taken: 0 })
    }

    fn spp(&self, state: &State) -> f64 {
        state.finished_samples as f64 / self.pixels as f64
    }

    fn deliver(&self, number: u64, exposure: Exposure) {
        let state = &mut *self.lock();
        state.finished_samples += u64::from(exposure.batch.count);
        state.early.insert(number, exposure);
        while let Some(exposure) = state.early.remove(&state.added) {
            state.film.add(&exposure);
            state.added += 1;
        }
    }

    /// Returns whether to go on.
    fn report(&self) -> bool {
        let spp = self.spp(&self.lock());
        let fraction = match self.limit {
            Limit::Spp(limit) => spp / f64::from(limit),
            Limit::Seconds(seconds) => self.started.elapsed().as_secs_f64() / seconds,
        };
        if (self.watch)(Progress { fraction: fraction.min(1.0), spp }).is_break() {
            self.stop();
        }
        !self.stopped.load(Ordering::Relaxed)
    }
}
