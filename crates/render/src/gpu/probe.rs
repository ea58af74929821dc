//! The GPU's tracer by itself, for the tests that try every tracer with single rays.

#![allow(unsafe_code)]

use bytemuck::{Pod, Zeroable};
use etendue_kernel::film::Batch;
use etendue_kernel::geometry::{Hit, Ray};
use etendue_kernel::gpu::{Counters, Launch, Thread, WaveMemory};
use etendue_kernel::round::Chore;
use etendue_kernel::wave::{Column, queue, shadow};

use super::Emulator;
use super::emulator::Member;
use super::layout::Layout;
use crate::TreeSummary;
use crate::compile::{Compiled, Host};

fn store(words: usize, column: Column<Ray>, rays: &[Ray]) -> Vec<u32> {
    let mut store = vec![0; words * rays.len()];
    for (lane, ray) in rays.iter().enumerate() {
        for (word, &bits) in bytemuck::cast_slice::<_, u32>(std::slice::from_ref(ray)).iter().enumerate() {
            store[(column.first_word() + word) * rays.len() + lane] = bits;
        }
    }
    store
}

fn read<T: Pod>(store: &[u32], column: Column<T>, lane: usize, lanes: usize) -> T {
    let words: Vec<u32> =
        (0..size_of::<T>() / 4).map(|word| store[(column.first_word() + word) * lanes + lane]).collect();
    bytemuck::pod_read_unaligned(bytemuck::cast_slice(&words))
}

/// Each ray's closest hit, and whether it is blocked as a shadow ray.
pub fn trace(scene: &Compiled, rays: &[Ray]) -> Vec<(Hit, bool)> {
    let layout = Layout::new(&scene.geometry, &mut TreeSummary::default()).unwrap();
    let (mut paths, mut shadows) = (store(queue::WORDS, queue::RAY, rays), store(shadow::WORDS, shadow::RAY, rays));
    let (capacity, null) = (rays.len() as u32, std::ptr::null_mut::<u32>());
    let batch = Batch { count: capacity, ..Batch::zeroed() };
    let mut counters = Counters::new(&batch, capacity);
    let wave = WaveMemory {
        queue: paths.as_mut_ptr(),
        shadows: shadows.as_mut_ptr(),
        counters: &raw mut counters,
        capacity,
        unsorted: null,
        members: null,
        radiance: null.cast(),
        sums: null.cast(),
    };
    let mut launch = Launch {
        scene: scene.view(&mut Host::default()),
        trees: layout.view(&mut Host::default()),
        wave,
        batch,
        chore: Chore::SumDigits,
    };
    launch.scene.settings.shadow_rays = 1;
    let tracers: [fn(&Thread<Member>); 2] = if layout.general {
        [|thread| thread.trace::<false, true>(), |thread| thread.trace::<true, true>()]
    } else {
        [|thread| thread.trace::<false, false>(), |thread| thread.trace::<true, false>()]
    };
    for tracer in tracers {
        // SAFETY: the emulator's memory is the host's, and a tracer uses only the buffers that are given.
        unsafe { Emulator::default().run(tracer, 1, &launch) };
    }
    let answer = |(lane, ray): (usize, &Ray)| {
        let left = read(&shadows, shadow::RAY, lane, rays.len()).length;
        (read(&paths, queue::HIT, lane, rays.len()), left == 0.0 && ray.length > 0.0)
    };
    rays.iter().enumerate().map(answer).collect()
}
