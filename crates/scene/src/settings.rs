//! How a scene is rendered, as opposed to what is in it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::native::{forms, schema};

/// The picture's size and pixel filter.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Film {
    /// Pixels in a row.
    pub width: u32,
    /// Rows.
    pub height: u32,
    /// How a pixel weighs the light around its centre.
    pub filter: Filter,
    /// The filter's reach in pixels; by default 0.5 for the box, 1 for the tent and 2 for the Gaussian.
    pub filter_radius: Option<f32>,
    /// The only part that is rendered: its left, top, width and height in pixels.
    pub crop: Option<[u32; 4]>,
    /// Whether the background is transparent. The sky still lights the scene.
    pub alpha: bool,
}

impl Default for Film {
    fn default() -> Self {
        Self { width: 768, height: 576, filter: Filter::Gaussian, filter_radius: None, crop: None, alpha: false }
    }
}

/// A separable pixel filter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Filter {
    /// Even weight.
    Box,
    /// Weight that falls linearly.
    Tent,
    /// A Gaussian whose standard deviation is a quarter of the radius.
    Gaussian,
}

/// How many samples are taken, and how they are placed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Sampler {
    /// How samples are placed.
    #[serde(rename = "type")]
    pub pattern: SamplePattern,
    /// Samples for each pixel.
    pub spp: u32,
    /// Chooses among equally good noise patterns.
    #[serde(with = "forms::seed")]
    #[schemars(with = "schema::NameOr<u64>")]
    pub seed: u64,
}

impl Default for Sampler {
    fn default() -> Self {
        Self { pattern: SamplePattern::default(), spp: 64, seed: 0 }
    }
}

/// How samples are placed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum SamplePattern {
    /// Owen-scrambled Sobol points.
    #[default]
    Sobol,
    /// Unrelated random points.
    Independent,
    /// One random point in each cell of a grid of about `spp` cells.
    Stratified,
    /// Always the centre of the pixel, so without antialiasing. Everything else is sampled with Sobol points.
    Center,
}
