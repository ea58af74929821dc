//! Joints, and meshes that change their shape.

use super::{Check, Validator, each, number, require};
use crate::key::Within;
use crate::{Deformation, Invalid, Joint, MorphTarget, Shape};

/// The most joints that lie one within another.
pub const MAX_JOINT_DEPTH: usize = 1024;

impl Validator<'_> {
    pub(super) fn joints(&self) -> Check {
        let mut depths: Vec<usize> = Vec::new();
        let mut joint = |joint: &Joint| {
            let above = joint.parent.map_or(Some(0), |parent| depths.get(parent as usize).copied());
            let above = above.ok_or_else(|| Invalid::new("must be the number of an earlier joint")).and_then(|above| {
                require(above < MAX_JOINT_DEPTH, || format!("joints nest at most {MAX_JOINT_DEPTH} deep"))?;
                Ok(above)
            });
            depths.push(above.within("parent")? + 1);
            number::transform(&joint.transform).within("transform")?;
            self.moves(&joint.keyframes, number::transform)
        };
        self.scene.joints.iter().enumerate().try_for_each(|(number, each)| joint(each).within(number))
    }

    pub(super) fn joint(&self, number: u32) -> Check {
        index("joint", number, self.scene.joints.len())
    }

    pub(super) fn deformation(&self, deformation: &Deformation, shape: &Shape) -> Check {
        let Shape::Mesh { mesh, .. } = shape else { return Err(Invalid::new("only a mesh can deform")) };
        let vertices = mesh.data.as_ref().map_or(0, |mesh| mesh.positions.len());
        let Deformation { targets, keyframes, joints, influences } = deformation;
        each(targets, |each| target(each, vertices)).within("targets")?;
        self.keyframes(keyframes, |keyframe| {
            let (count, wanted) = (keyframe.weights.len(), targets.len());
            require(count == wanted, || format!("there are {count} for {wanted} targets"))
                .and(number::finite(&keyframe.weights))
                .within("weights")
        })?;
        each(joints, |&joint| self.joint(joint)).within("joints")?;
        require(influences.len().is_multiple_of(vertices), || {
            format!("there are {}, which is not equally many for each of {vertices} vertices", influences.len())
        })
        .and_then(|()| {
            each(influences, |&(place, weight)| index("joint", place, joints.len()).and(number::not_negative(weight)))
        })
        .within("influences")
    }
}

fn target(target: &MorphTarget, vertices: usize) -> Check {
    each(&target.vertices, |&vertex| index("vertex", vertex, vertices)).within("vertices")?;
    let listed = target.vertices.len();
    for (key, offsets, is_optional) in [("positions", &target.positions, false), ("normals", &target.normals, true)] {
        let count = offsets.len();
        require(count == listed || (is_optional && count == 0), || format!("there are {count} for {listed} vertices"))
            .and_then(|()| each(offsets, |offset| number::point(*offset)))
            .within(key)?;
    }
    Ok(())
}

fn index(kind: &str, number: u32, count: usize) -> Check {
    require((number as usize) < count, || format!("names {kind} {number}, but there are {count}, counted from 0"))
}
