//! Distributions for the kernel to search.

use etendue_kernel::distribution::{Branches, Distribution};

/// Sample points have this many distinct values, so it is also the most entries that a distribution can have.
pub const STEPS: usize = 1 << 24;

/// Fills the nodes of the distribution over `weights`, and returns their total.
///
/// Entries begin at whole steps, so that the difference of two is exactly the chance of picking that entry. Each
/// positive weight gets at least one step. If no weight is positive, no entry has any chance.
pub fn distribute(weights: &[f64], nodes: &mut [Branches]) -> f64 {
    let shape = Distribution::new(weights.len() as u32);
    let (mut inner, starts) = bytemuck::cast_slice_mut::<_, f32>(nodes).split_at_mut(8 * shape.inner_nodes as usize);
    let total: f64 = weights.iter().sum();
    starts.fill(1.0);
    if total > 0.0 {
        let scale = (STEPS - weights.iter().filter(|&&weight| weight > 0.0).count()) as f64 / total;
        let (mut sum, mut reserved) = (0.0, 0);
        for (weight, start) in weights.iter().zip(&mut *starts) {
            *start = ((sum * scale + 0.5) as u32 + reserved) as f32 / STEPS as f32;
            sum += weight;
            reserved += u32::from(*weight > 0.0);
        }
    }
    for height in (1..shape.levels).rev() {
        let level = inner.split_off_mut(..8 * shape.nodes_at(height) as usize).expect("the shape counts them");
        for (branch, start) in level.iter_mut().enumerate() {
            *start = starts.get(branch << (3 * height)).copied().unwrap_or(1.0);
        }
    }
    total
}
