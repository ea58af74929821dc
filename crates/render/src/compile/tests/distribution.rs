//! Cumulative distributions, searched with every possible sample point.

use etendue_kernel::light::search;
use etendue_kernel::{Span, Table};

use crate::compile::distribution::{STEPS, accumulate};

#[test]
fn an_entry_is_picked_exactly_as_often_as_its_interval_says() {
    let weights = [0.0, 1e-30, 3.0, 0.0, 0.0, 1.0, 1e-12, 0.0];
    let mut cdf = [0.0; 9];
    accumulate(&weights, &mut cdf[1..]);
    let mut counts = [0_u32; 8];
    for step in 0..STEPS {
        counts[search(&Table::new(&cdf), Span { first: 1, count: 8 }, step as f32 / STEPS as f32) as usize] += 1;
    }
    for (entry, count) in counts.into_iter().enumerate() {
        assert_eq!(count as f32 / STEPS as f32, cdf[entry + 1] - cdf[entry]);
        assert_eq!(count > 0, weights[entry] > 0.0);
        assert!((f64::from(count) / STEPS as f64 - weights[entry] / 4.0).abs() < 1e-6);
    }
}
