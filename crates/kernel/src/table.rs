//! Read-only arrays in the memory of whichever device runs the kernel.

#![allow(unsafe_code)]

use core::marker::PhantomData;

use bytemuck::{Pod, Zeroable};

/// The index of nothing.
pub const NONE: u32 = u32::MAX;

/// A run of entries of a [`Table`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Span {
    /// The first index.
    pub first: u32,
    /// How many there are.
    pub count: u32,
}

impl Span {
    /// Whether there are none.
    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.count == 0
    }

    /// The indices.
    #[inline(always)]
    pub fn indices(self) -> core::ops::Range<u32> {
        self.first..self.first + self.count
    }
}

/// A slice whose look-ups cannot fail: an index past the end reads the last entry, and an empty table reads zeros.
///
/// A bounds check would stop loops from being vectorised, and lanes that hold no path look up stale indices.
#[derive(Debug)]
#[repr(C)]
pub struct Table<'a, T> {
    start: *const T,
    last: u32,
    len: u32,
    borrow: PhantomData<&'a [T]>,
}

#[repr(align(64))]
struct Zeros([u8; 512]);
static ZEROS: Zeros = Zeros([0; 512]);

impl<'a, T: Zeroable> Table<'a, T> {
    /// Borrows a slice of fewer than 2³² entries.
    pub fn new(entries: &'a [T]) -> Self {
        const { assert!(size_of::<T>() <= size_of::<Zeros>() && align_of::<T>() <= align_of::<Zeros>()) };
        let start = if entries.is_empty() { ZEROS.0.as_ptr().cast() } else { entries.as_ptr() };
        // SAFETY: the slice is borrowed for 'a, and zeros are a valid `T`.
        unsafe { Self::from_raw(start, entries.len() as u32) }
    }

    /// Describes entries in a device's memory.
    ///
    /// # Safety
    /// Wherever the table is read, `start` must point to `len` valid entries, and to at least one, unchanged for 'a.
    pub unsafe fn from_raw(start: *const T, len: u32) -> Self {
        Self { start, last: len.saturating_sub(1), len, borrow: PhantomData }
    }
}

impl<'a, T> Table<'a, T> {
    /// The entry at `index`.
    #[inline(always)]
    pub fn at(&self, index: u32) -> &'a T {
        // SAFETY: the constructors require entries 0 to `last` to be valid for 'a.
        unsafe { &*self.start.add(index.min(self.last) as usize) }
    }

    /// The entries that [`Table::at`] can return; never none.
    #[inline(always)]
    pub fn readable(&self) -> &'a [T] {
        // SAFETY: as for `at`.
        unsafe { core::slice::from_raw_parts(self.start, self.last as usize + 1) }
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
}

impl<T> Clone for Table<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Table<'_, T> {}

// SAFETY: a table is a shared slice.
unsafe impl<T: Sync> Send for Table<'_, T> {}
// SAFETY: a table is a shared slice.
unsafe impl<T: Sync> Sync for Table<'_, T> {}
