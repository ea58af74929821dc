use glam::{Vec2, Vec3};

use crate::support::*;

pub const PLAIN_HEADER: &str = "ply\nformat binary_little_endian 1.0\nelement vertex 3\nproperty float x\nproperty float y\n\
    property float z\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n";
pub const FORMATS: [&str; 3] = ["ascii", "binary_little_endian", "binary_big_endian"];

/// An arrowhead of area 3, whose faces come first, with many types and with properties of no use to us.
pub fn arrowhead(format: &str) -> Vec<u8> {
    let mut bytes = format!(
        "ply\nformat {format} 1.0\ncomment end_header\nelement face 1\nproperty char flag\n\
         property list uchar ushort vertex_indices\nproperty list int float weights\nelement vertex 4\n\
         property double x\nproperty short y\nproperty float32 z\nproperty uchar red\nproperty float s\n\
         property float t\nproperty int8 nx\nproperty uint ny\nproperty int nz\nelement edge 1\nproperty int a\nend_header\n"
    )
    .into_bytes();
    macro_rules! row {
        ($($value:expr),*) => {{
            $(match format {
                "ascii" => bytes.extend(format!("{} ", $value).bytes()),
                "binary_little_endian" => bytes.extend($value.to_le_bytes()),
                _ => bytes.extend($value.to_be_bytes()),
            })*
            bytes.extend((format == "ascii").then_some(b'\n'));
        }};
    }
    row!(10_i8, 4_u8, 0_u16, 1_u16, 2_u16, 3_u16, 1_i32, 0.5_f32);
    for (x, y) in [(-1.0_f64, -1_i16), (0.0, 0), (1.0, -1), (0.0, 3)] {
        row!(x, y, 2.5_f32, 255_u8, x as f32, 0.25_f32, -1_i8, 2_u32, -3_i32);
    }
    row!(7_i32);
    bytes
}

fn replace(bytes: &[u8], old: &str, new: &str) -> Vec<u8> {
    let at = bytes.windows(old.len()).position(|window| window == old.as_bytes()).unwrap();
    [&bytes[..at], new.as_bytes(), &bytes[at + old.len()..]].concat()
}

#[test]
fn all_three_encodings_give_the_same_polygon() {
    for format in FORMATS {
        let mesh = mesh("named-wrongly.obj", arrowhead(format)).unwrap();
        assert_eq!(mesh.positions[0], Vec3::new(-1.0, -1.0, 2.5));
        assert_eq!(mesh.uvs[2], Vec2::new(1.0, 0.25));
        assert_eq!(mesh.normals, [Vec3::new(-1.0, 2.0, -3.0); 4]);
        assert_eq!(areas(&mesh), [Vec3::Z * 1.5; 2]);
    }
}

#[test]
fn line_ends_do_not_matter_even_before_a_body_that_starts_with_a_line_feed() {
    for format in FORMATS {
        let clean = arrowhead(format);
        let text_length = if format == "ascii" { clean.len() } else { clean.len() - 18 - 4 * 32 - 4 };
        for end in ["\r\n", "\r"] {
            let text = format!("\u{feff}{}", str::from_utf8(&clean[..text_length]).unwrap().replace('\n', end));
            let saved = [text.as_bytes(), &clean[text_length..]].concat();
            assert_eq!(mesh("a.PLY", saved).unwrap(), mesh("a.ply", &clean).unwrap());
        }
    }
}

#[test]
fn false_counts_are_refused() {
    for format in FORMATS {
        let file = arrowhead(format);
        assert_refused(mesh("a.ply", replace(&file, "vertex 4", "vertex 4000000000")), &["a.ply:8: ", "do not fit"]);
        assert_refused(mesh("a.ply", replace(&file, "face 1", "face 999999999999999999")), &["a.ply:4: "]);
        assert_refused(mesh("a.ply", replace(&file, "vertex 4", "vertex 3")), &["vertex 3, but there are 3"]);
        assert_refused(mesh("a.ply", replace(&file, "edge 1", "edge 0")), &["more elements than the header counts"]);
        assert_refused(
            mesh("a.ply", &file[..file.len() - 3]),
            &[if format == "ascii" { "a.ply:26" } else { "a.ply, byte" }],
        );
    }
}

#[test]
fn strips_keep_one_winding() {
    let text = "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\n\
                element tristrips 1\nproperty list int int vertex_indices\nend_header\n\
                0 0 0\n1 0 0\n0 1 0\n1 1 0\n8 0 1 2 3 -1 0 1 2";
    assert_eq!(areas(&mesh("a.ply", text).unwrap()), [Vec3::Z * 0.5; 3]);
}

#[test]
fn w_is_a_texture_coordinate_only_beside_u_and_v() {
    let ws = |names: [&str; 3]| {
        let properties: String =
            ["x", "y", "z"].iter().chain(&names).map(|name| format!("property float {name}\n")).collect();
        mesh("a.ply", format!("ply\nformat ascii 1.0\nelement vertex 1\n{properties}end_header\n1 2 3 4 5 6\n"))
            .unwrap()
            .ws
    };
    assert_eq!(ws(["u", "w", "v"]), [5.0]);
    assert!(ws(["w", "red", "green"]).is_empty());
}

#[test]
fn a_quad_or_a_bad_index_is_found_among_many_triangles() {
    const COUNT: usize = 40_000;
    let file = |odd: usize, corners: &[u32]| {
        let mut bytes = PLAIN_HEADER.replace("face 1", &format!("face {COUNT}")).into_bytes();
        bytes.extend([0_f32, 0., 0., 1., 0., 0., 0., 1., 0.].map(f32::to_le_bytes).as_flattened());
        for corners in (0..COUNT).map(|face| if face == odd { corners } else { &[0, 1, 2] }) {
            bytes.push(corners.len() as u8);
            bytes.extend(corners.iter().flat_map(|corner| corner.to_le_bytes()));
        }
        mesh("a.ply", bytes)
    };
    for odd in [0, 1, 1 << 14, 20_000, COUNT - 1] {
        let mut expected = vec![[0, 1, 2]; COUNT + 1];
        expected[odd..odd + 2].copy_from_slice(&[[2, 0, 1], [2, 1, 1]]);
        assert!(file(odd, &[2, 0, 1, 1]).unwrap().triangles == expected);
        assert_refused(file(odd, &[0, 3, 1]), &["vertex 3, but there are 3"]);
    }
}
