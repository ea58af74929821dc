//! What the threads of a warp can do together.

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

    /// Takes consecutive numbers for a team of threads with one call of `reserve`, which is given how many and returns
    /// the first. Returns the first, and this thread's own if it is in the team. A team has at least one thread.
    #[inline(always)]
    fn enrol(&self, team: u32, reserve: impl FnOnce(u32) -> u32) -> (u32, u32) {
        let leader = team.trailing_zeros();
        // Only the leader's value is read. A constant for the others would make the compiler give them a call of their own.
        let first = self.value_of(if self.lane() == leader { reserve(team.count_ones()) } else { team }, leader);
        (first, first + (team & ((1 << self.lane()) - 1)).count_ones())
    }
}
