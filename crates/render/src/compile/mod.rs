//! From a scene's description to the kernel's flat arrays.

mod attributes;
mod bulk;
mod camera;
mod change;
mod deforming;
mod distribution;
mod emitters;
mod environment;
mod focus;
mod geometry;
mod groups;
mod immersion;
mod instances;
mod label;
mod lamp;
mod light_tree;
mod lights;
mod materials;
mod media;
mod mesh;
mod models;
mod motion;
mod plan;
mod principled;
mod runs;
mod selection;
mod settings;
mod shapes;
mod shot;
mod sky;
mod solid;
mod subject;
#[cfg(test)]
mod tests;
mod textures;
mod update;
mod volumes;

pub use bulk::{Bulk, Stale};
use bytemuck::Zeroable;
pub use change::{Change, swap_views, view_of};
use etendue_kernel::film::Filter;
use etendue_kernel::geometry::Object;
use etendue_kernel::light::LightKind;
use etendue_kernel::math::Affine;
use etendue_kernel::sampler::Sampler;
use etendue_kernel::{Features, SceneView, Table};
use etendue_scene::{Accelerator, Scene};
pub use geometry::Geometry;
use glam::DAffine3;
pub use subject::subject;

use crate::film::PixelOrder;
use crate::{Error, Summary};

/// A scene in the host's memory, ready for any device.
pub struct Compiled {
    pub geometry: Geometry,
    pub order: PixelOrder,
    pub accelerator: Accelerator,
    materials: materials::Materials,
    textures: textures::TextureTables,
    sky: environment::Sky,
    labels: Vec<label::Label>,
    pub pixels: Vec<u32>,
    media: media::Media,
    filter: Filter,
    sampler: Sampler,
    script: shot::Script,
    pub shot: shot::Shot,
}

/// Where the kernel finds a scene's arrays.
pub trait Memory<'a> {
    /// Makes `entries` readable by the kernel.
    fn table<T: Copy + Zeroable>(&mut self, entries: &'a [T]) -> Table<'a, T>;

    /// The same for an array that may be large. A copy of it stays good until its kind is [`Stale`].
    fn bulk<T: Copy + Zeroable>(&mut self, _: Bulk, entries: &'a [T]) -> Table<'a, T> {
        self.table(entries)
    }
}

/// The host's own memory. It counts the bytes that it is shown.
#[derive(Default)]
pub struct Host(pub usize);

impl<'a> Memory<'a> for Host {
    fn table<T: Copy + Zeroable>(&mut self, entries: &'a [T]) -> Table<'a, T> {
        self.0 += size_of_val(entries);
        Table::new(entries)
    }
}

impl Compiled {
    pub fn new(scene: &Scene) -> Result<(Self, Summary), Error> {
        scene.validate().map_err(|invalid| Error::Scene(invalid.to_string()))?;
        Self::build(scene, &mut update::Salvage::default())
    }

    /// Compiles a valid scene.
    fn build(scene: &Scene, salvage: &mut update::Salvage) -> Result<(Self, Summary), Error> {
        let mut summary = Summary::default();
        let mut textures = std::mem::take(&mut salvage.textures);
        let mut materials = materials::MaterialCompiler::new(scene);
        let (outline, sources) = Geometry::outline(scene, &mut summary, |object| materials.add(object, &mut textures))?;
        let mut geometry = salvage.complete(outline, &sources)?;
        geometry.count(&mut summary);
        let mut sky = salvage.sky.take().map_or_else(|| environment::Sky::new(scene, &mut textures), Ok)?;
        let emitters = emitters::Emitters::new(scene, &mut geometry, &sources, &sky, &mut textures, &mut summary)?;
        let mut materials = materials.finish();
        let media = media::Media::new(scene, &mut geometry, &sources, &mut materials, &mut summary)?;
        plan::check(scene, &media)?;
        textures.tables.fit_to(&sources)?;

        let may_pass = |object: &Object| object.is_cut_out() && (object.emits() || object.is_boundary());
        let mut features = Features {
            mixed_materials: geometry.objects.iter().any(|object| object.parts.count + u32::from(may_pass(object)) > 1),
            media: media.in_use,
            rounding: geometry.objects.iter().any(Object::is_rounded),
            ..Features::default()
        };
        features.boundaries = features.media && geometry.objects.iter().any(Object::is_boundary);
        materials.note_in(&mut features);
        textures.tables.note_in(&mut features);
        let order = PixelOrder::of(&scene.film);
        let script = shot::Script::new(scene, order, emitters.into(), features, media.bounds);
        let mut compiled = Self {
            filter: settings::filter(scene),
            sampler: settings::sampler(&scene.sampler),
            shot: script.shoot(&mut geometry, &mut sky, &mut summary)?,
            script,
            media,
            textures: textures.finish(),
            labels: sources.iter().map(|source| label::Label::of(source.object)).collect(),
            pixels: order.table(),
            accelerator: scene.accelerator,
            geometry,
            order,
            materials,
            sky,
        };
        compiled.look_around();
        summary.bytes = compiled.bytes();
        Ok((compiled, summary))
    }

    fn bytes(&self) -> u64 {
        let mut host = Host::default();
        self.view(&mut host);
        host.0 as u64
    }

    pub fn label_of(&self, primitive: u32) -> &label::Label {
        &self.labels[self.geometry.primitives[primitive as usize].object as usize]
    }

    /// Finds the camera's medium, and where distant light is best aimed.
    fn look_around(&mut self) {
        let eye = self.shot.camera.placement.to_world.origin;
        let found = || immersion::medium_at(&self.view(&mut Host::default()), &self.geometry, eye);
        self.media.at_camera = self.media.named_at_camera.unwrap_or_else(found);
        let is_far_lit = self.shot.features.has_light(LightKind::DISTANT);
        if let Some(mut plan) = self.shot.plan.filter(|plan| is_far_lit && plan.light.is_some()) {
            let scene = self.view(&mut Host::default());
            plan.round.target = focus::target(&scene, &self.geometry, self.order, plan.round.target);
            self.shot.plan = Some(plan);
        }
    }

    /// The scene as a kernel that reads `memory` sees it.
    pub fn view<'a>(&'a self, memory: &mut impl Memory<'a>) -> SceneView<'a> {
        SceneView {
            vertices: memory.bulk(Bulk::Shapes, &self.geometry.vertices),
            primitives: memory.bulk(Bulk::Shapes, &self.geometry.primitives),
            quadrics: memory.bulk(Bulk::Shapes, &self.geometry.quadrics),
            objects: memory.bulk(Bulk::Looks, &self.geometry.objects),
            instances: memory.bulk(Bulk::Poses, &self.geometry.instances),
            placements: memory.bulk(Bulk::Poses, &self.geometry.placements),
            sweeps: memory.bulk(Bulk::Poses, &self.geometry.sweeps),
            parts: memory.bulk(Bulk::Looks, &self.materials.parts),
            factors: memory.bulk(Bulk::Looks, &self.materials.factors),
            lights: memory.bulk(Bulk::Poses, &self.shot.lights.lights),
            light_choice: self.shot.lights.choice,
            light_branches: memory.bulk(Bulk::Poses, &self.shot.lights.branches),
            light_tree: self.shot.lights.tree.view(memory),
            parameters: memory.bulk(Bulk::Looks, &self.materials.parameters),
            pixels: memory.bulk(Bulk::Pixels, &self.pixels),
            textures: self.textures.view(memory),
            environment: self.shot.environment(self.sky.view(memory)),
            sky_motion: self.shot.sky_motion(),
            camera: self.shot.camera,
            camera_sweeps: memory.table(&self.shot.camera_sweeps),
            media: self.media.view(memory),
            filter: self.filter,
            sampler: self.sampler,
            settings: self.shot.settings,
            features: self.shot.features,
            round: Default::default(),
            guidance: Default::default(),
        }
    }
}

fn single_precision(map: DAffine3) -> Affine {
    let [x, y, z, origin] = [map.x_axis, map.y_axis, map.z_axis, map.translation].map(|column| column.as_vec3());
    Affine { x, y, z, origin }
}

fn loaded<T>(asset: &etendue_scene::Asset<T>) -> Result<&std::sync::Arc<T>, Error> {
    asset.data.as_ref().ok_or_else(|| Error::Scene(format!("{} is not loaded", asset.path.display())))
}
