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

#[test]
fn a_splat_counts_for_each_pixel_as_much_as_the_pixel_samples_there() {
    for (shape, radius) in
        [(FilterShape::Box, 0.5), (FilterShape::Box, 0.8), (FilterShape::Tent, 1.3), (FilterShape::Gaussian, 2.0)]
    {
        let filter = Filter { shape, radius };
        let evenly = |count: u16| (0..count).map(move |n| (f32::from(n) + 0.5) / f32::from(count));
        // Pixel 3 has its centre at 3.5. Both are the share of its filter that lies between `from` and `from + 0.25`.
        for from in (4..24_u8).map(|quarter| f32::from(quarter) / 4.0) {
            let is_within = |uniform: &f32| (from..from + 0.25).contains(&(3.5 + filter.offset(*uniform)));
            let sampled = evenly(20_000).filter(is_within).count() as f32 / 20_000.0;
            let picks =
                evenly(200).flat_map(|x| evenly(400).map(move |uniform| filter.pick_pixel(from + 0.25 * x, uniform)));
            let splatted: f64 = picks.filter(|pick| pick.0 == 3).map(|pick| f64::from(pick.1) * 0.25 / 80_000.0).sum();
            assert!((splatted - f64::from(sampled)).abs() < 1e-3, "{filter:?} at {from}: {splatted}, not {sampled}");
        }
    }
}
