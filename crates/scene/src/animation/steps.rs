//! Interpolating transforms step by step, so that an angle goes through every value on its way.

use std::mem::{Discriminant, discriminant};

use glam::{DAffine3, DQuat, DVec3};

use super::curve::Curve;
use super::matrices;
use crate::Transform;
use crate::transform::Step;

pub fn blend(curve: &Curve<&Transform>) -> DAffine3 {
    if let [only] = curve.values[..] {
        return only.matrix();
    }
    let whole = || matrices::blend(curve, &curve.values.iter().map(|value| value.matrix()).collect::<Vec<_>>());
    let mut lists: Vec<&[Step]> = curve.values.iter().map(|value| value.steps()).collect();
    lists.sort_by_key(|list| std::cmp::Reverse(list.len()));
    let pattern = lists.iter().fold(Vec::new(), |pattern, list| merge(pattern, list));
    // A matrix or a look-at is a whole pose, which would go astray if it faded while other steps took over.
    let is_pose = |step: &&Step| matches!(step, Step::Matrix(_) | Step::LookAt { .. });
    if pattern.len() > lists[0].len() && pattern.iter().any(is_pose) {
        return whole();
    }
    let mut rests: Vec<_> = curve.values.iter().map(|value| value.steps().iter().peekable()).collect();
    let map = pattern.into_iter().fold(DAffine3::IDENTITY, |earlier, like| {
        let steps: Vec<_> = rests.iter_mut().map(|rest| rest.next_if(|step| kind(step) == kind(like))).collect();
        blend_steps(curve, like, &steps) * earlier
    });
    // A look-at may pass through its own target.
    if map.is_finite() { map } else { whole() }
}

fn kind(step: &Step) -> Discriminant<Step> {
    discriminant(step)
}

/// `pattern`, with steps put in so that the kinds of `list` occur in it in order.
fn merge<'a>(mut pattern: Vec<&'a Step>, list: &'a [Step]) -> Vec<&'a Step> {
    let mut place = 0;
    for step in list {
        match pattern[place..].iter().position(|known| kind(known) == kind(step)) {
            Some(skipped) => place += skipped,
            None => pattern.insert(place, step),
        }
        place += 1;
    }
    pattern
}

/// Blends steps of the kind of `like`. One that is missing changes nothing.
fn blend_steps<T>(curve: &Curve<T>, like: &Step, steps: &[Option<&Step>]) -> DAffine3 {
    let vector = |number: usize, neutral: DVec3| {
        let rows: Vec<_> = steps.iter().map(|step| step.map_or(neutral, |step| vectors(step)[number]).into()).collect();
        DVec3::from(curve.blend(&rows))
    };
    match like {
        Step::Translate(_) => DAffine3::from_translation(vector(0, DVec3::ZERO)),
        Step::Scale(_) => DAffine3::from_scale(vector(0, DVec3::ONE)),
        Step::Rotate { .. } | Step::RotateX(_) | Step::RotateY(_) | Step::RotateZ(_) => {
            DAffine3::from_quat(DQuat::from_scaled_axis(vector(0, DVec3::ZERO)))
        }
        Step::LookAt { .. } => {
            let (from, to, up) = (vector(0, DVec3::ZERO), vector(1, DVec3::Z), vector(2, DVec3::Y));
            Step::LookAt { from, to, up: Some(up).filter(|up| *up != DVec3::Y) }.matrix()
        }
        Step::Matrix(_) => {
            let maps: Vec<_> = steps.iter().map(|step| step.map_or(DAffine3::IDENTITY, Step::matrix)).collect();
            matrices::blend(curve, &maps)
        }
    }
}

/// The numbers of a step. Those of a rotation are its axis times its angle in radians.
fn vectors(step: &Step) -> [DVec3; 3] {
    let turn = |axis: DVec3, angle: f64| [axis.normalize() * angle.to_radians(); 3];
    match *step {
        Step::Translate(vector) | Step::Scale(vector) => [vector; 3],
        Step::Rotate { axis, angle } => turn(axis, angle),
        Step::RotateX(angle) => turn(DVec3::X, angle),
        Step::RotateY(angle) => turn(DVec3::Y, angle),
        Step::RotateZ(angle) => turn(DVec3::Z, angle),
        Step::LookAt { from, to, up } => [from, to, up.unwrap_or(DVec3::Y)],
        Step::Matrix(_) => unreachable!("matrices are blended whole"),
    }
}
