//! What a method with rounds needs of a device.

#![allow(unsafe_code)]

use std::marker::PhantomData;

use bytemuck::Pod;
use etendue_kernel::film::Batch;
use etendue_kernel::round::Chore;
use etendue_kernel::{Buffer, SceneView};

use crate::Error;
use crate::memory::{Allocation, Transfer};

/// The sizes of work that suit a device. The first two change the noise, so they never follow the number of threads.
#[derive(Clone, Copy, Debug)]
pub struct Appetite {
    /// The samples of a round, if the method leaves a choice; a multiple of [`Batch::LONGEST_RUN`].
    pub round: u32,
    /// The fewest Markov chains that keep it busy.
    pub chains: u32,
    /// The most bits that a pass of a sort takes on.
    pub digit_bits: u32,
    /// The most blocks that it is cut into.
    pub blocks: u32,
}

/// A device at work. Each scene that it is given must be one of its own, with buffers from its own arrays.
pub trait Rig {
    fn appetite(&self) -> Appetite;

    /// Memory of at least one byte, zeroed and aligned to 64 bytes.
    fn allocate(&mut self, bytes: usize) -> Result<Box<dyn Allocation>, Error>;

    fn transfer(&mut self) -> &mut dyn Transfer;

    /// Follows all paths of a batch to their ends, adding to the round's radiance. Returns the rays traced.
    fn flow(&mut self, scene: &SceneView, batch: Batch) -> Result<u64, Error>;

    /// Does a chore for the indices below `count`.
    fn chore(&mut self, scene: &SceneView, chore: Chore, count: u32) -> Result<(), Error>;
}

/// An array on the device of the rig that made it. It starts as zeros.
pub struct Array<T> {
    memory: Box<dyn Allocation>,
    len: u32,
    entries: PhantomData<T>,
}

impl<T: Pod> Array<T> {
    pub fn new(rig: &mut dyn Rig, len: u32) -> Result<Self, Error> {
        Ok(Self { memory: rig.allocate(size_of::<T>() * len.max(1) as usize)?, len, entries: PhantomData })
    }

    pub fn len(&self) -> u32 {
        self.len
    }

    /// For a scene that is used only while the array lives.
    pub fn buffer(&self) -> Buffer<T> {
        // SAFETY: the memory holds that many entries, and the host touches it only between a rig's calls.
        unsafe { Buffer::from_raw(self.memory.address().cast(), self.len) }
    }

    /// The first entries.
    pub fn read(&self, rig: &mut dyn Rig, count: u32) -> Result<Vec<T>, Error> {
        let mut entries = Vec::new();
        self.read_into(rig, count, &mut entries).map(|()| entries)
    }

    /// The same into memory that is used again.
    pub fn read_into(&self, rig: &mut dyn Rig, count: u32, entries: &mut Vec<T>) -> Result<(), Error> {
        entries.resize(count.min(self.len) as usize, T::zeroed());
        // SAFETY: they lie within the array.
        unsafe { rig.transfer().download(bytemuck::cast_slice_mut(entries), self.memory.address()) }
    }

    /// Replaces the first entries.
    pub fn write(&self, rig: &mut dyn Rig, entries: &[T]) -> Result<(), Error> {
        assert!(entries.len() <= self.len as usize);
        // SAFETY: they lie within the array, by the assertion.
        unsafe { rig.transfer().upload(self.memory.address(), entries.as_ptr().cast(), size_of_val(entries)) }
    }

    /// Makes the first entries zero.
    pub fn clear(&self, rig: &mut dyn Rig, count: u32) -> Result<(), Error> {
        // SAFETY: they lie within the array.
        unsafe { rig.transfer().clear(self.memory.address(), size_of::<T>() * count.min(self.len) as usize) }
    }
}

/// The batch of the paths, or chains, with these numbers.
pub fn numbered(first: u32, count: u32) -> Batch {
    Batch { skipped: 0, count, first_index: 0, log2_spp: 0, first_pixel: first }
}
