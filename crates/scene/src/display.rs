//! How linear light becomes a picture for a screen.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::native::schema;

/// What is done to a PNG or a JPEG. Linear pictures stay as they are rendered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct DisplayTransform {
    /// In stops: each doubles the light.
    pub exposure: f32,
    /// How light of any brightness is fitted to a screen.
    pub tone_map: ToneMap,
}

/// How light of any brightness is fitted to a screen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(transform = schema::alias("pbr_neutral"))]
pub enum ToneMap {
    /// As it is, clipped at white.
    #[default]
    Srgb,
    /// Troy Sobotka's AgX: like film, with bright colours that fade to white.
    Agx,
    /// Khronos PBR Neutral: keeps the colours of materials, and compresses only highlights.
    #[serde(alias = "pbr_neutral")]
    Neutral,
}
