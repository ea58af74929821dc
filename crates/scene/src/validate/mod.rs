//! Checks that a scene can be compiled.

mod accelerator;
mod animation;
mod asset;
mod deformation;
mod light;
mod material;
mod medium;
mod number;
mod object;
mod sky;
mod texture;
mod view;

use std::cell::RefCell;
use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

pub use animation::MAX_FRAME;
pub use deformation::MAX_JOINT_DEPTH;

use crate::key::Within;
use crate::{Camera, Invalid, Scene, SharedData, did_you_mean};

/// The longest side of a film or an image, in pixels.
pub const MAX_SIDE: u32 = 65535;
/// The most pixels in a film: 16384 × 8192.
pub const MAX_FILM_PIXELS: u64 = 1 << 27;
/// The most pixels in an image: 16384 × 16384.
pub const MAX_IMAGE_PIXELS: u64 = 1 << 28;
/// The most values in a grid, counting each channel: 1024³.
pub const MAX_GRID_VALUES: u64 = 1 << 30;
/// The widest pixel filter, in pixels from its centre.
pub const MAX_FILTER_RADIUS: f32 = 64.0;
/// The most scattering models that one material expands to.
pub const MAX_MATERIAL_LEAVES: usize = 64;
/// The most steps of a fractal texture.
pub const MAX_FRACTAL_ITERATIONS: u32 = 10_000;
/// The most checkerboards and fractals that lie one inside another.
pub const MAX_TEXTURE_DEPTH: usize = 8;
/// The most sets of texture coordinates of a mesh.
pub const MAX_UV_SETS: usize = 8;

type Check = Result<(), Invalid>;

impl Scene {
    /// Checks names, nesting, ranges and the data of every asset, which must be loaded. Returns the first fault.
    pub fn validate(&self) -> Result<(), Invalid> {
        self.validate_except([])
    }

    /// As [`Scene::validate`], without reading data that is known to be `valid`.
    pub fn validate_except(&self, valid: impl IntoIterator<Item = SharedData>) -> Result<(), Invalid> {
        let addresses = valid.into_iter().map(|data| Arc::as_ptr(&data).addr());
        let validator = Validator { scene: self, checked_assets: RefCell::new(addresses.collect()) };
        animation::clock(&self.animation).within("animation")?;
        let camera = |camera: &Camera| view::camera(camera).and_then(|()| validator.camera_keyframes(camera));
        camera(&self.camera).within("camera")?;
        each(&self.cameras, camera).within("cameras")?;
        view::film(&self.film).within("film")?;
        number::between(self.display.exposure, -64.0, 64.0).within("exposure").within("display")?;
        view::integrator(&self.integrator).within("integrator")?;
        accelerator::accelerator(&self.accelerator).within("accelerator")?;
        require(self.sampler.spp >= 1, || "must be at least 1".into()).within("spp").within("sampler")?;
        for (name, material) in &self.materials {
            validator.whole_material(material).within(name).within("materials")?;
        }
        for (name, medium) in &self.media {
            validator.medium(name, medium).within(name).within("media")?;
        }
        validator.medium_name(self.atmosphere.as_deref()).within("atmosphere")?;
        validator.medium_name(self.camera.medium.as_deref()).within("medium").within("camera")?;
        validator.joints().within("joints")?;
        each(&self.objects, |object| validator.object(object)).within("objects")?;
        for (name, objects) in &self.groups {
            each(objects, |object| validator.object(object)).within(name).within("groups")?;
        }
        each(&self.instances, |instance| validator.instance(instance)).within("instances")?;
        each(&self.lights, |light| validator.light(light)).within("lights")?;
        self.environment.iter().try_for_each(|environment| validator.environment(environment)).within("environment")
    }
}

struct Validator<'a> {
    scene: &'a Scene,
    /// The addresses of shared data, which is checked once.
    checked_assets: RefCell<HashSet<usize>>,
}

fn require(holds: bool, cause: impl FnOnce() -> String) -> Check {
    if holds { Ok(()) } else { Err(Invalid::new(cause())) }
}

fn each<T>(items: &[T], check: impl Fn(&T) -> Check) -> Check {
    items.iter().enumerate().try_for_each(|(index, item)| check(item).within(index))
}

/// As [`each`], for millions of items: they are checked only if some fail to `pass`, a test that vectorises.
fn bulk<T>(items: &[T], pass: impl Fn(&T) -> bool, check: impl Fn(&T) -> Check) -> Check {
    let all_pass = items.iter().fold(true, |all, item| all & pass(item));
    if all_pass { Ok(()) } else { each(items, check) }
}

pub(crate) fn find<'a, T>(kind: &str, name: &str, known: &'a BTreeMap<String, T>) -> Result<&'a T, Invalid> {
    known.get(name).ok_or_else(|| {
        Invalid::new(format!("there is no {kind} `{name}`{}", did_you_mean(name, known.keys().map(String::as_str))))
    })
}
