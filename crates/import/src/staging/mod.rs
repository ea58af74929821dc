//! Gives a scene the camera and the sky that were asked for, or that it lacks.

mod framing;
mod outline;
mod studio;

use std::path::Path;

use etendue_scene::{Asset, Camera, Color, Environment, FovAxis, Object, Scene, Texture};
use glam::DVec3;

use crate::imported::View;
use crate::overrides::Overrides;
use crate::{Error, Location, Position, Request};

/// The name of the camera that frames any scene.
const AUTO: &str = "auto";
/// The name of the environment that is made by code.
const STUDIO: &str = "studio";
/// A portrait lens, which distorts little.
const FRAMING_FOV: f32 = 30.0;

/// What remains to be done once the scene's meshes are loaded.
pub struct Staging {
    frame: bool,
    studio: bool,
    is_model: bool,
    only_glows: bool,
    notes: Vec<String>,
}

impl Staging {
    /// Puts the chosen camera and environment in place.
    pub fn begin(
        scene: &mut Scene,
        mut views: Vec<View>,
        is_model: bool,
        only_glows: bool,
        request: &Request,
    ) -> Result<Self, Error> {
        let mut notes = Vec::new();
        let chosen = match &request.camera {
            Some(wanted) => choose(&views, wanted)?,
            None if views.is_empty() => {
                notes.push("The file has no camera, so one is placed to frame it".into());
                None
            }
            None => Some(0),
        };
        let View { camera, film, sampler } = match chosen {
            Some(index) => views.remove(index),
            None => {
                let camera = Camera { fov: FRAMING_FOV, fov_axis: FovAxis::Smaller, ..Camera::default() };
                View { camera, ..views.first().cloned().unwrap_or_default() }
            }
        };
        scene.camera = camera;
        scene.cameras = views.into_iter().map(|view| view.camera).collect();
        scene.film = film.unwrap_or_else(|| scene.film.clone());
        scene.sampler = sampler.unwrap_or_else(|| scene.sampler.clone());

        let studio = request.environment.as_deref() == Some(Path::new(STUDIO));
        if let Some(path) = &request.environment {
            let image = if studio { studio::image().into() } else { Asset::file(from_working_folder(path)?) };
            scene.environment = Some(Environment { image: Some(image), ..Environment::default() });
        }
        Ok(Self { frame: chosen.is_none(), studio, is_model, only_glows, notes })
    }

    /// A camera that is yet to be placed must not make its `up` invalid by where it waits.
    pub fn make_way(&self, camera: &mut Camera) {
        if self.frame
            && looks_along_up(camera)
            && let Some(up) = camera.up.try_normalize()
        {
            camera.position = camera.look_at + up.any_orthonormal_vector();
        }
    }

    /// Frames and lights a valid scene, and tells what was done.
    pub fn finish(mut self, scene: &mut Scene, overrides: &Overrides<'_>, file: &Path) -> Result<Vec<String>, Error> {
        let mut vertical = DVec3::Y;
        let lacks_lights = self.is_model && scene.environment.is_none() && scene.lights.is_empty();
        let is_self_lit = lacks_lights && !self.only_glows && has_emitter(scene);
        if self.frame {
            // What is lit from within, such as a Cornell box, has dark sides.
            framing::frame(scene, if is_self_lit { framing::HEAD_ON } else { framing::THREE_QUARTERS });
            let framed_up = scene.camera.up;
            overrides.repeat("camera", scene)?;
            // What lies flat on the ground is seen from above.
            if looks_along_up(&scene.camera) {
                scene.camera.up = framed_up;
            }
            if looks_along_up(&scene.camera) {
                let cause = "no camera can frame the scene: its size is out of range, or it is seen along `camera.up`";
                return Err(Location::new(file, Position::Whole).error(cause));
            }
            vertical = scene.camera.up.as_dvec3();
        }
        if lacks_lights {
            if is_self_lit {
                self.notes.push("The model is lit by its own emitters alone; `--environment studio` adds light".into());
            } else {
                self.notes.push("The file has no light, so it gets studio lighting".into());
                scene.environment = Some(Environment { image: Some(studio::image().into()), ..Environment::default() });
                self.studio = true;
            }
        }
        if let Some(environment) = scene.environment.as_mut().filter(|_| self.studio) {
            let camera = scene.camera.at(&scene.animation, scene.animation.frame);
            environment.transform = (environment.transform.matrix() * studio::facing(&camera, vertical)).into();
        }
        Ok(self.notes)
    }
}

fn looks_along_up(camera: &Camera) -> bool {
    let sight = (camera.look_at - camera.position).normalize_or_zero();
    sight.cross(camera.up.normalize_or_zero()).length() < 1e-3
}

/// The index of the camera with this name or number; none for the framing one.
fn choose(views: &[View], wanted: &str) -> Result<Option<usize>, Error> {
    let names = || views.iter().map(|view| view.camera.name.as_deref());
    let chosen = (names().position(|name| name == Some(wanted)))
        .or_else(|| wanted.parse().ok().filter(|&index| index < views.len()))
        .or_else(|| names().position(|name| name.is_some_and(|name| name.to_lowercase() == wanted.to_lowercase())));
    if chosen.is_some() || wanted == AUTO {
        return Ok(chosen);
    }
    const MOST_LISTED: usize = 20;
    let label =
        |(index, name): (usize, Option<&str>)| name.map_or(index.to_string(), |name| format!("{index} `{name}`"));
    let choices = names().enumerate().map(label).take(MOST_LISTED).chain([format!("`{AUTO}`")]).collect();
    Err(Error::UnknownCamera { wanted: wanted.to_owned(), choices })
}

fn from_working_folder(path: &Path) -> Result<std::path::PathBuf, Error> {
    path.canonicalize().map_err(|cause| Error::Read { path: path.to_owned(), cause })
}

fn has_emitter(scene: &Scene) -> bool {
    let emits = |object: &Object| object.emission.iter().any(|light| *light != Texture::Constant(Color::grey(0.0)));
    let is_placed = |name: &String| scene.instances.iter().any(|instance| instance.group == *name);
    scene.objects.iter().any(emits)
        || scene.groups.iter().any(|(name, group)| group.iter().any(emits) && is_placed(name))
}
