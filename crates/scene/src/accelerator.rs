//! How rays find what they meet. It changes the time that a picture takes, not the picture.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The most splits above a leaf of a kd-tree.
pub const MAX_KD_DEPTH: u32 = 64;

/// The structure that rays search. All but `structure` concern the kd-tree alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Accelerator {
    /// Which structure.
    #[serde(rename = "type")]
    pub structure: Structure,
    /// Where cells are split.
    pub split: Split,
    /// The most splits above a leaf; by default it grows with the logarithm of the number of primitives.
    pub max_depth: Option<u32>,
    /// A cell with no more primitives than this is not split.
    pub leaf_size: u32,
    /// A ray remembers what it has been tested against, and skips that in the next cells.
    pub mailboxing: bool,
}

impl Default for Accelerator {
    fn default() -> Self {
        Self { structure: Structure::Bvh, split: Split::Sah, max_depth: None, leaf_size: 8, mailboxing: true }
    }
}

/// A structure that rays search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Structure {
    /// A bounding volume hierarchy.
    Bvh,
    /// A kd-tree, on the CPU.
    Kdtree,
    /// Every ray is tested against every primitive, on the CPU.
    None,
}

/// Where a kd-tree splits a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Split {
    /// Where the surface area heuristic expects the least work.
    Sah,
    /// At the median of the primitives' centres along the cell's longest axis.
    Median,
    /// Where |above − below| + above · (its share of the volume) + below · (its share) is least, counting primitives.
    Overlap,
}
