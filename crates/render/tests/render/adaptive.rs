//! A render to a noise level takes its samples where they are needed.

use etendue_render::{Film, Goal, Layer, Limit, Run, Stop};

use crate::bidirectional::with;
use crate::resuming::{renderer, resumed};
use crate::scenes::{scene, sized};
use crate::support::{assert_close, go_on};

/// The left quarter shows a floor, where a sample is 0 or 1 by an even chance. The rest shows a lamp.
const QUARTER: &str = "
    camera = { type = 'orthographic', view_size = 4, position = [0, 0, 0.5] }
    sampler = { type = 'independent' }
    integrator = { nee = false, guiding = false }
    objects = [
        { rectangle = { size = [1, 4] }, material = { color = 1 }, transform = { translate = [-1.5, 0, 0] } },
        { rectangle = { size = [3, 4] }, emission = 0.5, material = { color = 0 }, transform = { translate = [0.5, 0, 0] } },
        { rectangle = { size = 1e5 }, flip_normals = true, emission = 1, material = { color = 0 }, transform = { translate = [5e4, 0, 500] } },
    ]";

#[test]
fn clean_pixels_rest_and_the_noise_level_is_true() {
    let renderer = renderer(&sized(scene(&[QUARTER]), 64, 64), 2);
    let goal = Goal { noise: Some(0.02), layers: vec![Layer::Samples], ..Limit::NONE.into() };
    let film = renderer.render(goal.clone(), &go_on).unwrap();
    let values: Vec<f64> = film.pixels().iter().map(|pixel| pixel[0].into()).collect();
    let error = values.iter().map(|value| (value - 0.5).powi(2) / 0.26).sum::<f64>() / values.len() as f64;
    assert_close(error.sqrt(), 0.02, 0.1, "the error");
    assert_close(values.iter().sum::<f64>() / values.len() as f64, 0.5, 0.004, "the mean");

    // A quarter of the pixels have a relative variance of 0.25 / 0.26, and the others none.
    let (samples, needed) = (film.layer(Layer::Samples).unwrap(), 0.25 / 0.26 / 4.0 / 0.02_f64.powi(2));
    assert_close(samples[0].into(), needed, 0.15, "a noisy pixel");
    assert!(f64::from(samples[63]) < needed / 6.0 && (film.samples() as f64) < 0.55 * needed * 4096.0);
    assert_eq!(film.samples(), samples.iter().map(|&count| count as u64).sum::<u64>());

    let noise = film.noise().unwrap();
    assert_close(Film::merge([film]).unwrap().noise().unwrap(), noise, 1e-9, "the noise after a merge");
}

#[test]
fn an_adaptive_render_resumes_to_the_same_bits() {
    let goal = Goal { noise: Some(0.02), ..Limit::NONE.into() };
    for guiding in ["guiding=false", "guiding=true"] {
        let renderer = renderer(&with(&sized(scene(&[QUARTER]), 64, 64), guiding), 2);
        let whole = renderer.render(goal.clone(), &go_on).unwrap();
        let mut film = Run::new(&renderer, goal.clone()).unwrap().into_film();
        for spp in [40.0, 0.5 * f64::from(whole.spp()), f64::INFINITY] {
            film = resumed(&renderer, &goal, &film, spp, Stop::Now);
        }
        assert!(film.pixels() == whole.pixels() && film.noise() == whole.noise(), "{guiding}");
    }
}
