//! What has happened that the render has yet to follow.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::command::failure::Failure;
use crate::command::job::Source;
use crate::command::view::order::Order;

pub enum Event {
    Order(Order),
    Reloaded(Result<Box<Source>, Failure>),
}

#[derive(Default)]
pub struct Inbox {
    events: Mutex<Vec<Event>>,
    arrived: Condvar,
}

impl Inbox {
    fn lock(&self) -> MutexGuard<'_, Vec<Event>> {
        self.events.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn push(&self, event: Event) {
        self.lock().push(event);
        self.arrived.notify_all();
    }

    pub fn is_empty(&self) -> bool {
        self.lock().is_empty()
    }

    /// All that there is, after waiting at most so long for the first.
    pub fn take(&self, patience: Duration) -> Vec<Event> {
        let waited = self.arrived.wait_timeout_while(self.lock(), patience, |events| events.is_empty());
        std::mem::take(&mut waited.unwrap_or_else(PoisonError::into_inner).0)
    }
}
