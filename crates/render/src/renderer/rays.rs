//! Asking what rays meet.

use super::Renderer;
use crate::cpu::{self, Index};
use crate::device::Backend;
use crate::{Error, Intersection, Ray, TreeSummary};

impl Renderer {
    /// What each ray meets first, found on the CPU's threads. A renderer on GPUs builds a tree for that when first asked.
    ///
    /// As in a render, a ray passes through a cut-out at random, unless that emits. Invisible boundaries of media are
    /// not met.
    pub fn intersect(&self, rays: &[Ray]) -> Result<Vec<Option<Intersection>>, Error> {
        let threads = self.backend.threads();
        let build = || Index::new(&self.scene.geometry, self.scene.accelerator, &mut TreeSummary::default());
        let index = match &self.backend {
            Backend::Cpu(cpu) => &cpu.index,
            Backend::Gpus(..) => self.host_index.get_or_init(|| threads.install(build)),
        };
        threads.install(|| cpu::intersect(&self.scene, index, self.options.instruction_set, rays))
    }
}
