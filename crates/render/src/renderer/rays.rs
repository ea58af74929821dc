//! Asking what rays meet.

use super::Renderer;
use crate::cpu::{self, Index};
use crate::device::Backend;
use crate::{Error, Intersection, Ray, RayBatch, TreeSummary};

impl Renderer {
    /// What each ray meets first, found on the CPU's threads. A renderer on GPUs builds a tree for that when first asked.
    ///
    /// As in a render, a ray passes through a cut-out at random, unless that emits. Invisible boundaries of media are
    /// not met.
    pub fn intersect(&self, rays: &[Ray]) -> Result<Vec<Option<Intersection>>, Error> {
        self.search(|index| cpu::intersect(&self.scene, index, self.options.instruction_set, rays))
    }

    /// How far each ray gets, or infinity if it meets nothing. No surface is looked up.
    pub fn distances(&self, rays: &RayBatch) -> Vec<f32> {
        self.search(|index| rays.distances(&self.scene, index, self.options.instruction_set))
    }

    /// Whether each ray meets anything, which is quicker to find than what it meets first.
    pub fn blocked(&self, rays: &RayBatch) -> Vec<bool> {
        self.search(|index| rays.blocked(&self.scene, index, self.options.instruction_set))
    }

    fn search<T: Send>(&self, query: impl FnOnce(&Index) -> T + Send) -> T {
        let threads = self.backend.threads();
        let build = || Index::new(&self.scene.geometry, self.scene.accelerator, &mut TreeSummary::default());
        let index = match &self.backend {
            Backend::Cpu(cpu) => &cpu.index,
            Backend::Gpus(..) => self.host_index.get_or_init(|| threads.install(build)),
        };
        threads.install(|| query(index))
    }
}
