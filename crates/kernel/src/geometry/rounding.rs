//! Makes a coarse mesh pass for the round surface that its normals describe, to one viewer.
//!
//! Rays that skim a face or go under it start above it, as in Cycles and in Hanika 2021, "Hacking the Shadow
//! Terminator". Those lift them along the normal, which may be through a wall. Here they go back along the viewer's own
//! ray, which is known to be free.

use bytemuck::{Pod, Zeroable};

use super::{Surface, Vertex, triangle};
use crate::math::{Direction, Vec3, clamp, max, min, sqrt};

/// Rays are lifted below this cosine with their face, which is Cycles' default.
const SKIMMING: f32 = 0.1;

/// A point of a smooth triangle as one viewer sees it. All zeros change nothing.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Rounding {
    /// The true normal, on the viewer's side.
    normal: Vec3,
    /// The shading normal on that side, turned to face the viewer.
    shading_normal: Vec3,
    /// 1 if it had to be turned, else 0.
    is_turned: u32,
    /// The cosine with `normal` below which rays are lifted.
    skimming: f32,
}

impl Rounding {
    /// Only an `opaque` surface lifts rays; light reaches the others through their faces.
    #[inline(always)]
    pub fn new([a, b, c]: &[Vertex; 3], surface: &Surface, view: Vec3, opaque: bool) -> Self {
        let side = 1.0_f32.copysign(surface.normal.dot(view));
        let (normal, smooth) = (surface.normal * side, surface.shading_normal * side);
        // Above a half, a mirror sends the view out of the face, as Cycles' `ensure_valid_specular_reflection` has it.
        // Glass gets the least turn that will do, since a ray that it bends too little may never get out again.
        let least_cosine = min(if opaque { 0.6 } else { 0.05 } * normal.dot(view), SKIMMING);
        let shortfall = least_cosine - smooth.dot(view);
        let apart = |one: &Vertex, other: &Vertex| one.normal.distance_squared(other.normal);
        // The finer the mesh, the fewer rays need it.
        let bend = sqrt(max(max(apart(a, b), apart(b, c)), apart(c, a)));
        Self {
            normal,
            shading_normal: if shortfall > 0.0 { (smooth + view * shortfall).unit() } else { smooth },
            is_turned: u32::from(shortfall > 0.0),
            skimming: if opaque { min(bend, SKIMMING) } else { -2.0 },
        }
    }

    /// The shading normal of the surface for this viewer, on its front.
    #[inline(always)]
    pub fn shading_normal(&self, surface: &Surface) -> Vec3 {
        self.shading_normal * 1.0_f32.copysign(self.normal.dot(surface.normal))
    }

    /// How far back along `view` a ray must start to clear the triangle in any direction above the shading normal.
    /// It is less, down to 0, where the surface is flat or hollow, and never more than the way to a corner.
    #[inline(always)]
    pub fn retreat(&self, corners: &[Vertex; 3], surface: &Surface, view: Vec3) -> f32 {
        let ([a, b, c], weights) = (corners, triangle::weights_at(corners, surface));
        let (to_a, to_b, to_c) =
            (a.position - surface.position, b.position - surface.position, c.position - surface.position);
        let side = self.normal.dot(surface.normal);
        let below = |corner: &Vertex, offset: Vec3| max(side * corner.normal.dot(offset), 0.0);
        // Hanika's height: the blend of the depths under the corners' tangent planes.
        let bulge =
            below(a, to_a) * (1.0 - weights.x - weights.y) + below(b, to_b) * weights.x + below(c, to_c) * weights.y;
        let up = self.shading_normal;
        let highest = max(max(up.dot(to_a), up.dot(to_b)), up.dot(to_c));
        let farthest = sqrt(max(max(to_a.length_squared(), to_b.length_squared()), to_c.length_squared()));
        let retreat = min(highest, 2.0 * bulge) / up.dot(view);
        if retreat > 0.0 { min(retreat, farthest) } else { 0.0 }
    }

    /// Whether a ray that leaves in this direction is lifted.
    #[inline(always)]
    pub fn lifts(&self, direction: Vec3) -> bool {
        (self.shading_normal.dot(direction) > 0.0) & (self.normal.dot(direction) < self.skimming)
    }

    /// Where it then starts, if the whole lift is `step`. That fades in, so that shadows have no seam.
    #[inline(always)]
    pub fn origin(&self, surface: &Surface, step: Vec3, direction: Vec3) -> Vec3 {
        let share = clamp(1.0 - self.normal.dot(direction) / max(self.skimming, 1e-10), 0.0, 1.0);
        surface.origin_towards(self.normal) + step * share
    }

    /// The direction or its mirror image in the face, whichever is on the viewer's side if it `reflects`, else beyond.
    #[inline(always)]
    pub fn folded(&self, direction: Vec3, reflects: bool) -> Vec3 {
        let height = self.normal.dot(direction);
        if (height > 0.0) == reflects { direction } else { direction - self.normal * (2.0 * height) }
    }

    /// Whether the light from a direction is not that of the plain mesh.
    #[inline(always)]
    pub fn alters(&self, direction: Vec3) -> bool {
        (self.is_turned != 0) | self.lifts(direction)
    }
}
