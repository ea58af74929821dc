//! Keeps what a model unpacks to in proportion to its files, whatever counts they claim.

use std::sync::atomic::{AtomicU64, Ordering};

use super::fault::{Result, require};

/// An amount that is drawn on before anything of its size is made.
pub struct Budget {
    limit: u64,
    spent: AtomicU64,
    unit: &'static str,
}

impl Budget {
    /// For buffers, meshes, instances and keyframes, given the size of the model's files.
    pub fn bytes(stored: u64) -> Self {
        Self { limit: (1 << 28) + 512 * stored, spent: 0.into(), unit: "bytes" }
    }

    /// For images, of which a plain one packs into next to nothing.
    pub fn pixels(stored: u64) -> Self {
        Self { limit: (1 << 29) + 256 * stored, spent: 0.into(), unit: "pixels" }
    }

    pub fn spend(&self, count: usize, each: usize) -> Result<()> {
        let amount = (count as u64).saturating_mul(each as u64).min(self.limit + 1);
        require(self.spent.fetch_add(amount, Ordering::Relaxed) + amount <= self.limit, || {
            format!("the model unpacks to more than {} {}, the limit for files of its size", self.limit, self.unit)
        })
    }
}
