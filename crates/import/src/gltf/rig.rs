//! Skins and morph weights. What does not change with time is applied here, once.

use std::collections::BTreeMap;
use std::sync::Arc;

use etendue_scene::{Animation, Deformation, Joint, Mesh, Posture, WeightKeyframe};
use glam::{DAffine3, Mat4};

use super::channel;
use super::fault::{At, Entry, Result, require};
use super::hierarchy::{Hierarchy, Place};
use super::json::{self, Element, Int, Path};
use super::placement::Figure;
use super::primitive::Primitive;
use super::store::Store;

/// The joints of a skin, each with its inverse bind matrix.
pub struct Skin {
    joints: Arc<[u32]>,
    /// If nothing moves, they are numbered in this, and not among the scene's.
    fixed: Option<Posture>,
}

pub type Skins = BTreeMap<usize, Skin>;

pub fn skins<'a>(store: &Store, hierarchy: &mut Hierarchy, figures: impl Iterator<Item = &'a Figure>) -> Result<Skins> {
    // A skin applies after the morph, so it can only be folded into the mesh if that is fixed too.
    let mut morphing = BTreeMap::<usize, bool>::new();
    for (skin, morpher) in figures.filter_map(|figure| Some((figure.skin?, figure.morpher))) {
        *morphing.entry(skin).or_default() |=
            morpher.is_some_and(|node| hierarchy.channels.get(node, Path::Weights).is_some());
    }
    let read = |(index, morphs)| {
        Ok((index, Entry("skins", index).read(&store.json.skins, |json| skin(store, hierarchy, json, morphs))?))
    };
    morphing.into_iter().map(read).collect()
}

fn skin(store: &Store, hierarchy: &mut Hierarchy, json: &json::Skin, morphs: bool) -> Result<Skin> {
    let count = json.joints.len();
    let inverses = match json.inverse_bind_matrices {
        Some(index) => store.numbers::<16>(index, Element::Mat4).at("inverseBindMatrices")?,
        None => vec![Mat4::IDENTITY.to_cols_array(); count],
    };
    require(inverses.len() >= count, || format!("there are {} matrices for {count} joints", inverses.len()))?;
    let bind = |(&Int(node), inverse)| {
        let place = *Entry("nodes", node).of(&hierarchy.places)?;
        Ok(Place { map: place.map * DAffine3::from_mat4(Mat4::from_cols_array(inverse).as_dmat4()), ..place })
    };
    let places = json.joints.iter().zip(&inverses).map(bind).collect::<Result<Vec<_>>>()?;
    if morphs || places.iter().any(|place| place.joint.is_some()) {
        let joints = places.into_iter().map(|place| hierarchy.fix(place)).collect::<Result<_>>()?;
        return Ok(Skin { joints, fixed: None });
    }
    let joints: Vec<_> = places.iter().map(|place| Joint { transform: place.map.into(), ..Joint::default() }).collect();
    Ok(Skin { joints: (0..count as u32).collect(), fixed: Some(Posture::new(&joints, &Animation::default())) })
}

/// All that shapes the primitives of one figure.
pub struct Rig<'a> {
    skin: Option<&'a Skin>,
    /// None if all weights are always 0.
    weights: Arc<[WeightKeyframe]>,
}

impl<'a> Rig<'a> {
    pub fn new(store: &Store, hierarchy: &Hierarchy, skins: &'a Skins, figure: Figure) -> Result<Self> {
        let keyframe =
            |(time, way), weights| WeightKeyframe { frame: None, time: Some(time), interpolation: way, weights };
        let mut weights = match figure.morpher.map(|node| (node, hierarchy.channels.get(node, Path::Weights))) {
            None => vec![keyframe((0.0, None), store.json.meshes[figure.mesh].weights.clone())],
            Some((node, None)) => vec![keyframe((0.0, None), store.json.nodes[node].weights.clone())],
            Some((_, Some(channel))) => {
                let moments = channel::moments(&[channel], &store.bytes)?.into_iter();
                let at = |time| channel.at(time).into_iter().map(|weight| weight as f32).collect();
                let count = if channel.is_constant { 1 } else { usize::MAX };
                moments.take(count).map(|(time, way)| keyframe((time, Some(way)), at(time))).collect()
            }
        };
        if weights.iter().flat_map(|keyframe| &keyframe.weights).all(|&weight| weight == 0.0) {
            weights.clear();
        }
        Ok(Self { skin: figure.skin.map(|skin| &skins[&skin]), weights: weights.into() })
    }

    /// A primitive's mesh, and how it goes on to change.
    pub fn apply(&self, store: &Store, primitive: &Primitive) -> Result<(Arc<Mesh>, Option<Box<Deformation>>)> {
        let mut deformation = Deformation::default();
        if let Some(first) = self.weights.first().filter(|_| !primitive.targets.is_empty()) {
            let (weights, targets) = (first.weights.len(), primitive.targets.len());
            require(weights == targets, || format!("there are {weights} weights for {targets} morph targets"))?;
            (deformation.targets, deformation.keyframes) = (primitive.targets.clone(), self.weights.clone());
        }
        let skin = self.skin.filter(|_| !primitive.influences.is_empty());
        if let Some(Skin { joints, .. }) = skin {
            let highest = primitive.influences.iter().map(|&(joint, _)| joint as usize).max().unwrap_or(0);
            require(highest < joints.len(), || format!("it names joint {highest} of a skin of {}", joints.len()))?;
            (deformation.joints, deformation.influences) = (joints.clone(), primitive.influences.clone());
        }
        if skin.is_none() && deformation.targets.is_empty() {
            return Ok((primitive.mesh.clone(), None));
        }
        let Deformation { targets, keyframes, joints, influences } = &deformation;
        let offsets: usize = targets.iter().map(|target| 1 + keyframes.len() + target.vertices.len()).sum();
        store.bytes.spend(8 * primitive.mesh.triangles.len() + offsets + joints.len() + influences.len(), 8)?;
        match (keyframes.len() > 1, skin.map(|skin| skin.fixed.as_ref())) {
            (false, None) => Ok((Posture::default().deform(&primitive.mesh, &deformation).into(), None)),
            (false, Some(Some(posture))) => Ok((posture.deform(&primitive.mesh, &deformation).into(), None)),
            _ => Ok((primitive.mesh.clone(), Some(Box::new(deformation)))),
        }
    }
}
