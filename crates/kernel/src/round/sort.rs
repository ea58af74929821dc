//! One pass of a stable radix sort. It puts what paths leave behind in an order that does not depend on their arrival.

use bytemuck::{Pod, Zeroable};

use crate::Buffer;

/// Stands for a vertex or a photon in a sort.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Ticket {
    /// The number of its path. Those of one path arrive in order of depth.
    pub path: u32,
    /// Its cell of the photon map.
    pub cell: u32,
    /// Where it is stored.
    pub place: u32,
}

/// A pass, which orders tickets by some bits of one key.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Sorting {
    /// The tickets.
    pub from: Buffer<Ticket>,
    /// Where they go.
    pub to: Buffer<Ticket>,
    /// A count for each digit of each block, then one more for each digit.
    pub counts: Buffer<u32>,
    /// Whether the key is the cell, not the path.
    pub by_cell: bool,
    /// The lowest bit of the digit.
    pub shift: u32,
    /// The number of digits; a power of two.
    pub digits: u32,
    /// The number of blocks, each the work of one thread.
    pub blocks: u32,
}

impl Sorting {
    #[inline(always)]
    fn digit(&self, ticket: &Ticket) -> u32 {
        (if self.by_cell { ticket.cell } else { ticket.path }) >> self.shift & (self.digits - 1)
    }

    #[inline(always)]
    fn members(&self, block: u32) -> core::ops::Range<u32> {
        let length = self.from.len().div_ceil(self.blocks.max(1));
        block * length..((block + 1) * length).min(self.from.len())
    }

    /// Adds to a count, and returns what it held.
    #[inline(always)]
    fn bump(&self, block: u32, digit: u32) -> u32 {
        let before = self.counts.get(block * self.digits + digit);
        self.counts.set(block * self.digits + digit, before + 1);
        before
    }

    /// Replaces each of a series of counts by the sum of those before it, and returns the total.
    #[inline(always)]
    fn scan(&self, first: u32, stride: u32, count: u32) -> u32 {
        let mut total = 0;
        for step in 0..count {
            let own = self.counts.get(first + step * stride);
            self.counts.set(first + step * stride, total);
            total += own;
        }
        total
    }

    #[inline(always)]
    pub(super) fn count_digits(&self, block: u32) {
        self.counts.update(block * self.digits, self.digits, |counts| counts.fill(0));
        for index in self.members(block) {
            self.bump(block, self.digit(&self.from.get(index)));
        }
    }

    #[inline(always)]
    pub(super) fn sum_blocks(&self, digit: u32) {
        self.counts.set(self.blocks * self.digits + digit, self.scan(digit, self.digits, self.blocks));
    }

    #[inline(always)]
    pub(super) fn sum_digits(&self) {
        self.scan(self.blocks * self.digits, 1, self.digits);
    }

    #[inline(always)]
    pub(super) fn distribute(&self, block: u32) {
        for index in self.members(block) {
            let ticket = self.from.get(index);
            let digit = self.digit(&ticket);
            self.to.set(self.counts.get(self.blocks * self.digits + digit) + self.bump(block, digit), ticket);
        }
    }
}
