//! Memory that a device works on, and the host's access to it.

#![allow(unsafe_code)]

use memmap2::{MmapMut, MmapRaw};

use crate::Error;

/// Memory on a device, freed when dropped.
pub trait Allocation: Send + Sync {
    /// Its start, which only the device can follow.
    fn address(&self) -> *mut u8;
}

/// Copies that take their turn among a device's other work.
///
/// # Safety
/// For each method, the device's addresses must lie in allocations that outlive the work, and nothing else may write
/// what it uses.
pub trait Transfer {
    /// Copies from the host, and waits until that is done. The bytes may include padding.
    unsafe fn upload(&mut self, to: *mut u8, from: *const u8, bytes: usize) -> Result<(), Error>;

    /// Copies to the host, and waits until that is done.
    unsafe fn download(&mut self, to: &mut [u8], from: *const u8) -> Result<(), Error>;

    unsafe fn clear(&mut self, start: *mut u8, bytes: usize) -> Result<(), Error>;
}

/// A device whose memory is the host's.
pub trait SharesMemory {}

/// Zeros that take no memory until they are written, on huge pages where the system has them.
pub fn map_zeros(bytes: usize) -> std::io::Result<MmapMut> {
    let memory = MmapMut::map_anon(bytes)?;
    // It is only advice, so a refusal changes nothing.
    #[cfg(target_os = "linux")]
    let _ = memory.advise(memmap2::Advice::HugePage);
    Ok(memory)
}

pub fn allocate_on_host(bytes: usize) -> Result<Box<dyn Allocation>, Error> {
    Ok(Box::new(MmapRaw::from(map_zeros(bytes).map_err(|cause| Error::Memory { bytes, cause })?)))
}

impl Allocation for MmapRaw {
    fn address(&self) -> *mut u8 {
        self.as_mut_ptr()
    }
}

impl<Device: SharesMemory> Transfer for Device {
    unsafe fn upload(&mut self, to: *mut u8, from: *const u8, bytes: usize) -> Result<(), Error> {
        // SAFETY: the caller vouches for both sides.
        unsafe { to.copy_from_nonoverlapping(from, bytes) };
        Ok(())
    }

    unsafe fn download(&mut self, to: &mut [u8], from: *const u8) -> Result<(), Error> {
        // SAFETY: the caller vouches for the source.
        unsafe { self.upload(to.as_mut_ptr(), from, to.len()) }
    }

    unsafe fn clear(&mut self, start: *mut u8, bytes: usize) -> Result<(), Error> {
        // SAFETY: the caller vouches for the memory.
        unsafe { start.write_bytes(0, bytes) };
        Ok(())
    }
}
