//! A wave on a card. The host queues the launches of many bounces, and only then asks how far it has come.

#![allow(unsafe_code)]

use bytemuck::{Pod, Zeroable};
use etendue_kernel::SceneView;
use etendue_kernel::film::Batch;
use etendue_kernel::geometry::Query;
use etendue_kernel::gpu::{Counters, Launch, WaveMemory};
use etendue_kernel::integrator::{self, Shade, View};
use etendue_kernel::math::Rgb;
use etendue_kernel::round::Chore;
use etendue_kernel::wave::{Device, Step, shadow};

use super::card::{Card, Stream};
use super::size::Size;
use super::upload::Uploaded;
use crate::Error;
use crate::film::Exposure;
use crate::memory::{Allocation, Transfer};
use crate::rounds::{Appetite, Plan, Rig};
use crate::sampling::Sampling;
use crate::schedule::Worker;

const BOUNCES_BETWEEN_CHECKS: usize = 8;

/// The stream comes first, so that its work ends before the buffers are freed.
pub struct Wave {
    stream: Box<dyn Stream>,
    buffers: Vec<Box<dyn Allocation>>,
    pub size: Size,
    resident_threads: u32,
}

impl Wave {
    pub fn new(card: &dyn Card, size: Size) -> Result<Self, Error> {
        let buffers = size.buffers().into_iter().map(|bytes| card.allocate(bytes)).collect::<Result<_, _>>()?;
        Ok(Self { stream: card.stream()?, buffers, size, resident_threads: card.resident_threads() })
    }

    /// The wave at work on a scene, which is on the same card and has no more pixels or shadow rays than it was sized for.
    pub fn on<'a>(&'a mut self, card: &'a dyn Card, scene: &'a Uploaded, sampling: Sampling) -> Working<'a> {
        assert!(scene.scene.settings.shadow_rays <= self.size.shadow_queues);
        let address = |buffer: usize| self.buffers[buffer].address();
        let wave = WaveMemory {
            queue: address(0).cast(),
            unsorted: address(1).cast(),
            shadows: address(2).cast(),
            members: address(3).cast(),
            radiance: address(4).cast(),
            sums: address(5).cast(),
            counters: address(6).cast(),
            capacity: self.size.capacity,
        };
        let launch = Launch {
            scene: sampling.fit(scene.scene),
            trees: scene.trees,
            wave,
            batch: Batch::zeroed(),
            chore: Chore::SumDigits,
        };
        let general = scene.general || launch.scene.settings.view == View::TraversalCost;
        Working { wave: self, card, launch, general, most_paths: 0, failure: None }
    }
}

pub struct Working<'a> {
    wave: &'a mut Wave,
    card: &'a dyn Card,
    pub launch: Launch<'a>,
    general: bool,
    /// The queue's length when last checked. Within a batch it never grows.
    most_paths: u32,
    /// The first launch that failed.
    failure: Option<Error>,
}

impl Working<'_> {
    fn launch(&mut self, entry_point: &str, threads: u32) {
        if self.failure.is_none() {
            // SAFETY: the buffers are as large as `Size` says, which is what the kernel requires, and `render`
            // has set the counters. The scene is borrowed, and `render` waits for its launches.
            self.failure = unsafe { self.wave.stream.launch(entry_point, threads, &self.launch) }.err();
        }
    }

    /// Launches what a method will, on an empty queue. The driver then compiles it before the render's clock starts.
    pub fn rehearse(&mut self, plan: Option<&Plan>) -> Result<(), Error> {
        let (memory, mut scene) = (self.launch.wave, self.launch.scene);
        // SAFETY: the wave has a buffer of this size for them.
        unsafe { self.wave.stream.clear(memory.counters.cast(), size_of::<Counters>()) }?;
        (self.launch.batch, self.most_paths) = (Batch::zeroed(), 1);
        for settings in plan.and_then(|plan| plan.light).into_iter().chain([scene.settings]) {
            (scene.settings, self.launch.scene.settings) = (settings, settings);
            integrator::advance(&scene, self);
        }
        self.read(memory.counters, 1).map(|_| ())
    }

    /// Follows all paths of a batch to their ends. Returns the rays traced, or nothing if `go_on` stopped it.
    fn drain(&mut self, batch: Batch, go_on: &dyn Fn() -> bool) -> Result<Option<u64>, Error> {
        let (memory, scene) = (self.launch.wave, self.launch.scene);
        let mut counters = Counters::new(&batch, memory.capacity);
        self.launch.batch = batch;
        // SAFETY: the wave has a buffer of this size for them.
        unsafe {
            self.wave.stream.upload(memory.counters.cast(), (&raw const counters).cast(), size_of::<Counters>())
        }?;
        while !counters.is_finished() {
            if !go_on() {
                return Ok(None);
            }
            self.most_paths = counters.len;
            for _ in 0..if scene.features.boundaries { 1 } else { BOUNCES_BETWEEN_CHECKS } {
                integrator::advance(&scene, self);
            }
            counters = self.read(memory.counters, 1)?[0];
        }
        Ok(Some(counters.rays))
    }

    /// The rays traced for this batch, or 0 after a failure.
    fn rays(&mut self) -> u64 {
        let rays = self.read(self.launch.wave.counters.cast::<u64>(), 1);
        rays.map_err(|failure| self.failure = Some(failure)).map_or(0, |rays| rays[0])
    }

    /// Runs `work` with another of this card's scenes, which outlives it.
    fn with_scene<R>(&mut self, scene: &SceneView, work: impl FnOnce(&mut Self) -> R) -> R {
        assert!(scene.settings.shadow_rays <= self.wave.size.shadow_queues);
        let (own_scene, own_radiance) = (self.launch.scene, self.launch.wave.radiance);
        // SAFETY: only the lifetime changes, and the scene is put back before its borrow ends.
        self.launch.scene = unsafe { std::mem::transmute::<SceneView, SceneView<'static>>(*scene) };
        self.launch.wave.radiance = scene.round.radiance.start();
        let result = work(self);
        (self.launch.scene, self.launch.wave.radiance) = (own_scene, own_radiance);
        result
    }

    /// Waits for all launches, then reads from one of the wave's buffers, which holds at least `count` entries.
    fn read<T: Pod>(&mut self, start: *mut T, count: usize) -> Result<Vec<T>, Error> {
        let mut entries = bytemuck::zeroed_vec(count);
        // SAFETY: the callers stay within the wave's buffers.
        let read = unsafe { self.wave.stream.download(bytemuck::cast_slice_mut(&mut entries), start.cast()) };
        self.failure.take().map_or(read, Err).map(|()| entries)
    }
}

impl Device for Working<'_> {
    fn refill<S: Step>(&mut self, _: S) {
        self.launch(S::NAME, self.most_paths);
    }

    fn trace(&mut self, query: Query) {
        let (entry_point, rays_a_path) = match (query, self.general) {
            (Query::Closest, true) => ("find_hits", 1),
            (Query::Closest, false) => ("find_triangle_hits", 1),
            (Query::Shadow, true) => ("test_shadows", self.launch.scene.settings.shadow_rays),
            (Query::Shadow, false) => ("test_triangle_shadows", self.launch.scene.settings.shadow_rays),
        };
        if rays_a_path > 0 {
            self.launch(entry_point, (self.most_paths * rays_a_path).min(self.wave.resident_threads));
        }
    }

    fn trace_shadow_hits(&mut self) -> bool {
        let (memory, before) = (self.launch.wave, self.rays());
        for number in 0..self.launch.scene.settings.shadow_rays as usize {
            // The tracer takes each shadow queue for the queue, from its first ray on.
            self.launch.wave.queue = memory.shadows.wrapping_add(number * shadow::WORDS * memory.capacity as usize);
            let next_ray = memory.counters.cast::<u8>().wrapping_add(std::mem::offset_of!(Counters, next_ray));
            // SAFETY: it is a word of the wave's counters.
            self.failure = self.failure.take().or(unsafe { self.wave.stream.clear(next_ray, size_of::<u32>()) }.err());
            self.trace(Query::Closest);
        }
        self.launch.wave.queue = memory.queue;
        self.rays() > before
    }

    fn visit<S: Step>(&mut self, _: S) {
        self.launch(S::NAME, self.most_paths);
    }

    fn shade<S: Step>(&mut self, _: S) {
        self.launch("sort", self.most_paths);
        self.launch("plan", 1);
        let WaveMemory { queue, unsorted, .. } = &mut self.launch.wave;
        std::mem::swap(queue, unsorted);
        let ordinary = S::NAME == Shade::NAME && self.launch.scene.is_ordinary();
        let special = if self.launch.scene.guidance.forks.is_empty() { "shade_ordinary" } else { "shade_guided" };
        self.launch(if ordinary { special } else { S::NAME }, self.most_paths);
    }
}

impl Worker for Working<'_> {
    fn batch_size(&self) -> u32 {
        self.wave.size.batch
    }

    fn render(&mut self, batch: Batch, go_on: &dyn Fn() -> bool) -> Result<Option<Exposure>, Error> {
        let (memory, runs) = (self.launch.wave, batch.count / batch.run_length());
        assert!(batch.count <= self.wave.size.batch && runs <= self.wave.size.runs);
        // SAFETY: it lies within the wave's buffer, by the assertion.
        unsafe { self.wave.stream.clear(memory.radiance.cast(), size_of::<Rgb>() * batch.count as usize) }?;
        let Some(rays) = self.drain(batch, go_on)? else { return Ok(None) };
        self.launch("sum", runs);
        Ok(Some(Exposure { runs: self.read(memory.sums, runs as usize)?, rays }))
    }
}

impl Rig for Working<'_> {
    fn appetite(&self) -> Appetite {
        let threads = self.wave.resident_threads;
        Appetite {
            round: self.wave.size.round(),
            chains: threads.next_power_of_two() / 2,
            digit_bits: 8,
            blocks: threads.div_ceil(64),
        }
    }

    fn allocate(&mut self, bytes: usize) -> Result<Box<dyn Allocation>, Error> {
        self.card.allocate(bytes)
    }

    fn transfer(&mut self) -> &mut dyn Transfer {
        &mut *self.wave.stream
    }

    fn flow(&mut self, scene: &SceneView, batch: Batch) -> Result<u64, Error> {
        assert!(batch.count <= scene.round.radiance.len());
        Ok(self.with_scene(scene, |wave| wave.drain(batch, &|| true))?.unwrap_or(0))
    }

    fn chore(&mut self, scene: &SceneView, chore: Chore, count: u32) -> Result<(), Error> {
        (self.launch.chore, self.launch.batch.count) = (chore, count);
        self.with_scene(scene, |wave| wave.launch("chore", count));
        self.failure.take().map_or(Ok(()), Err)
    }
}
