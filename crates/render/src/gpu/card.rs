//! All that the renderer asks of a GPU's driver.

#![allow(unsafe_code)]

use etendue_kernel::gpu::Launch;

use crate::Error;
use crate::memory::{Allocation, Transfer};

/// A GPU.
pub trait Card: Send + Sync {
    fn name(&self) -> String;

    /// How many threads it can hold at one time.
    fn resident_threads(&self) -> u32;

    fn free_bytes(&self) -> Result<usize, Error>;

    /// Memory of at least one byte, zeroed and aligned to 64 bytes.
    fn allocate(&self, bytes: usize) -> Result<Box<dyn Allocation>, Error>;

    fn stream(&self) -> Result<Box<dyn Stream>, Error>;
}

/// Work that a card does in order, while the host goes on. Dropping it waits for that work.
pub trait Stream: Transfer + Send {
    /// Runs an entry point with at least this many threads.
    ///
    /// # Safety
    /// As for a [`Transfer`]; and `launch` must be as the kernel's `Thread::new` requires.
    unsafe fn launch(&mut self, entry_point: &str, threads: u32, launch: &Launch) -> Result<(), Error>;
}
