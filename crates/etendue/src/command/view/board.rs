//! Where the render leaves its status and its picture, and where pages wait for them.

use std::collections::HashMap;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::Picture;
use serde::Deserialize;

use super::layers::Shown;
use super::status::{PictureFacts, Status, Tally};

/// How long a page waits for news, if it can be seen and if it cannot.
const TICK: Duration = Duration::from_secs(1);
const HIDDEN_TICK: Duration = Duration::from_secs(60);
/// At the end, a page that asks nothing for this long is taken to be gone.
const SILENCE: Duration = Duration::from_secs(3);
const BROWSER_START: Duration = Duration::from_secs(10);
const LONGEST_FAREWELL: Duration = Duration::from_secs(30);

#[derive(Default)]
pub struct Board {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    status: Status,
    picture: Option<Arc<Picture>>,
    /// How long the last PNG took.
    encoding: Duration,
    /// The open pages, each with a count of its polls.
    pages: HashMap<u32, u64>,
    /// When a browser was started whose page has not come yet.
    expected: Option<Instant>,
    /// The polls of visible pages that are waiting now.
    watchers: usize,
    /// The requests that are being answered, and when the last one ended.
    visits: usize,
    last_visit: Option<Instant>,
}

/// A page's wish to hear of anything `after` a version of the status.
#[derive(Deserialize)]
pub struct Poll {
    page: u32,
    after: Option<u64>,
    /// A hidden page causes no pictures, and hears only of the end.
    visible: bool,
}

/// A request that is being answered.
pub struct Visit<'a>(&'a Board);

impl Board {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Changes the status, and tells the pages.
    pub fn announce(&self, change: impl FnOnce(&mut Status)) {
        self.change(|state| change(&mut state.status));
    }

    fn change(&self, change: impl FnOnce(&mut State)) {
        let mut state = self.lock();
        change(&mut state);
        state.status.version += 1;
        self.changed.notify_all();
    }

    /// Shows a picture, or a draft of one that has this size.
    pub fn show(&self, picture: Picture, draft_of: Option<[u32; 2]>) {
        self.change(|state| {
            state.status.picture = Some(PictureFacts {
                serial: state.status.version,
                size: draft_of.unwrap_or([picture.width(), picture.height()]),
                draft: draft_of.is_some(),
                layers: Shown::all().filter(|layer| layer.values(&picture).is_some()).map(Shown::facts).collect(),
            });
            state.picture = Some(Arc::new(picture));
        });
    }

    /// Leaves figures for the next poll, and tells whether a page waits for a picture.
    pub fn count(&self, tally: Tally) -> bool {
        let mut state = self.lock();
        state.status.tally = tally;
        state.watchers > 0
    }

    /// Leaves the figures of a render that has ended.
    pub fn settle(&self, spp: f64, noise: Option<f64>, seconds: f64) {
        let tally = &mut self.lock().status.tally;
        *tally = Tally { spp, noise, seconds, seconds_left: None, fraction: tally.fraction };
    }

    pub fn is_watched(&self) -> bool {
        self.lock().watchers > 0
    }

    /// Whether any is open, or on its way.
    pub fn has_pages(&self) -> bool {
        let state = self.lock();
        !state.pages.is_empty() || state.expected.is_some()
    }

    pub fn picture(&self) -> Option<Arc<Picture>> {
        self.lock().picture.clone()
    }

    pub fn note_encoding(&self, time: Duration) {
        self.lock().encoding = time;
    }

    pub fn encoding(&self) -> Duration {
        self.lock().encoding
    }

    pub fn poll(&self, &Poll { page, after, visible }: &Poll) -> Status {
        let mut state = self.lock();
        let number = *state.pages.entry(page).and_modify(|polls| *polls += 1).or_default();
        state.expected = None;
        state.watchers += usize::from(visible);
        // That ends the page's earlier poll.
        self.changed.notify_all();
        let has_news = |status: &Status| status.closing || after.is_none_or(|after| visible && status.version > after);
        let waits = |state: &mut State| !has_news(&state.status) && state.pages.get(&page) == Some(&number);
        let waited = self.changed.wait_timeout_while(state, if visible { TICK } else { HIDDEN_TICK }, waits);
        let (mut state, _) = waited.unwrap_or_else(PoisonError::into_inner);
        state.watchers -= usize::from(visible);
        state.status.clone()
    }

    pub fn leave(&self, page: u32) {
        self.lock().pages.remove(&page);
        self.changed.notify_all();
    }

    pub fn expect_page(&self) {
        self.lock().expected = Some(Instant::now());
    }

    pub fn visit(&self) -> Visit<'_> {
        self.lock().visits += 1;
        Visit(self)
    }

    /// Tells the pages that the command exits, and waits until they have taken what they keep.
    pub fn close(&self, is_impatient: impl Fn() -> bool) {
        self.announce(|status| status.closing = true);
        let (start, mut state) = (Instant::now(), self.lock());
        while state.has_guests() && start.elapsed() < LONGEST_FAREWELL && !is_impatient() {
            let waited = self.changed.wait_timeout(state, Duration::from_millis(50));
            state = waited.unwrap_or_else(PoisonError::into_inner).0;
        }
    }
}

impl State {
    fn has_guests(&self) -> bool {
        let is_within = |time: Option<Instant>, span| time.is_some_and(|time| time.elapsed() < span);
        self.visits > 0
            || !self.pages.is_empty() && is_within(self.last_visit, SILENCE)
            || is_within(self.expected, BROWSER_START)
    }
}

impl Drop for Visit<'_> {
    fn drop(&mut self) {
        let mut state = self.0.lock();
        state.visits -= 1;
        state.last_visit = Some(Instant::now());
    }
}
