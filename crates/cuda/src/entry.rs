//! The GPU's entry points, each of which calls the kernel.

#![allow(unsafe_code)]

use core::arch::{asm, nvptx};
use core::sync::atomic::AtomicU32;

use etendue_kernel::gpu::{Launch, Thread, Warp};

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    // SAFETY: it ends the launch with an error, which the host reports.
    unsafe { nvptx::trap() }
}

/// The 32 threads of a hardware warp, in a one-dimensional block of whole warps.
#[derive(Clone, Copy)]
struct Hardware;

const ALL_LANES: u32 = u32::MAX;

// Not inline assembly, which the compiler would copy into both sides of a branch. It knows that these must converge.
unsafe extern "unadjusted" {
    #[link_name = "llvm.nvvm.vote.ballot.sync"]
    fn ballot(lanes: u32, vote: bool) -> u32;
    #[link_name = "llvm.nvvm.match.any.sync.i32"]
    fn match_any(lanes: u32, key: u32) -> u32;
    #[link_name = "llvm.nvvm.shfl.sync.idx.i32"]
    fn shuffle(lanes: u32, value: u32, lane: u32, last_lane: u32) -> u32;
}

impl Warp for Hardware {
    #[inline(always)]
    fn size(&self) -> u32 {
        32
    }

    #[inline(always)]
    fn lane(&self) -> u32 {
        // SAFETY: it reads a special register.
        unsafe { nvptx::_thread_idx_x() % 32 }
    }

    #[inline(always)]
    fn ballot(&self, vote: bool) -> u32 {
        // SAFETY: the contract of `Warp` has all 32 threads make this call.
        unsafe { ballot(ALL_LANES, vote) }
    }

    #[inline(always)]
    fn peers(&self, key: u32) -> u32 {
        // SAFETY: as above.
        unsafe { match_any(ALL_LANES, key) }
    }

    #[inline(always)]
    fn add(&self, counter: &AtomicU32, amount: u32) -> u32 {
        let mut before = 0;
        // SAFETY: it is an atomic addition to an atomic counter.
        unsafe {
            asm!(
                "{{ .reg .pred any; setp.ne.u32 any, {2}, 0; @any atom.add.u32 {0}, [{1}], {2}; }}",
                inout(reg32) before,
                in(reg64) counter.as_ptr(),
                in(reg32) amount,
                options(nostack),
            );
        }
        before
    }

    #[inline(always)]
    fn value_of(&self, value: u32, lane: u32) -> u32 {
        // SAFETY: as above.
        unsafe { shuffle(ALL_LANES, value, lane, 31) }
    }
}

macro_rules! declare {
    ($($name:ident: |$thread:ident| $work:expr;)*) => {$(
        /// # Safety
        /// As for [`Thread::new`].
        #[unsafe(no_mangle)]
        pub unsafe extern "ptx-kernel" fn $name(launch: Launch) {
            // SAFETY: the host vouches for the launch, and the hardware numbers each thread once.
            let $thread = unsafe {
                Thread::new(&launch, Hardware, nvptx::_block_idx_x() * nvptx::_block_dim_x() + nvptx::_thread_idx_x())
            };
            $work
        }
    )*};
}

etendue_kernel::gpu_entry_points!(declare);
