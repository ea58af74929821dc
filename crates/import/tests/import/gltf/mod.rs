//! glTF files that the tests put together.

mod animation;
mod damage;
mod faults;
mod files;
mod geometry;
mod materials;
mod nodes;

use std::io::Cursor;

use etendue_import::{Error, Loaded, load};
use etendue_scene::{Posture, Scene};
use glam::{DAffine3, Vec3};
use image::{ImageFormat, RgbaImage};
use serde_json::{Value, json};

use crate::support::Folder;

const CORNERS: [f32; 9] = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0];
const PRIMITIVE: &str = "/meshes/0/primitives/0";
/// A square with a gable, and colours (0), UVs (1) and positions (2), as Google's encoder packs it.
const HOUSE: &[u8] = include_bytes!("house.drc");

/// A document with one buffer.
#[derive(Clone)]
struct Model {
    json: Value,
    bytes: Vec<u8>,
}

impl Model {
    /// One node with one mesh of one material.
    fn of(positions: &[f32]) -> Self {
        let json = json!({
            "asset": { "version": "2.0" },
            "nodes": [{ "mesh": 0 }],
            "meshes": [{ "primitives": [{ "attributes": {}, "material": 0 }] }],
            "materials": [{ "name": "paint", "doubleSided": true }],
            "buffers": [{}],
        });
        let mut model = Self { json, bytes: Vec::new() };
        model.attribute("POSITION", "VEC3", positions);
        model
    }

    fn triangle() -> Self {
        Self::of(&CORNERS)
    }

    /// Sets the value at a JSON pointer, making what leads to it.
    fn set(&mut self, pointer: &str, value: impl Into<Value>) -> &mut Self {
        let place = pointer.split('/').skip(1).fold(&mut self.json, |place, part| match part.parse::<usize>() {
            Ok(index) => &mut place[index],
            Err(_) => &mut place[part],
        });
        *place = value.into();
        self
    }

    fn push(&mut self, list: &str, entry: Value) -> usize {
        let list = self.json.as_object_mut().unwrap().entry(list).or_insert(json!([])).as_array_mut().unwrap();
        list.push(entry);
        list.len() - 1
    }

    fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({ "buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len() });
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    fn accessor<T: Number>(&mut self, kind: &str, values: &[T]) -> usize {
        let width = if kind == "MAT4" { 16 } else { kind[3..].parse().unwrap_or(1) };
        let (view, count) = (self.view(bytemuck::cast_slice(values)), values.len() / width);
        self.push("accessors", json!({ "bufferView": view, "componentType": T::CODE, "type": kind, "count": count }))
    }

    fn attribute<T: Number>(&mut self, name: &str, kind: &str, values: &[T]) -> usize {
        let accessor = self.accessor(kind, values);
        self.set(&format!("{PRIMITIVE}/attributes/{name}"), accessor);
        accessor
    }

    fn normalize(&mut self, accessor: usize) {
        self.json["accessors"][accessor]["normalized"] = true.into();
    }

    /// Adds a texture of one row of pixels.
    fn texture(&mut self, pixels: &[[u8; 4]]) -> usize {
        let view = self.view(&picture(pixels, ImageFormat::Png));
        let image = self.push("images", json!({ "bufferView": view }));
        self.push("textures", json!({ "source": image }))
    }

    /// Adds an animation of one channel.
    fn animate(&mut self, node: usize, path: &str, interpolation: &str, times: &[f32], values: &[f32]) {
        let kind = match path {
            "weights" => "SCALAR",
            "rotation" => "VEC4",
            _ => "VEC3",
        };
        let (input, output) = (self.accessor("SCALAR", times), self.accessor(kind, values));
        let samplers = json!([{ "input": input, "output": output, "interpolation": interpolation }]);
        let channels = json!([{ "sampler": 0, "target": { "node": node, "path": path } }]);
        self.push("animations", json!({ "samplers": samplers, "channels": channels }));
    }

    fn glb(&self) -> Vec<u8> {
        let mut text = self.json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let header = [*b"glTF", word(2), word(28 + text.len() + self.bytes.len()), word(text.len()), *b"JSON"];
        [header.as_flattened(), &text, &word(self.bytes.len()), b"BIN\0", &self.bytes].concat()
    }

    fn load(&self) -> Result<Loaded, Error> {
        load(&Folder::new().write("a.glb", self.glb()), &[])
    }

    /// The scene of a model that must load without a warning.
    #[track_caller]
    fn scene(&self) -> Scene {
        let loaded = self.load().unwrap_or_else(|error| panic!("{error}"));
        assert_eq!(loaded.warnings, [""; 0]);
        loaded.scene
    }

    /// The scene of a model that must give just one warning.
    #[track_caller]
    fn scene_despite(&self, warning: &str) -> Scene {
        let loaded = self.load().unwrap_or_else(|error| panic!("{error}"));
        assert!(matches!(&loaded.warnings[..], [only] if only.contains(warning)), "{:?}", loaded.warnings);
        loaded.scene
    }
}

trait Number: bytemuck::Pod {
    const CODE: u32;
}

macro_rules! numbers {
    ($($kind:ty = $code:literal),*) => { $(impl Number for $kind { const CODE: u32 = $code; })* };
}
numbers!(i8 = 5120, u8 = 5121, i16 = 5122, u16 = 5123, u32 = 5125, f32 = 5126);

fn picture(pixels: &[[u8; 4]], format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    RgbaImage::from_raw(pixels.len() as u32, 1, pixels.concat()).unwrap().write_to(&mut file, format).unwrap();
    file.into_inner()
}

/// Where every vertex is in the world at a time in seconds.
fn vertices(scene: &Scene, time: f64) -> Vec<Vec3> {
    let animation = etendue_scene::Animation { frame: time * scene.animation.fps, ..scene.animation };
    let posture = Posture::new(&scene.joints, &animation);
    let placed = scene.instances.iter().map(|instance| (&scene.groups[&instance.group], posture.instance(instance)));
    let mut all = Vec::new();
    for (objects, outer) in [(&scene.objects, DAffine3::IDENTITY)].into_iter().chain(placed) {
        for object in objects {
            let (mesh, map) = (posture.mesh(object).unwrap(), outer * object.transform.matrix());
            all.extend(mesh.positions.iter().map(|position| map.transform_point3(position.as_dvec3()).as_vec3()));
        }
    }
    all
}
