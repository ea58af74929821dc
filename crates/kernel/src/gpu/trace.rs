//! Tracing a queue with threads that stay and take new rays (Aila and Laine 2009, "Understanding the Efficiency of
//! Ray Traversal on GPUs").

#![allow(unsafe_code)]

use core::mem::{MaybeUninit, offset_of};

use super::walk::{Stack, Walk};
use super::{Thread, Warp};
use crate::NONE;
use crate::geometry::{Hit, Ray};
use crate::integrator::View;
use crate::math::Vec3;
use crate::wave::{queue, shadow};

impl<W: Warp> Thread<'_, W> {
    /// Answers rays of the queue, or of the shadow queues, until none is left.
    /// Without `GENERAL`, the trees may hold only opaque triangles, and the view may not be that of traversal cost.
    #[inline(always)]
    pub fn trace<const SHADOW: bool, const GENERAL: bool>(&self) {
        let (warp, len) = (&self.warp, self.len());
        let total = if SHADOW { len * self.launch.scene.settings.shadow_rays } else { len };
        let mut stack: Stack = [MaybeUninit::uninit(); _];
        let mut walk = Walk::<SHADOW, GENERAL>::new(&Ray::new(Vec3::ZERO, Vec3::Z));
        let (mut number, mut busy, mut any_left, mut traced) = (0, false, true, 0);
        loop {
            // Taking rays stalls the whole warp, so it waits until a fair part of it is idle.
            let idle = warp.ballot(!busy);
            if any_left && 4 * idle.count_ones() >= warp.size() {
                let (first, own) = warp.enrol(idle, self.next_ray(SHADOW));
                any_left = first + idle.count_ones() < total;
                if !busy && own < total {
                    let ray = self.ray::<SHADOW>(own, len);
                    (number, busy, walk) = (own, ray.length > 0.0, Walk::new(&ray));
                    if !busy {
                        self.answer::<SHADOW>(number, len, walk.hit);
                    }
                }
                traced += (warp.ballot(busy) & idle).count_ones();
            } else if idle.count_ones() == warp.size() {
                break;
            }
            if busy && !walk.step(self.launch, &mut stack, || self.ray::<SHADOW>(number, len)) {
                let shows_cost = GENERAL && self.launch.scene.settings.view == View::TraversalCost;
                let distance = if shows_cost { walk.visits as f32 } else { walk.hit.distance };
                self.answer::<SHADOW>(number, len, Hit { distance, ..walk.hit });
                busy = false;
            }
        }
        if warp.lane() == 0 && traced > 0 {
            self.count_rays(traced);
        }
    }

    #[inline(always)]
    fn ray<const SHADOW: bool>(&self, number: u32, len: u32) -> Ray {
        let (layer, lane) = place::<SHADOW>(number, len);
        // SAFETY: the lane is in the queue, and no other thread has this ray.
        unsafe {
            self.with_lane(
                lane,
                #[inline(always)]
                |lane| if SHADOW { lane.get_shadow(layer, shadow::RAY) } else { lane.get(queue::RAY) },
            )
        }
    }

    #[inline(always)]
    fn answer<const SHADOW: bool>(&self, number: u32, len: u32, hit: Hit) {
        let (layer, lane) = place::<SHADOW>(number, len);
        // SAFETY: the lane is in the queue, and no other thread has this ray.
        unsafe {
            self.with_lane(
                lane,
                #[inline(always)]
                |mut lane| {
                    if !SHADOW {
                        lane.set(queue::HIT, hit);
                    } else if hit.primitive != NONE {
                        lane.set_shadow(layer, shadow::RAY.field(offset_of!(Ray, length)), 0.0_f32);
                    }
                },
            );
        }
    }
}

/// The shadow queue and the lane of the ray with this number.
#[inline(always)]
fn place<const SHADOW: bool>(number: u32, len: u32) -> (u32, u32) {
    if SHADOW && number >= len { (number / len.max(1), number % len.max(1)) } else { (0, number) }
}
