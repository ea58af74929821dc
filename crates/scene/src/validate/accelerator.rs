//! The settings of the kd-tree.

use super::{Check, require};
use crate::key::Within;
use crate::{Accelerator, MAX_KD_DEPTH};

pub fn accelerator(accelerator: &Accelerator) -> Check {
    let depth = accelerator.max_depth.unwrap_or(0);
    require(depth <= MAX_KD_DEPTH, || format!("must be from 0 to {MAX_KD_DEPTH}, not {depth}")).within("max_depth")?;
    require(accelerator.leaf_size >= 1, || "must be at least 1".into()).within("leaf_size")
}
