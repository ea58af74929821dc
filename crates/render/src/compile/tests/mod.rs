//! The kernel's lights and textures, as the compiler lays them out.

#[path = "../../../../kernel/tests/kernel/chi_square.rs"]
mod chi_square;
mod distribution;
mod emission;
mod light_tree;
mod lights;
mod skies;
mod textures;

use etendue_scene::Scene;

use super::Compiled;

fn parse(lines: &[&str]) -> Scene {
    let mut scene = Scene::from_toml(&lines.join("\n")).unwrap();
    (scene.film.width, scene.film.height) = (1, 1);
    scene
}

fn compile(scene: &Scene) -> Compiled {
    Compiled::new(scene).unwrap().0
}

#[track_caller]
fn assert_close(found: f64, expected: f64, tolerance: f64, context: impl std::fmt::Debug) {
    assert!((found - expected).abs() <= tolerance * expected.abs(), "found {found}, expected {expected}: {context:?}");
}

/// The mean of a function over the unit cube, by the Kronecker sequence of the roots of the first primes.
fn mean<const N: usize>(count: u32, function: impl Fn([f32; N]) -> f32) -> f64 {
    let steps = [2.0, 3.0, 5.0, 7.0, 11.0].map(f64::sqrt);
    let point = |n: u32| std::array::from_fn(|axis| ((f64::from(n) * steps[axis]).fract() as f32).min(1.0 - 6e-8));
    (1..=count).map(|n| f64::from(function(point(n)))).sum::<f64>() / f64::from(count)
}
