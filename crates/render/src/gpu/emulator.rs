//! A card that runs the GPU's code on the CPU, for tests on machines without one.

#![allow(unsafe_code)]

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Barrier, Mutex};

use etendue_kernel::gpu::{Launch, Thread, Warp};

use super::card::{Card, Stream};
use crate::Error;
use crate::memory::{self, Allocation, SharesMemory};

/// A make-believe GPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Emulator {
    /// How many such cards there are.
    pub cards: u32,
    /// The memory of each.
    pub bytes: usize,
    /// The threads that each claims to hold, which sets the size of its waves.
    pub resident_threads: u32,
    /// The threads of a warp, at most 32. Above 1 they are real threads, which is slow.
    pub warp_size: u32,
}

impl Default for Emulator {
    fn default() -> Self {
        Self { cards: 1, bytes: 1 << 33, resident_threads: 256, warp_size: 1 }
    }
}

impl Card for Emulator {
    fn name(&self) -> String {
        "an emulated GPU".into()
    }

    fn resident_threads(&self) -> u32 {
        self.resident_threads
    }

    fn free_bytes(&self) -> Result<usize, Error> {
        Ok(self.bytes)
    }

    fn allocate(&self, bytes: usize) -> Result<Box<dyn Allocation>, Error> {
        memory::allocate_on_host(bytes)
    }

    fn stream(&self) -> Result<Box<dyn Stream>, Error> {
        Ok(Box::new(*self))
    }
}

impl SharesMemory for Emulator {}

impl Stream for Emulator {
    unsafe fn launch(&mut self, entry_point: &str, threads: u32, launch: &Launch) -> Result<(), Error> {
        assert!(threads > 0, "a driver refuses an empty launch");
        macro_rules! find {
            ($($name:ident: |$thread:ident| $work:expr;)*) => {
                match entry_point {
                    $(stringify!($name) => (|$thread: &Thread<Member>| $work) as fn(&Thread<Member>),)*
                    _ => panic!("there is no entry point `{entry_point}`"),
                }
            };
        }
        // SAFETY: the caller vouches for the launch.
        unsafe { self.run(etendue_kernel::gpu_entry_points!(find), threads, launch) };
        Ok(())
    }
}

impl Emulator {
    /// Does `work` in at least so many threads.
    ///
    /// # Safety
    /// As for [`Stream::launch`].
    pub(super) unsafe fn run(&self, work: fn(&Thread<Member>), threads: u32, launch: &Launch) {
        let size = self.warp_size;
        let shared = Shared { launch, barrier: Barrier::new(size as usize), values: Mutex::new([0; 32]) };
        let run_lane = |lane: u32| {
            // Warps run backwards, and there is one to spare, as a card may do either.
            for warp in (0..=threads.div_ceil(size)).rev() {
                let member = Member { shared: &shared, size, lane };
                // SAFETY: the caller vouches for the launch; each index is used once, in a whole warp.
                work(&unsafe { Thread::new(member.shared.launch, member, warp * size + lane) });
            }
        };
        std::thread::scope(|scope| {
            (1..size).for_each(|lane| _ = scope.spawn(move || run_lane(lane)));
            run_lane(0);
        });
    }
}

struct Shared<'a> {
    launch: &'a Launch<'a>,
    barrier: Barrier,
    values: Mutex<[u32; 32]>,
}

// SAFETY: the launch's pointers are made for threads to share.
unsafe impl Sync for Shared<'_> {}

#[derive(Clone, Copy)]
pub(super) struct Member<'a> {
    shared: &'a Shared<'a>,
    size: u32,
    lane: u32,
}

impl Member<'_> {
    /// What each thread of the warp gives, put through `combine` with its place.
    fn exchange(&self, value: u32, combine: impl Fn(u32, u32) -> u32) -> u32 {
        if self.size == 1 {
            return combine(0, value);
        }
        let values = || self.shared.values.lock().expect("no thread panicked");
        values()[self.lane as usize] = value;
        self.shared.barrier.wait();
        let all = *values();
        self.shared.barrier.wait();
        (0..self.size).fold(0, |result, lane| result | combine(lane, all[lane as usize]))
    }
}

impl Warp for Member<'_> {
    fn size(&self) -> u32 {
        self.size
    }

    fn lane(&self) -> u32 {
        self.lane
    }

    fn ballot(&self, vote: bool) -> u32 {
        self.exchange(vote.into(), |lane, vote| vote << lane)
    }

    fn peers(&self, key: u32) -> u32 {
        self.exchange(key, |lane, other| u32::from(other == key) << lane)
    }

    fn add(&self, counter: &AtomicU32, amount: u32) -> u32 {
        if amount == 0 { u32::MAX } else { counter.fetch_add(amount, Ordering::Relaxed) }
    }

    fn value_of(&self, value: u32, source: u32) -> u32 {
        self.exchange(value, |lane, value| if lane == source { value } else { 0 })
    }
}
