//! The parts of a glTF 2.0 document that decide a picture, under the specification's names.

mod data;
mod material;
mod nodes;

pub use data::*;
pub use material::*;
pub use nodes::*;
use serde::de::{Error, Unexpected};
use serde::{Deserialize, Deserializer};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "a glTF document")]
pub struct Document {
    pub asset: Asset,
    pub extensions_used: Vec<String>,
    pub extensions_required: Vec<String>,
    pub scene: Option<Int>,
    pub scenes: Vec<Scene>,
    pub nodes: Vec<Node>,
    pub meshes: Vec<Mesh>,
    pub skins: Vec<Skin>,
    pub cameras: Vec<Camera>,
    pub animations: Vec<Animation>,
    pub materials: Vec<Material>,
    pub textures: Vec<Texture>,
    pub samplers: Vec<Sampler>,
    pub images: Vec<Image>,
    pub accessors: Vec<Accessor>,
    pub buffer_views: Vec<BufferView>,
    pub buffers: Vec<Buffer>,
    pub extensions: Extensions,
}

#[derive(Default, Deserialize)]
pub struct Asset {
    pub version: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Extensions {
    #[serde(rename = "KHR_lights_punctual")]
    pub lights: Lights,
}

/// An index, a count or a code. The specification lets it be written as `2.0` or `2e0`.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Int(pub usize);

impl<'de> Deserialize<'de> for Int {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // Below this, neither a sum of a few nor a product with a stride overflows.
        const LIMIT: f64 = (1_u64 << 40) as f64;
        let number = f64::deserialize(deserializer)?;
        if (0.0..LIMIT).contains(&number) && number.fract() == 0.0 {
            Ok(Self(number as usize))
        } else {
            Err(Error::invalid_value(Unexpected::Float(number), &"a whole number from 0 to 2^40"))
        }
    }
}
