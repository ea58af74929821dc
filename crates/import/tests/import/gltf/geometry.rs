use glam::Vec2;
use optimesh::{indexcodec, vertexcodec, vertexfilter};

use super::*;
use crate::support::{areas, assert_near, mesh_of};
use etendue_scene::{Mesh, Shading, Shape};

fn mesh(model: &Model) -> Mesh {
    Mesh::clone(mesh_of(&model.scene().objects[0]))
}

#[test]
fn strips_and_fans_keep_their_front() {
    let zigzag = [0., 1., 0., 0., 0., 0., 1., 1., 0., 1., 0., 0., 2., 1., 0.];
    assert_eq!(areas(&mesh(Model::of(&zigzag).set(&format!("{PRIMITIVE}/mode"), 5))), [Vec3::Z / 2.0; 3]);
    let wheel = [0., 0., 0., 1., 0., 0., 0., 1., 0., -1., 0., 0., 0., -1., 0.];
    assert_eq!(areas(&mesh(Model::of(&wheel).set(&format!("{PRIMITIVE}/mode"), 6))), [Vec3::Z / 2.0; 3]);
    assert!(Model::triangle().set(&format!("{PRIMITIVE}/mode"), 1).scene_despite("lines").objects.is_empty());
}

#[test]
fn a_primitive_keeps_only_the_vertices_that_it_uses() {
    let positions: Vec<f32> = (0..100).flat_map(|n| [n as f32, (n * n) as f32, 0.0]).collect();
    for corners in [[7, 5, 9], [99, 0, 40]] {
        let mut model = Model::of(&positions);
        let lists = [
            model.accessor::<u8>("SCALAR", &corners),
            model.accessor("SCALAR", &corners.map(u16::from)),
            model.accessor("SCALAR", &corners.map(u32::from)),
        ];
        for indices in lists {
            let mesh = mesh(model.set(&format!("{PRIMITIVE}/indices"), indices));
            assert_eq!(mesh.positions.len(), 3);
            assert_eq!(mesh.triangles[0].map(|corner| mesh.positions[corner as usize].x), corners.map(f32::from));
        }
    }
}

#[test]
fn interleaved_and_quantised_attributes() {
    let mut model = Model::triangle();
    let rows: [i16; 18] = [-5, 0, 2, 0, 99, 99, 7, 0, 2, 0, 99, 99, 0, 300, 2, 0, 99, 99];
    let positions = model.attribute("POSITION", "VEC3", &rows);
    model.set(&format!("/accessors/{positions}/count"), 3).set(&format!("/bufferViews/{positions}/byteStride"), 12);
    let normalized = [
        model.attribute::<i8>("NORMAL", "VEC3", &[0, 0, 127, -128, 0, 0, 0, -127, 0]),
        model.attribute::<u16>("TEXCOORD_0", "VEC2", &[0, 0, 65535, 13107, 0, 65535]),
        model.attribute::<u8>("COLOR_0", "VEC3", &[255, 51, 0, 0, 0, 0, 0, 0, 0]),
    ];
    normalized.into_iter().for_each(|accessor| model.normalize(accessor));
    let mesh = mesh(&model);
    assert_eq!(mesh.positions, [[-5.0, 0.0, 2.0], [7.0, 0.0, 2.0], [0.0, 300.0, 2.0]].map(Vec3::from));
    assert_eq!(mesh.normals, [Vec3::Z, Vec3::NEG_X, Vec3::NEG_Y]);
    assert_eq!(mesh.uvs, [Vec2::Y, Vec2::new(1.0, 0.8), Vec2::ZERO]);
    assert_eq!(mesh.colors[0], [1.0, 0.2, 0.0, 1.0]);
}

#[test]
fn faces_are_flat_without_normals_and_where_those_are_not_numbers() {
    let mut model = Model::triangle();
    assert!(matches!(model.scene().objects[0].shape, Shape::Mesh { shading: Shading::Flat, .. }));
    model.attribute("NORMAL", "VEC3", &[f32::NAN; 9]);
    assert_eq!(mesh(&model).normals, [Vec3::ZERO; 3]);
}

#[test]
fn sparse_values_replace_those_of_a_view_or_zeros() {
    let mut model = Model::triangle();
    let (indices, values) = (model.view(&[9, 0, 2]), model.view(bytemuck::cast_slice(&[4_f32, 5., 6., 7., 8., 9.])));
    let indices = json!({ "bufferView": indices, "byteOffset": 1, "componentType": 5121 });
    model.set("/accessors/0/sparse", json!({ "count": 2, "indices": indices, "values": { "bufferView": values } }));
    let [first, last] = [Vec3::new(4.0, 5.0, 6.0), Vec3::new(7.0, 8.0, 9.0)];
    assert_eq!(mesh(&model).positions, [first, Vec3::X, last]);
    assert_eq!(mesh(model.set("/accessors/0/bufferView", Value::Null)).positions, [first, Vec3::ZERO, last]);
}

pub(super) fn add_draco(model: &mut Model) -> Value {
    let mut attributes = json!({});
    for (name, kind, code) in [("COLOR_0", "VEC3", 5121), ("TEXCOORD_0", "VEC2", 5126), ("POSITION", "VEC3", 5126)] {
        let accessor = json!({ "type": kind, "componentType": code, "count": 5, "normalized": code == 5121 });
        attributes[name] = model.push("accessors", accessor).into();
    }
    let draco =
        json!({ "bufferView": model.view(HOUSE), "attributes": { "COLOR_0": 0, "TEXCOORD_0": 1, "POSITION": 2 } });
    json!({ "attributes": attributes, "material": 0, "extensions": { "KHR_draco_mesh_compression": draco } })
}

#[test]
fn draco() {
    let mut model = Model::triangle();
    let primitive = add_draco(&mut model);
    let mesh = mesh(model.set(PRIMITIVE, primitive));
    assert_near(areas(&mesh).into_iter().sum::<Vec3>(), [0.0, 0.0, 3.0], 1e-3);
    assert_eq!(mesh.colors, [[1.0, 0.0, 0.0, 1.0]; 5]);
    for (position, uv) in mesh.positions.iter().zip(mesh.uvs) {
        assert_near(uv, [position.x / 2.0, 1.0 - position.y / 2.0], 1e-3);
    }
}

/// Replaces an accessor's view by a packed one, whose fallback buffer is not there.
fn pack(model: &mut Model, accessor: usize, mode: &str, filter: &str, stride: usize, plain: &[u8]) {
    let (count, mut packed) = (plain.len() / stride, vec![0; 4096]);
    let indices = || bytemuck::pod_collect_to_vec::<u8, u32>(plain);
    let length = match mode {
        "ATTRIBUTES" => vertexcodec::encode_vertex_buffer(&mut packed, plain, count, stride),
        "TRIANGLES" => indexcodec::encode_index_buffer(&mut packed, &indices()),
        _ => indexcodec::encode_index_sequence(&mut packed, &indices()),
    };
    let (view, fallback) = (model.view(&packed[..length]), model.push("buffers", json!({ "uri": "absent.bin" })));
    let mut layout = model.json["bufferViews"][view].take();
    for (key, value) in
        [("mode", json!(mode)), ("filter", json!(filter)), ("byteStride", json!(stride)), ("count", json!(count))]
    {
        layout[key] = value;
    }
    let extensions = json!({ "EXT_meshopt_compression": layout });
    model.json["bufferViews"][view] =
        json!({ "buffer": fallback, "byteLength": plain.len(), "byteStride": stride, "extensions": extensions });
    model.json["accessors"][accessor]["bufferView"] = view.into();
}

pub(super) fn meshopt_triangle(index_mode: &str) -> Model {
    let mut model = Model::triangle();
    // An exponent in the top byte, and a mantissa below it.
    let positions: [u32; 9] = [0, 0, 0, 2 << 24 | 3, 0, 0, 0, 0xff << 24 | 5, 0];
    pack(&mut model, 0, "ATTRIBUTES", "EXPONENTIAL", 12, bytemuck::cast_slice(&positions));
    let (normals, mut folded) = (model.attribute::<i8>("NORMAL", "VEC3", &[0; 9]), [0; 12]);
    vertexfilter::encode_filter_oct8(&mut folded, 8, &[0.6, 0.0, -0.8, 0.0].repeat(3));
    pack(&mut model, normals, "ATTRIBUTES", "OCTAHEDRAL", 4, bytemuck::cast_slice(&folded));
    model.normalize(normals);
    let indices = model.accessor::<u32>("SCALAR", &[0; 3]);
    pack(&mut model, indices, index_mode, "NONE", 4, bytemuck::cast_slice(&[0_u32, 2, 1]));
    model.set(&format!("{PRIMITIVE}/indices"), indices);
    model
}

#[test]
fn meshopt() {
    for mode in ["TRIANGLES", "INDICES"] {
        let mesh = mesh(&meshopt_triangle(mode));
        assert_eq!(areas(&mesh), [Vec3::NEG_Z * (12.0 * 2.5 / 2.0)]);
        assert_near(mesh.normals[2], [0.6, 0.0, -0.8], 0.02);
    }
}

#[test]
fn back_faces_are_reported_only_where_they_can_show() {
    Model::triangle().set("/materials/0/doubleSided", false).scene_despite("/meshes/0: the backs");
    let mut solid = Model::of(&[1., 1., 1., 1., -1., -1., -1., 1., -1., -1., -1., 1.]);
    let indices = solid.accessor::<u8>("SCALAR", &[0, 1, 2, 0, 3, 1, 0, 2, 3, 1, 3, 2]);
    solid.set(&format!("{PRIMITIVE}/indices"), indices).set("/materials/0/doubleSided", false).scene();
}
