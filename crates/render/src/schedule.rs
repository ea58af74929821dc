//! Hands out samples in batches, and adds the results to their sums in order.
//!
//! A render is a series of passes, each a power of two of samples in every pixel. Workers never wait for a pass to
//! end, and since results are added in the order in which they were handed out, the picture does not depend on how
//! many workers there are or how large their batches. The sums know where they end, so another schedule can go on there.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU8, Ordering};
use std::time::Instant;

use etendue_kernel::film::Batch;

use crate::Error;
use crate::film::{Cursor, Exposure, Sums};
use crate::guiding::Briefing;
use crate::sampling::Sampling;

/// How to leave a render. After either it can go on to the same picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stop {
    /// When the work in flight is done, so that none is lost.
    Soon = 1,
    /// As quickly as can be.
    Now = 2,
}

/// The work of one schedule.
#[derive(Clone, Copy)]
pub(crate) struct Stint {
    pub sampling: Sampling,
    /// The index of the sums' first sample in each pixel.
    pub first_index: u32,
    /// It ends when each pixel has this many.
    pub spp: u32,
    /// Or before a pass that would take longer than this.
    pub seconds: f64,
    /// The samples for each pixel that a second gave before, or 0.
    pub speed: f64,
    /// The most samples in each pixel that a pass may have.
    pub longest_pass: u32,
}

/// Renders batches, one at a time.
pub(crate) trait Worker {
    /// The most samples that a batch should have; a multiple of [`Batch::LONGEST_RUN`].
    fn batch_size(&self) -> u32;

    /// Renders a batch. It asks `go_on` every few milliseconds, and returns nothing if told not to.
    fn render(&mut self, batch: Batch, go_on: &dyn Fn() -> bool) -> Result<Option<Exposure>, Error>;
}

/// Is told the mean number of samples in a pixel.
type Watch<'a> = &'a (dyn Fn(f64) -> ControlFlow<Stop> + Sync);

/// A stint under way.
pub(crate) struct Schedule<'a> {
    pub stint: Stint,
    pub briefing: Briefing<'a>,
    pixels: u64,
    watch: Watch<'a>,
    started: Instant,
    spp_at_start: f64,
    /// The most urgent [`Stop`] so far, or 0.
    stop: AtomicU8,
    state: Mutex<State<'a>>,
}

struct State<'a> {
    /// The end of what is handed out.
    next: Cursor,
    handed_out: u64,
    finished_samples: u64,
    /// Results that came before their turn, by the number of their batch.
    early: BTreeMap<u64, (Batch, Exposure)>,
    added: u64,
    sums: &'a mut Sums,
}

impl<'a> Schedule<'a> {
    pub fn new(sums: &'a mut Sums, stint: Stint, briefing: Briefing<'a>, watch: Watch<'a>) -> Self {
        let (pixels, spp_at_start) = (sums.pixels.len() as u64, sums.mean_spp());
        let state =
            State { next: sums.cursor, handed_out: 0, finished_samples: 0, early: BTreeMap::new(), added: 0, sums };
        Self {
            stint,
            briefing,
            pixels,
            watch,
            started: Instant::now(),
            spp_at_start,
            stop: 0.into(),
            state: state.into(),
        }
    }

    /// Keeps a worker busy until the stint ends.
    pub fn employ(&self, worker: &mut impl Worker) -> Result<(), Error> {
        while let Some((number, batch)) = self.take(worker.batch_size()) {
            let paths = self.briefing.roster.map_or(batch, |roster| roster.paths(batch));
            let nothing = Ok(Some(Exposure::default()));
            let exposure = if paths.count == 0 { nothing } else { worker.render(paths, &|| self.report()) };
            match exposure.inspect_err(|_| self.stop())? {
                Some(exposure) => self.deliver(number, batch, exposure),
                None => break,
            }
            self.report();
        }
        Ok(())
    }

    /// Hands out no more batches.
    pub fn stop(&self) {
        self.stop.store(Stop::Now as u8, Ordering::Relaxed);
    }

    pub fn stopped(&self) -> Option<Stop> {
        [None, Some(Stop::Soon), Some(Stop::Now)][usize::from(self.stop.load(Ordering::Relaxed))]
    }

    pub fn with_sums<R>(&self, change: impl FnOnce(&mut Sums) -> R) -> R {
        change(self.lock().sums)
    }

    fn lock(&self) -> std::sync::MutexGuard<'_, State<'a>> {
        self.state.lock().expect("no worker panicked")
    }

    fn take(&self, batch_size: u32) -> Option<(u64, Batch)> {
        if self.stopped().is_some() {
            return None;
        }
        let mut state = self.lock();
        if state.next.taken == 0 {
            state.next.log2_spp = self.next_pass(&state).checked_ilog2()?;
        }
        let Cursor { spp, log2_spp, taken } = state.next;
        let (first_pixel, skipped) = ((taken >> log2_spp) as u32, (taken % (1 << log2_spp)) as u32);
        let count = match self.briefing.roster {
            // A GPU has room for the sums of as many visits as there are pixels.
            Some(roster) => {
                roster.pixels_within(first_pixel, (batch_size >> log2_spp).min(self.pixels as u32)) << log2_spp
            }
            None => ((self.pixels << log2_spp) - taken).min(batch_size.into()) as u32,
        };
        let batch = Batch { skipped, count, first_index: self.stint.first_index + spp, log2_spp, first_pixel };
        state.next.advance(&batch, self.pixels);
        state.handed_out += 1;
        Some((state.handed_out - 1, batch))
    }

    /// The most samples in each pixel of the next pass. Passes double, so that the whole picture appears early and the
    /// speed is known before a long one is begun. Each starts at a multiple of its length, so that wherever a render was
    /// paused, the same runs of samples are summed after it.
    fn next_pass(&self, state: &State) -> u32 {
        /// Enough to keep a GPU busy, however small the picture.
        const PASS_SAMPLES: u64 = 1 << 25;
        let (done, Stint { spp, seconds, speed, longest_pass, .. }) = (state.next.spp, self.stint);
        if done == 0 {
            return spp.min(1);
        }
        let longest = ((PASS_SAMPLES / self.pixels).max(Batch::LONGEST_RUN.into()) as u32).min(longest_pass);
        let finished = state.finished_samples as f64 / self.pixels as f64;
        let speed = if finished > 0.0 { finished / self.started.elapsed().as_secs_f64() } else { speed };
        let affordable = match (seconds, speed) {
            (f64::INFINITY, _) => u32::MAX,
            // Before any result is in, there is no telling; another sample or two costs little.
            (_, 0.0) => done + 1,
            _ => (self.spp_at_start + seconds * speed + 0.5) as u32,
        };
        spp.min(affordable).saturating_sub(done).min(longest).min(1 << done.trailing_zeros())
    }

    fn deliver(&self, number: u64, batch: Batch, exposure: Exposure) {
        let state = &mut *self.lock();
        state.finished_samples += u64::from(batch.count);
        state.early.insert(number, (batch, exposure));
        while let Some((batch, Exposure { runs, rays })) = state.early.remove(&state.added) {
            match self.briefing.roster {
                Some(roster) => state.sums.add(&batch, roster.gather(batch, &runs), rays),
                None => state.sums.add(&batch, runs.into_iter().map(Some), rays),
            }
            state.added += 1;
        }
    }

    /// Returns whether to go on with the batch in hand.
    fn report(&self) -> bool {
        let finished = self.lock().finished_samples as f64 / self.pixels as f64;
        if let ControlFlow::Break(stop) = (self.watch)(self.spp_at_start + finished) {
            self.stop.fetch_max(stop as u8, Ordering::Relaxed);
        }
        self.stopped() != Some(Stop::Now)
    }
}
