//! Bulk data that a scene refers to: meshes and images.

use std::path::PathBuf;
use std::sync::Arc;

use glam::{Vec2, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Data that comes from a file, or that a program supplies directly.
#[derive(Clone, Debug)]
pub struct Asset<T> {
    /// Where the data is read from. Empty for data that a program supplied.
    pub path: PathBuf,
    /// The data, once loaded. Assets that name the same file share it.
    pub data: Option<Arc<T>>,
}

impl<T> Asset<T> {
    /// A file that is yet to be loaded.
    pub fn file(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), data: None }
    }
}

/// Data that both share is not read, so comparing a scene with an edited clone of it is quick.
impl<T: PartialEq> PartialEq for Asset<T> {
    fn eq(&self, other: &Self) -> bool {
        let address = |asset: &Self| asset.data.as_ref().map(Arc::as_ptr);
        self.path == other.path && (address(self) == address(other) || self.data == other.data)
    }
}

impl<T> From<T> for Asset<T> {
    fn from(data: T) -> Self {
        Self { path: PathBuf::new(), data: Some(Arc::new(data)) }
    }
}

/// Indexed triangles. The front is where the normals point or, without any, where corners run counter-clockwise.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Mesh {
    /// One finite position for each vertex.
    #[schemars(with = "Vec<[f32; 3]>")]
    pub positions: Vec<Vec3>,
    /// One normal for each vertex, of any length, or none at all. A zero normal stands for the face's own.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "Vec<[f32; 3]>")]
    pub normals: Vec<Vec3>,
    /// One texture coordinate for each vertex, or none at all.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "Vec<[f32; 2]>")]
    pub uvs: Vec<Vec2>,
    /// A third texture coordinate for each vertex, or none at all, which stands for 0.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ws: Vec<f32>,
    /// Further sets of texture coordinates, which textures count from 1. Each has one for each vertex, or none at all.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "Vec<Vec<[f32; 2]>>")]
    pub more_uvs: Vec<Vec<Vec2>>,
    /// Linear red, green, blue and alpha for each vertex, or none at all, which stands for opaque white.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub colors: Vec<[f32; 4]>,
    /// Three vertex indices for each triangle.
    pub triangles: Vec<[u32; 3]>,
}

/// A picture, row by row from the top.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Image {
    /// Pixels in a row; at least 1.
    pub width: u32,
    /// Rows; at least 1.
    pub height: u32,
    /// `width * height` pixels.
    pub pixels: Pixels,
}

/// Red, green, blue and alpha, as the file stores them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Pixels {
    /// sRGB-encoded, unless a texture reads it raw.
    U8(Vec<[u8; 4]>),
    /// sRGB-encoded, unless a texture reads it raw.
    U16(Vec<[u16; 4]>),
    /// Linear and finite.
    F32(Vec<[f32; 4]>),
}
