use std::fmt::Debug;
use std::fs;
use std::path::PathBuf;

use etendue_import::{Error, Loaded, load, read_mesh};
use etendue_scene::{Mesh, Object, Scene, Shape};
use glam::Vec3;

pub const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

/// A temporary folder.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    /// Loads `scene.xml`, with `body` starting on its line 1.
    pub fn mitsuba(&self, body: &str) -> Result<Loaded, Error> {
        let sensor = if body.contains("<sensor") { "" } else { "<sensor type='perspective'/>" };
        load(&self.write("scene.xml", format!("<scene version='3.0.0'>{body}{sensor}</scene>")), &[])
    }

    /// The scene of a file that must load without a warning.
    pub fn scene(&self, body: &str) -> Scene {
        let loaded = self.mitsuba(body).unwrap_or_else(|error| panic!("{error}"));
        assert_eq!(loaded.warnings, [""; 0]);
        loaded.scene
    }
}

pub fn mesh(name: &str, content: impl AsRef<[u8]>) -> Result<Mesh, Error> {
    read_mesh(&Folder::new().write(name, content), 0)
}

pub fn mesh_of(object: &Object) -> &std::sync::Arc<Mesh> {
    let Shape::Mesh { mesh, .. } = &object.shape else { panic!("{object:?} is no mesh") };
    mesh.data.as_ref().unwrap()
}

/// The normal of each triangle, as long as its area.
pub fn areas(mesh: &Mesh) -> Vec<Vec3> {
    let corners = mesh.triangles.iter().map(|triangle| triangle.map(|index| mesh.positions[index as usize]));
    corners.map(|[a, b, c]| (b - a).cross(c - a) / 2.0).collect()
}

#[track_caller]
pub fn assert_refused(result: Result<impl Debug, Error>, parts: &[&str]) {
    let message = result.expect_err(parts[0]).to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "expected {parts:?} in: {message}");
}

#[track_caller]
pub fn assert_near<const N: usize>(actual: impl Into<[f32; N]>, expected: [f32; N], tolerance: f32) {
    let actual = actual.into();
    assert!(actual.iter().zip(expected).all(|(a, e)| (a - e).abs() <= tolerance), "{actual:?} is not {expected:?}");
}
