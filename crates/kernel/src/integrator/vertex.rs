//! The point at which a ray ends: on a surface, or in a medium.

use bytemuck::Zeroable;

use crate::SceneView;
use crate::geometry::Surface;
use crate::stage::{stage, surface};
use crate::wave::scratch::{HIT, RAY, SURFACE};
use crate::wave::{Class, Group, Lane};

/// Whether paths of this class scatter in a medium.
#[inline(always)]
pub(super) fn is_in_medium(scene: &SceneView, class: Class) -> bool {
    scene.features.media && class == Class::IN_MEDIUM
}

/// Sets `SURFACE`; on a surface, `PRIMITIVE` and `OBJECT` too.
#[inline(always)]
pub(super) fn locate(scene: &SceneView, class: Class, group: &mut impl Group) {
    if is_in_medium(scene, class) { group.run(Float) } else { surface::find(scene, group) }
}

stage!(
    fn Float(_: &SceneView, lane: &mut Lane) {
        let ray = lane.get(RAY);
        let position = ray.origin + ray.direction * lane.get(HIT).distance;
        lane.set(SURFACE, Surface { position, shading_normal: -ray.direction, ..Surface::zeroed() });
    }
);
