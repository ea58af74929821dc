//! From a hit to the surface there.

use core::mem::offset_of;

use super::{stage, texture};
use crate::geometry::{Hit, Placement, Primitive, Ray, Vertex, triangle};
use crate::math::select;
use crate::wave::scratch::{CORNERS, HIT, LOCAL_RAY, OBJECT, PLACEMENT, PRIMITIVE, QUADRIC, RAY, SURFACE};
use crate::wave::{Column, Group, Lane};
use crate::{NONE, SceneView};

/// Sets `PRIMITIVE` and `OBJECT` from a hit.
#[inline(always)]
pub fn identify(scene: &SceneView, group: &mut impl Group, hit: Column<Hit>) {
    group.fetch(&scene.primitives, hit.field(offset_of!(Hit, primitive)), PRIMITIVE);
    group.fetch(&scene.objects, PRIMITIVE.field(offset_of!(Primitive, object)), OBJECT);
}

/// Sets those and `SURFACE` from `RAY` and `HIT`.
#[inline(always)]
pub fn find(scene: &SceneView, group: &mut impl Group) {
    identify(scene, group, HIT);
    for corner in 0..3 {
        group.fetch(
            &scene.vertices,
            corner_of_primitive(corner),
            CORNERS.field::<Vertex>(corner * size_of::<Vertex>()),
        );
    }
    let instanced = scene.instances.len() > 1;
    if instanced {
        group.fetch(&scene.placements, HIT.field(offset_of!(Hit, instance)), PLACEMENT);
        if scene.features.moving_instances {
            group.run(MoveInstance);
        }
        group.run(EnterInstance);
    } else {
        group.run(FindTriangle);
    }
    if !scene.quadrics.is_empty() && group.any(corner_of_primitive(1), NONE) {
        group.fetch(&scene.quadrics, corner_of_primitive(0), QUADRIC);
        if !instanced {
            group.run(StayInWorld);
        }
        group.run(FindQuadric);
    }
    if scene.features.solid_textures {
        group.run(texture::LocateSolid);
    }
    if scene.features.vertex_textures {
        group.run(texture::LocateVertices);
    }
    if instanced {
        group.run(LeaveInstance);
    }
}

#[inline(always)]
fn corner_of_primitive(corner: usize) -> Column<u32> {
    PRIMITIVE.field(offset_of!(Primitive, corners) + 4 * corner)
}

#[inline(always)]
fn find_triangle(lane: &mut Lane, ray: Column<Ray>) {
    let (distance, side) = (lane.get(HIT).distance, lane.get(OBJECT).side);
    lane.set(SURFACE, triangle::hit_surface(&lane.get(CORNERS), &lane.get(ray), distance, side));
}

stage!(
    fn FindTriangle(_: &SceneView, lane: &mut Lane) {
        find_triangle(lane, RAY);
    }
);

stage!(
    fn StayInWorld(_: &SceneView, lane: &mut Lane) {
        lane.set(LOCAL_RAY, lane.get(RAY));
    }
);

stage!(
    fn FindQuadric(_: &SceneView, lane: &mut Lane) {
        let surface = lane.get(QUADRIC).surface(&lane.get(LOCAL_RAY), lane.get(HIT).distance, lane.get(OBJECT).side);
        lane.set(SURFACE, select(lane.get(PRIMITIVE).quadric().is_some(), surface, lane.get(SURFACE)));
    }
);

stage!(
    fn MoveInstance(scene: &SceneView, lane: &mut Lane) {
        let motion = scene.instances.at(lane.get(HIT).instance).motion;
        let placement = Placement::or_nowhere(scene.pose(motion, lane.get(RAY).time));
        if !motion.is_empty() {
            lane.set(PLACEMENT, placement);
        }
    }
);

stage!(
    fn EnterInstance(_: &SceneView, lane: &mut Lane) {
        lane.set(LOCAL_RAY, lane.get(PLACEMENT).local_ray(&lane.get(RAY)));
        find_triangle(lane, LOCAL_RAY);
    }
);

stage!(
    fn LeaveInstance(_: &SceneView, lane: &mut Lane) {
        lane.set(SURFACE, lane.get(PLACEMENT).world_surface(&lane.get(SURFACE)));
    }
);
