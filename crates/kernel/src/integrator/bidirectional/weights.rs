//! The weights of bidirectional strategies, in the recursive form of Georgiev 2012, "Implementing Vertex Connection and
//! Merging", whose equations are cited.
//!
//! Densities here are stand-ins, which need only be the same whichever strategy asks. They leave out transmittance,
//! Russian roulette and the choice among a material's parts, and a delta counts as 1 in both directions.
//! Areas are in any one unit; the scene's size keeps their squares within range.

use bytemuck::{Pod, Zeroable};

use crate::integrator::Heuristic;
use crate::math::{clamp, min};

/// The strategies that would have made more of a subpath from the other end, over the one that made it.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Rivals {
    /// The one that connects across the last edge: Georgiev's dVCM.
    pub link: f32,
    /// Those further back, but for the density of turning back along that edge: dVC. His dVM is a multiple of it.
    pub rest: f32,
}

/// Weighs strategies by a heuristic. In all its methods, `merge` is the area of a search at the vertex times the
/// number of light paths, and `reverse_pdf` is the solid-angle density of turning back there.
#[derive(Clone, Copy, Debug)]
pub struct Scales {
    /// The heuristic.
    pub heuristic: Heuristic,
    /// How often a connection between two inner vertices is tried.
    pub connections: f32,
}

/// A product that stays finite, so that a later factor of 0 still gives 0.
#[inline(always)]
fn times(a: f32, b: f32) -> f32 {
    min(a * b, 1e30)
}

impl Scales {
    /// A ratio of densities, to the heuristic's power.
    #[inline(always)]
    fn raised(self, ratio: f32) -> f32 {
        let ratio = clamp(ratio, 0.0, 1e15);
        let powered = if self.heuristic == Heuristic::Balance { ratio } else { ratio * ratio };
        if self.heuristic == Heuristic::Uniform { f32::from(ratio > 0.0) } else { powered }
    }

    /// At the vertex after an end (equations 31 to 33). `joining` is the density of sampling that end from here, and
    /// `meeting` 1 if a ray can meet it, each over the density of its rays for a unit area that faces them here.
    #[inline(always)]
    pub fn first(self, joining: f32, meeting: f32, cosine: f32) -> Rivals {
        Rivals { link: self.raised(joining / cosine), rest: self.raised(meeting / cosine) }
    }

    /// As a ray leaves a vertex (equations 34 to 36, 53 and 54).
    #[inline(always)]
    pub fn leaving(self, rivals: Rivals, merge: f32, pdf: f32, reverse_pdf: f32, cosine: f32) -> Rivals {
        let spread = times(self.raised(cosine / pdf), self.behind(rivals, merge, reverse_pdf));
        let rest = if pdf == f32::INFINITY { times(self.raised(cosine), rivals.rest) } else { spread };
        Rivals { link: self.raised(self.connections / pdf), rest }
    }

    /// As that ray arrives at the next.
    #[inline(always)]
    pub fn arriving(self, leaving: Rivals, squared_distance: f32, cosine: f32) -> Rivals {
        let link = times(leaving.link, self.raised(squared_distance / cosine));
        Rivals { link, rest: times(leaving.rest, self.raised(1.0 / cosine)) }
    }

    /// All rivals of a vertex, but for the density by area with which the other side would have sampled it.
    #[inline(always)]
    fn behind(self, rivals: Rivals, merge: f32, reverse_pdf: f32) -> f32 {
        self.raised(merge) + rivals.link + times(rivals.rest, self.raised(reverse_pdf))
    }

    /// The rivals on one side of a connection over that strategy, given that density over the strategy's count
    /// (equations 40 and 41).
    #[inline(always)]
    pub fn side(self, rivals: Rivals, merge: f32, reverse_pdf: f32, pdf_area: f32) -> f32 {
        times(self.raised(pdf_area), self.behind(rivals, merge, reverse_pdf))
    }

    /// The same for one side of a merge (equations 38 and 39).
    #[inline(always)]
    pub fn merged_side(self, rivals: Rivals, merge: f32, reverse_pdf: f32) -> f32 {
        times(self.raised(1.0 / merge), self.behind(rivals, 0.0, reverse_pdf))
    }

    /// The weight of a strategy with these two sides (equation 37).
    #[inline(always)]
    pub fn weight(light_side: f32, camera_side: f32) -> f32 {
        1.0 / (1.0 + light_side + camera_side)
    }

    /// The weight of a light sample (equations 44 and 45). `meeting_pdf` is the solid-angle density of a scattered
    /// ray meeting the light.
    #[inline(always)]
    pub fn light_sample(self, light_pdf: f32, meeting_pdf: f32, camera_side: f32) -> f32 {
        Self::weight(self.raised(meeting_pdf / light_pdf), camera_side)
    }

    /// The weight of a camera ray that meets a light, given its rivals as it left (equations 42 and 43).
    /// `ray_density` is that of the light's rays, for a unit area and solid angle that face them.
    #[inline(always)]
    pub fn found(self, leaving: Rivals, pdf: f32, light_pdf: f32, ray_density: f32) -> f32 {
        Self::weight(self.raised(light_pdf / pdf), times(self.raised(ray_density), leaving.rest))
    }
}
