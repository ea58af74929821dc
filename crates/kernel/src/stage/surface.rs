//! From a hit to the surface there.

use super::stage;
use crate::SceneView;
use crate::geometry::{Ray, triangle};
use crate::wave::scratch::{CORNERS, HIT, LOCAL_RAY, OWN_LIGHT, PART, PATH, PLACEMENT, RAY, SIDE, SURFACE};
use crate::wave::{Column, Group, Lane, queue};

stage! {
    /// Sets `RAY`, `PATH`, `HIT` and `PART` from the previous queue.
    pub Arrive |_, lane| {
        lane.set(RAY, lane.previous(queue::RAY));
        lane.set(PATH, lane.previous(queue::PATH));
        lane.set(HIT, lane.previous(queue::HIT));
        lane.set(PART, lane.previous(queue::PART));
    }
}

/// Sets `SURFACE` and `OWN_LIGHT` from `RAY` and `HIT`.
#[inline(always)]
pub fn find(scene: &SceneView, group: &mut impl Group) {
    let (instanced, has_quadrics) = (scene.instances.len() > 1, !scene.quadrics.is_empty());
    group.run(FetchTriangle);
    if instanced {
        group.run(FetchPlacement);
        group.run(EnterInstance);
    } else {
        group.run(FindTriangle);
    }
    if has_quadrics {
        group.run(FindQuadric(instanced));
    }
    if instanced {
        group.run(LeaveInstance);
    }
}

stage! {
    FetchTriangle |scene, lane| {
        let hit = lane.get(HIT);
        let primitive = scene.primitives.at(hit.primitive);
        lane.set(CORNERS, scene.corners(primitive));
        lane.set(SIDE, scene.objects.at(primitive.object).side);
        lane.set(OWN_LIGHT, scene.light_of(hit.primitive, hit.instance));
    }
}

#[inline(always)]
fn find_triangle(lane: &mut Lane, ray: Column<Ray>) {
    let surface = triangle::hit_surface(&lane.get(CORNERS), &lane.get(ray), lane.get(HIT).distance, lane.get(SIDE));
    lane.set(SURFACE, surface);
}

stage!(FindTriangle | _, lane | { find_triangle(lane, RAY) });

stage! {
    FindQuadric(instanced: bool) |scene, lane| {
        let hit = lane.get(HIT);
        if let Some(quadric) = scene.primitives.at(hit.primitive).quadric() {
            let ray = if instanced { lane.get(LOCAL_RAY) } else { lane.get(RAY) };
            lane.set(SURFACE, scene.quadrics.at(quadric).surface(&ray, hit.distance, lane.get(SIDE)));
        }
    }
}

stage!(FetchPlacement | scene, lane | { lane.set(PLACEMENT, scene.placement(lane.get(HIT).instance)) });

stage! {
    EnterInstance |_, lane| {
        lane.set(LOCAL_RAY, lane.get(PLACEMENT).local_ray(&lane.get(RAY)));
        find_triangle(lane, LOCAL_RAY);
    }
}

stage!(LeaveInstance | _, lane | { lane.set(SURFACE, lane.get(PLACEMENT).world_surface(&lane.get(SURFACE))) });
