//! Where instances are in one picture.

use etendue_kernel::Span;
use etendue_kernel::geometry::{Hit, Instance, Placement};
use etendue_kernel::math::Affine;
use etendue_scene::Animation;
use rayon::prelude::*;

use super::geometry::check_reach;
use super::groups::{Grouping, Origin};
use super::motion::Pose;
use super::{Geometry, single_precision};
use crate::Error;
use crate::bvh::{Bounds, Item, ItemKind};

impl Geometry {
    pub(super) fn add_instances(&mut self, Grouping { fixed, keyed, origins, .. }: Grouping) {
        let (groups, routes): (Vec<_>, _) = keyed.into_iter().unzip();
        let fixed = fixed.into_iter().map(|(group, map)| (group, single_precision(map)));
        for (group, to_world) in fixed.chain(groups.into_iter().map(|group| (group, Affine::IDENTITY))) {
            self.instances.push(Instance { group, first_light: 0, motion: Span::default() });
            self.placements.push(Placement::new(to_world));
        }
        (self.routes, self.instance_origins) = (routes, origins.concat());
    }

    /// Where the scene describes what was hit.
    pub fn origin_of(&self, hit: &Hit) -> Origin {
        let Origin { object, instance } = self.origins[self.primitives[hit.primitive as usize].object as usize];
        Origin { object, instance: instance.or(self.instance_origins[hit.instance as usize]) }
    }

    /// The instances from this one on have keyframes.
    pub fn first_keyed(&self) -> usize {
        self.instances.len() - self.routes.len()
    }

    /// Puts those where they are at the animation's frame, and tells whether that changed anything.
    pub(super) fn set_frame(&mut self, animation: &Animation) -> Result<bool, Error> {
        self.skeleton.set_frame(animation);
        let deformed = self.deform()?;
        let first = self.first_keyed();
        let bounds = self.instances[first..].iter().map(|instance| self.groups[instance.group as usize].bounds);
        let mut sweeps = Vec::new();
        let routes: Vec<_> = self.routes.iter().zip(bounds).collect();
        let poses = self.skeleton.pose(&routes, animation, &mut sweeps);
        let moved = deformed || poses != self.poses || !self.sweeps.starts_with(&sweeps);
        for (index, pose) in (first..).zip(&poses) {
            self.instances[index].motion = pose.motion;
            self.placements[index] = Placement::or_nowhere(pose.map);
        }
        (self.poses, self.sweeps) = (poses, sweeps);
        let keyed = self.keyed_items().map(|item| item.bounds()).reduce(|| Bounds::EMPTY, Bounds::union);
        self.groups[0].bounds = self.fixed_bounds.union(keyed);
        check_reach(self.groups[0].bounds).map(|()| moved)
    }

    /// The pose of an instance that has keyframes.
    pub(super) fn pose(&self, instance: usize) -> Option<&Pose> {
        self.poses.get(instance.checked_sub(self.first_keyed())?)
    }

    /// The world's items that have keyframes, with boxes that hold them as long as the shutter is open.
    pub fn keyed_items(&self) -> impl ParallelIterator<Item = Item> {
        self.poses.par_iter().enumerate().filter_map(|(number, pose)| {
            let maps = pose.maps(&self.sweeps);
            let is_met = !pose.motion.is_empty() || Placement::can_enter(&pose.map);
            self.instance_item(self.first_keyed() + number, maps).filter(|_| is_met)
        })
    }

    pub(super) fn instance_item(&self, index: usize, maps: &[Affine]) -> Option<Item> {
        let bounds = self.groups[self.instances[index].group as usize].bounds;
        let swept = || maps.iter().map(|map| bounds.mapped(map)).fold(Bounds::EMPTY, Bounds::union);
        (!bounds.is_empty()).then(|| Item::new(swept(), ItemKind::Instance, index as u32))
    }
}
