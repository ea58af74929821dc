//! Distributions, searched with every possible sample point.

use etendue_kernel::Table;
use etendue_kernel::distribution::Distribution;

use crate::compile::distribution::{STEPS, distribute};

#[test]
fn an_entry_is_picked_exactly_as_often_as_its_interval_says() {
    for count in [8, 9, 64, 70] {
        let weights: Vec<f64> = [0.0, 1e-30, 3.0, 0.0, 0.0, 1.0, 1e-12, 0.0].into_iter().cycle().take(count).collect();
        let shape = Distribution::new(count as u32);
        let mut nodes = bytemuck::zeroed_vec(shape.size() as usize);
        let total = distribute(&weights, &mut nodes);
        let nodes = Table::new(&nodes);
        let mut picks = vec![0_u32; count];
        for step in 0..STEPS {
            picks[shape.search(&nodes, 0, step as f32 / STEPS as f32) as usize] += 1;
        }
        for (entry, picks) in picks.into_iter().enumerate() {
            assert_eq!(picks as f32 / STEPS as f32, shape.interval(&nodes, 0, entry as u32).1);
            assert_eq!(picks > 0, weights[entry] > 0.0);
            assert!((f64::from(picks) / STEPS as f64 - weights[entry] / total).abs() < 1e-6);
        }
    }
}
