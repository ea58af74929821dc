//! What the threads of a warp can do together.

use core::sync::atomic::AtomicU32;

/// A thread's view of its warp. All threads of the warp must make the same calls in the same order.
pub trait Warp: Copy {
    /// The number of threads; at most 32.
    fn size(&self) -> u32;

    /// This thread's place.
    fn lane(&self) -> u32;

    /// A bit for each thread whose `vote` is true.
    fn ballot(&self, vote: bool) -> u32;

    /// A bit for each thread that has the same `key` as this one.
    fn peers(&self, key: u32) -> u32;

    /// The `value` of the thread in place `lane`.
    fn value_of(&self, value: u32, lane: u32) -> u32;

    /// Adds to a counter and returns what it held; or, for an `amount` of 0, leaves it alone and returns anything.
    /// It does not branch, since the compiler would copy the call that follows into both sides.
    fn add(&self, counter: &AtomicU32, amount: u32) -> u32;

    /// Takes consecutive numbers from a counter, with one addition for a whole team of threads. Returns the first,
    /// and this thread's own if it is in the team. An empty team takes none.
    #[inline(always)]
    fn enrol(&self, team: u32, counter: &AtomicU32) -> (u32, u32) {
        let leader = team.trailing_zeros() % 32;
        let first = self.value_of(self.add(counter, team.count_ones() * u32::from(self.lane() == leader)), leader);
        (first, first.wrapping_add((team & ((1 << self.lane()) - 1)).count_ones()))
    }
}
