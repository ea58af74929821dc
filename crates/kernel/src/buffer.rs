//! Arrays that the kernel writes, in the memory of whichever device runs it.

#![allow(unsafe_code)]

use core::sync::atomic::{AtomicU32, AtomicU64, Ordering};

use bytemuck::Pod;

use crate::Table;

/// An array that all threads share. It is read like a [`Table`], and a write past its end is dropped.
///
/// Only this crate writes, and each of its steps and chores keeps to one rule: an entry that a thread writes is used by
/// no other thread of the same step or chore, unless all use it atomically.
#[derive(Debug)]
#[repr(C)]
pub struct Buffer<T> {
    start: *mut T,
    len: u32,
}

impl<T: Pod> Default for Buffer<T> {
    /// No entries. A GPU must not read it.
    fn default() -> Self {
        Self { start: Table::<T>::new(&[]).readable().as_ptr().cast_mut(), len: 0 }
    }
}

impl<T: Pod> Buffer<T> {
    /// Describes entries in a device's memory.
    ///
    /// # Safety
    /// Wherever the buffer is used, `start` must point to `len` entries, and to at least one, aligned to their size if
    /// they are integers. Nothing but the one step or chore that is given the buffer may use them meanwhile.
    pub unsafe fn from_raw(start: *mut T, len: u32) -> Self {
        Self { start, len }
    }

    /// The first entry, in the device's memory.
    pub fn start(&self) -> *mut T {
        self.start
    }

    /// The first entries, at most `len`.
    pub fn truncated(self, len: u32) -> Self {
        Self { len: len.min(self.len), ..self }
    }

    /// The number of entries.
    #[inline(always)]
    pub fn len(&self) -> u32 {
        self.len
    }

    /// Whether there are none.
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline(always)]
    pub(crate) fn table(&self) -> Table<'_, T> {
        // SAFETY: `from_raw` asks the same of the entries.
        unsafe { Table::from_raw(self.start, self.len) }
    }

    #[inline(always)]
    pub(crate) fn get(&self, index: u32) -> T {
        // SAFETY: there is always a first entry.
        unsafe { *self.start.add(index.min(self.len.saturating_sub(1)) as usize) }
    }

    #[inline(always)]
    pub(crate) fn set(&self, index: u32, value: T) {
        self.update(index, 1, |entries| entries[0] = value);
    }

    /// Gives `work` a run of entries, if all of it is there.
    #[inline(always)]
    pub(crate) fn update(&self, first: u32, count: u32, work: impl FnOnce(&mut [T])) {
        if first < self.len && count <= self.len - first {
            // SAFETY: the run lies within the buffer, and by the crate's rule it is this thread's.
            work(unsafe { core::slice::from_raw_parts_mut(self.start.add(first as usize), count as usize) });
        }
    }
}

macro_rules! atomic_add {
    ($($integer:ident $atomic:ident),*) => {$(
        impl Buffer<$integer> {
            /// Adds atomically, wrapping, and returns what the entry held.
            #[inline(always)]
            pub fn add(&self, index: u32, amount: $integer) -> $integer {
                if index >= self.len {
                    return 0;
                }
                // SAFETY: the entry is in the buffer and aligned, and other threads use it atomically too.
                unsafe { $atomic::from_ptr(self.start.add(index as usize)) }.fetch_add(amount, Ordering::Relaxed)
            }
        }
    )*};
}
atomic_add!(u32 AtomicU32, u64 AtomicU64);

impl<T> Clone for Buffer<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Buffer<T> {}

// SAFETY: threads keep to the rule above.
unsafe impl<T: Send> Send for Buffer<T> {}
// SAFETY: threads keep to the rule above.
unsafe impl<T: Send + Sync> Sync for Buffer<T> {}
