//! Sorting objects into groups and instances. What moves or deforms becomes an instance of a group of its own.

use std::collections::BTreeMap;
use std::sync::Arc;

use etendue_scene::{Keyframe, Object, Scene};
use glam::DAffine3;

use super::motion::Route;
use super::shapes::is_invertible;
use crate::Error;

/// Which objects share a space, and where each such space is.
pub struct Grouping<'a> {
    /// Each group's objects, with the map that the group applies to them. The first group is the world.
    pub groups: Vec<Vec<(&'a Object, DAffine3)>>,
    /// The group and map of each instance that no keyframe moves. The first is the world.
    pub fixed: Vec<(u32, DAffine3)>,
    /// The group and route of the others.
    pub keyed: Vec<(u32, Route)>,
}

/// A list of objects, parted into groups.
struct Parted {
    /// The group of those without keyframes, once an instance has needed it.
    still: Option<u32>,
    /// The group and route of each of the others.
    keyed: Vec<(u32, Route)>,
}

impl<'a> Grouping<'a> {
    pub fn new(scene: &'a Scene) -> Result<Self, Error> {
        let world = still(&scene.objects, DAffine3::IDENTITY).collect();
        let mut all = Self { groups: vec![world], fixed: vec![(0, DAffine3::IDENTITY)], keyed: Vec::new() };
        all.keyed = all.part(&scene.objects).keyed;
        let mut known = BTreeMap::new();
        for instance in &scene.instances {
            let (name, map) = (&instance.group, instance.transform.matrix());
            let objects = scene.groups.get(name).ok_or_else(|| Error::Scene(format!("no group is named `{name}`")))?;
            let parted = known.entry(name).or_insert_with(|| all.part(objects));
            let link = || (map, Arc::<[Keyframe]>::from(&instance.keyframes[..]));
            for (group, inner) in &parted.keyed {
                let links = inner.links.iter().cloned().chain([link()]).collect();
                all.keyed.push((*group, Route { links, joint: instance.joint }));
            }
            let is_fixed = instance.keyframes.is_empty() && instance.joint.is_none();
            if is_fixed && !is_invertible(&map) {
                // Rays cannot be taken into a flattened space, so this copy gets triangles of its own.
                all.groups[0].extend(still(objects, map));
                continue;
            }
            let group = *parted.still.get_or_insert_with(|| all.add(still(objects, DAffine3::IDENTITY).collect()));
            if is_fixed {
                all.fixed.push((group, map));
            } else {
                all.keyed.push((group, Route { links: vec![link()], joint: instance.joint }));
            }
        }
        Ok(all)
    }

    fn part(&mut self, objects: &'a [Object]) -> Parted {
        let alone = |object: &'a Object| (self.add(vec![(object, DAffine3::IDENTITY)]), Route::of(&object.keyframes));
        Parted { still: None, keyed: objects.iter().filter(|object| !is_still(object)).map(alone).collect() }
    }

    fn add(&mut self, members: Vec<(&'a Object, DAffine3)>) -> u32 {
        self.groups.push(members);
        self.groups.len() as u32 - 1
    }
}

fn is_still(object: &Object) -> bool {
    object.keyframes.is_empty() && object.deformation.is_none()
}

fn still(objects: &[Object], map: DAffine3) -> impl Iterator<Item = (&Object, DAffine3)> {
    objects.iter().filter(|object| is_still(object)).map(move |object| (object, map))
}
