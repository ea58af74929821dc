//! One thread's wave of paths.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use etendue_kernel::film::Batch;
use etendue_kernel::geometry::Query;
use etendue_kernel::math::Rgb;
use etendue_kernel::wave::{Class, Device, Step, queue, scratch, shadow};
use etendue_kernel::{SceneView, integrator};
use fearless_simd::dispatch;

use super::columns::{CAPACITY, GROUP, Row, ScratchRow};
use super::journal::Journal;
use super::pages::Pages;
use super::sweep::{Lanes, Origin, RECORD_WORDS, TRAIL_WORDS};
use super::tracer::Tracer;
use super::{InstructionSet, transpose};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Stores {
    queue: [Row; queue::WORDS],
    unsorted: [[u32; RECORD_WORDS]; CAPACITY],
    unsorted_trails: [[u32; TRAIL_WORDS]; CAPACITY],
    order: Row,
    scratch: [ScratchRow; scratch::WORDS],
}

pub struct Wave<'a> {
    tracer: Tracer<'a>,
    instruction_set: InstructionSet,
    stores: Pages<Stores>,
    shadows: Pages<[Row; shadow::WORDS]>,
    pub journal: Option<Journal<'a>>,
}

/// A wave on its way through a batch.
struct Draining<'w, 'a> {
    wave: &'w mut Wave<'a>,
    scene: &'w SceneView<'w>,
    batch: Batch,
    radiance: &'w mut [Rgb],
    len: usize,
    started: u32,
    rays: u64,
}

impl<'a> Wave<'a> {
    /// For paths with at most so many shadow rays, or one.
    pub fn new(tracer: Tracer<'a>, instruction_set: InstructionSet, shadow_rays: u32) -> Self {
        let (stores, shadows) = (Pages::zeroed(1), Pages::zeroed(shadow_rays.max(1) as usize));
        Self { tracer, instruction_set, stores, shadows, journal: None }
    }

    /// Follows all paths of a batch to their ends, and adds to their `radiance`. Returns the rays traced, or nothing
    /// if `go_on` stopped it.
    pub fn drain(
        &mut self,
        scene: &SceneView,
        batch: Batch,
        radiance: &mut [Rgb],
        go_on: &dyn Fn() -> bool,
    ) -> Option<u64> {
        let mut device = Draining { wave: self, scene, batch, radiance, len: 0, started: 0, rays: 0 };
        for bounce in 1_u64.. {
            integrator::advance(scene, &mut device);
            if device.len == 0 && device.started == batch.count {
                break;
            }
            if (bounce % 64 == 0 || device.wave.tracer.can_be_slow()) && !go_on() {
                return None;
            }
        }
        Some(device.rays)
    }
}

impl Draining<'_, '_> {
    /// Goes in rising order, since a group's spare lanes overwrite the start of the next.
    fn run<S: Step>(&mut self, step: S, lanes: Range<usize>, class: Class) {
        let Stores { queue, unsorted, unsorted_trails, order, scratch } = &mut self.wave.stores[0];
        let mut group = Lanes {
            level: self.wave.instruction_set.0,
            scene: self.scene,
            queue,
            shadows: &mut self.wave.shadows,
            scratch,
            radiance: self.radiance,
            unsorted,
            unsorted_trails: S::HAS_TRAIL.then_some(unsorted_trails),
            order,
            origin: Origin::default(),
            journal: self.wave.journal.as_mut(),
        };
        for first in lanes.clone().step_by(GROUP) {
            let first_slot = self.started + (first - lanes.start) as u32;
            group.origin = Origin { first, count: GROUP.min(lanes.end - first), first_slot };
            step.run(self.scene, &self.batch, class, &mut group);
        }
    }

    /// A counting sort. Returns where each class starts.
    fn sort(&mut self) -> [usize; Class::COUNT] {
        // Four parts of the queue are counted side by side, since each increment waits for the last of its class.
        const PARTS: usize = 4;
        const BUCKETS: usize = Class::COUNT.next_power_of_two();
        let Stores { queue, order, .. } = &mut self.wave.stores[0];
        let classes = &mut queue[queue::CLASS.first_word()];
        let part = self.len.div_ceil(PARTS);
        classes[self.len..part * PARTS].fill(Class::FINISHED.0);
        let lanes = || (0..part).flat_map(|step| std::array::from_fn::<_, PARTS, _>(|n| (n, n * part + step)));

        let mut places = [[0_u32; BUCKETS]; PARTS];
        lanes().for_each(|(n, lane)| places[n][classes[lane] as usize % BUCKETS] += 1);
        let (mut starts, mut total) = ([0; Class::COUNT], 0);
        for (class, start) in starts.iter_mut().enumerate() {
            *start = total as usize;
            for place in &mut places {
                total += std::mem::replace(&mut place[class], total);
            }
        }
        lanes().for_each(|(n, lane)| {
            let place = &mut places[n][classes[lane] as usize % BUCKETS];
            order[*place as usize] = lane as u32;
            *place += 1;
        });
        starts
    }
}

impl Device for Draining<'_, '_> {
    fn refill<S: Step>(&mut self, step: S) {
        let fresh = (CAPACITY - self.len).min((self.batch.count - self.started) as usize);
        self.run(step, self.len..self.len + fresh, Class::FINISHED);
        self.len += fresh;
        self.started += fresh as u32;
    }

    fn trace(&mut self, query: Query) {
        let (scene, len, Wave { tracer, stores, shadows, .. }) = (self.scene, self.len, &mut *self.wave);
        self.rays += match query {
            Query::Closest => tracer.find_hits(scene, &mut stores[0].queue, len),
            Query::Shadow => {
                let queues = &mut shadows[..scene.settings.shadow_rays as usize];
                queues.iter_mut().map(|rows| tracer.drop_blocked(scene, rows, len)).sum()
            }
        };
    }

    fn trace_shadow_hits(&mut self) -> bool {
        let queues = &mut self.wave.shadows[..self.scene.settings.shadow_rays as usize];
        let rays: u64 = queues.iter_mut().map(|rows| self.wave.tracer.find_hits(self.scene, rows, self.len)).sum();
        self.rays += rays;
        rays > 0
    }

    fn visit<S: Step>(&mut self, step: S) {
        if let Some(journal) = &mut self.wave.journal {
            journal.note_shadows(&self.wave.shadows);
        }
        self.run(step, 0..self.len, Class::FINISHED);
    }

    fn shade<S: Step>(&mut self, step: S) {
        let starts = self.sort();
        let (level, Stores { queue, unsorted, unsorted_trails, .. }) =
            (self.wave.instruction_set.0, &mut self.wave.stores[0]);
        dispatch!(level, simd => transpose::pack(simd, &queue[..RECORD_WORDS], self.len, unsorted));
        if S::HAS_TRAIL {
            dispatch!(level, simd => transpose::pack(simd, &queue[RECORD_WORDS..], self.len, unsorted_trails));
        }
        for (class, bounds) in (0..).zip(starts.windows(2)).filter(|(_, bounds)| bounds[0] < bounds[1]) {
            self.run(step, bounds[0]..bounds[1], Class(class));
        }
        self.len = starts[Class::ENDING.0 as usize];
    }
}
