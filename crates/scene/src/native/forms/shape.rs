//! An object names its shape by a key: `sphere = { radius = 2 }`. A mesh's options stand beside `mesh = "file"`.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer, ser};
use toml::{Table, Value};

use super::read;
use crate::Shape;

const SHAPES: usize = 6;
const MESH_OPTIONS: usize = 3;
/// The shapes, the options of a mesh, then an object's own keys, which only serve as suggestions.
const KEYS: &[&str] = &[
    "mesh",
    "sphere",
    "rectangle",
    "disk",
    "cube",
    "cylinder",
    "index",
    "shading",
    "flip_v",
    "name",
    "transform",
    "keyframes",
    "deformation",
    "material",
    "emission",
    "flip_normals",
];

pub fn serialize<S: Serializer>(shape: &Shape, serializer: S) -> Result<S::Ok, S::Error> {
    match shape {
        Shape::Mesh { .. } => Value::try_from(shape).map_err(ser::Error::custom)?["mesh"].serialize(serializer),
        _ => shape.serialize(serializer),
    }
}

pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Shape, D::Error> {
    let table = Table::deserialize(deserializer)?;
    if let Some(unknown) = table.keys().find(|key| !KEYS[..SHAPES + MESH_OPTIONS].contains(&key.as_str())) {
        return Err(Error::unknown_field(unknown, KEYS));
    }
    let shapes: Vec<&str> = KEYS[..SHAPES].iter().copied().filter(|shape| table.contains_key(*shape)).collect();
    match shapes[..] {
        ["mesh"] => read(Table::from_iter([("mesh".to_owned(), table.into())])),
        [_] if table.len() == 1 => read(table),
        [shape] => Err(Error::custom(format!("`index`, `shading` and `flip_v` are for a mesh, not a {shape}"))),
        [] => Err(Error::custom(format!("an object needs a shape: one of {}", KEYS[..SHAPES].join(", ")))),
        _ => Err(Error::custom(format!("an object has one shape, not {}", shapes.join(" and ")))),
    }
}
