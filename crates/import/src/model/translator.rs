//! Turns an MTL material's pictures into textures, opacity and relief.

use std::collections::HashMap;
use std::path::{self, PathBuf};

use etendue_scene::{Channel, Color, Image, Material, Mesh, Pixels, Relief, Texture, VertexColor};
use glam::{Vec2, Vec3, Vec4};

use super::map::Map;
use super::mtl::Entry;
use super::{Warnings, material};
use crate::Error;
use crate::assets::Assets;
use crate::finder::folder_of;

/// The height of white in a bump map, as a share of the picture's width on the surface. MTL does not say.
const BUMP_HEIGHT: f32 = 0.005;

pub struct Translator<'a> {
    assets: &'a Assets,
    pub warnings: &'a mut Warnings,
    /// Where each picture is, by the file that names it and its name there.
    found: HashMap<(PathBuf, PathBuf), PathBuf>,
}

impl<'a> Translator<'a> {
    /// Finds the pictures of `all` entries, and reads those of the `used` ones whose content decides their meaning.
    pub fn new<'e>(
        assets: &'a mut Assets,
        warnings: &'a mut Warnings,
        all: &[Entry],
        used: impl Iterator<Item = &'e Entry>,
    ) -> Result<Self, Error> {
        let mut found = HashMap::new();
        for map in all.iter().flat_map(|entry| entry.maps.values()) {
            if found.contains_key(&key(map)) {
                continue;
            }
            let path = assets.finder.find(&map.file, Some(folder_of(&map.location.file)));
            let path = path.map_err(|error| map.location.refers_to(error))?;
            let path = path::absolute(&path).unwrap_or(path);
            assets.mentions.entry(path.clone()).or_insert(map.location.clone());
            assets.names.insert(path.clone());
            found.insert(key(map), path);
        }
        let telling = used.flat_map(|entry| ["d", "tr", "bump"].map(|keyword| entry.maps.get(keyword))).flatten();
        assets.preload(telling.map(|map| found[&key(map)].clone()));
        Ok(Self { assets, warnings, found })
    }

    /// The material and the emission of a mesh.
    pub fn translate(&mut self, entry: Option<&Entry>, mesh: &Mesh) -> (Material, Option<Texture>) {
        let painted = (!mesh.colors.is_empty()).then(|| Texture::VertexColor(VertexColor::default()));
        let Some(entry) = entry else { return (material::standard(painted).into(), None) };
        for (statement, location) in &entry.ignored {
            self.warnings.add(location, format!("{statement} is ignored"));
        }
        for (option, map) in entry.maps.values().filter_map(|map| Some((map.ignored?, map))) {
            self.warnings.add(&map.location, format!("the option `{option}` is ignored"));
        }
        let (model, dissolve) = material::model(self, entry, painted);
        if dissolve == 0.0 && !entry.maps.contains_key("d") {
            self.warnings.add(&entry.location, "`d 0` makes a material invisible");
        }
        let cut_out = ["d", "tr"].into_iter().find_map(|keyword| entry.maps.get(keyword));
        let opacity = cut_out.map_or(Texture::grey(dissolve), |map| {
            let has_alpha = self.image(map).is_some_and(has_alpha);
            let own = self.texture(map, true, if has_alpha { Channel::A } else { Channel::Rgb });
            own.scaled(if entry.is_blenders || dissolve == 0.0 { 1.0 } else { dissolve })
        });
        let emission = self.color(entry, "ke").filter(|light| *light != Texture::grey(0.0));
        (Material { opacity, relief: self.relief(entry, mesh), ..model.into() }, emission)
    }

    /// A colour times its picture. Exporters leave a black, or in Blender's case an unused, colour beside a picture.
    pub fn color(&self, entry: &Entry, keyword: &str) -> Option<Texture> {
        let Some(map) = entry.maps.get(keyword) else { return entry.color(keyword).map(Texture::Constant) };
        let factor = entry.color(keyword).filter(|&color| color != Color::grey(0.0) && !entry.is_blenders);
        Some(self.texture(map, false, Channel::Rgb).tinted(factor.unwrap_or(Color::grey(1.0))))
    }

    /// A number from 0 to 1, or the picture that takes its place.
    pub fn share(&self, entry: &Entry, keyword: &str) -> Option<Texture> {
        self.numbers(entry, keyword).or_else(|| entry.number(keyword).map(|number| Texture::grey(number.min(1.0))))
    }

    pub fn numbers(&self, entry: &Entry, keyword: &str) -> Option<Texture> {
        entry.maps.get(keyword).map(|map| self.texture(map, true, Channel::Rgb))
    }

    fn relief(&mut self, entry: &Entry, mesh: &Mesh) -> Option<Relief> {
        let (is_stated, map) =
            entry.maps.get("norm").map(|map| (true, map)).or(entry.maps.get("bump").map(|map| (false, map)))?;
        let (texture, strength) = (self.texture(map, true, Channel::Rgb), map.bump_multiplier);
        let image = self.image(map);
        if is_stated || image.is_some_and(holds_normals) {
            return Some(Relief::NormalMap {
                normals: texture,
                strength: strength.abs(),
                follow_v: true,
                mirror_back: false,
            });
        }
        self.warnings.add(&map.location, "MTL gives bumps no height, so white is taken as 0.5% of the picture's width");
        let scale = strength * BUMP_HEIGHT * size_of_picture(mesh, map.scale)?;
        scale.is_finite().then_some(Relief::Bump { height: texture, scale, mirror_back: false })
    }

    fn texture(&self, map: &Map, raw: bool, channel: Channel) -> Texture {
        map.texture(&self.found[&key(map)], raw, channel)
    }

    fn image(&self, map: &Map) -> Option<&'a Image> {
        self.assets.image(&self.found[&key(map)])
    }
}

fn key(map: &Map) -> (PathBuf, PathBuf) {
    (map.location.file.to_path_buf(), map.file.clone())
}

/// Every `stride`th pixel, from 0 to 1.
fn pixels(image: &Image, stride: usize) -> impl Iterator<Item = Vec4> {
    (0..image.width as usize * image.height as usize).step_by(stride).map(|at| match &image.pixels {
        Pixels::U8(pixels) => Vec4::from(pixels[at].map(f32::from)) / 255.0,
        Pixels::U16(pixels) => Vec4::from(pixels[at].map(f32::from)) / 65535.0,
        Pixels::F32(pixels) => Vec4::from(pixels[at]),
    })
}

fn has_alpha(image: &Image) -> bool {
    pixels(image, 1).any(|pixel| pixel.w < 1.0)
}

/// Many exporters give a normal map as `bump`. It is blue where a height map is grey.
fn holds_normals(image: &Image) -> bool {
    let sum: Vec4 = pixels(image, ((image.width as usize * image.height as usize) >> 12) | 1).sum();
    sum.z > 1.3 * sum.x.max(sum.y)
}

/// The mean width of a picture on a mesh, in scene units.
fn size_of_picture(mesh: &Mesh, repeats: Vec2) -> Option<f32> {
    let (mut area, mut uv_area) = (0.0, 0.0);
    for triangle in mesh.triangles.iter().filter(|_| !mesh.uvs.is_empty()) {
        let [a, b, c]: [Vec3; 3] = triangle.map(|corner| mesh.positions[corner as usize]);
        let [p, q, r] = triangle.map(|corner| mesh.uvs[corner as usize] * repeats);
        area += f64::from((b - a).cross(c - a).length());
        uv_area += f64::from((q - p).perp_dot(r - p).abs());
    }
    (uv_area > 0.0).then(|| (area / uv_area).sqrt() as f32)
}
