//! Meshes that change their shape: morph targets, then linear blend skinning.

use std::borrow::Cow;
use std::sync::Arc;

use glam::{DMat3, DMat4, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::curve::Curve;
use super::{Interpolation, Posture, Timed};
use crate::{Mesh, Object, Shape};

/// How a mesh changes its shape, before its object's transform: first by `targets`, then by `joints`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Deformation {
    /// Offsets that are added to the mesh, each times its weight.
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub targets: Arc<[MorphTarget]>,
    /// The targets' weights over time. Without any, all are 0.
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub keyframes: Arc<[WeightKeyframe]>,
    /// The numbers of those of the scene's joints that bend the mesh.
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub joints: Arc<[u32]>,
    /// Pairs of a place in `joints` and a weight: equally many for each vertex, one vertex after another. A vertex
    /// takes the weighted mean of its joints' moves, or stays if all its weights are 0.
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub influences: Arc<[(u32, f32)]>,
}

/// Offsets for some of a mesh's vertices.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct MorphTarget {
    /// The numbers of those vertices.
    pub vertices: Vec<u32>,
    /// What is added to the position of each.
    #[schemars(with = "Vec<[f32; 3]>")]
    pub positions: Vec<Vec3>,
    /// What is added to the normal of each, or nothing at all.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "Vec<[f32; 3]>")]
    pub normals: Vec<Vec3>,
}

/// The weights of morph targets at one moment.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct WeightKeyframe {
    /// The moment, in frames.
    pub frame: Option<f64>,
    /// The moment in seconds, instead.
    pub time: Option<f64>,
    /// The way on to the next keyframe; by default the animation's.
    pub interpolation: Option<Interpolation>,
    /// One for each target.
    pub weights: Vec<f32>,
}

impl Timed for WeightKeyframe {
    fn timing(&self) -> (Option<f64>, Option<f64>, Option<Interpolation>) {
        (self.frame, self.time, self.interpolation)
    }
}

impl Posture {
    /// The loaded mesh of a valid object, in the shape that it now has.
    pub fn mesh<'a>(&self, object: &'a Object) -> Option<Cow<'a, Mesh>> {
        let Shape::Mesh { mesh, .. } = &object.shape else { return None };
        let mesh = mesh.data.as_deref()?;
        Some(object.deformation.as_ref().map_or(Cow::Borrowed(mesh), |how| Cow::Owned(self.deform(mesh, how))))
    }

    /// The shape that a valid deformation now gives a mesh.
    pub fn deform(&self, rest: &Mesh, deformation: &Deformation) -> Mesh {
        let mut mesh = rest.clone();
        self.morph(&mut mesh, deformation);
        self.skin(&mut mesh, deformation);
        mesh
    }

    fn morph(&self, mesh: &mut Mesh, Deformation { targets, keyframes, .. }: &Deformation) {
        let curve = Curve::new(&self.animation, keyframes, self.animation.frame, |_, key| Some(&key.weights));
        let Some(curve) = curve else { return };
        for (number, target) in targets.iter().enumerate() {
            let weight = curve.number(|knot| curve.values[knot][number].into()) as f32;
            for (values, offsets) in [(&mut mesh.positions, &target.positions), (&mut mesh.normals, &target.normals)] {
                if weight != 0.0 && !values.is_empty() {
                    let moved = target.vertices.iter().zip(offsets);
                    moved.for_each(|(&vertex, &offset)| values[vertex as usize] += offset * weight);
                }
            }
        }
    }

    fn skin(&self, mesh: &mut Mesh, Deformation { joints, influences, .. }: &Deformation) {
        let each = influences.len() / mesh.positions.len().max(1);
        for (vertex, influences) in influences.chunks(each.max(1)).enumerate() {
            let (mut sum, mut total) = (DMat4::ZERO, 0.0);
            for &(place, weight) in influences.iter().filter(|(_, weight)| *weight > 0.0) {
                sum += DMat4::from(self.joint(Some(joints[place as usize]))) * f64::from(weight);
                total += f64::from(weight);
            }
            if total == 0.0 {
                continue;
            }
            let map = sum / total;
            mesh.positions[vertex] = map.transform_point3(mesh.positions[vertex].as_dvec3()).as_vec3();
            if let Some(normal) = mesh.normals.get_mut(vertex) {
                // Cofactors are the inverse transpose but for a factor, and exist where the blend is singular.
                let [x, y, z] = [map.x_axis, map.y_axis, map.z_axis].map(|axis| axis.truncate());
                let cofactors = DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y));
                let sign = if x.dot(cofactors.x_axis) < 0.0 { -1.0 } else { 1.0 };
                *normal = (cofactors * normal.as_dvec3() * sign).normalize_or_zero().as_vec3();
            }
        }
    }
}
