//! A damaged model gives a valid scene or an error that names it, never a panic.

use fastrand::Rng;

use super::*;
use crate::mutation::survives;

/// Between them they reach every reader.
fn models() -> [Model; 2] {
    let mut rigged = animation::skinned();
    rigged.animate(2, "rotation", "CUBICSPLINE", &[0.0, 1.0], &[0.0, 0.5, 0.2, 1.0, 0.3, 0.1].repeat(4));
    rigged.animate(0, "weights", "STEP", &[0.0, 1.0], &[0.0, 1.0, 1.0, 0.0]);
    let (indices, lens) = (rigged.view(&[1]), json!({ "yfov": 1, "znear": 0.1, "zfar": 9, "aspectRatio": 1 }));
    let indices = json!({ "bufferView": indices, "componentType": 5121 });
    rigged.set("/accessors/1/sparse", json!({ "count": 1, "indices": indices, "values": { "bufferView": 0 } }));
    rigged.set("/cameras", json!([{ "type": "perspective", "perspective": lens }])).set("/nodes/2/camera", 0);
    rigged.set("/extensions/KHR_lights_punctual/lights", json!([{ "type": "spot", "intensity": 1 }]));
    rigged.set("/nodes/2/extensions/KHR_lights_punctual/light", 0).set("/scenes", json!([{ "nodes": [0, 1] }]));

    let mut packed = geometry::meshopt_triangle("TRIANGLES");
    let primitive = geometry::add_draco(&mut packed);
    packed.json["meshes"][0]["primitives"].as_array_mut().unwrap().push(primitive);
    packed.texture(&[[1, 2, 3, 4]]);
    packed.set("/samplers", json!([{ "wrapS": 10497 }])).set("/textures/0/sampler", 0);
    packed.set("/materials/0/normalTexture", json!({ "index": 0, "texCoord": 0 }));
    packed.set("/nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/TRANSLATION", 0);
    [rigged, packed]
}

/// A sky of one colour spares each round the making of the studio.
fn read(path: &std::path::Path) -> Result<(), Error> {
    load(path, &[("environment.radiance".into(), "1".into())]).map(|loaded| drop(vertices(&loaded.scene, 0.5)))
}

#[test]
fn bytes_of_the_file() {
    for model in models() {
        survives(&Folder::new(), "a.glb", &model.glb(), 1000, read);
    }
}

#[test]
fn bytes_of_the_buffer() {
    for mut model in models() {
        let folder = Folder::new();
        let scene = folder.write("a.bin.gltf", model.set("/buffers/0/uri", "a.bin").json.to_string());
        survives(&folder, "a.bin", &model.bytes, 2000, |_| read(&scene));
    }
}

fn pointers(value: &Value, pointer: String, all: &mut Vec<String>) {
    match value {
        Value::Array(items) => {
            items.iter().enumerate().for_each(|(n, item)| pointers(item, format!("{pointer}/{n}"), all))
        }
        Value::Object(map) => map.iter().for_each(|(key, item)| pointers(item, format!("{pointer}/{key}"), all)),
        _ => {}
    }
    all.push(pointer);
}

#[test]
fn values_of_the_document() {
    let odd = json!([0, 1, 2, 3, 4, 5, 8, -1, 1e-40, 1e39, 4e9, 5120, 5125, 5126, null, [], {}, "VEC4", "LINEAR"]);
    let (odd, mut random) = (odd.as_array().unwrap(), Rng::with_seed(1));
    for clean in models() {
        let (folder, mut places, mut refused) = (Folder::new(), Vec::new(), 0);
        pointers(&clean.json, String::new(), &mut places);
        for round in 0..3000 {
            let mut model = clean.clone();
            for _ in 0..random.usize(1..3) {
                if let Some(place) = model.json.pointer_mut(random.choice(&places).unwrap()) {
                    *place = random.choice(odd).unwrap().clone();
                }
            }
            let name = format!("{round}.glb");
            if let Err(error) = read(&folder.write(&name, model.glb())) {
                assert!(error.to_string().contains(&name), "{error}");
                refused += 1;
            }
        }
        assert!((300..2900).contains(&refused), "{refused} were refused");
    }
}
