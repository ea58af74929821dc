//! Moving a light with its instance or its keyframes.

use super::{Light, LightKind};
use crate::SceneView;
use crate::geometry::{Placement, ROUNDING};
use crate::math::{Affine, Direction, Frame, Rgb, Vec3, max};

impl Light {
    /// This light of a group's surface, in one of the group's instances.
    #[inline(always)]
    pub fn placed(&self, map: &Affine) -> Self {
        let to_world = map.after(&self.to_world);
        let (Affine { x, y, z, origin }, is_flat) = (to_world.abs(), self.kind.is_in(LightKind::FLAT));
        let reach = x + y + z + origin + map.origin.abs();
        // A sliver's plane is not known as well as its corners are.
        let normal = to_world.x.cross(to_world.y).unit_or(Vec3::Z);
        let tilt = 4.0 * (normal.dot(to_world.x).abs() + normal.dot(to_world.y).abs());
        let flat_error = tilt + 32.0 * ROUNDING * normal.abs().dot(reach);
        let error = if is_flat { flat_error } else { 32.0 * ROUNDING * max(max(reach.x, reach.y), reach.z) };
        let side = if is_flat & (map.determinant() < 0.0) { -self.side } else { self.side };
        Self { to_world, side, error, ..*self }
    }

    /// This light under any map. One that has a surface is dark where rays cannot meet it.
    #[inline(always)]
    pub fn posed(&self, map: &Affine) -> Self {
        let is_met = Placement::can_enter(map);
        let lamp = self.placed(&if is_met { *map } else { Affine::IDENTITY });
        // The axes of a light without a surface hold its angles, so they only turn.
        let (own, mapped) = (&self.to_world, map.after(&self.to_world));
        let axes = Frame::along(mapped.z.unit_or(own.z), mapped.x);
        let (x, y) = (axes.tangent * own.x.norm(), axes.bitangent * own.y.norm());
        let source = Affine { x, y, z: axes.normal, origin: mapped.origin };
        let is_source = self.kind.is_in(LightKind::DELTA);
        Self {
            to_world: if is_source { source } else { lamp.to_world },
            color: if is_source | is_met { self.color } else { Rgb::BLACK },
            ..lamp
        }
    }
}

impl SceneView<'_> {
    /// A light as it is at a ray's time.
    #[inline(always)]
    pub fn light_when(&self, light: &Light, time: f32) -> Light {
        let is_still = !self.features.moving_lights || light.motion.is_empty();
        if is_still { *light } else { light.posed(&self.pose(light.motion, time)) }
    }
}
