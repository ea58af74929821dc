//! Typed access to one path's state, which is stored as one array for each 32-bit word.

#![allow(unsafe_code)]

use core::marker::PhantomData;

use bytemuck::Pod;

use super::shadow;
use crate::math::Rgb;

/// Where a column lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Store {
    /// With the path, from step to step.
    Queue,
    /// With the path, once for each of its shadow rays.
    Shadow,
    /// Within one step: in the first-level cache on the CPU, in registers on the GPU.
    Scratch,
}

/// A value that every path has. Only this crate's layouts make columns, so each lies within its store.
#[derive(Debug)]
pub struct Column<T> {
    store: Store,
    first_word: usize,
    value: PhantomData<T>,
}

impl<T> Clone for Column<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Column<T> {}

impl<T: Pod> Column<T> {
    const WORDS: usize = {
        assert!(size_of::<T>().is_multiple_of(4));
        size_of::<T>() / 4
    };

    pub(super) const fn new(store: Store, first_word: usize) -> Self {
        Self { store, first_word, value: PhantomData }
    }

    pub(super) const fn end(self) -> usize {
        self.first_word + Self::WORDS
    }

    /// The start of the column, read as a smaller type.
    #[inline(always)]
    pub const fn as_type<U: Pod>(self) -> Column<U> {
        self.field(0)
    }

    /// The part of the column that starts `offset` bytes into its value.
    #[inline(always)]
    pub const fn field<U: Pod>(self, offset: usize) -> Column<U> {
        assert!(offset.is_multiple_of(4) && offset + size_of::<U>() <= size_of::<T>());
        Column::new(self.store, self.first_word + offset / 4)
    }

    /// Where it lives.
    pub const fn store(self) -> Store {
        self.store
    }

    /// The number of its first array within its store.
    pub const fn first_word(self) -> usize {
        self.first_word
    }
}

/// Declares the columns of a store, one after the other, and `WORDS`, their total size.
macro_rules! layout {
    ($store:expr; $($rest:tt)*) => { layout!(@at 0, $store; $($rest)*); };
    (@at $start:expr, $store:expr; $(#[$doc:meta])* $name:ident: $type:ty, $($rest:tt)*) => {
        $(#[$doc])*
        pub const $name: super::Column<$type> = super::Column::new($store, $start);
        layout!(@at $name.end(), $store; $($rest)*);
    };
    (@at $end:expr, $store:expr;) => {
        /// The number of arrays in this store.
        pub const WORDS: usize = $end;
    };
}
pub(super) use layout;

/// Where one lane's state is. Word `w` of a store is `w` strides after its pointer.
#[derive(Clone, Copy, Debug)]
pub struct LaneMemory {
    /// The lane's first word in the queue.
    pub queue: *mut u32,
    /// Its first word in the first shadow queue; the others follow that one.
    pub shadows: *mut u32,
    /// The number of the last shadow queue.
    pub last_shadow: u32,
    /// The stride of the queue and the shadow queues.
    pub stride: usize,
    /// Its first word of scratch.
    pub scratch: *mut u32,
    /// The stride of scratch.
    pub scratch_stride: usize,
    /// The radiance of each sample of the batch.
    pub radiance: *mut Rgb,
    /// The last of those samples.
    pub last_slot: u32,
    /// The sample that the lane starts, in a step given to [`Device::refill`](super::Device::refill).
    pub fresh_slot: u32,
}

/// One path's state.
#[derive(Debug)]
pub struct Lane(LaneMemory);

impl Lane {
    /// Gives access to a lane's memory.
    ///
    /// # Safety
    /// Every word of every store, by its layout's `WORDS`, and every sample's radiance must be valid and initialised.
    /// While the lane lives, nothing else may use the words that it writes, or the radiance of its path's sample.
    #[inline(always)]
    pub unsafe fn new(memory: LaneMemory) -> Self {
        Self(memory)
    }

    #[inline(always)]
    fn locate(&self, store: Store, shadow_ray: u32) -> (*mut u32, usize) {
        let memory = &self.0;
        let earlier_shadows = shadow_ray.min(memory.last_shadow) as usize * shadow::WORDS * memory.stride;
        match store {
            Store::Queue => (memory.queue, memory.stride),
            Store::Shadow => (memory.shadows.wrapping_add(earlier_shadows), memory.stride),
            Store::Scratch => (memory.scratch, memory.scratch_stride),
        }
    }

    /// Reads a column. Fields that go unused cost nothing.
    #[inline(always)]
    pub fn get<T: Pod>(&self, column: Column<T>) -> T {
        self.get_shadow(0, column)
    }

    /// Writes a column.
    #[inline(always)]
    pub fn set<T: Pod>(&mut self, column: Column<T>, value: T) {
        self.set_shadow(0, column, value);
    }

    /// Reads a column of one of the shadow rays.
    #[inline(always)]
    pub fn get_shadow<T: Pod>(&self, ray: u32, column: Column<T>) -> T {
        let (start, stride) = self.locate(column.store, ray);
        let mut value = T::zeroed();
        for word in 0..Column::<T>::WORDS {
            // SAFETY: `value` is that many words, any bits are a valid `T`, and the column lies within its store.
            unsafe { *(&raw mut value).cast::<u32>().add(word) = *start.add((column.first_word + word) * stride) };
        }
        value
    }

    /// Writes a column of one of the shadow rays.
    #[inline(always)]
    pub fn set_shadow<T: Pod>(&mut self, ray: u32, column: Column<T>, value: T) {
        let (start, stride) = self.locate(column.store, ray);
        for word in 0..Column::<T>::WORDS {
            // SAFETY: `value` is that many words without padding; the column lies within its store.
            unsafe { *start.add((column.first_word + word) * stride) = *(&raw const value).cast::<u32>().add(word) };
        }
    }

    /// Adds to a sample's radiance. Only a scalar stage may call it.
    #[inline(always)]
    pub fn add_radiance(&mut self, slot: u32, radiance: Rgb) {
        // SAFETY: the index is within the batch, and a sample belongs to one path.
        unsafe { *self.0.radiance.add(slot.min(self.0.last_slot) as usize) += radiance };
    }

    /// A sample's radiance so far. Only a scalar stage may ask.
    #[inline(always)]
    pub fn radiance(&self, slot: u32) -> Rgb {
        // SAFETY: as for `add_radiance`.
        unsafe { *self.0.radiance.add(slot.min(self.0.last_slot) as usize) }
    }

    /// The sample of the batch that this lane is to start.
    #[inline(always)]
    pub fn fresh_slot(&self) -> u32 {
        self.0.fresh_slot
    }
}
