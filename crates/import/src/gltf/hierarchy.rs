//! Where each node is. A node that moves becomes a joint; all others are folded into fixed maps.

use etendue_scene::{Joint, Keyframe, MAX_JOINT_DEPTH, Transform};
use glam::{DAffine3, DMat4, DVec3};

use super::animation::Channels;
use super::channel::{self, Channel};
use super::fault::{At, Entry, Result, require};
use super::json::{Document, Int, Path};
use super::store::Store;

/// About the bytes of a keyframe, for each joint that it follows.
const KEYFRAME_SIZE: usize = 400;

/// A fixed map into the space of a joint, or of the world.
#[derive(Clone, Copy, Default)]
pub struct Place {
    pub joint: Option<u32>,
    pub map: DAffine3,
}

pub struct Hierarchy<'a> {
    store: &'a Store<'a>,
    pub channels: &'a Channels,
    pub joints: Vec<Joint>,
    /// For each joint, its depth, and the node that it follows unless it is fixed.
    origins: Vec<(usize, Option<usize>)>,
    /// Of each node.
    pub places: Vec<Place>,
    /// The nodes of the scene that is shown, in the file's order, each with whether it is visible.
    pub shown: Vec<(usize, bool)>,
}

impl<'a> Hierarchy<'a> {
    pub fn new(store: &'a Store, channels: &'a Channels) -> Result<Self> {
        let json = store.json;
        let parents = parents(json)?;
        let listed = listed(json)?;
        let places = vec![Place::default(); json.nodes.len()];
        let mut all = Self { store, channels, joints: Vec::new(), origins: Vec::new(), places, shown: Vec::new() };
        let roots = (0..json.nodes.len()).filter(|&node| parents[node].is_none());
        let mut stack: Vec<_> = roots.map(|node| (node, Place::default(), false, true)).collect();
        let mut reached = vec![false; json.nodes.len()];
        while let Some((index, parent, is_in_scene, is_visible)) = stack.pop() {
            let node = &json.nodes[index];
            let is_in_scene = is_in_scene || listed[index];
            let is_visible = is_visible && node.extensions.visibility.as_ref().and_then(|it| it.visible) != Some(false);
            let place = all.place(index, parent).at(Entry("nodes", index))?;
            (all.places[index], reached[index]) = (place, true);
            all.shown.extend(is_in_scene.then_some((index, is_visible)));
            stack.extend(node.children.iter().map(|child| (child.0, place, is_in_scene, is_visible)));
        }
        // With one parent each, a node that no root leads to hangs from a loop, which enough steps upward end in.
        if let Some(lost) = reached.iter().position(|reached| !reached) {
            let node = parents.iter().fold(lost, |node, _| parents[node].unwrap_or(node));
            return Err("it is among its own descendants").at(Entry("nodes", node));
        }
        all.shown.sort_unstable();
        Ok(all)
    }

    fn place(&mut self, node: usize, parent: Place) -> Result<Place> {
        let channels: Vec<&Channel> = self.channels.moving(node).collect();
        if channels.is_empty() {
            let map = parent.map * self.at_rest(node);
            require(map.as_affine3a().is_finite(), || "its transform is too large".into())?;
            return Ok(Place { map, ..parent });
        }
        let keyframes = self.follow(&channels, 1, |time| self.steps(node, time))?;
        let parent = if parent.map == DAffine3::IDENTITY { parent.joint } else { Some(self.fix(parent)?) };
        let joint = self.add(Joint { parent, keyframes, ..Joint::default() }, Some(node))?;
        Ok(Place { joint: Some(joint), map: DAffine3::IDENTITY })
    }

    /// Makes a joint of a place.
    pub fn fix(&mut self, place: Place) -> Result<u32> {
        self.add(Joint { parent: place.joint, transform: place.map.into(), keyframes: Vec::new() }, None)
    }

    fn add(&mut self, joint: Joint, node: Option<usize>) -> Result<u32> {
        let depth = joint.parent.map_or(0, |parent| self.origins[parent as usize].0) + 1;
        require(depth <= MAX_JOINT_DEPTH, || format!("moving nodes nest more than {MAX_JOINT_DEPTH} deep"))?;
        self.origins.push((depth, node));
        self.joints.push(joint);
        Ok(self.joints.len() as u32 - 1)
    }

    /// Keyframes that move as a joint does with all its ancestors, for what cannot ride on one.
    pub fn keyframes(&self, joint: Option<u32>) -> Result<Vec<Keyframe>> {
        let chain: Vec<u32> = std::iter::successors(joint, |&joint| self.joints[joint as usize].parent).collect();
        let node = |joint: &u32| self.origins[*joint as usize].1;
        let channels: Vec<_> = chain.iter().filter_map(node).flat_map(|node| self.channels.moving(node)).collect();
        self.follow(&channels, chain.len(), |time| {
            let steps = |joint| match node(joint) {
                Some(node) => self.steps(node, time),
                None => self.joints[*joint as usize].transform.clone(),
            };
            chain.iter().map(steps).fold(Transform::default(), Transform::then)
        })
    }

    fn follow(&self, channels: &[&Channel], joints: usize, at: impl Fn(f64) -> Transform) -> Result<Vec<Keyframe>> {
        let moments = channel::moments(channels, &self.store.bytes)?;
        self.store.bytes.spend(moments.len(), joints * KEYFRAME_SIZE)?;
        let keyframe =
            |(time, way)| Keyframe { frame: None, time: Some(time), interpolation: Some(way), transform: at(time) };
        Ok(moments.into_iter().map(keyframe).collect())
    }

    fn at_rest(&self, node: usize) -> DAffine3 {
        match &self.store.json.nodes[node].matrix {
            Some(matrix) => DAffine3::from_mat4(DMat4::from_cols_array(matrix)),
            None => self.steps(node, 0.0).matrix(),
        }
    }

    fn steps(&self, index: usize, time: f64) -> Transform {
        let node = &self.store.json.nodes[index];
        // The specification forbids animating a node that has a matrix, but exporters do.
        let parts = node.matrix.as_ref().map(|_| self.at_rest(index)).filter(|map| map.matrix3.determinant() != 0.0);
        let (scale, rotation, translation) = parts.unwrap_or_default().to_scale_rotation_translation();
        let animated = |path| self.channels.get(index, path).map(|channel| channel.at(time));
        let vector =
            |path, own: Option<[f64; 3]>| animated(path).map(|it| DVec3::from_slice(&it)).or(own.map(DVec3::from));
        let turn = animated(Path::Rotation).or(node.rotation.map(Vec::from));
        Transform::from_parts(
            vector(Path::Scale, node.scale).unwrap_or(scale),
            turn.map_or(rotation, |numbers| channel::rotation(&numbers)),
            vector(Path::Translation, node.translation).unwrap_or(translation),
        )
    }
}

/// A second parent is refused, as the specification demands: a few such nodes would make billions of copies.
fn parents(json: &Document) -> Result<Vec<Option<usize>>> {
    let mut parents = vec![None; json.nodes.len()];
    for (parent, node) in json.nodes.iter().enumerate() {
        for &Int(child) in &node.children {
            let entry = Entry("nodes", child);
            entry.of(&json.nodes).at(Entry("nodes", parent))?;
            if let Some(other) = parents[child].replace(parent) {
                return Err(format!("it is a child of both /nodes/{other} and /nodes/{parent}")).at(entry);
            }
        }
    }
    Ok(parents)
}

/// For each node, whether the scene that is shown lists it. A file without scenes shows all.
fn listed(json: &Document) -> Result<Vec<bool>> {
    let mut listed = vec![json.scenes.is_empty(); json.nodes.len()];
    if !json.scenes.is_empty() {
        Entry("scenes", json.scene.unwrap_or_default().0).read(&json.scenes, |scene| {
            scene
                .nodes
                .iter()
                .try_for_each(|&Int(node)| Entry("nodes", node).of(&json.nodes).map(|_| listed[node] = true))
        })?;
    }
    Ok(listed)
}
