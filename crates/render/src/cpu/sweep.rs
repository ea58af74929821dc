//! Runs one stage over a group of paths, in a loop that is compiled once for each instruction set.

#![allow(unsafe_code)]

use bytemuck::Pod;
use etendue_kernel::math::Rgb;
use etendue_kernel::wave::{Column, Group, Lane, LaneMemory, Moment, Stage, Store, queue, scratch, shadow};
use etendue_kernel::{Buffer, NONE, SceneView, Table};
use fearless_simd::{Level, dispatch};

use super::columns::{CAPACITY, GROUP, Row, ScratchRow, VECTOR};
use super::journal::Journal;
use super::transpose;

pub const RECORD_WORDS: usize = queue::TRAIL.first_word();
pub const TRAIL_WORDS: usize = queue::WORDS - RECORD_WORDS;

pub type Queue = [Row; queue::WORDS];
pub type Shadows = [Row; shadow::WORDS];
pub type Scratch = [ScratchRow; scratch::WORDS];

/// Consecutive lanes of a wave.
pub struct Lanes<'a, 'j> {
    pub level: Level,
    pub scene: &'a SceneView<'a>,
    pub queue: &'a mut Queue,
    pub shadows: &'a mut [Shadows],
    pub scratch: &'a mut Scratch,
    pub radiance: &'a mut [Rgb],
    /// The records of the queue as it was before sorting.
    pub unsorted: &'a [[u32; RECORD_WORDS]],
    /// Their trails, if the step has any.
    pub unsorted_trails: Option<&'a [[u32; TRAIL_WORDS]]>,
    /// For each lane of the queue, the record that moves there.
    pub order: &'a Row,
    pub origin: Origin,
    /// Where the first lane's story is told, if anyone asks.
    pub journal: Option<&'a mut Journal<'j>>,
}

/// Which lanes they are.
#[derive(Clone, Copy, Default)]
pub struct Origin {
    pub first: usize,
    pub count: usize,
    /// The sample that the first lane starts.
    pub first_slot: u32,
}

/// Each store is a parameter of its own, which tells the compiler that they do not overlap. Each instruction set has a
/// module, so that they are compiled side by side.
macro_rules! sweep_with {
    ($name:ident $(, $token:ident)?) => {
        mod $name { use super::*; sweep_with! { @wrap $($token)?;
            pub fn run(
                $(_token: $token,)?
                stage: impl Stage,
                scene: &SceneView,
                origin: &Origin,
                queue: &mut Queue,
                shadows: &mut [Shadows],
                scratch: &mut Scratch,
                radiance: &mut [Rgb]
            ) {
                sweep(stage, scene, origin, queue, shadows, scratch, radiance)
            }
        } }
    };
    (@wrap ; $($function:tt)*) => { #[inline(never)] $($function)* };
    (@wrap $token:ident; $($function:tt)*) => { fearless_simd::kernel!(#[allow(clippy::too_many_arguments)] $($function)*); };
}
sweep_with!(sweep_baseline);
sweep_with!(sweep_avx2, Avx2);
sweep_with!(sweep_avx512, Avx512);

impl Group for Lanes<'_, '_> {
    #[inline(never)]
    fn run<S: Stage>(&mut self, stage: S) {
        let Self { level, scene, queue, shadows, scratch, radiance, origin, .. } = self;
        if const { !S::VECTOR } {
            return sweep_baseline::run(stage, scene, origin, queue, shadows, scratch, radiance);
        }
        match *level {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Avx512(token) => sweep_avx512::run(token, stage, scene, origin, queue, shadows, scratch, radiance),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Avx2(token) => sweep_avx2::run(token, stage, scene, origin, queue, shadows, scratch, radiance),
            _ => sweep_baseline::run(stage, scene, origin, queue, shadows, scratch, radiance),
        }
    }

    fn fetch<T: Pod, U: Pod>(&mut self, table: &Table<T>, index: Column<u32>, into: Column<U>) {
        let Origin { first, count, .. } = self.origin;
        let (count, words) =
            (count.next_multiple_of(VECTOR), into.first_word()..into.first_word() + size_of::<U>() / 4);
        assert!(into.store() == Store::Scratch && index.store() != Store::Shadow);
        let (indices, rows) = if index.store() == Store::Queue {
            (&self.queue[index.first_word()][first..], &mut self.scratch[words])
        } else {
            let index = index.first_word()..index.first_word() + 1;
            let [index, rows] = self.scratch.get_disjoint_mut([index, words]).expect("a fetch keeps its index");
            (&index[0][..], rows)
        };
        fetch(self.level, bytemuck::cast_slice(table.readable()), size_of::<T>() / 4, &indices[..count], rows);
    }

    fn any(&self, column: Column<u32>, value: u32) -> bool {
        assert!(column.store() == Store::Scratch);
        self.scratch[column.first_word()][..self.origin.count].contains(&value)
    }

    fn note(&mut self, moment: Moment) {
        if let Some(journal) = &mut self.journal {
            journal.note(moment, self.scratch, self.queue, self.shadows);
        }
    }

    fn arrive(&mut self) {
        let indices = &self.order[self.origin.first..][..self.origin.count.next_multiple_of(VECTOR)];
        let rows = &mut self.scratch[scratch::ARRIVED.first_word()..][..RECORD_WORDS];
        fetch(self.level, self.unsorted.as_flattened(), RECORD_WORDS, indices, rows);
        if let Some(trails) = self.unsorted_trails {
            let rows = &mut self.scratch[scratch::TRAIL.first_word()..][..TRAIL_WORDS];
            fetch(self.level, trails.as_flattened(), TRAIL_WORDS, indices, rows);
        }
    }

    fn reserve(&mut self, counters: &Buffer<u32>, counter: u32, place: Column<u32>) {
        assert!(place.store() == Store::Scratch);
        let places = &mut self.scratch[place.first_word()][..self.origin.count];
        let mut next = counters.add(counter, places.iter().filter(|&&place| place != NONE).count() as u32);
        for place in places {
            (*place, next) = if *place == NONE { (NONE, next) } else { (next, next + 1) };
        }
    }
}

#[inline(never)]
fn fetch(level: Level, records: &[u32], record_words: usize, indices: &[u32], rows: &mut [ScratchRow]) {
    dispatch!(level, simd => transpose::fetch(simd, records, record_words, indices, rows));
}

#[inline(always)]
fn sweep<S: Stage>(
    stage: S,
    scene: &SceneView,
    &Origin { first, count, first_slot }: &Origin,
    queue: &mut Queue,
    shadows: &mut [Shadows],
    scratch: &mut Scratch,
    radiance: &mut [Rgb],
) {
    assert!(count <= GROUP && first <= CAPACITY - count && !shadows.is_empty() && !radiance.is_empty());
    let count = if S::VECTOR { count.next_multiple_of(VECTOR) } else { count };
    let (last_shadow, last_slot) = (shadows.len() as u32 - 1, radiance.len() as u32 - 1);
    let (queue, shadows) = (queue.as_mut_ptr().cast::<u32>(), shadows.as_mut_ptr().cast::<u32>());
    let (scratch, radiance) = (scratch.as_mut_ptr().cast::<u32>(), radiance.as_mut_ptr());
    for member in 0..count {
        let index = first + member;
        // SAFETY: by the assertion, `member` and `index` lie within their rows, spare lanes included.
        // Each store is borrowed whole, and one lane lives at a time.
        let mut lane = unsafe {
            Lane::new(LaneMemory {
                queue: queue.add(index),
                shadows: shadows.add(index),
                last_shadow,
                stride: size_of::<Row>() / 4,
                scratch: scratch.add(member),
                scratch_stride: size_of::<ScratchRow>() / 4,
                radiance,
                last_slot,
                fresh_slot: first_slot.wrapping_add(member as u32),
            })
        };
        stage.run(scene, &mut lane);
    }
}
