//! Cumulative distributions for the kernel to search.

/// Sample points have this many distinct values, so it is also the most entries that a distribution can have.
pub const STEPS: usize = 1 << 24;

/// Fills `cdf` with the running sum of `weights`, scaled to end at 1, and returns their total.
///
/// Entries are whole steps, so that a difference of two is exactly the chance of picking that entry. Each positive
/// weight gets at least one step. If no weight is positive, all entries are 0.
pub fn accumulate(weights: &[f64], cdf: &mut [f32]) -> f64 {
    let total: f64 = weights.iter().sum();
    let spare = (STEPS - weights.iter().filter(|&&weight| weight > 0.0).count()) as f64;
    let (mut sum, mut reserved) = (0.0, 0);
    for (weight, entry) in weights.iter().zip(cdf) {
        sum += weight;
        reserved += u32::from(*weight > 0.0);
        let steps = if total > 0.0 { (sum / total * spare + 0.5) as u32 + reserved } else { 0 };
        *entry = steps as f32 / STEPS as f32;
    }
    total
}
