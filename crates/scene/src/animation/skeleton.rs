//! Joints: spaces that move, one within another.

use glam::DAffine3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Animation, Keyframe};
use crate::{Instance, Transform};

/// A space that carries instances, bends meshes, and takes its children along.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Joint {
    /// The number of an earlier joint, whose move applies after this one's own.
    pub parent: Option<u32>,
    /// Any affine map.
    #[serde(skip_serializing_if = "Transform::is_empty")]
    pub transform: Transform,
    /// Moves that apply after `transform`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub keyframes: Vec<Keyframe>,
}

impl Joint {
    /// The map into its parent's space at `frame`.
    pub fn matrix(&self, animation: &Animation, frame: f64) -> DAffine3 {
        animation.matrix(&self.keyframes, frame) * self.transform.matrix()
    }

    /// Joint `number` of `joints`, then its parent, and so on.
    pub fn chain(joints: &[Self], number: Option<u32>) -> impl Iterator<Item = &Self> {
        let joint = |number: Option<u32>| joints.get(number? as usize);
        std::iter::successors(joint(number), move |child| joint(child.parent)).take(joints.len())
    }
}

/// Where all joints are at one frame.
#[derive(Clone, Debug, Default)]
pub struct Posture {
    pub(super) animation: Animation,
    matrices: Vec<DAffine3>,
}

impl Posture {
    /// That of the animation's frame.
    pub fn new(joints: &[Joint], animation: &Animation) -> Self {
        let mut posture = Self { animation: *animation, matrices: Vec::with_capacity(joints.len()) };
        for joint in joints {
            posture.matrices.push(posture.joint(joint.parent) * joint.matrix(animation, animation.frame));
        }
        posture
    }

    /// The whole move of a joint. Without one, nothing moves.
    pub fn joint(&self, number: Option<u32>) -> DAffine3 {
        number.and_then(|number| self.matrices.get(number as usize)).copied().unwrap_or_default()
    }

    /// From the space of an instance's group to the world.
    pub fn instance(&self, instance: &Instance) -> DAffine3 {
        let moves = self.animation.matrix(&instance.keyframes, self.animation.frame);
        self.joint(instance.joint) * moves * instance.transform.matrix()
    }
}
