//! Meshes that get new vertices for each frame. Each is a group of its own, whose tree is then built again.

use std::sync::Arc;

use etendue_scene::{Deformation, Mesh, Shading, Shape};
use glam::DAffine3;
use rayon::prelude::*;

use super::geometry::{Source, too_far};
use super::{Geometry, mesh};
use crate::Error;
use crate::bvh::Bounds;

/// A mesh at rest, and all that makes its vertices of it.
pub struct Deforming {
    pub group: usize,
    first_vertex: usize,
    rest: Arc<Mesh>,
    deformation: Deformation,
    map: DAffine3,
    shading: Shading,
    flip_v: bool,
}

impl Geometry {
    pub(super) fn note_deforming(&mut self, sources: &[Source]) {
        let mut first_vertex = 0;
        for (group, objects) in self.groups.iter().map(|group| group.objects.clone()).enumerate() {
            for &Source { object, form, map } in &sources[objects] {
                if let Shape::Mesh { ref mesh, shading, flip_v, .. } = object.shape
                    && let (Some(rest), Some(deformation)) = (mesh.data.clone(), object.deformation.as_deref().cloned())
                {
                    self.deforming.push(Deforming { group, first_vertex, rest, deformation, map, shading, flip_v });
                }
                first_vertex += form.vertex_count();
            }
        }
    }

    /// Whether a group's triangles may differ from frame to frame.
    pub fn deforms(&self, group: usize) -> bool {
        self.deforming.binary_search_by_key(&group, |mesh| mesh.group).is_ok()
    }

    /// Gives the meshes the shapes of the skeleton's posture, and tells whether that changed any.
    pub(super) fn deform(&mut self) -> Result<bool, Error> {
        let shape = |mesh: &Deforming| {
            let shaped = self.skeleton.posture.deform(&mesh.rest, &mesh.deformation);
            let side = self.objects[self.groups[mesh.group].objects.start].side;
            let mut vertices = bytemuck::zeroed_vec(shaped.positions.len());
            mesh::place(&shaped, mesh.map, mesh.shading, mesh.flip_v, side, &mut vertices);
            vertices.iter().all(|vertex| vertex.position.is_finite()).then_some(vertices).ok_or_else(too_far)
        };
        let shapes = self.deforming.par_iter().map(shape).collect::<Result<Vec<_>, _>>()?;
        let mut changed = false;
        for (mesh, vertices) in self.deforming.iter().zip(shapes) {
            let place = &mut self.vertices[mesh.first_vertex..][..vertices.len()];
            changed |= place.iter().zip(&vertices).any(|(old, new)| old.position != new.position);
            place.copy_from_slice(&vertices);
            self.groups[mesh.group].bounds =
                self.items(mesh.group).map(|item| item.bounds()).reduce(|| Bounds::EMPTY, Bounds::union);
        }
        if changed {
            self.run_bounds.take();
        }
        Ok(changed)
    }
}
