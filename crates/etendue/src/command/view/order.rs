//! What the page can tell a render to do. `render --view` heeds only `Stop`.

use crate::scene::Method;
use serde::Deserialize;

use super::layers::Shown;

pub enum Order {
    Stop,
    Restart,
    Move(Move),
    ResetCamera,
    Integrator(Method),
    /// Render this layer too.
    Layer(Shown),
}

/// A move of the camera. Its directions are those in which the user drags the scene.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Move {
    /// Degrees around the vertical, to the right.
    pub turn: f64,
    /// Degrees downwards, which raises the camera.
    pub tilt: f64,
    /// Pixels of the film.
    pub right: f64,
    pub down: f64,
    /// Each unit doubles the distance.
    pub away: f64,
}
