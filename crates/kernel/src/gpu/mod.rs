//! What a GPU's threads do. It is ordinary code, so the tests run it on the CPU too.
//!
//! One bounce of a wave is a launch each of `start`, the tracers, `settle`, `sort`, `plan` and a shading step.
//! How many paths each has to serve is in the wave's [`Counters`], which stay on the device.

mod launch;
mod ordinary;
mod threads;
mod trace;
mod tree;
mod walk;
mod warp;

pub use launch::{Counters, Launch, WaveMemory};
pub use threads::Thread;
pub use tree::{Content, Entry, Node, Trees};
pub use walk::STACK_DEPTH;
pub use warp::Warp;

/// Calls a macro with the name and the work of every entry point. A new [`Step`](crate::wave::Step) needs a line here.
#[macro_export]
macro_rules! gpu_entry_points {
    ($declare:ident) => {
        $declare! {
            start: |thread| thread.refill($crate::integrator::Start);
            settle: |thread| thread.visit($crate::integrator::Settle);
            shade: |thread| thread.shade($crate::integrator::Shade);
            shade_ordinary: |thread| thread.shade_ordinary($crate::integrator::Shade, false);
            shade_guided: |thread| thread.shade_ordinary($crate::integrator::Shade, true);
            show: |thread| thread.shade($crate::integrator::Show);
            dim: |thread| thread.visit($crate::integrator::Dim);
            fly: |thread| thread.visit($crate::integrator::Fly);
            emit: |thread| thread.refill($crate::integrator::Emit);
            carry: |thread| thread.shade($crate::integrator::Carry);
            join: |thread| thread.shade($crate::integrator::Join);
            gather: |thread| thread.shade($crate::integrator::Gather);
            chore: |thread| thread.chore();
            find_hits: |thread| thread.trace::<false, true>();
            find_triangle_hits: |thread| thread.trace::<false, false>();
            test_shadows: |thread| thread.trace::<true, true>();
            test_triangle_shadows: |thread| thread.trace::<true, false>();
            sort: |thread| thread.sort();
            plan: |thread| thread.plan();
            sum: |thread| thread.sum();
        }
    };
}
