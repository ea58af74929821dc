//! The files of assets, each in a format that gives back exactly what was written.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::PathBuf;
use std::sync::Arc;

use etendue_scene::{AssetMut, Grid, Image, Mesh, Pixels};
use exr::prelude::{Encoding, SpecificChannels, Vec2, WritableImage};
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};

pub enum Content {
    Mesh(Arc<Mesh>),
    Image(Arc<Image>),
    /// An image that has a file, which is smaller than any that we would write.
    Copy(PathBuf),
    Grid(Arc<Grid>),
}

impl Content {
    pub fn of(asset: &AssetMut<'_>) -> Option<Self> {
        Some(match asset {
            AssetMut::Mesh(mesh, _) => Self::Mesh(mesh.data.clone()?),
            AssetMut::Image(image) if is_copied(&image.path) => Self::Copy(image.path.clone()),
            AssetMut::Image(image) => Self::Image(image.data.clone()?),
            AssetMut::Grid(grid) => Self::Grid(grid.data.clone()?),
        })
    }

    pub fn extension(&self) -> String {
        match self {
            Self::Mesh(_) => "ply".into(),
            Self::Image(image) => if matches!(image.pixels, Pixels::F32(_)) { "exr" } else { "png" }.into(),
            Self::Copy(path) => extension(path),
            Self::Grid(_) => "vol".into(),
        }
    }

    pub fn write(&self, file: &mut (impl Write + Seek)) -> io::Result<()> {
        match self {
            Self::Mesh(mesh) => ply(mesh, file),
            Self::Image(image) => picture(image, file),
            Self::Copy(path) => io::copy(&mut File::open(path)?, file).map(drop),
            Self::Grid(grid) => vol(grid, file),
        }
    }
}

fn extension(path: &std::path::Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Any other ending would be the scene author's choice of what kind of file lands on the user's disk.
fn is_copied(path: &std::path::Path) -> bool {
    ["png", "jpg", "jpeg", "webp", "tif", "tiff", "gif", "bmp", "tga", "exr", "hdr", "pfm"]
        .contains(&extension(path).as_str())
}

fn ply(mesh: &Mesh, file: &mut impl Write) -> io::Result<()> {
    let mut attributes: Vec<(String, &[f32])> = vec![
        ("x y z".into(), bytemuck::cast_slice(&mesh.positions)),
        ("nx ny nz".into(), bytemuck::cast_slice(&mesh.normals)),
        ("u v".into(), bytemuck::cast_slice(&mesh.uvs)),
        ("texture_w".into(), &mesh.ws),
        ("red green blue alpha".into(), mesh.colors.as_flattened()),
    ];
    attributes
        .extend((1..).zip(&mesh.more_uvs).map(|(set, uvs)| (format!("u{set} v{set}"), bytemuck::cast_slice(uvs))));
    let vertices = mesh.positions.len();
    attributes.retain(|(names, values)| !values.is_empty() || names.starts_with('x'));

    writeln!(file, "ply\nformat binary_little_endian 1.0\nelement vertex {vertices}")?;
    attributes
        .iter()
        .flat_map(|(names, _)| names.split(' '))
        .try_for_each(|name| writeln!(file, "property float {name}"))?;
    writeln!(file, "element face {}\nproperty list uchar uint vertex_indices\nend_header", mesh.triangles.len())?;
    let mut rows: Vec<_> = attributes.iter().map(|(names, values)| values.chunks(names.split(' ').count())).collect();
    for _ in 0..vertices {
        rows.iter_mut().filter_map(Iterator::next).try_for_each(|values| floats(values, file))?;
    }
    mesh.triangles.iter().try_for_each(|triangle| {
        file.write_all(&[3])?;
        file.write_all(triangle.map(u32::to_le_bytes).as_flattened())
    })
}

fn picture(image: &Image, file: &mut (impl Write + Seek)) -> io::Result<()> {
    let (bytes, kind) = match &image.pixels {
        Pixels::U8(pixels) => (bytemuck::cast_slice(pixels), ExtendedColorType::Rgba8),
        Pixels::U16(pixels) => (bytemuck::cast_slice(pixels), ExtendedColorType::Rgba16),
        Pixels::F32(pixels) => {
            let size = (image.width as usize, image.height as usize);
            let channels = SpecificChannels::rgba(|Vec2(x, y)| <(f32, f32, f32, f32)>::from(pixels[y * size.0 + x]));
            let image = exr::image::Image::from_encoded_channels(size, Encoding::SMALL_LOSSLESS, channels);
            return image.write().non_parallel().to_buffered(file).map_err(io::Error::other);
        }
    };
    PngEncoder::new(file).write_image(bytes, image.width, image.height, kind).map_err(io::Error::other)
}

/// Version 3 of Mitsuba's format, with floats, over the unit cube.
fn vol(grid: &Grid, file: &mut impl Write) -> io::Result<()> {
    let [x, y, z] = grid.size;
    file.write_all(b"VOL\x03")?;
    file.write_all([1, x, y, z, grid.channels].map(u32::to_le_bytes).as_flattened())?;
    floats(&[0.0, 0.0, 0.0, 1.0, 1.0, 1.0], file)?;
    floats(&grid.values, file)
}

fn floats(values: &[f32], file: &mut impl Write) -> io::Result<()> {
    values.iter().try_for_each(|value| file.write_all(&value.to_le_bytes()))
}
