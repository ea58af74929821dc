//! What objects are called in messages.

use etendue_scene::{MaterialRef, Object, Shape};

pub struct Label {
    pub object: String,
    pub material: Option<String>,
}

impl Label {
    pub fn of(object: &Object) -> Self {
        let shape = || match &object.shape {
            Shape::Mesh { mesh, .. } => {
                mesh.path.file_name().map_or("a mesh".into(), |name| name.display().to_string())
            }
            Shape::Sphere { .. } => "a sphere".into(),
            Shape::Rectangle { .. } => "a rectangle".into(),
            Shape::Disk { .. } => "a disk".into(),
            Shape::Cube { .. } => "a cube".into(),
            Shape::Cylinder { .. } => "a cylinder".into(),
        };
        let material = if let Some(MaterialRef::Named(name)) = &object.material { Some(name.clone()) } else { None };
        Self { object: object.name.clone().unwrap_or_else(shape), material }
    }
}
