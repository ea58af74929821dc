//! What moves while the shutter is open.
//!
//! A motion is a run of sweeps that share the exposure evenly. Within a sweep, the state goes linearly from one value
//! to another; the compiler makes them short enough to follow a curve or a turn. A run of none is no motion.

use crate::camera::Camera;
use crate::geometry::Placement;
use crate::math::{Affine, Frame, truncate};
use crate::{SceneView, Span, Table};

/// The states at the start and the end of a part of the exposure.
pub type Sweep<T> = [T; 2];

/// The sweep of a motion that `time` falls in, and how far through it that is.
#[inline(always)]
fn locate<'a, T>(sweeps: &Table<'a, Sweep<T>>, motion: Span, time: f32) -> (&'a Sweep<T>, f32) {
    let place = time * motion.count as i32 as f32;
    let step = (truncate(place) as u32).min(motion.count.wrapping_sub(1));
    (sweeps.at(motion.first.wrapping_add(step)), place - step as i32 as f32)
}

impl SceneView<'_> {
    /// The map that a motion has reached at a ray's time. It may flatten or mirror.
    #[inline(always)]
    pub fn pose(&self, motion: Span, time: f32) -> Affine {
        let ([start, end], share) = locate(&self.sweeps, motion, time);
        start.lerp(end, share)
    }

    /// The camera at a ray's time, if [`SceneView::camera_sweeps`] is not empty.
    #[inline(always)]
    pub fn moving_camera(&self, time: f32) -> Camera {
        let ([start, end], share) =
            locate(&self.camera_sweeps, Span { first: 0, count: self.camera_sweeps.len() }, time);
        let lerp = |start: f32, end: f32| start + (end - start) * share;
        Camera {
            placement: Placement::new(start.placement.to_world.lerp(&end.placement.to_world, share)),
            corner: start.corner + (end.corner - start.corner) * share,
            pixel: start.pixel + (end.pixel - start.pixel) * share,
            aperture_radius: lerp(start.aperture_radius, end.aperture_radius),
            focus_distance: lerp(start.focus_distance, end.focus_distance),
            ..self.camera
        }
    }

    /// The axes that the environment's directions refer to at a ray's time, if it has a motion.
    #[inline(always)]
    pub fn sky_turn(&self, time: f32) -> Frame {
        self.pose(self.sky_motion, time).turn()
    }
}
