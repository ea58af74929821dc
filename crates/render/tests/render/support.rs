//! Rendering and comparing pictures.

use std::fmt::Debug;
use std::ops::ControlFlow;

use etendue_render::{Device, Emulator, Film, Limit, Options, Progress, Renderer, Stop};
use etendue_scene::Scene;

/// The device under test: `cpu` unless `ETENDUE_TEST_DEVICE` says `emulated` or `cuda`.
pub fn device() -> Device {
    match std::env::var("ETENDUE_TEST_DEVICE").as_deref() {
        Ok("cuda") => Device::Cuda,
        Ok("emulated") => Device::Emulated { emulator: Emulator::default(), fall_back: false },
        Ok("cpu") | Err(_) => Device::Cpu,
        Ok(other) => panic!("ETENDUE_TEST_DEVICE is `{other}`, not `cpu`, `emulated` or `cuda`"),
    }
}

/// Every render of these tests goes through here. The default device stands for the one under test.
pub fn expose(
    scene: &Scene,
    options: Options,
    limit: Limit,
    watch: &(dyn Fn(Progress) -> ControlFlow<Stop> + Sync),
) -> Film {
    let device = if options.device == Device::default() { device() } else { options.device };
    let film = Renderer::new(scene, &Options { device, ..options }).unwrap().render(limit, watch).unwrap();
    assert_eq!(film.non_finite_samples(), 0);
    film
}

pub fn go_on(_: Progress) -> ControlFlow<Stop> {
    ControlFlow::Continue(())
}

/// The red channel of a render.
pub fn render(scene: &Scene, spp: u32) -> Picture {
    let film = expose(scene, Options { threads: Some(1), ..Options::default() }, Limit::Spp(spp), &go_on);
    Picture { width: film.width() as usize, values: film.pixels().iter().map(|pixel| f64::from(pixel[0])).collect() }
}

pub struct Picture {
    width: usize,
    pub values: Vec<f64>,
}

impl Picture {
    pub fn mean(&self) -> f64 {
        self.values.iter().sum::<f64>() / self.values.len() as f64
    }

    /// Requires each pixel to be within `tolerance` of a function of its column and row.
    #[track_caller]
    pub fn assert_is(&self, expected: impl Fn(usize, usize) -> f64, tolerance: f64, context: impl Debug) {
        for (index, found) in self.values.iter().enumerate() {
            let (column, row) = (index % self.width, index / self.width);
            let expected = expected(column, row);
            assert!((found - expected).abs() <= tolerance, "{found} at {column}, {row}, not {expected}: {context:?}");
        }
    }

    /// Requires the mean absolute difference to be within a share of the mean.
    #[track_caller]
    pub fn assert_like(&self, other: &Self, tolerance: f64, context: impl Debug) {
        let difference: f64 = self.values.iter().zip(&other.values).map(|(a, b)| (a - b).abs()).sum();
        let share = difference / other.values.iter().sum::<f64>();
        assert!(share <= tolerance, "the pictures differ by {share}: {context:?}");
    }
}

#[track_caller]
pub fn assert_close(found: f64, expected: f64, tolerance: f64, context: impl Debug) {
    assert!((found - expected).abs() <= tolerance * expected.abs(), "found {found}, expected {expected}: {context:?}");
}

/// The midpoint rule over the unit square.
pub fn integrate(steps: u32, function: impl Fn(f64, f64) -> f64) -> f64 {
    let node = |step: u32| (f64::from(step) + 0.5) / f64::from(steps);
    (0..steps * steps).map(|n| function(node(n % steps), node(n / steps))).sum::<f64>() / f64::from(steps * steps)
}
