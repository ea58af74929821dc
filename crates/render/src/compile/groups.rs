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
    /// The first group is the world.
    pub groups: Vec<Vec<Member<'a>>>,
    /// The group and map of each instance that no keyframe moves. The first is the world.
    pub fixed: Vec<(u32, DAffine3)>,
    /// The group and route of the others.
    pub keyed: Vec<(u32, Route)>,
    /// For each of the fixed and of the keyed ones, which of the scene's instances it stands for.
    pub origins: [Vec<Option<u32>>; 2],
}

/// An object of a group, with the map that the group applies to it.
pub type Member<'a> = (&'a Object, DAffine3, Origin);

/// Where the scene describes an object.
#[derive(Clone, Copy)]
pub struct Origin {
    /// Its place in its list.
    pub object: u32,
    /// The instance, if the object is a copy that was made for that one alone.
    pub instance: Option<u32>,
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
        let (groups, fixed) = (vec![still(&scene.objects).collect()], vec![(0, DAffine3::IDENTITY)]);
        let mut all = Self { groups, fixed, keyed: Vec::new(), origins: Default::default() };
        all.keyed = all.part(&scene.objects).keyed;
        all.note_origin(None);
        let mut known = BTreeMap::new();
        for (number, instance) in (0..).zip(&scene.instances) {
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
                let copy = |(object, _, origin): Member<'a>| (object, map, Origin { instance: Some(number), ..origin });
                all.groups[0].extend(still(objects).map(copy));
                all.note_origin(Some(number));
                continue;
            }
            let group = *parted.still.get_or_insert_with(|| all.add(still(objects).collect()));
            if is_fixed {
                all.fixed.push((group, map));
            } else {
                all.keyed.push((group, Route { links: vec![link()], joint: instance.joint }));
            }
            all.note_origin(Some(number));
        }
        Ok(all)
    }

    /// Gives it to the instances that have none yet.
    fn note_origin(&mut self, origin: Option<u32>) {
        self.origins[0].resize(self.fixed.len(), origin);
        self.origins[1].resize(self.keyed.len(), origin);
    }

    fn part(&mut self, objects: &'a [Object]) -> Parted {
        let alone = |member: Member<'a>| (self.add(vec![member]), Route::of(&member.0.keyframes));
        Parted { still: None, keyed: members(objects).filter(|(object, ..)| !is_still(object)).map(alone).collect() }
    }

    fn add(&mut self, members: Vec<Member<'a>>) -> u32 {
        self.groups.push(members);
        self.groups.len() as u32 - 1
    }
}

fn is_still(object: &Object) -> bool {
    object.keyframes.is_empty() && object.deformation.is_none()
}

fn members(objects: &[Object]) -> impl Iterator<Item = Member<'_>> {
    (0..).zip(objects).map(|(number, object)| (object, DAffine3::IDENTITY, Origin { object: number, instance: None }))
}

fn still(objects: &[Object]) -> impl Iterator<Item = Member<'_>> {
    members(objects).filter(|(object, ..)| is_still(object))
}
