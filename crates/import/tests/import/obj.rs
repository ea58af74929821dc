use std::f32::consts::TAU;

use glam::{Quat, Vec2, Vec3};

use crate::support::*;

#[test]
fn every_spelling_of_a_file_gives_the_same_mesh() {
    let clean = mesh("a.obj", TRIANGLE).unwrap();
    assert_eq!(clean.positions, [Vec3::ZERO, Vec3::X, Vec3::Y]);
    assert_eq!(clean.triangles, [[0, 1, 2]]);
    assert!(clean.normals.is_empty() && clean.uvs.is_empty());
    let utf16: Vec<u8> = format!("\u{feff}{TRIANGLE}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(mesh("a.obj", utf16).unwrap(), clean);
    for text in [
        &format!("\u{feff}{}", TRIANGLE.trim().replace('\n', "\r\n")),
        &TRIANGLE.replace('\n', "\r"),
        &TRIANGLE.replace(' ', " \t "),
        "# C:\\models\\\nmtllib a b.mtl\no\nv 0 0 0 1\nv 1 0 0 .5\n\n  v 0 1 0# tip\ns off\nf 1 2 3 # face",
        "v -0 .0 0.\nv +1e+000 0E5 0\nv 0 0.1D1 0\nf +1 2 3",
        "v 0 0 \\\n0\nv 1 0 0\nv 0 1 0\nf 1\\ \r\n 2 \\\n3",
        "v 0 0 0\nv 1 0 0\nv 0 1 0\nf -3 -2 -1",
        "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1// 2/ 3/0/0",
        "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1/1/1 2/2/2 3/3/3",
    ] {
        assert_eq!(mesh("A.OBJ", text).unwrap(), clean, "{text}");
    }
}

#[test]
fn a_relative_index_counts_back_from_its_own_line() {
    let mesh = mesh("a.obj", "v 9 9 9\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf -3 -2 -1\nv 8 8 8").unwrap();
    assert_eq!(mesh.triangles[0].map(|vertex| mesh.positions[vertex as usize]), [Vec3::ZERO, Vec3::X, Vec3::Y]);
}

#[test]
fn corners_share_a_vertex_only_if_all_their_indices_agree() {
    let text = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0.25\nvt 0.5 0.75 0\nvn 0 0 2\nvn -nan(ind) 1.#QNAN nan\n\
                f 1/1/1 2/1/1 3/1/1\nf 1/2/1 2/-2/1 3//2\nf 1/2/1 2 3//2";
    let mesh = mesh("a.obj", text).unwrap();
    assert_eq!(mesh.triangles, [[0, 1, 2], [3, 1, 4], [3, 5, 4]]);
    assert_eq!(mesh.uvs[2..], [Vec2::new(0.25, 0.0), Vec2::new(0.5, 0.75), Vec2::ZERO, Vec2::ZERO]);
    assert_eq!(mesh.normals[3..], [Vec3::Z * 2.0, Vec3::ZERO, Vec3::ZERO]);
}

#[test]
fn a_convex_face_becomes_a_fan_from_its_first_corner() {
    let mesh = mesh("a.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0.3\nv 0 1 0\nf 1 2 3 4").unwrap();
    assert_eq!(mesh.triangles, [[0, 1, 2], [0, 2, 3]]);
}

#[test]
fn a_concave_face_keeps_its_area_and_its_side_in_any_plane() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let corners = random.usize(4..30);
        let step = TAU / corners as f32;
        let radii: Vec<f32> = (0..corners).map(|_| 0.1 + random.f32()).collect();
        let area: f32 = (0..corners).map(|i| radii[i] * radii[(i + 1) % corners] * step.sin() / 2.0).sum();
        let turn = Quat::from_array([(); 4].map(|()| random.f32() - 0.5)).normalize();
        let points = (0..corners).map(|i| turn * (Vec2::from_angle(i as f32 * step) * radii[i]).extend(0.0));
        let vertices: String = points.map(|p| format!("v {} {} {}\n", p.x, p.y, p.z)).collect();
        let face: String = (1..=corners).map(|i| format!(" {i}")).collect();

        let parts = areas(&mesh("a.obj", format!("{vertices}f{face}")).unwrap());
        assert!(parts.iter().all(|part| part.dot(turn * Vec3::Z) > -1e-6));
        assert_near([parts.iter().map(|part| part.length()).sum()], [area], 1e-4);
    }
}

#[test]
fn a_bad_file_is_refused_at_its_line() {
    for (last_lines, cause) in [
        ("f 1 2 4", "vertex 4, but 3"),
        ("f 1 2 -4", "vertex -4"),
        ("f 0 1 2", "vertex 0"),
        ("f 1 2 99999999999999999999999", "expected a vertex index"),
        ("f 1//1 2//1 3//1\nvn 0 0 1", "normal 1"),
        ("v 1 2", "the end of the file"),
        ("v 1,5 2 3", "decimals with a point"),
        ("v 1 2 3x", "`3x`"),
        ("v 1 nan 3", "not finite"),
        ("v 1 1e39 3", "not finite"),
        ("v1 2 3", "not an OBJ statement"),
    ] {
        assert_refused(mesh("a.obj", format!("{TRIANGLE}{last_lines}")), &["a.obj:5: ", cause]);
    }
    assert_refused(mesh("a.obj", "<html>\nNot found"), &["a.obj:1: this is not an OBJ"]);
}

#[test]
fn what_is_not_drawn_is_named() {
    for (text, warning) in [(&*format!("{TRIANGLE}l 1 2\nl 2 3"), "a.obj:5: `l` statements"), ("v 0 0 0", "no faces")] {
        let folder = Folder::new();
        folder.write("a.obj", text);
        let warnings =
            folder.mitsuba("<shape type='obj'><string name='filename' value='a.obj'/></shape>").unwrap().warnings;
        assert!(matches!(&warnings[..], [only] if only.contains(warning)), "{warnings:?}");
    }
}

#[test]
fn a_third_texture_coordinate_is_kept_unless_it_is_always_zero() {
    let ws = |vts: &str| mesh("a.obj", format!("v 0 0 0\nv 1 0 0\nv 0 1 0\n{vts}\nf 1/3 2/2 3/1")).unwrap().ws;
    assert_eq!(ws("vt 0 0\nvt 1 0 0.5\nvt 0 1"), [0.0, 0.5, 0.0]);
    assert_eq!(ws("vt 0 0 1\nvt 1 0 nan\nvt 0 1 3"), [3.0, 0.0, 1.0]);
    assert!(ws("vt 0 0 0\nvt 1 0 0\nvt 0 1 0").is_empty());
}
