//! The GPU's entry points, each of which calls the kernel.

#![no_std]
#![feature(abi_ptx, stdarch_nvptx, asm_experimental_arch)]

use core::arch::{asm, nvptx};

use etendue_kernel::gpu::{Launch, Thread, Warp};

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    // SAFETY: it ends the launch with an error, which the host reports.
    unsafe { nvptx::trap() }
}

/// The 32 threads of a hardware warp, in a one-dimensional block of whole warps.
#[derive(Clone, Copy)]
struct Hardware;

macro_rules! together {
    ($template:literal, $($input:expr),+) => {{
        let result: u32;
        // SAFETY: the contract of `Warp` has all 32 threads make this call.
        unsafe { asm!($template, out(reg32) result, $(in(reg32) $input),+, options(nostack)) };
        result
    }};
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
        together!(
            "{{ .reg .pred vote; setp.ne.u32 vote, {1}, 0; vote.sync.ballot.b32 {0}, vote, 0xffffffff; }}",
            u32::from(vote)
        )
    }

    #[inline(always)]
    fn peers(&self, key: u32) -> u32 {
        together!("match.any.sync.b32 {}, {}, 0xffffffff;", key)
    }

    #[inline(always)]
    fn value_of(&self, value: u32, lane: u32) -> u32 {
        together!("shfl.sync.idx.b32 {}, {}, {}, 31, 0xffffffff;", value, lane)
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
