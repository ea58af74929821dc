//! From keyframes to the sweeps that follow them while the shutter is open.

use std::sync::Arc;

use etendue_kernel::Span;
use etendue_kernel::math::Affine;
use etendue_kernel::motion::Sweep;
use etendue_scene::{Animation, Joint, Keyframe, Posture};
use glam::{DAffine3, DMat3, DVec3};
use rayon::prelude::*;

use super::shapes::is_invertible;
use super::single_precision;
use crate::bvh::Bounds;

/// How far a sweep may stray from the true motion, as a share of the size of what moves.
const TOLERANCE: f64 = 2e-4;
/// The most sweeps in one motion.
pub const MOST_SWEEPS: usize = 256;
/// Where very many things move, each gets fewer sweeps, so that all have about this many.
const MOST_IN_ALL: usize = 1 << 22;

/// The state of something at one moment.
pub struct Sample<T, const N: usize> {
    pub state: T,
    /// Points that the kernel's blend of two states moves in straight lines.
    pub marks: [DVec3; N],
    /// The length against which their errors are measured.
    pub size: f64,
}

/// The fewest sweeps, by doubling, that follow a motion; none if nothing moves. It may turn sharply at `key_frames`.
pub fn follow<T: Copy, const N: usize>(
    animation: &Animation,
    key_frames: &[f64],
    most: usize,
    at: impl Fn(f64) -> Sample<T, N>,
) -> Vec<Sweep<T>> {
    let farthest = |a: &[DVec3; N], b: &[DVec3; N]| a.iter().zip(b).map(|(a, b)| a.distance(*b)).fold(0.0, f64::max);
    let (mut sweeps, mut count) = (Vec::new(), 1);
    while sweeps.len() < count && animation.frame + animation.shutter > animation.frame {
        let edge = |step: usize| animation.frame + animation.shutter * step as f64 / count as f64;
        let (opens, closes) = (edge(sweeps.len()), edge(sweeps.len() + 1));
        // A jump at the very end belongs to what comes after.
        let (start, end) = (at(opens), at(closes.next_down().max(opens)));
        let stray = |frame: f64| {
            let (share, truth) = ((frame - opens) / (closes - opens), at(frame));
            let blend = std::array::from_fn(|n| start.marks[n].lerp(end.marks[n], share));
            Some(farthest(&blend, &truth.marks)).filter(|&error| error > TOLERANCE * truth.size.max(start.size))
        };
        // No number of whole turns brings all three of these shares back to the start.
        let probes = [0.211_324_865, 0.5, 0.809_016_994].map(|share| opens + (closes - opens) * share);
        let keys = key_frames.iter().copied().filter(|frame| (opens..closes).contains(frame));
        let (error, travel) =
            (probes.into_iter().chain(keys).filter_map(stray).reduce(f64::max), farthest(&start.marks, &end.marks));
        match error {
            None if count == 1 && travel == 0.0 => break,
            Some(_) if 2 * count <= most => (sweeps, count) = (Vec::new(), 2 * count),
            // A blend across a jump would show places where the thing never is.
            Some(error) if error > 0.1 * travel => sweeps.push([at(probes[1]).state; 2]),
            _ => sweeps.push([start.state, end.state]),
        }
    }
    sweeps
}

/// Moves that apply one after another.
#[derive(Clone)]
pub struct Route {
    /// Each a fixed map, then keyframes.
    pub links: Vec<(DAffine3, Arc<[Keyframe]>)>,
    /// The joint whose move applies last.
    pub joint: Option<u32>,
}

/// A scene's joints, and where they are as the shutter opens.
#[derive(Default)]
pub struct Skeleton {
    joints: Vec<Joint>,
    pub posture: Posture,
}

/// Where a [`Route`] has led in one picture.
#[derive(Clone, Copy, PartialEq)]
pub struct Pose {
    /// As the shutter opens.
    pub map: Affine,
    pub motion: Span,
}

impl Route {
    pub fn of(keyframes: &[Keyframe]) -> Self {
        Self { links: vec![(DAffine3::IDENTITY, keyframes.into())], joint: None }
    }

    /// The move of the links.
    fn at(&self, animation: &Animation, frame: f64) -> DAffine3 {
        let apply = |earlier, (fixed, keyframes): &(DAffine3, Arc<[Keyframe]>)| {
            animation.matrix(keyframes, frame) * *fixed * earlier
        };
        self.links.iter().fold(DAffine3::IDENTITY, apply)
    }

    fn sweeps(&self, joints: &[Joint], animation: &Animation, bounds: Bounds, most: usize) -> Vec<Sweep<Affine>> {
        let (centre, radius) = (bounds.middle().as_dvec3() / 2.0, bounds.size().as_dvec3().length() / 2.0);
        let points = [DVec3::ZERO, DVec3::X, DVec3::Y, DVec3::Z].map(|offset| centre + offset * radius);
        let chain = || Joint::chain(joints, self.joint);
        let keys = self.links.iter().map(|(_, keys)| &keys[..]).chain(chain().map(|joint| &joint.keyframes[..]));
        let keys: Vec<f64> = keys.flat_map(|keys| animation.frames_in_shutter(keys)).collect();
        follow(animation, &keys, most, |frame| {
            let map = chain().fold(self.at(animation, frame), |map, joint| joint.matrix(animation, frame) * map);
            let marks = points.map(|point| map.transform_point3(point));
            let size = marks.iter().map(|mark| mark.distance(marks[0])).fold(0.0, f64::max);
            Sample { state: thickened(map), marks, size }
        })
    }
}

/// [`Skeleton::pose`], for routes without joints.
pub fn pose(routes: &[(&Route, Bounds)], animation: &Animation, sweeps: &mut Vec<Sweep<Affine>>) -> Vec<Pose> {
    Skeleton::default().pose(routes, animation, sweeps)
}

impl Skeleton {
    pub fn new(joints: &[Joint]) -> Self {
        Self { joints: joints.to_vec(), posture: Posture::default() }
    }

    pub fn set_frame(&mut self, animation: &Animation) {
        self.posture = Posture::new(&self.joints, animation);
    }

    /// Poses things that each lie within a box before their route moves them, and adds their motions to `sweeps`.
    pub fn pose(
        &self,
        routes: &[(&Route, Bounds)],
        animation: &Animation,
        sweeps: &mut Vec<Sweep<Affine>>,
    ) -> Vec<Pose> {
        let most = (MOST_IN_ALL / routes.len().max(1)).clamp(4, MOST_SWEEPS);
        let follow = |&(route, bounds): &(&Route, Bounds)| {
            let is_sharp = bounds.is_empty() || animation.shutter == 0.0;
            let motion = if is_sharp { Vec::new() } else { route.sweeps(&self.joints, animation, bounds, most) };
            (thickened(self.posture.joint(route.joint) * route.at(animation, animation.frame)), motion)
        };
        let keep = |(map, own): (Affine, Vec<_>)| {
            let motion = Span { first: sweeps.len() as u32, count: own.len() as u32 };
            sweeps.extend(own);
            Pose { map, motion }
        };
        routes.par_iter().map(follow).collect::<Vec<_>>().into_iter().map(keep).collect()
    }
}

impl Pose {
    /// The maps between which it goes in straight lines.
    pub fn maps<'a>(&'a self, sweeps: &'a [Sweep<Affine>]) -> &'a [Affine] {
        let own = &sweeps[self.motion.first as usize..][..self.motion.count as usize];
        if own.is_empty() { std::slice::from_ref(&self.map) } else { own.as_flattened() }
    }
}

/// Rays cannot be taken into a space that is pressed flat, so such a map gets a slight thickness.
fn thickened(mut map: DAffine3) -> Affine {
    if !is_invertible(&map) {
        // These are the normal of the plane, times the direction that is lost, times the factor on areas.
        let (x, y, z) = (map.x_axis, map.y_axis, map.z_axis);
        let cofactors = DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y));
        let area = cofactors.to_cols_array().into_iter().fold(0.0, f64::hypot);
        if area > 0.0 {
            map.matrix3 += cofactors * (1e-4 / area.sqrt());
        }
    }
    single_precision(map)
}
