//! OBJ and PLY files as scenes by themselves.

use etendue_import::{Error, Loaded, load};
use etendue_scene::{AssetMut, Mesh, Model, Relief, Scene, Shading, Shape, Texture};
use glam::{Vec2, Vec3};

use crate::support::*;

pub const SQUARE: &str = "v 0 0 0\nv 2 0 0\nv 2 2 0\nv 0 2 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n";
const CUBE: &str = "v 0 0 0\nv 0 0 1\nv 0 1 0\nv 0 1 1\nv 1 0 0\nv 1 0 1\nv 1 1 0\nv 1 1 1\n";
const CUBE_FACES: [&str; 6] = ["1 2 4 3", "5 7 8 6", "1 5 6 2", "3 4 8 7", "1 3 7 5", "2 6 8 4"];

pub fn png(pixel: [u8; 4]) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image::RgbaImage::from_pixel(1, 1, pixel.into()).write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

fn model(name: &str, text: &str) -> Result<Loaded, Error> {
    load(&Folder::new().write(name, text), &[])
}

/// A square whose material has these statements. Pictures are known by their bare names.
fn with_material(statements: &str) -> Result<Loaded, Error> {
    let folder = Folder::new();
    for (name, pixel) in [("a b.png", [9, 9, 9, 255]), ("cut.png", [9, 9, 9, 0]), ("blue.png", [128, 128, 255, 255])] {
        folder.write(name, png(pixel));
    }
    let (comment, statements) = statements.split_once('|').unwrap_or(("", statements));
    folder.write("m.mtl", format!("{comment}\nnewmtl m\n{}", statements.replace("; ", "\n")));
    let mut loaded = load(&folder.write("a.obj", format!("mtllib m.mtl\n{SQUARE}usemtl m\nf 1/1 2/2 3/3 4/4")), &[])?;
    for (_, asset) in loaded.scene.assets_mut() {
        if let AssetMut::Image(image) = asset {
            *image = etendue_scene::Asset::file(image.path.file_name().unwrap_or_default());
        }
    }
    Ok(loaded)
}

/// The normal at each corner of each triangle.
fn corner_normals(mesh: &Mesh) -> Vec<Vec3> {
    mesh.triangles.as_flattened().iter().map(|&vertex| mesh.normals[vertex as usize].normalize_or_zero()).collect()
}

#[test]
fn each_material_equals_its_native_spelling() {
    for (statements, native) in [
        ("Kd 0.1 0.2 0.3 # dull; Ks 0 0 0; Ka 1 1 1", "color = [0.1, 0.2, 0.3]"),
        ("KD 0.5; Ks 1; illum 1", "color = 0.5"),
        ("Kd 0.5; Ks 0.25; Ns 40", "type = 'phong', color = 0.5, specular = 0.25, exponent = 40"),
        ("Kd 1; Ks 0.5; Ns 30", "type = 'principled', color = 1, roughness = 0.5"),
        ("Kd 0.5; illum 4; Tf 1 1 1; Ni 1", "color = 0.5"),
        ("illum 7; Ni 1.25; Tf 0.25 0.5 0.5", "type = 'dielectric', ior = 1.25, transmittance = [0.5, 1, 1]"),
        ("Kd 0; illum 4; d 0.25", "type = 'principled', color = 0.75, transmission = 0.75, thin = true, roughness = 0"),
        ("Kd 0.5; Tr 0.25", "opacity = 0.75"),
        ("Kd 0.5; d 0.5; Tr 0.25", "opacity = 0.5"),
        ("Kd 0.5; Tr 1", "opacity = 1"),
        (
            "Kd 1; Pr 0.25; Pm 1; Ps 0.5; Pc 1; Pcr 0.125; aniso 0.5; anisor 0.25",
            "type = 'principled', color = 1, roughness = 0.25, metallic = 1, sheen_color = 0.5, clearcoat = 1, \
             clearcoat_roughness = 0.125, anisotropy = 0.5, anisotropy_rotation = 90",
        ),
        (
            "# Blender 4.2.0 MTL File|Ns 562.5; Ka 0.75; Kd 0.8; Ks 0.5; Ni 1.45; illum 3; map_Kd a b.png",
            "type = 'principled', color = 'a b.png', roughness = 0.25, metallic = 0.75, ior = 1.45",
        ),
        ("Kd 0.5; map_Kd \"C:\\Users\\me\\A B.PNG\"", "color = { image = 'a b.png', scale = 0.5 }"),
        ("Kd 0; map_Kd a%20b.png # wood", "color = 'a b.png'"),
        (
            "map_Kd -s 2 4 1 -o 0.5 -blendu off a b.png -clamp on",
            "color = { image = 'a b.png', wrap = 'clamp', uv_transform = [{ scale = [2, 4] }, { translate = [0.5, 0] }] }",
        ),
        ("Kd 0.5; map_Kd; map_d cut.png", "opacity = { image = 'cut.png', channel = 'a' }"),
        ("Kd 0.5; map_d a b.png", "opacity = 'a b.png'"),
        ("Kd 0.5; map_d -imfchan g -mm 0 0.5 cut.png", "opacity = { image = 'cut.png', channel = 'g', scale = 0.5 }"),
        ("Kd 0.5; map_Bump -bm 2 blue.png", "relief = { type = 'normal_map', normals = 'blue.png', strength = 2 }"),
        ("Kd 0.5; bump -bm 2 a b.png", "relief = { type = 'bump', height = 'a b.png', scale = 0.02 }"),
    ] {
        let expected = Scene::from_toml(&format!("materials.m = {{ {native} }}")).unwrap();
        assert_eq!(with_material(statements).unwrap().scene.materials, expected.materials, "{statements}");
    }
}

#[test]
fn a_mirror_keeps_its_two_reflectances() {
    let scene = with_material("Kd 0.1 0 0; Ks 0.8; illum 3").unwrap().scene;
    let Model::Weighted { diffuse, mirror, color: Texture::Constant(color), .. } = scene.materials["m"].model else {
        panic!()
    };
    assert_near([diffuse * color.0[0], color.0[1], mirror], [0.1, 0.0, 0.8], 1e-6);
}

#[test]
fn a_bump_map_on_a_mesh_without_uvs_is_left_out() {
    let folder = Folder::new();
    folder.write("a.png", png([9; 4]));
    folder.write("a.mtl", "newmtl m\nbump a.png\nnewmtl n\nnorm a.png");
    let scene = load(&folder.write("a.obj", format!("usemtl m\n{TRIANGLE}usemtl n\nf 1 2 3")), &[]).unwrap().scene;
    assert!(
        scene.materials["m"].relief.is_none() && matches!(scene.materials["n"].relief, Some(Relief::NormalMap { .. }))
    );
}

#[test]
fn only_an_unlit_model_gets_the_studio() {
    let Loaded { scene, notes, .. } = with_material("Ke 0 0 0").unwrap();
    assert!(scene.environment.is_some() && notes[0].contains("no camera") && notes[1].contains("studio lighting"));
    let scene = with_material("Ke 1 2 3").unwrap().scene;
    assert!(scene.environment.is_none() && !scene.objects[0].two_sided_emission);
    assert!(with_material("# Blender MTL File|Ke 1").unwrap().scene.objects[0].two_sided_emission);
    assert_eq!(scene.objects[0].emission, Some(Texture::Constant(etendue_scene::Color([1.0, 2.0, 3.0]))));
}

#[test]
fn a_mesh_without_a_file_survives_when_a_key_beside_it_is_set() {
    let folder = Folder::new();
    let path = folder.write("a.obj", TRIANGLE);
    let mut expected = load(&path, &[]).unwrap().scene;
    expected.objects[0].flip_normals = true;
    assert_eq!(load(&path, &[("objects.0.flip_normals".into(), "true".into())]).unwrap().scene, expected);
}

#[test]
fn faults_name_their_file_and_line() {
    assert_refused(with_material("Kd 1; map_Kd wood.jpg"), &["m.mtl:4: ", "wood.jpg"]);
    assert_refused(with_material("Kd 0,5 0,5 0,5"), &["m.mtl:3: ", "decimals with a point"]);
    assert_refused(with_material("Ns nan"), &["m.mtl:3: ", "not finite"]);
    assert_refused(model("a.obj", "v 0 0 0\nv 1 1 1\np 1 2"), &["a.obj: ", "2 points but no faces"]);
    assert!(with_material("disp a b.png").unwrap().warnings[0].ends_with("m.mtl:3: `disp` is ignored"));
    let warnings = model("a.obj", &format!("mtllib lost.mtl\nusemtl m\n{TRIANGLE}")).unwrap().warnings;
    assert!(warnings[0].ends_with("a.obj:1: the material `m` is drawn grey: lost.mtl is missing"), "{warnings:?}");
}

#[test]
fn faces_are_gathered_by_material_from_several_libraries() {
    let folder = Folder::new();
    folder.write("source/My Set.mtl", "newmtl Material #1\nKd 0.25");
    folder.write("source/sub/b.mtl", "newmtl Material #2\nmap_Kd t.png\nnewmtl unused\nmap_Kd lost.png");
    folder.write("textures/t.png", png([9; 4]));
    let faces = "f 1 2 3\nusemtl Material #1\nf 1 2 3 4\nusemtl material  #2\nf 2 3 4\nusemtl Material #1\nf 1 3 4";
    let path = folder.write("source/a.OBJ", format!("mtllib my set.mtl sub\\b.mtl\n{SQUARE}{faces}"));
    let Loaded { scene, files, .. } = load(&path, &[]).unwrap();
    let sizes: Vec<_> = scene.objects.iter().map(|object| mesh_of(object).triangles.len()).collect();
    assert_eq!((sizes, files.len()), (vec![1, 3, 1], 4));
    assert_eq!(scene.materials.keys().collect::<Vec<_>>(), ["Material #1", "Material #2", "default"]);
}

#[test]
fn smoothing_groups_decide_which_faces_share_normals() {
    let cube = |groups: [&str; 6]| {
        let faces: String = groups.iter().zip(CUBE_FACES).map(|(group, face)| format!("{group}\nf {face}\n")).collect();
        model("a.obj", &format!("{CUBE}{faces}")).unwrap().scene.objects.remove(0)
    };
    let round = cube(["s 1"; 6]);
    for (position, normal) in mesh_of(&round).positions.iter().zip(&mesh_of(&round).normals) {
        assert_near(normal.normalize(), (*position - 0.5).normalize().into(), 1e-6);
    }
    assert!(matches!(cube(["s off"; 6]).shape, Shape::Mesh { shading: Shading::Flat, .. }));
    for object in [cube([""; 6]), cube(["s 1", "s 1", "s 2", "s 2", "s 3", "s 3"])] {
        let own = areas(mesh_of(&object)).into_iter().flat_map(|area| [area.normalize(); 3]);
        assert!(corner_normals(mesh_of(&object)).into_iter().eq(own));
    }
    let normals = corner_normals(mesh_of(&cube(["s 1", "s 0", "s 1", "s 0", "", ""])));
    assert_near(normals[0], (-Vec3::new(1.0, 1.0, 0.0).normalize()).into(), 1e-6);
    assert_eq!(normals[6], Vec3::ZERO);
}

#[test]
fn a_cylinder_without_normals_is_round_across_its_seam_and_has_sharp_rims() {
    let ring =
        |z: u32| (0..16).map(move |i| Vec2::from_angle(i as f32 * std::f32::consts::TAU / 16.0).extend(z as f32));
    let mut text: String = ring(0).chain(ring(3)).map(|p| format!("v {} {} {}\n", p.x, p.y, p.z)).collect();
    text.extend((0..=16).map(|u| format!("vt {u} 0\n")));
    text.extend(
        (1..=16).map(|i| format!("f {i}/{i} {0}/{1} {2}/{1} {3}/{i}\n", i % 16 + 1, i + 1, i % 16 + 17, i + 16)),
    );
    text += &(17..=32).fold("f".to_owned(), |face, corner| format!("{face} {corner}"));
    let scene = model("a.obj", &text).unwrap().scene;
    let mesh = mesh_of(&scene.objects[0]);
    for (corner, (&vertex, normal)) in mesh.triangles.as_flattened().iter().zip(corner_normals(mesh)).enumerate() {
        let expected = if corner < 16 * 6 { mesh.positions[vertex as usize].with_z(0.0) } else { Vec3::Z };
        assert_near(normal, expected.into(), 1e-5);
    }
}

#[test]
fn colours_of_vertices_and_faces_are_linear() {
    let ply = |vertex: &str, face: &str, values: [&str; 2]| {
        let property = |kind: &str| ["red", "green", "blue"].map(|name| format!("property {kind} {name}\n")).concat();
        let [vertex, face] = [vertex, face].map(|kind| if kind.is_empty() { String::new() } else { property(kind) });
        format!(
            "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n{vertex}\
             element face 1\nproperty list uchar int vertex_indices\n{face}end_header\n0 0 0 {0}\n1 0 0 {0}\n0 1 0 {0}\n3 0 1 2 {1}",
            values[0], values[1]
        )
    };
    for (name, text) in [
        ("a.obj", TRIANGLE.replace("0\n", "0 1 0.50196 0\n")),
        ("a.obj", TRIANGLE.replace("0\n", "0 255 128 0\n")),
        ("a.ply", ply("uchar", "", ["255 128 0", ""])),
        ("a.ply", ply("float", "", ["1 0.21586 0", ""])),
        ("a.ply", ply("float", "", ["255 128 0", ""])),
        ("a.PLY", ply("", "uchar", ["", "255 128 0"])),
    ] {
        let scene = model(name, &text).unwrap().scene;
        assert_near(mesh_of(&scene.objects[0]).colors[2], [1.0, 0.21586, 0.0, 1.0], 1e-5);
        assert!(
            matches!(&scene.materials["default"].model, Model::Principled(own) if matches!(own.color, Texture::VertexColor(_)))
        );
    }
}

pub const TEXTURED_PLY: &str = "ply\nformat ascii 1.0\ncomment TextureFile a b.png\ncomment TextureFile c.png\n\
    element vertex 4\nproperty float x\nproperty float y\nproperty float z\nelement face 3\n\
    property list uchar int vertex_indices\nproperty list uchar float texcoord\nproperty int texnumber\nend_header\n\
    0 0 0\n2 0 0\n1 0.5 0\n1 2 0\n4 1 2 0 3 8 2 0 1 0.5 0 0 1 2 1\n3 0 1 2 6 5 5 6 5 5 6 0\n3 0 1 3 0 -1\n";

#[test]
fn each_face_of_a_ply_has_its_own_texture_and_coordinates() {
    let folder = Folder::new();
    let path = folder.write("a.ply", TEXTURED_PLY);
    folder.write("a b.png", png([9; 4]));
    assert_refused(load(&path, &[]), &["a.ply:4: ", "c.png"]);
    folder.write("c.png", png([9; 4]));
    let scene = load(&path, &[]).unwrap().scene;
    let [first, concave, bare] = [0, 1, 2].map(|index| mesh_of(&scene.objects[index]));
    assert_eq!(first.uvs, [Vec2::splat(5.0), Vec2::new(6.0, 5.0), Vec2::new(5.0, 6.0)]);
    assert!(
        concave.positions.iter().map(|position| position.truncate()).eq(concave.uvs.iter().copied())
            && bare.uvs.is_empty()
    );
    assert_eq!(areas(concave).iter().map(|area| area.length()).sum::<f32>(), 1.5);
    assert_eq!(scene.materials.keys().collect::<Vec<_>>(), ["a b.png", "c.png", "default"]);
}

#[test]
fn a_file_of_many_chunks_keeps_its_indices_materials_and_lines() {
    const COUNT: usize = 60_000;
    let triangle = |i: usize| {
        format!(
            "usemtl {}\nv {i} 0 0\nv {i} 1 0\nv {i} 0 \\\r\n1\nvt {i}\nf -3/-1 \\\n{}/{} -1/-1\n",
            i % 2,
            3 * i + 2,
            i + 1
        )
    };
    let text: String = (0..COUNT).map(triangle).collect();
    let scene = model("a.obj", &text).unwrap().scene;
    for (parity, mesh) in scene.objects.iter().map(mesh_of).enumerate() {
        assert_eq!(areas(mesh), vec![Vec3::X / 2.0; COUNT / 2]);
        assert!(
            mesh.positions
                .iter()
                .zip(&mesh.uvs)
                .all(|(position, uv)| position.x == uv.x && uv.x as usize % 2 == parity)
        );
    }
    assert_refused(model("a.obj", &(text + "f 1 2 x")), &[&format!("a.obj:{}: ", 8 * COUNT + 1)]);
}
