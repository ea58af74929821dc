//! Pictures of glTF files, against closed forms.

use std::f64::consts::PI;

use serde_json::{Value, json};

use crate::support::{Folder, assert_near, mean};

/// Writes a square that fills an orthographic view, with the origin of its UVs at the top left. `change` may use
/// accessors 2 (the times 0 and 1) and 3 (a morph target that moves its right edge to the middle).
fn square(material: Value, change: impl FnOnce(&mut Value)) -> Folder {
    let arrays: [(&str, usize, &[f32]); 4] = [
        ("VEC3", 4, &[-1., 1., 0., -1., -1., 0., 1., 1., 0., 1., -1., 0.]),
        ("VEC2", 4, &[0., 0., 0., 1., 1., 0., 1., 1.]),
        ("SCALAR", 2, &[0., 1.]),
        ("VEC3", 4, &[0., 0., 0., 0., 0., 0., -1., 0., 0., -1., 0., 0.]),
    ];
    let (mut bytes, mut accessors) = (Vec::new(), Vec::new());
    for (kind, count, values) in arrays {
        accessors.push(
            json!({ "bufferView": 0, "byteOffset": bytes.len(), "componentType": 5126, "type": kind, "count": count }),
        );
        bytes.extend(values.iter().flat_map(|value| value.to_le_bytes()));
    }
    let mut document = json!({
        "asset": { "version": "2.0" },
        "nodes": [{ "mesh": 0 }, { "camera": 0, "translation": [0, 0, 2] }],
        "cameras": [{ "type": "orthographic", "orthographic": { "xmag": 1, "ymag": 1, "znear": 0, "zfar": 9 } }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "TEXCOORD_0": 1 }, "mode": 5, "material": 0 }] }],
        "materials": [material],
        "accessors": accessors,
        "bufferViews": [{ "buffer": 0, "byteLength": bytes.len() }],
        "buffers": [{ "uri": "a.bin", "byteLength": bytes.len() }],
    });
    change(&mut document);
    let folder = Folder::new();
    folder.write("a.bin", bytes);
    folder.write("a.gltf", document.to_string());
    folder
}

#[test]
fn a_masked_texture_stands_upright() {
    let material = json!({
        "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } },
        "alphaMode": "MASK",
        "extensions": { "KHR_materials_unlit": {} },
    });
    let folder = square(material, |document| {
        document["textures"] = json!([{ "source": 0, "sampler": 0 }]);
        document["samplers"] = json!([{ "magFilter": 9728 }]);
        document["images"] = json!([{ "uri": "a.png" }]);
    });
    let pixels = [[255, 0, 0, 255], [0, 255, 0, 140], [0, 0, 255, 255], [255, 255, 255, 110]];
    image::save_buffer(folder.path("a.png"), pixels.as_flattened(), 2, 2, image::ColorType::Rgba8).unwrap();
    folder.succeed("render a.gltf --size 2x2 --filter box --set environment.radiance=0 -o a.exr");
    assert_eq!(folder.picture("a.exr").pixels(), [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0], [0.0; 3]]);
}

#[test]
fn a_point_light_gives_the_flux_of_its_candela() {
    let material = json!({
        "pbrMetallicRoughness": { "baseColorFactor": [0.5, 0.5, 0.5, 1], "metallicFactor": 0 },
        "extensions": { "KHR_materials_specular": { "specularFactor": 0 } },
    });
    let folder = square(material, |document| {
        document["extensions"] = json!({ "KHR_lights_punctual": { "lights": [{ "type": "point", "intensity": 3 }] } });
        let lamp = json!({ "translation": [0, 0, 1], "extensions": { "KHR_lights_punctual": { "light": 0 } } });
        document["nodes"].as_array_mut().unwrap().push(lamp);
    });
    folder.succeed("render a.gltf --size 8x8 --filter box -o a.exr");
    // The square is one face of a cube around the light.
    let illuminance = 3.0 * (4.0 * PI / 6.0) / 4.0;
    assert_near(mean(folder.picture("a.exr").pixels())[0], 0.5 * illuminance / PI, 1e-3);
}

#[test]
fn a_morph_plays_over_frames() {
    let folder = square(json!({ "emissiveFactor": [1, 1, 1] }), |document| {
        document["meshes"][0]["primitives"][0]["targets"] = json!([{ "POSITION": 3 }]);
        let channel = json!({ "sampler": 0, "target": { "node": 0, "path": "weights" } });
        document["animations"] = json!([{ "samplers": [{ "input": 2, "output": 2 }], "channels": [channel] }]);
    });
    folder.succeed("render a.gltf --size 8x8 --filter box --set animation.fps=2 --frames 0..2 -o a.exr");
    for (frame, covered) in [1.0, 0.75, 0.5].into_iter().enumerate() {
        assert_near(mean(folder.picture(&format!("a_000{frame}.exr")).pixels())[0], covered, 1e-3);
    }
}
