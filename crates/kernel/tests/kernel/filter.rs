//! Pixel filters against their profiles.

use etendue_kernel::film::{Filter, FilterShape};
use etendue_kernel::math::ONE_BELOW;

/// The integral of a profile from −1 to `end`.
fn integral(profile: fn(f64) -> f64, end: f64) -> f64 {
    let step = (end + 1.0) / 2000.0;
    (0..2000).map(|n| profile((f64::from(n) + 0.5) * step - 1.0) * step).sum()
}

fn check(shape: FilterShape, profile: fn(f64) -> f64) {
    let filter = Filter { shape, radius: 1.7 };
    for uniform in (0..200_u8).map(|n| f32::from(n) / 200.0).chain([1e-4, ONE_BELOW]) {
        let offset = f64::from(filter.offset(uniform) / filter.radius);
        let share = integral(profile, offset) / integral(profile, 1.0);
        assert!(offset.abs() < 1.001 && (share - f64::from(uniform)).abs() < 1e-5, "{uniform} gives {offset}");
        assert_eq!(Filter { shape, radius: 0.0 }.offset(uniform), 0.0);
    }
}

#[test]
fn box_filter() {
    check(FilterShape::Box, |_| 1.0);
}

#[test]
fn tent() {
    check(FilterShape::Tent, |x| 1.0 - x.abs());
}

#[test]
fn gaussian() {
    check(FilterShape::Gaussian, |x| (-8.0 * x * x).exp());
}
