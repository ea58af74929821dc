//! One thread's share of each launch.

#![allow(unsafe_code)]

use core::sync::atomic::{AtomicU32, AtomicU64, Ordering};

use bytemuck::Pod;

use super::{Counters, Launch, Warp};
use crate::film::RunSum;
use crate::wave::{Class, Column, Group, Lane, LaneMemory, Stage, Step, queue, scratch};
use crate::{Buffer, NONE, SceneView, Table};

/// One thread of a launch.
pub struct Thread<'a, W> {
    pub(super) launch: &'a Launch<'a>,
    pub(super) warp: W,
    index: u32,
}

impl<'a, W: Warp> Thread<'a, W> {
    /// Describes the thread with this `index`.
    ///
    /// # Safety
    /// The wave's memory must be initialised and as large as [`WaveMemory`](super::WaveMemory) says, and its counters
    /// as [`Counters::new`] or earlier launches left them. All threads that run at one time on the wave must do the
    /// same work, in whole warps, each with an index of its own.
    #[inline(always)]
    pub unsafe fn new(launch: &'a Launch<'a>, warp: W, index: u32) -> Self {
        Self { launch, warp, index }
    }

    #[inline(always)]
    fn counters(&self) -> *mut Counters {
        self.launch.wave.counters
    }

    /// The paths in the queue.
    #[inline(always)]
    pub(super) fn len(&self) -> u32 {
        // SAFETY: only `plan` writes it, and that runs alone.
        unsafe { (*self.counters()).len }
    }

    /// The number of the next ray that a tracer has to take.
    #[inline(always)]
    pub(super) fn next_ray(&self, shadows: bool) -> &AtomicU32 {
        // SAFETY: tracers use this counter only atomically.
        unsafe { AtomicU32::from_ptr(&raw mut (*self.counters()).next_ray[usize::from(shadows)]) }
    }

    #[inline(always)]
    pub(super) fn count_rays(&self, count: u32) {
        // SAFETY: tracers use this counter only atomically.
        unsafe { AtomicU64::from_ptr(&raw mut (*self.counters()).rays) }.fetch_add(count.into(), Ordering::Relaxed);
    }

    #[inline(always)]
    fn memory(&self, lane: u32, scratch: *mut u32) -> LaneMemory {
        let Launch { wave, batch, scene, .. } = self.launch;
        LaneMemory {
            queue: wave.queue.wrapping_add(lane as usize),
            shadows: wave.shadows.wrapping_add(lane as usize),
            last_shadow: scene.settings.shadow_rays.saturating_sub(1),
            stride: wave.capacity as usize,
            scratch,
            scratch_stride: 1,
            radiance: wave.radiance,
            last_slot: batch.count - 1,
            fresh_slot: 0,
        }
    }

    /// Gives `work` a lane of the queue.
    ///
    /// # Safety
    /// The lane must be below the capacity, and no other thread may use the words of it that `work` writes.
    #[inline(always)]
    pub(super) unsafe fn with_lane<R>(&self, lane: u32, work: impl FnOnce(Lane) -> R) -> R {
        let mut scratch = [0; scratch::WORDS];
        // SAFETY: `new` and the caller vouch for the wave's memory.
        work(unsafe { Lane::new(self.memory(lane, scratch.as_mut_ptr())) })
    }

    /// Runs a step on a lane, which the record in lane `source` of the unsorted queue moves to.
    #[inline(always)]
    unsafe fn run<S: Step>(&self, step: S, class: Class, lane: u32, source: u32, fresh_slot: u32) {
        // Every index into it is a constant, so the compiler keeps what is used of it in registers.
        let mut scratch = [0; scratch::WORDS];
        let memory = LaneMemory { fresh_slot, ..self.memory(lane, scratch.as_mut_ptr()) };
        let unsorted = LaneMemory { queue: self.launch.wave.unsorted.wrapping_add(source as usize), ..memory };
        // SAFETY: the caller gives lanes below the capacity, of which the first is this thread's alone.
        let (lane, unsorted) = unsafe { (Lane::new(memory), Lane::new(unsorted)) };
        let scene = &self.launch.scene;
        step.run(scene, &self.launch.batch, class, &mut OnePath { scene, lane, unsorted, has_trail: S::HAS_TRAIL });
    }

    /// This thread's part of [`Device::refill`](crate::wave::Device::refill).
    #[inline(always)]
    pub fn refill(&self, step: impl Step) {
        // SAFETY: only `plan` writes the counters, and it keeps `len` within the capacity.
        unsafe {
            let (lane, started) = ((*self.counters()).survivors + self.index, (*self.counters()).started);
            if lane < self.len() {
                self.run(step, Class::FINISHED, lane, lane, started + self.index);
            }
        }
    }

    /// This thread's part of [`Device::visit`](crate::wave::Device::visit).
    #[inline(always)]
    pub fn visit(&self, step: impl Step) {
        if self.index < self.len() {
            // SAFETY: the lane is in the queue, and is this thread's.
            unsafe { self.run(step, Class::FINISHED, self.index, self.index, 0) };
        }
    }

    /// Lists a path among the members of its class. Their order varies from run to run, and changes no result.
    #[inline(always)]
    pub fn sort(&self) {
        let wave = &self.launch.wave;
        let class = if self.index < self.len() {
            // SAFETY: the lane is in the queue, and is only read.
            unsafe { self.with_lane(self.index, |lane| lane.get(queue::CLASS).min(Class::FINISHED)) }
        } else {
            Class::FINISHED
        };
        // SAFETY: the class is one that has a counter, which this launch uses only atomically.
        let count = unsafe { AtomicU32::from_ptr(&raw mut (*self.counters()).class_counts[class.0 as usize][0]) };
        let team = self.warp.peers(class.0) * u32::from(class != Class::FINISHED);
        let (_, place) = self.warp.enrol(team, count);
        if class != Class::FINISHED {
            // SAFETY: no class has more members than the queue has paths, and each place is given once.
            unsafe { *wave.members.add(class.0 as usize * wave.capacity as usize + place as usize) = self.index };
        }
    }

    /// Turns the counts of a sort into the work of the launches up to the next. It is the first thread's alone.
    #[inline(always)]
    pub fn plan(&self) {
        if self.index != 0 {
            return;
        }
        // SAFETY: no other thread of this launch does anything.
        let counters = unsafe { &mut *self.counters() };
        let mut total = 0;
        for (start, count) in counters.class_starts.iter_mut().zip(&mut counters.class_counts) {
            *start = total;
            total += core::mem::take(&mut count[0]);
        }
        counters.started += counters.len - counters.survivors;
        counters.survivors = counters.class_starts[Class::ENDING.0 as usize];
        counters.len =
            (counters.survivors + (self.launch.batch.count - counters.started)).min(self.launch.wave.capacity);
        counters.next_ray = [0; 2];
    }

    /// This thread's part of [`Device::shade`](crate::wave::Device::shade), after `sort` and `plan`.
    #[inline(always)]
    pub fn shade(&self, step: impl Step) {
        // SAFETY: only `plan` writes them.
        let starts = unsafe { &(*self.counters()).class_starts };
        if self.index >= starts[Class::FINISHED.0 as usize] {
            return;
        }
        let (mut class, mut start) = (0, 0);
        for (next_class, &next_start) in (0..Class::FINISHED.0).zip(starts) {
            if next_start <= self.index {
                (class, start) = (next_class, next_start);
            }
        }
        let wave = &self.launch.wave;
        // SAFETY: `sort` has listed this many members of the class, each a lane of the queue.
        unsafe {
            let source = *wave.members.add(class as usize * wave.capacity as usize + (self.index - start) as usize);
            self.run(step, Class(class), self.index, source, 0);
        }
    }

    /// The same for a scene that [is ordinary](SceneView::is_ordinary), without the code and registers for others.
    #[inline(always)]
    pub fn shade_ordinary(&self, step: impl Step, is_guided: bool) {
        let launch = Launch { scene: self.launch.scene.as_ordinary(is_guided), ..*self.launch };
        Thread { launch: &launch, warp: self.warp, index: self.index }.shade(step);
    }

    /// Does the launch's chore for this thread's index.
    #[inline(always)]
    pub fn chore(&self) {
        if self.index < self.launch.batch.count {
            self.launch.chore.run(&self.launch.scene, self.index);
        }
    }

    /// Sums one run of a finished batch.
    #[inline(always)]
    pub fn sum(&self) {
        let Launch { wave, batch, .. } = self.launch;
        let (run, length) = (self.index as usize, batch.run_length() as usize);
        if run * length < batch.count as usize {
            // SAFETY: the run lies within the batch, and its sum is this thread's.
            unsafe {
                *wave.sums.add(run) = RunSum::of(core::slice::from_raw_parts(wave.radiance.add(run * length), length))
            };
        }
    }
}

/// A group of one.
struct OnePath<'a> {
    scene: &'a SceneView<'a>,
    lane: Lane,
    unsorted: Lane,
    has_trail: bool,
}

impl Group for OnePath<'_> {
    // An emulator on the CPU would take minutes to compile whole steps as one function each.
    #[cfg_attr(target_arch = "nvptx64", inline(always))]
    #[cfg_attr(not(target_arch = "nvptx64"), inline(never))]
    fn run<S: Stage>(&mut self, stage: S) {
        stage.run(self.scene, &mut self.lane);
    }

    #[inline(always)]
    fn fetch<T: Pod, U: Pod>(&mut self, table: &Table<T>, index: Column<u32>, into: Column<U>) {
        // The copy keeps the entry's alignment, and with it the wide loads.
        let entry = *table.at(self.lane.get(index));
        self.lane.set(into, bytemuck::pod_read_unaligned(&bytemuck::bytes_of(&entry)[..size_of::<U>()]));
    }

    #[inline(always)]
    fn any(&self, column: Column<u32>, value: u32) -> bool {
        self.lane.get(column) == value
    }

    #[inline(always)]
    fn arrive(&mut self) {
        self.lane.set(scratch::ARRIVED, self.unsorted.get(queue::RECORD));
        if self.has_trail {
            self.lane.set(scratch::TRAIL, self.unsorted.get(queue::TRAIL));
        }
    }

    #[inline(always)]
    fn reserve(&mut self, counters: &Buffer<u32>, counter: u32, place: Column<u32>) {
        if self.lane.get(place) != NONE {
            self.lane.set(place, counters.add(counter, 1));
        }
    }
}
