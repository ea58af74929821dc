//! What a format's reader hands back.

use etendue_scene::{Camera, Film, Key, Object, Sampler, Scene, Texture, VACUUM};
use glam::{DAffine3, DMat3, DVec3, Vec3};

use crate::Location;

/// A scene whose assets may be yet to load.
pub struct Imported {
    pub scene: Scene,
    pub warnings: Vec<String>,
    /// Where the value with some key was written.
    pub locate: Box<dyn Fn(&Key) -> Location>,
    /// The file's cameras in its order, the default one first. If there is none, the scene is framed.
    pub views: Vec<View>,
    /// Whether the format is one of models, which need have no lights. An unlit model gets studio lighting.
    pub is_model: bool,
    /// Whether none of a model's emitters is meant as a lamp, so that it counts as unlit.
    pub only_glows: bool,
}

/// A camera, with the settings that come into force when it is chosen.
#[derive(Clone, Default)]
pub struct View {
    pub camera: Camera,
    pub film: Option<Film>,
    pub sampler: Option<Sampler>,
}

impl From<Camera> for View {
    fn from(camera: Camera) -> Self {
        Self { camera, ..Self::default() }
    }
}

impl Imported {
    /// A whole scene, seen through its own `camera` and `cameras` and lit as it is.
    pub fn scene(mut scene: Scene, warnings: Vec<String>, locate: impl Fn(&Key) -> Location + 'static) -> Self {
        let cameras = [scene.camera.clone()].into_iter().chain(scene.cameras.drain(..));
        let views = cameras.map(View::from).collect();
        Self { scene, warnings, locate: Box::new(locate), views, is_model: false, only_glows: false }
    }

    /// A model, which has no camera unless `views` is given some.
    pub fn model(scene: Scene, warnings: Vec<String>, locate: impl Fn(&Key) -> Location + 'static) -> Self {
        Self { scene, warnings, locate: Box::new(locate), views: Vec::new(), is_model: true, only_glows: false }
    }
}

/// Puts a camera that looks down +z, with +y up, where `to_world` takes it.
pub fn placed(camera: Camera, to_world: DAffine3) -> Camera {
    let linear = to_world.matrix3;
    // Files round their matrices to a few digits.
    if linear.determinant() > 0.0 && (linear.transpose() * linear).abs_diff_eq(DMat3::IDENTITY, 1e-3) {
        // A target as far away as the origin keeps the direction precise in 32 bits.
        let target = to_world.transform_point3(DVec3::Z * to_world.translation.length().max(1.0));
        Camera {
            position: to_world.translation.as_vec3(),
            look_at: target.as_vec3(),
            up: linear.y_axis.as_vec3(),
            ..camera
        }
    } else {
        Camera { position: Vec3::ZERO, look_at: Vec3::Z, up: Vec3::Y, transform: to_world.into(), ..camera }
    }
}

/// Holds a texture's constants to the range from 0 to 1.
pub fn clamped(mut texture: Texture) -> Texture {
    texture.for_each_part(&|part| {
        if let Texture::Constant(color) = part {
            color.0 = color.0.map(|value| value.clamp(0.0, 1.0));
        }
    });
    texture
}

/// The atmosphere of a format that has none: the camera's medium, unless a shape encloses it.
pub fn atmosphere(scene: &Scene, camera: &Camera) -> Option<String> {
    let mut objects = scene.objects.iter().chain(scene.groups.values().flatten());
    let encloses = |object: &Object| object.interior == camera.medium && object.exterior != camera.medium;
    camera.medium.clone().filter(|medium| medium != VACUUM && !objects.any(encloses))
}

/// One minus a texture, within 0 and 1.
pub fn complement(texture: Texture) -> Texture {
    Texture::mix(Texture::grey(1.0), Texture::grey(0.0), texture)
}
