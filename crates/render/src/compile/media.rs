//! Participating media, and which objects bound them.

use std::collections::BTreeSet;

use bytemuck::Zeroable;
use etendue_kernel::NONE;
use etendue_kernel::geometry::Object;
use etendue_kernel::math::Rgb;
use etendue_kernel::medium::{self, Boundary, Medium, UNKNOWN};
use etendue_kernel::wave::Class;
use etendue_scene::{self as scene, Scene};

use super::geometry::Source;
use super::materials::Materials;
use super::{Bulk, Geometry, Memory, volumes};
use crate::bvh::Bounds;
use crate::{Error, Summary};

pub struct Media {
    /// The scene's own, in the order of their names, then the tints of glass.
    all: Vec<Medium>,
    voxels: Vec<f32>,
    boundaries: Vec<Boundary>,
    atmosphere: u32,
    /// The camera's, if the scene says.
    pub named_at_camera: Option<u32>,
    pub at_camera: u32,
    /// Around the atmosphere, if it is on a grid.
    pub bounds: Bounds,
    /// The name of one that is in use and scatters.
    pub scattering: Option<String>,
    pub in_use: bool,
}

/// Whether an object names a medium on either side.
pub fn is_boundary(object: &scene::Object) -> bool {
    object.interior.is_some() || object.exterior.is_some()
}

impl Media {
    /// It marks the boundaries among `geometry`'s objects, and adds the phase functions to `materials`.
    pub fn new(
        scene: &Scene,
        geometry: &mut Geometry,
        sources: &[Source],
        materials: &mut Materials,
        summary: &mut Summary,
    ) -> Result<Self, Error> {
        let names: Vec<&String> = scene.media.keys().collect();
        let number = |name: &String| names.binary_search(&name).map_or(NONE, |index| index as u32);
        let objects = || sources.iter().map(|source| source.object);
        // A camera's medium that is in no shape is all around.
        let is_inside_a_shape = |name: &&String| objects().any(|object| object.interior.as_ref() == Some(name));
        let around = scene.atmosphere.as_ref().or(scene.camera.medium.as_ref().filter(|name| !is_inside_a_shape(name)));
        let atmosphere = around.map_or(NONE, number);

        let used: BTreeSet<&String> =
            objects().flat_map(|object| object.interior.iter().chain(&object.exterior)).chain(around).collect();
        let (mut all, mut voxels, mut scattering) = (Vec::new(), Vec::new(), None);
        for (name, described) in &scene.media {
            all.push(compile(described, materials, &mut voxels)?);
            if used.contains(name) && !all[all.len() - 1].scattering.is_black() {
                scattering.get_or_insert(name.clone());
            }
        }
        let in_use = used.iter().any(|name| number(name) != NONE);
        all.extend(materials.tints.iter().map(|&extinction| Medium { extinction, part: NONE, ..Medium::zeroed() }));

        let mut boundaries = Vec::new();
        for (object, described) in geometry.objects.iter_mut().zip(objects()).filter(|_| in_use) {
            let sides = Boundary {
                interior: described.interior.as_ref().map_or(NONE, number),
                exterior: described.exterior.as_ref().map_or(atmosphere, number),
            };
            boundaries.push(if is_boundary(described) { sides } else { UNNAMED });
            let transmits = |part: u32| !Class(materials.parts[part as usize].class).is_opaque();
            if is_boundary(described) && (object.is_cut_out() || object.parts.indices().any(transmits)) {
                object.flags |= Object::BOUNDARY;
            }
        }
        // The last entry stands for all objects past it.
        boundaries.push(UNNAMED);

        let air = around.and_then(|name| scene.media.get(name));
        let is_far_lit = scene.environment.is_some()
            || scene.lights.iter().any(|light| matches!(light, scene::Light::Directional { .. }));
        if is_far_lit && air.is_some_and(|air| air.density.is_none() && !Rgb::from(air.extinction.0).is_black()) {
            summary
                .warnings
                .push("no sky or sun shines through an atmosphere without end; put the medium in a shape".into());
        }
        Ok(Self {
            in_use: in_use || !materials.tints.is_empty(),
            all,
            voxels,
            boundaries,
            atmosphere,
            named_at_camera: scene.camera.medium.as_ref().map(number),
            at_camera: atmosphere,
            bounds: air.and_then(|air| air.density.as_ref()).map_or(Bounds::EMPTY, volumes::bounds),
            scattering,
        })
    }

    pub fn view<'a>(&'a self, memory: &mut impl Memory<'a>) -> medium::Media<'a> {
        medium::Media {
            all: memory.table(&self.all),
            voxels: memory.bulk(Bulk::Looks, &self.voxels),
            boundaries: memory.table(&self.boundaries),
            atmosphere: self.atmosphere,
            at_camera: self.at_camera,
        }
    }
}

const UNNAMED: Boundary = Boundary { interior: UNKNOWN, exterior: UNKNOWN };

fn compile(described: &scene::Medium, materials: &mut Materials, voxels: &mut Vec<f32>) -> Result<Medium, Error> {
    let extinction = Rgb::from(described.extinction.0);
    let mut medium = Medium {
        extinction,
        scattering: extinction * Rgb::from(described.albedo.0),
        part: materials.add_phase(described.anisotropy),
        ..Medium::zeroed()
    };
    if let Some(density) = &described.density {
        medium.density = volumes::add(density, voxels)?;
        medium.ceilings = volumes::add_ceilings(&medium.density, voxels);
    }
    if let Some(albedo) = &described.albedo_map {
        medium.albedo = volumes::add(albedo, voxels)?;
    }
    Ok(medium)
}
