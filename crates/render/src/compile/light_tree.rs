//! Builds the kernel's tree of lights, by the surface area and orientation heuristic of Conty Estevez and Kulla 2018.

use std::f32::consts::{SQRT_2, TAU};

use bytemuck::Zeroable;
use etendue_kernel::light::{Cluster, LightKind, LightNode, LightTree};
use glam::{Vec3, Vec3A};
use rayon::prelude::*;

use super::lamp::Lamp;
use super::{Bulk, Memory};
use crate::bvh::Bounds;

const BINS: usize = 12;
/// Two bits of a route go to each.
const MOST_LEVELS: u32 = 16;

#[derive(Default)]
pub struct Tree {
    nodes: Vec<LightNode>,
    routes: Vec<u32>,
    levels: u32,
    share: f32,
}

/// Some lights, in a form that can be added up.
#[derive(Clone, Copy)]
struct Sum {
    count: usize,
    bounds: Bounds,
    power: f32,
    /// Their axes times their power; zero for those that shine all round.
    aim: Vec3A,
}

#[derive(Clone, Copy)]
struct Item {
    sum: Sum,
    /// What it is sorted by: its centre and its axis.
    keys: [f32; 6],
    /// As the light looks alone, but for its intensity.
    cluster: Cluster,
}

impl Tree {
    /// For the near lamps, which are chosen with a chance of `share` in all. It is empty if there is nothing to choose.
    pub fn new(lamps: &[Lamp], share: f32) -> Self {
        let total: f64 = lamps.iter().map(|lamp| lamp.power(0.0)).sum();
        let shining = (0..).zip(lamps).filter(|(_, lamp)| lamp.power(0.0) > 0.0);
        let mut items: Vec<Item> = shining.map(|(number, lamp)| Item::new(number, lamp, total)).collect();
        if items.len() < 2 {
            return Self::default();
        }
        // Every path pays for the longest route, so only a little imbalance is allowed.
        let balanced = items.len().next_power_of_two().ilog2().div_ceil(2);
        let levels = (balanced + balanced / 3).min(MOST_LEVELS);
        let mut tree = Self { nodes: build(&mut items, levels), routes: vec![0; lamps.len()], levels: 0, share };
        tree.trace_routes(0, 0, 0);
        tree
    }

    pub fn view<'a>(&'a self, memory: &mut impl Memory<'a>) -> LightTree<'a> {
        let (nodes, routes) = (memory.bulk(Bulk::Poses, &self.nodes), memory.bulk(Bulk::Poses, &self.routes));
        LightTree { nodes, routes, levels: self.levels, share: self.share }
    }

    /// Finds the routes below a node, and makes its links count from the root.
    fn trace_routes(&mut self, node: u32, route: u32, level: u32) {
        self.levels = self.levels.max(level + 1);
        for branch in 0..4 {
            let (cluster, route) = (&mut self.nodes[node as usize].0[branch], route | (branch as u32) << (2 * level));
            if cluster.link >= Cluster::LIGHT {
                self.routes[(cluster.link - Cluster::LIGHT) as usize] = route;
            } else if cluster.intensity > 0.0 {
                cluster.link += node;
                let child = cluster.link;
                self.trace_routes(child, route, level + 1);
            }
        }
    }
}

/// The nodes over at most 4^`levels` items. Links count from the node that holds them.
fn build(items: &mut [Item], levels: u32) -> Vec<LightNode> {
    let most = 1 << (2 * (levels - 1));
    let parts: Vec<&mut [Item]> = if items.len() <= 4 {
        items.chunks_mut(1).collect()
    } else {
        divide(items, 2 * most).into_iter().flat_map(|half| divide(half, most)).collect()
    };
    let below = |part: &mut [Item]| (enclose(part), if part.len() > 1 { build(part, levels - 1) } else { Vec::new() });
    let together = if most > 256 { 1 } else { 4 };
    let built: Vec<_> =
        parts.into_par_iter().with_min_len(together).filter(|part| !part.is_empty()).map(below).collect();
    let mut nodes = vec![LightNode::zeroed()];
    for (branch, (cluster, mut children)) in built.into_iter().enumerate() {
        nodes[0].0[branch] =
            if children.is_empty() { cluster } else { Cluster { link: nodes.len() as u32, ..cluster } };
        nodes.append(&mut children);
    }
    nodes
}

/// Two parts of at most `most` items each.
fn divide(items: &mut [Item], most: usize) -> [&mut [Item]; 2] {
    let key = |item: &Item, axis: usize| item.keys[axis];
    let (count, mut best) = (items.len(), (f32::INFINITY, 0, items.len() / 2));
    for axis in 0..6 {
        let (low, high) = items
            .iter()
            .fold((f32::MAX, f32::MIN), |(low, high), item| (low.min(key(item, axis)), high.max(key(item, axis))));
        if low >= high {
            continue;
        }
        let (mut bins, scale) = ([Sum::NOTHING; BINS], BINS as f32 / (high - low));
        for item in &*items {
            let bin = &mut bins[(((key(item, axis) - low) * scale) as usize).min(BINS - 1)];
            *bin = bin.plus(item.sum);
        }
        let (mut near, mut far) = (Sum::NOTHING, bins);
        (1..BINS).rev().for_each(|cut| far[cut - 1] = far[cut - 1].plus(far[cut]));
        for cut in 1..BINS {
            near = near.plus(bins[cut - 1]);
            let first = near.count.clamp(count.saturating_sub(most), most);
            // A cut that has to be moved is a last resort.
            let cost = (near.cost() + far[cut].cost()) * (1.0 + 8.0 * first.abs_diff(near.count) as f32 / count as f32);
            if cost < best.0 && (1..count).contains(&near.count) {
                best = (cost, axis, first);
            }
        }
    }
    let (_, axis, first) = best;
    items.select_nth_unstable_by(first, |a, b| key(a, axis).total_cmp(&key(b, axis)));
    items.split_at_mut(first).into()
}

/// How the items look together.
fn enclose(items: &[Item]) -> Cluster {
    let sum = items.iter().fold(Sum::NOTHING, |sum, item| sum.plus(item.sum));
    let mut whole = items[0].cluster;
    if items.len() > 1 {
        (whole.centre, whole.axis) = ((sum.bounds.middle() / 2.0).into(), sum.aim.normalize_or(Vec3A::Z).into());
        (whole.radius, whole.spread) = (0.0, 0.0);
        for Item { cluster, .. } in items {
            whole.radius = whole.radius.max(cluster.centre.distance(whole.centre) + cluster.radius);
            whole.spread = whole.spread.max(cluster.axis.distance(whole.axis) + cluster.spread).min(2.0);
            whole.fading = whole.fading.min(cluster.fading);
        }
    }
    // A chord c stands for a solid angle of π c².
    let (spread, fading) = (whole.spread, whole.fading);
    let rim = fading.sqrt().recip().min(2.0 - spread);
    let of_rim = spread * rim + rim.powi(2) / 2.0 - fading * (spread * rim.powi(3) / 3.0 + rim.powi(4) / 4.0);
    Cluster { intensity: (sum.power / (TAU * (spread.powi(2) / 2.0 + of_rim))).max(1e-30), ..whole }
}

impl Sum {
    const NOTHING: Self = Self { count: 0, bounds: Bounds::EMPTY, power: 0.0, aim: Vec3A::ZERO };

    fn plus(self, other: Self) -> Self {
        Self {
            count: self.count + other.count,
            bounds: self.bounds.union(other.bounds),
            power: self.power + other.power,
            aim: self.aim + other.aim,
        }
    }

    /// Lights that face all ways reach four times the solid angle of those that face one.
    fn cost(self) -> f32 {
        (4.0 * self.power - 3.0 * self.aim.length()) * self.bounds.size().length_squared()
    }
}

impl Item {
    fn new(number: u32, lamp: &Lamp, total_power: f64) -> Self {
        let (light, map) = (&lamp.light, &lamp.light.to_world);
        let corners = |low: Vec3| Bounds { min: low.into(), max: Vec3A::ONE }.mapped(map);
        let flat = |points: &[Vec3]| Bounds::around(points.iter().map(|point| map.origin + *point));
        let bounds = match light.kind {
            LightKind::POINT | LightKind::SPOT => flat(&[Vec3::ZERO]),
            LightKind::TRIANGLE => flat(&[Vec3::ZERO, map.x, map.y]),
            LightKind::PARALLELOGRAM => flat(&[Vec3::ZERO, map.x, map.y, map.x + map.y]),
            LightKind::DISK => flat(&[map.x + map.y, map.x - map.y, map.y - map.x, -map.x - map.y]),
            LightKind::CYLINDER => corners(Vec3::new(-1.0, -1.0, 0.0)),
            _ => corners(Vec3::NEG_ONE),
        };
        let (axis, spread, rim) = match light.kind {
            LightKind::SPOT => {
                let chord = (2.0 * (map.x.length() / 2.0).sin()).max(1e-4);
                (map.z, chord, chord / 4.0)
            }
            kind if kind.is_in(LightKind::FLAT) && light.both_sides == 0 => (
                map.x.normalize_or_zero().cross(map.y.normalize_or_zero()).normalize_or(Vec3::Z) * light.side,
                0.0,
                SQRT_2,
            ),
            _ => (Vec3::Z, 2.0, SQRT_2),
        };
        let power = ((lamp.power(0.0) / total_power) as f32).max(1e-20);
        let (centre, radius) = ((bounds.middle() / 2.0).into(), bounds.size().length() / 2.0);
        let link = Cluster::LIGHT + number;
        Self {
            keys: bytemuck::cast([centre, axis]),
            sum: Sum { count: 1, bounds, power, aim: Vec3A::from(axis) * (power * (1.0 - spread * spread / 4.0)) },
            cluster: Cluster { centre, radius, axis, spread, fading: rim.powi(-2), intensity: 0.0, link },
        }
    }
}
