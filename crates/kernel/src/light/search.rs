//! Choosing an entry by its probability.

use crate::{Span, Table};

/// The place, within a rising span of `cdf`, of the first entry above `uniform`; the last if there is none.
#[inline(always)]
pub fn search(cdf: &Table<f32>, span: Span, uniform: f32) -> u32 {
    let (mut first, mut count) = (span.first, span.count);
    while count > 1 {
        let half = count / 2;
        first = core::hint::select_unpredictable(*cdf.at(first + half - 1) <= uniform, first + half, first);
        count -= half;
    }
    first - span.first
}
