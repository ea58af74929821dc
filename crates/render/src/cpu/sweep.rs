//! Runs one stage over a group of paths, in a loop that is compiled once for each instruction set.

#![allow(unsafe_code)]

use etendue_kernel::SceneView;
use etendue_kernel::math::Rgb;
use etendue_kernel::wave::{Group, Lane, LaneMemory, Stage, queue, scratch, shadow};
use fearless_simd::Level;

use super::columns::{CAPACITY, GROUP, Row, ScratchRow, VECTOR};

type Queue = [Row; queue::WORDS];
type Shadows = [Row; shadow::WORDS];
type Scratch = [ScratchRow; scratch::WORDS];

/// Consecutive lanes of a wave.
pub struct Lanes<'a> {
    pub level: Level,
    pub scene: &'a SceneView<'a>,
    pub queue: &'a mut Queue,
    pub shadows: &'a mut [Shadows],
    pub scratch: &'a mut Scratch,
    pub radiance: &'a mut [Rgb],
    pub origin: Origin<'a>,
}

/// Which lanes they are, and where their paths come from.
#[derive(Clone, Copy)]
pub struct Origin<'a> {
    pub first: usize,
    pub count: usize,
    pub previous: &'a Queue,
    /// For each lane of the queue, the lane of the previous queue that moves there.
    pub order: &'a Row,
    /// The sample that the first lane starts.
    pub first_slot: u32,
}

/// Each store is a parameter of its own, which tells the compiler that they do not overlap.
macro_rules! sweep_with {
    ($name:ident $(, $token:ident)?) => {
        sweep_with! { @wrap $($token)?;
            fn $name(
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
        }
    };
    (@wrap ; $($function:tt)*) => { #[inline(never)] $($function)* };
    (@wrap $token:ident; $($function:tt)*) => { fearless_simd::kernel!(#[allow(clippy::too_many_arguments)] $($function)*); };
}
sweep_with!(sweep_baseline);
sweep_with!(sweep_avx2, Avx2);
sweep_with!(sweep_avx512, Avx512);

impl Group for Lanes<'_> {
    #[inline(never)]
    fn run(&mut self, stage: impl Stage) {
        let Self { level, scene, queue, shadows, scratch, radiance, origin } = self;
        match *level {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Avx512(token) => sweep_avx512(token, stage, scene, origin, queue, shadows, scratch, radiance),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Avx2(token) => sweep_avx2(token, stage, scene, origin, queue, shadows, scratch, radiance),
            _ => sweep_baseline(stage, scene, origin, queue, shadows, scratch, radiance),
        }
    }
}

#[inline(always)]
fn sweep<S: Stage>(
    stage: S,
    scene: &SceneView,
    &Origin { first, count, previous, order, first_slot }: &Origin,
    queue: &mut Queue,
    shadows: &mut [Shadows],
    scratch: &mut Scratch,
    radiance: &mut [Rgb],
) {
    assert!(count <= GROUP && first <= CAPACITY - count && !shadows.is_empty() && !radiance.is_empty());
    let count = if S::SELF_CONTAINED { count.next_multiple_of(VECTOR) } else { count };
    let (last_shadow, last_slot) = (shadows.len() as u32 - 1, radiance.len() as u32 - 1);
    let (queue, shadows) = (queue.as_mut_ptr().cast::<u32>(), shadows.as_mut_ptr().cast::<u32>());
    let (scratch, radiance) = (scratch.as_mut_ptr().cast::<u32>(), radiance.as_mut_ptr());
    for member in 0..count {
        let index = first + member;
        // SAFETY: by the assertion, `member` and `index` lie within their rows, spare lanes included, and the
        // remainder keeps the source within its row. Each store is borrowed whole, and one lane lives at a time.
        let mut lane = unsafe {
            Lane::new(LaneMemory {
                queue: queue.add(index),
                shadows: shadows.add(index),
                last_shadow,
                previous: previous.as_ptr().cast::<u32>().add(*order.get_unchecked(index) as usize % CAPACITY),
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
