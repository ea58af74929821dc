//! One thread's wave of paths.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use etendue_kernel::film::{Batch, RunSum};
use etendue_kernel::geometry::Query;
use etendue_kernel::math::Rgb;
use etendue_kernel::wave::{Class, Device, Step, queue, scratch, shadow};
use etendue_kernel::{SceneView, integrator};
use fearless_simd::dispatch;

use super::columns::{CAPACITY, GROUP, Row, ScratchRow};
use super::journal::Journal;
use super::pages::Pages;
use super::sweep::{Lanes, Origin};
use super::tracer::Tracer;
use super::{InstructionSet, transpose};
use crate::Error;
use crate::film::Exposure;
use crate::schedule::Worker;

/// Long enough that draining the wave at its end costs little.
const BATCH_SIZE: u32 = 1 << 16;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Stores {
    queue: [Row; queue::WORDS],
    unsorted: [[u32; queue::WORDS]; CAPACITY],
    order: Row,
    scratch: [ScratchRow; scratch::WORDS],
}

pub struct Wave<'a> {
    scene: &'a SceneView<'a>,
    tracer: Tracer<'a>,
    instruction_set: InstructionSet,
    stores: Pages<Stores>,
    shadows: Pages<[Row; shadow::WORDS]>,
    len: usize,
    batch: Batch,
    started: u32,
    radiance: Vec<Rgb>,
    rays: u64,
    pub journal: Option<Journal<'a>>,
}

impl<'a> Wave<'a> {
    pub fn new(scene: &'a SceneView<'a>, tracer: Tracer<'a>, instruction_set: InstructionSet) -> Self {
        Self {
            scene,
            tracer,
            instruction_set,
            stores: Pages::zeroed(1),
            shadows: Pages::zeroed(scene.settings.shadow_rays.max(1) as usize),
            len: 0,
            batch: Batch::zeroed(),
            started: 0,
            radiance: Vec::new(),
            rays: 0,
            journal: None,
        }
    }

    /// Goes in rising order, since a group's spare lanes overwrite the start of the next.
    fn run(&mut self, step: impl Step, lanes: Range<usize>, class: Class) {
        let Stores { queue, unsorted, order, scratch } = &mut self.stores[0];
        let origin = Origin::default();
        let (level, scene, radiance) = (self.instruction_set.0, self.scene, &mut self.radiance);
        let mut group = Lanes {
            level,
            scene,
            queue,
            shadows: &mut self.shadows,
            scratch,
            radiance,
            unsorted,
            order,
            origin,
            journal: self.journal.as_mut(),
        };
        for first in lanes.clone().step_by(GROUP) {
            let first_slot = self.started + (first - lanes.start) as u32;
            group.origin = Origin { first, count: GROUP.min(lanes.end - first), first_slot };
            step.run(scene, &self.batch, class, &mut group);
        }
    }

    /// A counting sort. Returns where each class starts.
    fn sort(&mut self) -> [usize; Class::COUNT] {
        // Four parts of the queue are counted side by side, since each increment waits for the last of its class.
        const PARTS: usize = 4;
        const BUCKETS: usize = Class::COUNT.next_power_of_two();
        let Stores { queue, order, .. } = &mut self.stores[0];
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

impl Device for Wave<'_> {
    fn refill<S: Step>(&mut self, step: S) {
        let fresh = (CAPACITY - self.len).min((self.batch.count - self.started) as usize);
        self.run(step, self.len..self.len + fresh, Class::FINISHED);
        self.len += fresh;
        self.started += fresh as u32;
    }

    fn trace(&mut self, query: Query) {
        let (scene, len) = (self.scene, self.len);
        self.rays += match query {
            Query::Closest => self.tracer.find_hits(scene, &mut self.stores[0].queue, len),
            Query::Shadow => {
                let queues = &mut self.shadows[..scene.settings.shadow_rays as usize];
                queues.iter_mut().map(|rows| self.tracer.drop_blocked(scene, rows, len)).sum()
            }
        };
    }

    fn visit<S: Step>(&mut self, step: S) {
        if let Some(journal) = &mut self.journal {
            journal.note_shadows(&self.shadows);
        }
        self.run(step, 0..self.len, Class::FINISHED);
    }

    fn shade<S: Step>(&mut self, step: S) {
        let starts = self.sort();
        let Stores { queue, unsorted, .. } = &mut self.stores[0];
        dispatch!(self.instruction_set.0, simd => transpose::pack(simd, queue, self.len, unsorted));
        for (class, bounds) in (0..).zip(starts.windows(2)).filter(|(_, bounds)| bounds[0] < bounds[1]) {
            self.run(step, bounds[0]..bounds[1], Class(class));
        }
        self.len = starts[Class::ENDING.0 as usize];
    }
}

impl Worker for Wave<'_> {
    fn batch_size(&self) -> u32 {
        BATCH_SIZE
    }

    fn render(&mut self, batch: Batch, go_on: &dyn Fn() -> bool) -> Result<Option<Exposure>, Error> {
        (self.batch, self.started, self.len, self.rays) = (batch, 0, 0, 0);
        self.radiance.clear();
        self.radiance.resize(batch.count as usize, Rgb::BLACK);
        for bounce in 1_u64.. {
            integrator::advance(&self.scene.settings, self);
            if self.len == 0 && self.started == batch.count {
                break;
            }
            if (bounce % 64 == 0 || self.tracer.can_be_slow()) && !go_on() {
                return Ok(None);
            }
        }
        let runs = self.radiance.chunks(batch.run_length() as usize).map(RunSum::of).collect();
        Ok(Some(Exposure { batch, runs, rays: self.rays }))
    }
}
