//! Work on a round's buffers that is not about a path in flight.

use crate::SceneView;
use crate::integrator::{Proposal, Verdict};

/// A function of an index, which a device runs for a range of them in any order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, u32)]
pub enum Chore {
    /// For each block of a sort, counts its digits.
    CountDigits,
    /// For each digit, sums its counts over the blocks.
    SumBlocks,
    /// Once, sums those over the digits.
    SumDigits,
    /// For each block, moves its tickets to their places.
    Distribute,
    /// For each photon, and once more, puts it in its cell.
    ShelvePhoton,
    /// For each chain of a step, proposes a state.
    Propose(Proposal),
    /// For each chain of a step, takes in what its proposal found.
    Judge(Verdict),
}

impl Chore {
    /// Does the work for one index.
    #[inline(always)]
    pub fn run(self, scene: &SceneView, index: u32) {
        let round = &scene.round;
        match self {
            Self::CountDigits => round.sorting.count_digits(index),
            Self::SumBlocks => round.sorting.sum_blocks(index),
            Self::SumDigits => round.sorting.sum_digits(),
            Self::Distribute => round.sorting.distribute(index),
            Self::ShelvePhoton => round.map.shelve(index),
            Self::Propose(proposal) => round.chains.propose(scene, index, proposal),
            Self::Judge(verdict) => round.chains.judge(scene, index, verdict),
        }
    }
}
