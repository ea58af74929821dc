use super::*;
use crate::support::assert_refused;

#[test]
fn a_bad_value_is_refused_with_its_place() {
    let sparse =
        json!({ "count": 3, "indices": { "bufferView": 0, "componentType": 5121 }, "values": { "bufferView": 0 } });
    for (pointer, value, parts) in [
        ("/asset/version", json!("1.0"), ["/asset/version", "only version 2"]),
        ("/extensionsRequired", json!(["KHR_texture_basisu"]), ["/extensionsRequired", "KHR_texture_basisu"]),
        ("/nodes/0/mesh", json!(1), ["/nodes/0", "no /meshes/1"]),
        ("/nodes/0/mesh", json!(-1), ["/nodes/0/mesh", "whole number"]),
        ("/nodes/0/scale", json!([1, 1]), ["/nodes/0/scale", "length"]),
        ("/nodes/1/scale", json!([1e300, 1, 1]), ["/nodes/1", "too large"]),
        ("/nodes/0/children", json!([0]), ["/nodes/0", "own descendants"]),
        ("/nodes/2/children", json!([1]), ["/nodes/", "own descendants"]),
        ("/nodes/0/children", json!([2]), ["/nodes/2", "both /nodes/0 and /nodes/1"]),
        ("/nodes/0/weights", json!([1]), [PRIMITIVE, "1 weights for 2"]),
        ("/skins/0", json!({ "joints": [1] }), [PRIMITIVE, "joint 1 of a skin of 1"]),
        ("/skins/0/joints", json!([1, 2, 1]), ["/skins/0", "2 matrices for 3"]),
        ("/accessors/0/count", json!(4), ["/accessors/0", "end at byte 48"]),
        ("/accessors/0/count", json!(1e12), ["/accessors/0", "32 bits"]),
        ("/accessors/0/type", json!("VEC2"), ["POSITION: /accessors/0", "VEC3"]),
        ("/accessors/0/sparse", sparse, ["/accessors/0: sparse", "do not rise"]),
        ("/accessors/1/count", json!(2), ["/targets/0", "2 for 3 positions"]),
        ("/bufferViews/0/byteStride", json!(4), ["/accessors/0", "byteStride"]),
        ("/bufferViews/0/byteLength", json!(9999), ["/bufferViews/0", "ends at byte 9999"]),
        ("/meshes/0/primitives/0/material", json!(3), [PRIMITIVE, "no /materials/3"]),
        ("/materials/0/normalTexture/index", json!(0), ["/materials/0", "no /textures/0"]),
        ("/materials/0/alphaMode", json!("GLASS"), ["/materials/0/alphaMode", "BLEND"]),
    ] {
        assert_refused(animation::skinned().set(pointer, value).load(), &["a.glb", parts[0], parts[1]]);
    }
}

#[test]
fn bad_data_is_refused_with_its_place() {
    assert_refused(
        Model::of(&[[0.0; 3], [f32::NAN; 3], [0.0; 3]].concat()).load(),
        &[PRIMITIVE, "element 1 is not finite"],
    );
    assert_refused(Model::of(&[0.0; 12]).load(), &[PRIMITIVE, "4 corners"]);
    let mut model = Model::triangle();
    let indices = model.accessor::<u8>("SCALAR", &[0, 1, 3]);
    assert_refused(model.set(&format!("{PRIMITIVE}/indices"), indices).load(), &["/accessors/1", "index 2 is 3"]);
    for (times, cause) in [(&[1.0, 0.0][..], "do not rise"), (&[0.0, f32::NAN], "not finite"), (&[0.0], "do not fit")] {
        let mut model = Model::triangle();
        model.animate(0, "scale", "LINEAR", times, &[1.0; 6]);
        assert_refused(model.load(), &["/animations/0: /samplers/0", cause]);
    }
}

#[test]
fn a_file_cut_short_anywhere_says_so() {
    let (folder, model) = (Folder::new(), Model::triangle());
    for (extension, whole) in [("glb", model.glb()), ("gltf", model.json.to_string().into_bytes())] {
        for length in (4..whole.len()).step_by(7) {
            let name = format!("{length}.{extension}");
            assert_refused(load(&folder.write(&name, &whole[..length]), &[]), &[&name, "cut short"]);
        }
    }
    let first_version = r#"{ "meshes": { "box": {} }, "asset": { "version": "1.0" } }"#;
    assert_refused(load(&folder.write("old.gltf", first_version), &[]), &["only version 2"]);
}

#[test]
fn deep_nesting() {
    let extras =
        format!(r#"{{ "asset": {{ "version": "2.0" }}, "extras": {}{} }}"#, "[".repeat(100_000), "]".repeat(100_000));
    load(&Folder::new().write("a.gltf", extras), &[]).unwrap();

    let mut model = Model::triangle();
    model.animate(0, "scale", "LINEAR", &[0.0, 1.0], &[1.0, 1.0, 1.0, 2.0, 2.0, 2.0]);
    let channels = (0..1100).map(|node| json!({ "sampler": 0, "target": { "node": node, "path": "scale" } }));
    model.set("/animations/0/channels", channels.collect::<Value>());
    let nodes = (0..1100).map(|n| json!({ "children": [n + 1] })).chain([json!({})]);
    assert_refused(model.set("/nodes", nodes.collect::<Value>()).load(), &["/nodes/1024", "more than 1024 deep"]);
}

#[test]
fn a_small_file_cannot_unpack_to_a_huge_model() {
    let zeros = json!({ "componentType": 5126, "type": "VEC3", "count": 3_000_000_000_u64 });
    assert_refused(Model::triangle().set("/accessors/0", zeros.clone()).load(), &[PRIMITIVE, "unpacks to more"]);

    let mut model = Model::triangle();
    let zeros = model.push("accessors", zeros);
    model.set("/nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/SCALE", zeros);
    assert_refused(model.load(), &["/nodes/0", "unpacks to more"]);

    let mut model = geometry::meshopt_triangle("TRIANGLES");
    model.set("/bufferViews/1/extensions/EXT_meshopt_compression/count", 1e9);
    assert_refused(model.load(), &["/bufferViews/1", "unpacks to more"]);
}

#[test]
fn images_are_measured_before_they_are_decoded() {
    // The header of a lossless WebP picture of 16383 × 16383.
    let size = (16382_u32 | 16382 << 14).to_le_bytes();
    let header = [&b"RIFF\x12\0\0\0WEBPVP8L\x06\0\0\0\x2f"[..], &size, &[0]].concat();
    let mut model = Model::triangle();
    for (n, slot) in ["normalTexture", "emissiveTexture", "pbrMetallicRoughness/baseColorTexture"].iter().enumerate() {
        let view = model.view(&header);
        model.push("images", json!({ "bufferView": view }));
        model.push("textures", json!({ "source": n }));
        model.set(&format!("/materials/0/{slot}/index"), n);
    }
    assert_refused(model.load(), &["/images/", "pixels, the limit"]);
}
