use std::io::Write;

use etendue_import::read_mesh;
use flate2::Compression;
use flate2::write::ZlibEncoder;
use glam::{Vec2, Vec3};

use crate::support::*;

/// A file of meshes, each given by its flags and all that follows its name.
fn file(version: u8, meshes: &[(u32, Vec<u8>)]) -> Vec<u8> {
    let (mut bytes, mut table) = (Vec::new(), Vec::new());
    for (flags, body) in meshes {
        table.extend(&bytes.len().to_le_bytes()[..if version == 4 { 8 } else { 4 }]);
        bytes.extend([0x1c, 0x04, version, 0]);
        let mut packer = ZlibEncoder::new(bytes, Compression::default());
        packer
            .write_all(&[&flags.to_le_bytes()[..], if version == 4 { b"name\0" } else { b"" }, body].concat())
            .unwrap();
        bytes = packer.finish().unwrap();
    }
    [bytes, table, (meshes.len() as u32).to_le_bytes().to_vec()].concat()
}

fn body(vertices: u64, triangles: u64, rest: &[u8]) -> Vec<u8> {
    [&vertices.to_le_bytes(), &triangles.to_le_bytes(), rest].concat()
}

/// A plain triangle, then one in doubles with normals, UVs and colours that count up from 0.
pub fn two_triangles(version: u8) -> Vec<u8> {
    let corners = [2_u32, 0, 1].into_iter().flat_map(u32::to_le_bytes);
    let plain: Vec<u8> = (0..9).flat_map(|n| (-n as f32).to_le_bytes()).chain(corners.clone()).collect();
    let full: Vec<u8> = (0..33).flat_map(|n| f64::from(n).to_le_bytes()).chain(corners).collect();
    file(version, &[(0x1000, body(3, 1, &plain)), (0x200b, body(3, 1, &full))])
}

#[test]
fn each_mesh_is_found_by_its_index() {
    for version in [3, 4] {
        let folder = Folder::new();
        let path = folder.write("a.serialized", two_triangles(version));
        let shape = |index| {
            format!(
                "<shape type='serialized'><string name='filename' value='a.serialized'/><integer name='shape_index' value='{index}'/></shape>"
            )
        };
        let scene = folder.scene(&(shape(1) + &shape(0)));
        let (full, plain) = (mesh_of(&scene.objects[0]), mesh_of(&scene.objects[1]));
        assert_eq!((plain.positions[2], plain.normals.len()), (Vec3::new(-6.0, -7.0, -8.0), 0));
        assert_eq!((full.normals[0], full.uvs[2]), (Vec3::new(9.0, 10.0, 11.0), Vec2::new(22.0, 23.0)));
        assert_eq!(full.triangles, [[2, 0, 1]]);
        assert_refused(read_mesh(&path, 2), &["no mesh 2: the file holds 2"]);
    }
}

#[test]
fn false_counts_and_bombs_are_refused() {
    let read = |body| mesh("a.serialized", file(4, &[(0x1000, body)]));
    assert_refused(read(body(u64::MAX, u64::MAX, &[])), &["a.serialized, byte 0", "over 100 times"]);
    assert_refused(read(body(1 << 20, 0, &vec![0; 12 << 20])), &["over 100 times"]);
    assert_refused(read(body(3, 1, &[0; 40])), &["ends before"]);
    assert_refused(read(body(3, 1, &[0; 60])), &["more data"]);
    assert_refused(read(body(3, 1, &[1; 48])), &["but there are 3"]);
}
