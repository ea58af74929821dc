//! A damaged file gives something valid or an error that names it, never a panic.

use std::path::Path;

use etendue_import::{Error, load, read_grid, read_image, read_mesh};
use fastrand::Rng;
use image::ImageFormat;

use crate::support::*;
use crate::{images, models, ply, serialized};

pub const MITSUBA: &str = include_str!("sample.xml");

fn damage(bytes: &mut Vec<u8>, random: &mut Rng) {
    const ODD: [&[u8]; 10] = [b"-", b"0", b"9999999999", b"1e99", b"nan", b"\n", b"\\", b"$", b"/", "é".as_bytes()];
    let at = random.usize(..bytes.len());
    let end = bytes.len().min(at + random.usize(1..40));
    match random.u8(..12) {
        0 => bytes.truncate(at + 1),
        1 | 2 => drop(bytes.splice(at + 1..end, [])),
        3 | 4 => drop(bytes.splice(at..at, bytes[at..end].to_vec())),
        5..=7 => drop(bytes.splice(at..at, ODD[random.usize(..ODD.len())].iter().copied())),
        8 => bytes[at] = [0, 0x7f, 0xff][random.usize(..3)],
        _ => bytes[at] ^= 1 << random.u8(..8),
    }
}

pub fn survives(folder: &Folder, name: &str, clean: &[u8], rounds: usize, read: impl Fn(&Path) -> Result<(), Error>) {
    let path = folder.write(name, clean);
    read(&path).unwrap();
    let mut random = Rng::with_seed(1);
    let mut refused = 0;
    for _ in 0..rounds {
        let mut bytes = clean.to_vec();
        (0..random.usize(1..3)).for_each(|_| damage(&mut bytes, &mut random));
        // Some file systems flush a file that is overwritten, which is slow.
        std::fs::remove_file(&path).unwrap();
        if let Err(error) = read(&folder.write(name, bytes)) {
            assert!(error.to_string().contains(name), "{error}");
            refused += 1;
        }
    }
    assert!(refused > rounds / 10, "only {refused} of {name} were refused");
}

#[test]
fn meshes() {
    let obj = "v 0 0 0\nv 2 0 0\nv 1 0.5 0\nv 1 2 0\nvt 0 1\nvn 0 0 1\ng a\nf 1/1/1 2//1 -2/1 4\nf 1 2 \\\n3\n";
    let mut files = vec![("a.obj", obj.into(), 0)];
    files.extend(ply::FORMATS.map(|format| ("a.ply", ply::arrowhead(format), 0)));
    files.extend([3, 4].map(|version| ("a.serialized", serialized::two_triangles(version), 1)));
    for (name, clean, index) in files {
        survives(&Folder::new(), name, &clean, 1500, |path| {
            read_mesh(path, index).map(|mesh| mesh.validate().unwrap())
        });
    }
}

#[test]
fn models_and_their_materials() {
    let folder = Folder::new();
    for name in ["a b.png", "c.png"] {
        folder.write(name, models::png([9; 4]));
    }
    let mtl = "newmtl a\nKd 1 0.5 0\nKs 0.1\nNs 9\nd 0.5\nmap_Kd -s 2 2 -mm 0.1 1 a b.png\nbump c.png -bm 2\nnewmtl b\nillum 7\nNi 1.3\n\
               Tf 1 1 0\nKe 1 1 1\nnewmtl c\nPr 0.5\nPm 1\nanisor 0.5\nmap_d c.png\nnewmtl d\nillum 3\nKd 0.1\nKs 0.9\n";
    let faces = "usemtl a\ns 1\nf 1/1 2/2 3/3 4/4\nusemtl b\nv 1 1 1 0 1 0\nvn 0 0 1\nf 1//1 2//1 5\nusemtl c\ns off\nf 2 3 5\nusemtl d\nf 3 4 5";
    let obj = format!("mtllib a.mtl\n{}{faces}", models::SQUARE);
    let check = |path: &Path| load(path, &[]).map(|loaded| loaded.scene.validate().unwrap());
    folder.write("a.mtl", mtl);
    survives(&folder, "a.obj", obj.as_bytes(), 1000, check);
    let path = folder.write("a.obj", obj);
    survives(&folder, "a.mtl", mtl.as_bytes(), 1000, |_| check(&path));
    survives(&folder, "a.ply", models::TEXTURED_PLY.as_bytes(), 1000, check);
    let plain = [
        ply::PLAIN_HEADER.as_bytes(),
        bytemuck::cast_slice(&[0_f32, 0., 0., 1., 0., 0., 0., 1., 0.]),
        b"\x03\0\0\0\0\x01\0\0\0\x02\0\0\0",
    ];
    survives(&folder, "a.ply", &plain.concat(), 1000, check);
}

#[test]
fn pictures() {
    for (name, clean) in [
        ("a.png", images::column(ImageFormat::Png)),
        ("a.jpg", images::column(ImageFormat::Jpeg)),
        ("a.bmp", images::column(ImageFormat::Bmp)),
        ("a.tga", images::column(ImageFormat::Tga)),
        ("a.webp", images::column(ImageFormat::WebP)),
        ("a.tif", images::column(ImageFormat::Tiff)),
        ("a.gif", images::column(ImageFormat::Gif)),
        ("a.hdr", images::RADIANCE.to_vec()),
        ("a.pfm", images::pfm("PF\n1 2\n-1\n", &[1.0; 6], f32::to_le_bytes)),
        ("a.exr", images::openexr(&[("R", [1.0; 2]), ("G", [2.0; 2]), ("B", [3.0; 2])])),
    ] {
        survives(&Folder::new(), name, &clean, 400, |path| read_image(path).map(|image| image.validate().unwrap()));
    }
}

#[test]
fn grids() {
    let clean = crate::media::vol([2, 1, 2], 1, &[1.0; 4]);
    survives(&Folder::new(), "a.vol", &clean, 1000, |path| read_grid(path).map(|grid| grid.validate().unwrap()));
}

#[test]
fn mitsuba_scenes() {
    let folder = Folder::new();
    folder.write("a.obj", TRIANGLE);
    folder.write("a.pfm", b"Pf 1 1 -1\n\0\0\0\0");
    for clean in [MITSUBA, include_str!("old.xml")] {
        survives(&folder, "a.xml", clean.as_bytes(), 4000, |path| {
            load(path, &[]).map(|loaded| loaded.scene.validate().unwrap())
        });
    }
}

#[test]
fn pbrt_scenes() {
    let folder = Folder::new();
    folder.write("a.ply", ply::arrowhead(ply::FORMATS[0]));
    folder.write("a.pfm", b"Pf 1 1 -1\n\0\0\0\x3f");
    for clean in [include_str!("pbrt/v4.pbrt"), include_str!("pbrt/v3.pbrt")] {
        survives(&folder, "a.pbrt", clean.as_bytes(), 2000, |path| {
            load(path, &[]).map(|loaded| loaded.scene.validate().unwrap())
        });
    }
}
