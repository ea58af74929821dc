//! Small pictures of one sample, which keep up with a moving camera.

use std::ops::ControlFlow;
use std::time::Instant;

use crate::scene::Method;
use crate::{Goal, Limit, Picture, RenderError, Renderer};

use super::edits::Edited;

const SECONDS: f64 = 0.03;
const FEWEST_PIXELS: f64 = 2e3;
/// More would take longer to reach the page than to render.
const MOST_PIXELS: f64 = 3e5;

pub struct Drafter {
    /// As many as the device renders in the time.
    pixels: f64,
}

impl Default for Drafter {
    fn default() -> Self {
        Self { pixels: 2e4 }
    }
}

impl Drafter {
    /// A draft, and the size of the picture that it stands for. The renderer is left with the draft's scene.
    pub fn draw(&mut self, renderer: &mut Renderer, edited: &Edited) -> Result<(Picture, [u32; 2]), RenderError> {
        let mut scene = edited.scene.clone();
        let film = &mut scene.film;
        let [left, top, width, height] = film.crop.unwrap_or([0, 0, film.width, film.height]);
        let scale = (self.pixels / (f64::from(width) * f64::from(height))).sqrt().min(1.0);
        let scaled = |length: u32| (f64::from(length) * scale) as u32;
        let [left, top, narrow, low] = [scaled(left), scaled(top), scaled(width).max(1), scaled(height).max(1)];
        (film.width, film.height) = (scaled(film.width).max(left + narrow), scaled(film.height).max(top + low));
        film.crop = film.crop.and(Some([left, top, narrow, low]));
        // The methods that work in rounds are slow to start.
        let method = &mut scene.integrator.method;
        if matches!(method, Method::Light | Method::Bdpt | Method::Mlt | Method::Photon | Method::Sppm | Method::Vcm) {
            *method = Method::Path;
        }
        renderer.update(&scene)?;

        let (start, goal) = (Instant::now(), Goal { layers: edited.layers.clone(), ..Limit::Spp(1).into() });
        let picture = Picture::from(&renderer.render(goal, &|_| ControlFlow::Continue(()))?);
        let speedup = (SECONDS / start.elapsed().as_secs_f64()).clamp(0.25, 1.5);
        self.pixels = (self.pixels * speedup).clamp(FEWEST_PIXELS, MOST_PIXELS);
        Ok((picture, [width, height]))
    }
}
