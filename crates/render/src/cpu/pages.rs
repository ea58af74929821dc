//! Large arrays on huge pages, where the system has them. Rays wander over more memory than small pages can map.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::Pod;
use memmap2::MmapMut;

use crate::memory::map_zeros;

/// An array that starts as zeros.
pub struct Pages<T> {
    memory: MmapMut,
    len: usize,
    entries: PhantomData<T>,
}

impl<T: Pod> Pages<T> {
    pub fn zeroed(len: usize) -> Self {
        let layout = std::alloc::Layout::array::<T>(len.max(1)).expect("the length is that of something in memory");
        let memory = map_zeros(layout.size()).unwrap_or_else(|_| std::alloc::handle_alloc_error(layout));
        Self { memory, len, entries: PhantomData }
    }
}

impl<T: Pod> Deref for Pages<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &bytemuck::cast_slice(&self.memory)[..self.len]
    }
}

impl<T: Pod> DerefMut for Pages<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut bytemuck::cast_slice_mut(&mut self.memory)[..self.len]
    }
}
