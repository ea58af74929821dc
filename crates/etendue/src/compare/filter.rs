//! Separable filters that produce one row at a time, and repeat a picture's border beyond it.

/// One channel of a picture.
pub struct Plane {
    pub width: usize,
    pub values: Vec<f32>,
}

/// Weights along one axis: an odd number of them, around the middle one.
pub struct Kernel(Vec<f32>);

impl Kernel {
    /// Samples a function, then scales the positive weights to sum to 1, and the negative ones to −1.
    pub fn normalized(radius: i32, weight: impl Fn(f32) -> f32) -> Self {
        let weights: Vec<f32> = (-radius..=radius).map(|offset| weight(offset as f32)).collect();
        let positive: f32 = weights.iter().map(|weight| weight.max(0.0)).sum();
        let negative: f32 = weights.iter().map(|weight| (-weight).max(0.0)).sum();
        Self(weights.iter().map(|&weight| weight / if weight < 0.0 { negative } else { positive }).collect())
    }

    /// Filters down the columns of a plane, for one row of the result.
    #[inline(always)]
    pub fn down(&self, plane: &Plane, row: usize) -> Vec<f32> {
        let last = plane.values.len() / plane.width - 1;
        self.sum(plane.width, |tap| &plane.values[(row + tap).saturating_sub(self.radius()).min(last) * plane.width..])
    }

    /// Filters along a row.
    #[inline(always)]
    pub fn along(&self, row: &[f32]) -> Vec<f32> {
        let mut padded = Vec::with_capacity(row.len() + 2 * self.radius());
        padded.resize(self.radius(), row[0]);
        padded.extend_from_slice(row);
        padded.resize(row.len() + 2 * self.radius(), row[row.len() - 1]);
        self.sum(row.len(), |tap| &padded[tap..])
    }

    /// Filters along both axes, for one row of the result.
    #[inline(always)]
    pub fn blur(&self, plane: &Plane, row: usize) -> Vec<f32> {
        self.along(&self.down(plane, row))
    }

    fn radius(&self) -> usize {
        self.0.len() / 2
    }

    #[inline(always)]
    fn sum<'a>(&self, width: usize, source: impl Fn(usize) -> &'a [f32]) -> Vec<f32> {
        let mut sums = vec![0.0; width];
        // A Gaussian's far tail adds nothing, and its products are subnormal numbers, which are slow.
        for (tap, weight) in self.0.iter().enumerate().filter(|(_, weight)| weight.abs() > 1e-10) {
            for (sum, value) in sums.iter_mut().zip(source(tap)) {
                *sum += weight * value;
            }
        }
        sums
    }
}
