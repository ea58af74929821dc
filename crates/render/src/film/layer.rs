//! What a render can make beside its picture.

use std::fmt;
use std::str::FromStr;

use etendue_kernel::integrator::View;
use serde::{Deserialize, Serialize};

/// A picture of something other than light. Where the camera sees only the sky, those of surfaces are 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Layer {
    /// The share of light that the first surface scatters.
    Albedo,
    /// Its shading normal in the world, on the camera's side.
    Normal,
    /// Its distance along the camera's axis, at the middle of the pixel.
    Depth,
    /// Its point in the world, at the middle of the pixel.
    Position,
    /// A number from 1 for its object or instance, at the middle of the pixel.
    Id,
    /// The estimated variance of the pixel's value.
    Variance,
    /// The pixel's samples.
    Samples,
}

impl Layer {
    /// All of them.
    pub const ALL: [Self; 7] =
        [Self::Albedo, Self::Normal, Self::Depth, Self::Position, Self::Id, Self::Variance, Self::Samples];

    /// Its name for users.
    pub fn name(self) -> &'static str {
        ["albedo", "normal", "depth", "position", "id", "variance", "samples"][self as usize]
    }

    /// The names of its channels in an OpenEXR file.
    pub fn channels(self) -> &'static [&'static str] {
        match self {
            Self::Albedo => &["albedo.R", "albedo.G", "albedo.B"],
            Self::Normal => &["normal.X", "normal.Y", "normal.Z"],
            Self::Depth => &["depth.Z"],
            Self::Position => &["position.X", "position.Y", "position.Z"],
            Self::Id => &["id.Y"],
            Self::Variance => &["variance.R", "variance.G", "variance.B"],
            Self::Samples => &["samples.Y"],
        }
    }

    pub(crate) fn guide(self) -> Option<Guide> {
        match self {
            Self::Albedo => Some(Guide::Albedo),
            Self::Normal => Some(Guide::Normal),
            Self::Depth | Self::Id => Some(Guide::Object),
            Self::Position => Some(Guide::Position),
            Self::Variance | Self::Samples => None,
        }
    }
}

impl fmt::Display for Layer {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

impl FromStr for Layer {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let name = match text.trim().to_lowercase().replace('-', "_").as_str() {
            "object_id" | "object" => "id".into(),
            "sample_count" | "spp" => "samples".into(),
            name => name.to_owned(),
        };
        let unknown = || format!("no layer is named `{text}`; there are {}", Self::ALL.map(Self::name).join(", "));
        Self::ALL.into_iter().find(|layer| layer.name() == name).ok_or_else(unknown)
    }
}

/// A render of the camera's rays alone, with the numbers of the picture's samples, from which layers or alpha are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Guide {
    Backdrop,
    Albedo,
    Normal,
    Position,
    Object,
}

impl Guide {
    pub fn view(self) -> View {
        [View::Backdrop, View::Albedo, View::Facing, View::Position, View::Object][self as usize]
    }

    /// Alpha must be as smooth as the edges in the picture. The others converge much sooner than light.
    pub fn most_spp(self) -> u32 {
        match self {
            Self::Backdrop => u32::MAX,
            _ if self.view().is_unfiltered() => 1,
            _ => 64,
        }
    }
}
