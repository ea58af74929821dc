//! Choosing a light by what it may give to a point (Conty Estevez and Kulla 2018, "Importance Sampling of Many Lights
//! with Adaptive Tree Splitting"). Angles are measured by their chords, which needs no trigonometry.

use bytemuck::{Pod, Zeroable};

use super::Receiver;
use crate::Table;
use crate::math::{ONE_BELOW, Vec3, clamp, max, min, select, sqrt, square};

/// Some lights, as they look from outside.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Cluster {
    /// The centre of a sphere around them.
    pub centre: Vec3,
    /// Its radius.
    pub radius: f32,
    /// The axis of a cone within which they shine fully.
    pub axis: Vec3,
    /// The chord of its half angle, from 0 to 2.
    pub spread: f32,
    /// One over the square of the chord beyond that in which they fade to nothing.
    pub fading: f32,
    /// Their intensity within the cone, on any scale that the whole tree shares; 0 if there are none.
    pub intensity: f32,
    /// Their node; or their one light, plus [`Cluster::LIGHT`].
    pub link: u32,
}

impl Cluster {
    /// Marks a link to a light.
    pub const LIGHT: u32 = 1 << 31;

    /// A guess at the light that reaches a point, and at the receiver's share of it. Both are positive.
    #[inline(always)]
    fn guess(&self, point: Vec3, receiver: impl Receiver) -> (f32, f32) {
        let offset = point - self.centre;
        let squared_distance = max(offset.length_squared(), 1e-30);
        let nearness = 1.0 / sqrt(squared_distance);
        let (leaving, extent) = (offset * nearness, self.radius * nearness);
        let beyond = max(sqrt((leaving - self.axis).length_squared()) - self.spread - extent, 0.0);
        let share = max(1.0 - square(beyond) * self.fading, 1e-7);
        let light = self.intensity * share / (squared_distance + 0.5 * square(self.radius));
        let least = if self.intensity > 0.0 { 1e-30 } else { 0.0 };
        (clamp(light, least, 1e30), receiver.share(leaving, extent))
    }
}

/// Up to four clusters.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(16))]
pub struct LightNode(pub [Cluster; 4]);

/// A walk down the tree.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Descent {
    /// Where it is, as a [`Cluster::link`].
    pub link: u32,
    /// What is left of the number that steers it.
    pub uniform: f32,
    /// The chance of its coming here.
    pub chance: f32,
    /// What that would be with no regard for the [`Receiver`]. A scattered ray has forgotten that when it meets the
    /// light, so both strategies are weighed by this.
    pub blind_chance: f32,
}

impl LightNode {
    #[inline(always)]
    fn guesses(&self, point: Vec3, receiver: impl Receiver) -> [(f32, f32); 4] {
        let [a, b, c, d] = &self.0;
        [a.guess(point, receiver), b.guess(point, receiver), c.guess(point, receiver), d.guess(point, receiver)]
    }

    /// Takes a walk that has come to this node one level further.
    #[inline(always)]
    pub fn descend(&self, walk: Descent, point: Vec3, receiver: impl Receiver) -> Descent {
        let guesses = self.guesses(point, receiver);
        let (mut total, mut blind_total) = (0.0, 0.0);
        for &(light, share) in &guesses {
            (total, blind_total) = (total + light * share, blind_total + light);
        }
        let (wanted, mut start) = (walk.uniform * total, 0.0);
        let (mut link, mut chosen_start, mut weight, mut blind_weight) = (0, 0.0, 0.0, 0.0);
        for (cluster, &(light, share)) in self.0.iter().zip(&guesses) {
            let is_reached = (start <= wanted) & (light > 0.0);
            if is_reached {
                (chosen_start, weight, blind_weight) = (start, light * share, light);
            }
            link = select(is_reached, cluster.link, link);
            start += light * share;
        }
        Descent {
            link,
            uniform: min((wanted - chosen_start) / weight, ONE_BELOW),
            chance: walk.chance * (weight / total),
            blind_chance: walk.blind_chance * (blind_weight / blind_total),
        }
    }
}

/// The lights that are not infinitely far away.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct LightTree<'a> {
    /// The root is the first.
    pub nodes: Table<'a, LightNode>,
    /// For each of those lights, which come first in their table, the branches that lead to it. The root's is in the
    /// lowest two bits.
    pub routes: Table<'a, u32>,
    /// The most nodes on a route, up to 16; 0 if the tree is not in use.
    pub levels: u32,
    /// The chance that the light is taken from the tree.
    pub share: f32,
}

impl LightTree<'_> {
    /// The [`Descent::blind_chance`] of one of its lights.
    #[inline(always)]
    pub fn blind_chance(&self, light: u32, point: Vec3) -> f32 {
        let (mut route, mut link, mut chance) = (*self.routes.at(light), 0, self.share);
        for _ in 0..self.levels {
            let node = self.nodes.at(link);
            let [(a, _), (b, _), (c, _), (d, _)] = node.guesses(point, Vec3::ZERO);
            let [even, odd] = select(route & 2 == 0, [a, b], [c, d]);
            let (weight, total) = (select(route & 1 == 0, even, odd), a + b + c + d);
            (link, route, chance) = (node.0[route as usize % 4].link, route / 4, chance * (weight / total));
            if link >= Cluster::LIGHT {
                break;
            }
        }
        chance
    }
}
