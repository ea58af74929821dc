//! Working without the GIL, while the caller's thread stays free for signals and callbacks.
//!
//! Nothing runs on rayon's global pool, whose threads a forked process would wait for in vain.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, MutexGuard, PoisonError, mpsc};
use std::time::Duration;

use etendue::RenderError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::errors::{Error, Raise};

const BETWEEN_CHECKS: Duration = Duration::from_millis(40);

thread_local! {
    /// The pool that this thread used last, with the number of threads that was asked of it.
    static IDLE: Cell<Option<(Option<usize>, Unforked<ThreadPool>)>> = const { Cell::new(None) };
}

/// Something with threads, which only the process that made it may use or drop.
pub struct Unforked<T> {
    value: Option<T>,
    process: u32,
}

impl<T> Unforked<T> {
    pub fn new(value: T) -> Self {
        Self { value: Some(value), process: std::process::id() }
    }

    pub fn get(&self) -> Option<&T> {
        self.value.as_ref().filter(|_| self.process == std::process::id())
    }
}

impl<T> Drop for Unforked<T> {
    fn drop(&mut self) {
        if self.get().is_none() {
            std::mem::forget(self.value.take());
        }
    }
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Waits for a job. On a KeyboardInterrupt it returns at once, and the job ends by itself.
pub fn run<T: Send + 'static>(py: Python<'_>, job: impl FnOnce() -> PyResult<T> + Send + 'static) -> PyResult<T> {
    run_attended(py, None, job, || py.check_signals())
}

/// Waits for a job on so many threads, and calls `attend` many times a second unless that fails.
pub fn run_attended<T: Send + 'static>(
    py: Python<'_>,
    threads: Option<usize>,
    job: impl FnOnce() -> PyResult<T> + Send + 'static,
    mut attend: impl FnMut() -> PyResult<()>,
) -> PyResult<T> {
    let build = || ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0)).build().map(Unforked::new);
    let idle = IDLE.take().filter(|(count, pool)| *count == threads && pool.get().is_some());
    let pool = idle.map_or_else(build, |(_, pool)| Ok(pool)).map_err(|cause| RenderError::from(cause).raise())?;
    let (sender, mut receiver) = mpsc::channel();
    pool.get().expect("it is this process's").spawn(move || _ = sender.send(catch_unwind(AssertUnwindSafe(job))));
    loop {
        let receiver = &mut receiver;
        if let Ok(outcome) = py.detach(move || receiver.recv_timeout(BETWEEN_CHECKS)) {
            IDLE.set(Some((threads, pool)));
            return outcome.unwrap_or_else(|_| Err(Error::new_err("a fault in Etendue; its details went to stderr")));
        }
        attend()?;
    }
}
