//! The viewer as a render sees it: something to tell of progress, which now and then asks for a picture.

use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::{Film, Pace, Picture, Progress, Session};

use super::board::Board;
use super::order::Order;
use super::server::Serving;
use super::status::{Phase, Tally};
use crate::command::failure::Failure;
use crate::command::interrupt;
use crate::command::job::Job;

/// What a preview costs that is not timed: cores that idle as the pause begins, and the browser's painting.
const UNSEEN_COST: Duration = Duration::from_millis(10);
/// So long, a first preview waits for every pixel to have a sample.
const FIRST_PASS: Duration = Duration::from_secs(2);

pub struct Viewer {
    pub(super) board: Arc<Board>,
    timing: Mutex<Timing>,
}

struct Timing {
    pace: Pace,
    start: Instant,
    /// The first progress that was reported, and when. A resumed render starts part of the way.
    first: Option<(f64, Instant)>,
    /// A finished picture that has not been shown.
    held: Option<Picture>,
}

impl Viewer {
    pub(super) fn start(
        serving: &Serving,
        scene: &Path,
        obey: impl Fn(Order) + Send + Sync + 'static,
    ) -> Result<Self, Failure> {
        let board = Arc::<Board>::default();
        board.announce(|status| status.scene = scene.file_name().unwrap_or_default().to_string_lossy().into());
        serving.start(&board, obey)?;
        Ok(Self {
            board,
            timing: Mutex::new(Timing { pace: Pace::new(), start: Instant::now(), first: None, held: None }),
        })
    }

    fn timing(&self) -> MutexGuard<'_, Timing> {
        self.timing.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A picture is about to be rendered.
    pub fn begin(&self, title: &str, job: &Job) {
        let mut timing = self.timing();
        (timing.start, timing.first) = (Instant::now(), None);
        self.board.announce(|status| {
            (status.phase, status.tally, status.title) = (Phase::Rendering, Tally::default(), title.into());
            (status.display, status.integrator) = (job.display, Some(job.integrator.method));
            status.device.clone_from(&job.renderer.device().description);
        });
    }

    /// Cheap enough to call all the time, from any thread. Tells whether to pause for [`Self::offer`].
    pub fn update(&self, progress: Progress) -> bool {
        let is_due =
            |timing: &Timing| timing.pace.is_due() && (progress.spp >= 1.0 || timing.start.elapsed() > FIRST_PASS);
        self.count(progress) && is_due(&self.timing())
    }

    /// Tells whether a page is looking.
    pub(super) fn count(&self, Progress { fraction, spp, noise, .. }: Progress) -> bool {
        let Ok(mut timing) = self.timing.try_lock() else { return false };
        let now = Instant::now();
        let (first_fraction, first_time) = *timing.first.get_or_insert((fraction, now));
        let speed = (fraction - first_fraction) / (now - first_time).as_secs_f64();
        let seconds_left = (speed > 0.0).then(|| (1.0 - fraction) / speed);
        self.board.count(Tally { spp, fraction, noise, seconds: (now - timing.start).as_secs_f64(), seconds_left })
    }

    /// Shows a film that has paused, for the viewer or for something else, if a page is waiting and it is time.
    pub fn offer(&self, session: &Session) {
        if self.board.is_watched() && self.timing().pace.is_due() {
            self.preview_after(session.film(), session.pause_cost());
        }
    }

    /// Shows the film as it is.
    pub(super) fn preview(&self, film: &Film) {
        self.preview_after(film, Duration::ZERO);
    }

    fn preview_after(&self, film: &Film, pause_cost: Duration) {
        let start = Instant::now();
        self.board.show(Picture::from(film), None);
        let mut timing = self.timing();
        timing.held = None;
        // The PNG is made beside the render, on some of its cores. Charging all its time covers its decoding too.
        timing.pace.spent(start.elapsed() + self.board.encoding() + pause_cost + UNSEEN_COST);
    }

    /// Takes a film that will get no more samples. The last of these always reaches an open page.
    pub fn finish(&self, film: &Film) {
        self.settle(film);
        if self.board.has_pages() {
            let is_due = self.timing().pace.is_due();
            if is_due { self.preview(film) } else { self.hold(Picture::from(film)) }
        }
    }

    /// Keeps a picture to end with, unless a later one is shown.
    pub fn hold(&self, picture: Picture) {
        self.timing().held = Some(picture);
    }

    pub(super) fn settle(&self, film: &Film) {
        self.board.settle(film.spp().into(), film.noise(), self.timing().start.elapsed().as_secs_f64());
    }

    /// Tells the open pages how the command ends, and gives them time to take the last picture.
    pub(super) fn close(&self, outcome: &Result<(), Failure>) {
        if let Some(picture) = self.timing().held.take() {
            self.board.show(picture, None);
        }
        let (phase, errors) = match outcome {
            Ok(()) => (Phase::Finished, Vec::new()),
            Err(Failure::Interrupted) => (Phase::Stopped, Vec::new()),
            Err(failure) => (Phase::Failed, super::messages(failure)),
        };
        self.board.announce(|status| (status.phase, status.errors) = (phase, errors));
        let was_interrupted = interrupt::requested();
        self.board.close(|| interrupt::requested() && !was_interrupted);
    }
}
