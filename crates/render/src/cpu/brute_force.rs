//! No acceleration: each ray is tested against everything.

use etendue_kernel::SceneView;
use etendue_kernel::geometry::triangle::{Sheared, rotated};
use rayon::prelude::*;

use super::search::Search;
use crate::TreeSummary;
use crate::bvh::ItemKind;
use crate::bvh::Reference;
use crate::compile::Geometry;
use crate::kdtree::TEST_COST;

/// What each group holds.
pub struct Lists(Vec<Vec<Reference>>);

impl Lists {
    pub fn new(geometry: &Geometry, summary: &mut TreeSummary) -> Self {
        let list = |group| geometry.items(group).map(|item| Reference::to(&item)).collect();
        let lists: Vec<Vec<_>> = (0..geometry.groups.len()).map(list).collect();
        *summary = TreeSummary {
            kind: "none",
            leaves: lists.len() as u64,
            sah_cost: f64::from(TEST_COST) * lists[0].len() as f64,
            bytes: lists.iter().map(|list| size_of_val(&list[..]) as u64).sum(),
            ..TreeSummary::default()
        };
        Self(lists)
    }

    pub fn search(&self, scene: &SceneView, search: &mut Search) {
        let (sheared, axis) = Sheared::new(search.ray.origin, search.ray.direction);
        for &item in &self.0[search.group(scene)] {
            search.steps = search.steps.saturating_add(1);
            if item.is(ItemKind::Quadric) {
                search.test_quadric(scene, item.index());
            } else if item.is(ItemKind::Instance) {
                let mut inner = search.enter(scene, item.index());
                self.search(scene, &mut inner);
                search.leave(&inner);
            } else {
                let corners = scene.corners(scene.primitives.at(item.index())).map(|corner| corner.position);
                let distance = sheared.distance(corners.map(|corner| rotated(corner, axis)));
                if distance > 0.0 {
                    search.cross(scene, item, corners, distance);
                }
            }
            if search.is_over() {
                break;
            }
        }
    }
}
