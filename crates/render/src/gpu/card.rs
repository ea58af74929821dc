//! All that the renderer asks of a GPU's driver.

#![allow(unsafe_code)]

use etendue_kernel::gpu::Launch;

use crate::Error;

/// A GPU.
pub trait Card: Send + Sync {
    fn name(&self) -> String;

    /// How many threads it can hold at one time.
    fn resident_threads(&self) -> u32;

    fn free_bytes(&self) -> Result<usize, Error>;

    /// Memory of at least one byte, zeroed and aligned to 64 bytes.
    fn allocate(&self, bytes: usize) -> Result<Box<dyn Buffer>, Error>;

    fn stream(&self) -> Result<Box<dyn Stream>, Error>;
}

/// Memory on a card, freed when dropped.
pub trait Buffer: Send + Sync {
    /// Its start, which only the card can follow.
    fn address(&self) -> *mut u8;
}

/// Work that a card does in order, while the host goes on. Dropping it waits for that work.
///
/// # Safety
/// For each method, the card's addresses must lie in buffers that outlive the work, and no other stream may write
/// what this one uses.
pub trait Stream: Send {
    /// Copies from the host, and waits until that is done. The bytes may include padding.
    unsafe fn upload(&mut self, to: *mut u8, from: *const u8, bytes: usize) -> Result<(), Error>;

    /// Copies to the host, and waits until that is done.
    unsafe fn download(&mut self, to: &mut [u8], from: *const u8) -> Result<(), Error>;

    unsafe fn clear(&mut self, start: *mut u8, bytes: usize) -> Result<(), Error>;

    /// Runs an entry point with at least this many threads. `launch` must be as the kernel's `Thread::new` requires.
    unsafe fn launch(&mut self, entry_point: &str, threads: u32, launch: &Launch) -> Result<(), Error>;
}
