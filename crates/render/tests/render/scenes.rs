//! Pieces of scenes, as lines of the native format, and ways to change a scene.

use etendue_scene::{Filter, Instance, Light, Scene};
use glam::{DAffine3, DVec3};

pub const OBJECT: &str = "[[objects]]";
pub const WHITE_SKY: &str = "[environment]";
pub const DIRECT_ONLY: &str = "[integrator]\nmax_bounces = 1";
/// Looks down at the square from −1 to 1, with x to the right.
pub const PLAN_VIEW: &str = "[camera]\ntype = 'orthographic'";

pub const TETRAHEDRON: &str = "shading = 'flat'
    mesh.positions = [[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]]
    mesh.triangles = [[0, 1, 2], [0, 3, 1], [0, 2, 3], [1, 3, 2]]";
pub const SOLIDS: [&str; 3] = ["sphere = {}", "cube = {}", TETRAHEDRON];
pub const SHEETS: [&str; 3] = ["rectangle = {}", "disk = {}", "cylinder = { start = [0, -1, 0] }"];

/// A speck of white at the origin, facing +z, that fills the picture. Its radiance is the irradiance over π.
pub const METER: &str = "
    [camera]
    type = 'orthographic'
    position = [0, 0, 1e-4]
    view_size = 1e-4
    [[objects]]
    rectangle = { size = 2e-4 }
    material = { color = 1 }";

/// A room corner with every kind of shape, material, texture and light.
pub const EVERYTHING: &str = include_str!("everything.toml");

/// A scene of 8 × 8 pixels with a box filter.
pub fn scene(lines: &[&str]) -> Scene {
    let mut scene = Scene::from_toml(&lines.join("\n")).unwrap();
    (scene.film.width, scene.film.height, scene.film.filter) = (8, 8, Filter::Box);
    scene
}

pub fn sized(mut scene: Scene, width: u32, height: u32) -> Scene {
    (scene.film.width, scene.film.height) = (width, height);
    scene
}

/// The identity, an uneven scale with a turn, and a shear that mirrors.
pub fn maps() -> [DAffine3; 3] {
    let turn = DAffine3::from_axis_angle(DVec3::new(0.6, 0.8, 0.0), 0.5);
    let shear = DAffine3::from_cols_array(&[-1.2, 0.2, 0.1, 0.4, 0.9, 0.2, 0.1, -0.3, 0.8, 0.1, 0.0, -0.1]);
    [DAffine3::IDENTITY, turn * DAffine3::from_scale(DVec3::new(1.4, 0.6, 0.9)), shear]
}

/// Applies a map to the objects from `first` on.
pub fn mapped(mut scene: Scene, first: usize, map: DAffine3) -> Scene {
    for object in &mut scene.objects[first..] {
        object.transform = (map * object.transform.matrix()).into();
    }
    scene
}

/// Makes the objects from `first` on a group, with an instance for each map.
pub fn instanced(mut scene: Scene, first: usize, maps: &[DAffine3]) -> Scene {
    let group = format!("group {}", scene.groups.len());
    scene.instances.extend(maps.iter().map(|&map| Instance {
        joint: None,
        group: group.clone(),
        transform: map.into(),
        keyframes: Vec::new(),
    }));
    scene.groups.insert(group, scene.objects.split_off(first));
    scene
}

/// Scales and then moves everything, so that the picture should not change. Bump heights are left alone.
pub fn resized(scene: Scene, scale: f64, offset: DVec3) -> Scene {
    let map = DAffine3::from_translation(offset) * DAffine3::from_scale(DVec3::splat(scale));
    let mut scene = mapped(scene, 0, map);
    for instance in &mut scene.instances {
        instance.transform = (map * instance.transform.matrix()).into();
    }
    for light in &mut scene.lights {
        if let Light::Point { position, intensity, .. } | Light::Spot { position, intensity, .. } = light {
            *position = map.transform_point3(position.as_dvec3()).as_vec3();
            intensity.0 = intensity.0.map(|channel| channel * (scale * scale) as f32);
        }
    }
    scene.camera.transform = (map * scene.camera.transform.matrix()).into();
    scene
}
