//! Values that vary over a surface.

mod formula;
mod fractal;
mod image;
mod solid;
mod vertex;

use core::hint::select_unpredictable;

use bytemuck::{Pod, Zeroable};
pub use formula::Formula;
pub use fractal::Fractal;
pub use image::{Channel, Encoding, Footprint, Image, ImageTexture, Wrap, decode_srgb};
pub use solid::{SolidBoard, SolidPoint};
pub use vertex::{VertexLayout, VertexPoint};

use crate::math::{Affine, Rgb, Vec2, floor};
use crate::{NONE, Table};

/// An affine map of texture coordinates.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct UvMap {
    /// Where the u axis goes.
    pub u: Vec2,
    /// Where the v axis goes.
    pub v: Vec2,
    /// Where the origin goes.
    pub origin: Vec2,
}

impl UvMap {
    /// Maps a point.
    #[inline(always)]
    pub fn apply(&self, uv: Vec2) -> Vec2 {
        self.u * uv.x + self.v * uv.y + self.origin
    }
}

/// A colour as a function of the surface point.
#[derive(Clone, Copy, Debug, Zeroable)]
#[repr(C, u32)]
pub enum Texture {
    /// The same everywhere.
    Constant(Rgb),
    /// A picture, by its index.
    Image(u32),
    /// Two earlier textures in alternating cells.
    Checkerboard {
        /// To a space whose cells have size 1.
        map: UvMap,
        /// In the cell at the origin, and in its neighbours.
        cells: [u32; 2],
    },
    /// A [`SolidBoard`], by its index.
    SolidBoard(u32),
    /// A [`Fractal`], by its index.
    Fractal(u32),
    /// An operation on earlier textures.
    Formula(Formula),
    /// The colours of a mesh's vertices.
    VertexColor(Channel),
    /// A picture over a further set of texture coordinates.
    ImageOnSet {
        /// Its index.
        image: u32,
        /// Counted from 1.
        set: u32,
    },
}

/// Where a texture is read.
#[derive(Clone, Copy, Debug)]
pub struct TexturePoint {
    /// The texture coordinates.
    pub uv: Vec2,
    /// The rest, for solid textures.
    pub solid: SolidPoint,
    /// For what only some meshes have at their vertices.
    pub between: VertexPoint,
}

impl TexturePoint {
    /// A point of a picture that lies in the xy plane, such as a slide.
    #[inline(always)]
    pub fn flat(uv: Vec2) -> Self {
        Self { uv, solid: SolidPoint { position: uv.extend(0.0), ..SolidPoint::UNUSED }, between: VertexPoint::UNUSED }
    }
}

/// All textures of a scene.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Textures<'a> {
    /// The textures. One refers only to those before it.
    pub nodes: Table<'a, Texture>,
    /// The pixels of all images.
    pub texels: Table<'a, u32>,
    /// The pictures that textures lay over surfaces.
    pub images: Table<'a, ImageTexture>,
    /// The Mandelbrot and Julia sets.
    pub fractals: Table<'a, Fractal>,
    /// The solid checkerboards.
    pub solid_boards: Table<'a, SolidBoard>,
    /// If there are any, the map from each object's group to its own space.
    pub object_spaces: Table<'a, Affine>,
    /// If one needs it, the third texture coordinate of each vertex.
    pub ws: Table<'a, f32>,
    /// If a texture reads them, the colours and further texture coordinates of vertices.
    pub vertex_pairs: Table<'a, Vec2>,
    /// Where each object has those.
    pub vertex_layouts: Table<'a, VertexLayout>,
    /// Whether there is more than constants, pictures over the first UVs and flat checkerboards. Where it is
    /// constantly false, the code of the rest is left out.
    pub procedural: bool,
}

impl Textures<'_> {
    /// A texture's colour.
    #[inline(always)]
    pub fn color(&self, texture: u32, point: TexturePoint) -> Rgb {
        match self.resolve(texture, point) {
            Source::Color(color) | Source::Palette(color, _) => color,
            Source::Image(image, uv) => self.images.at(image).color(self, uv),
            Source::Formula(formula) => formula.color(self, &point),
        }
    }

    /// The derivatives of a texture's luminance by u and v. Steps count for nothing, except in a formula.
    #[inline(always)]
    pub fn gradient(&self, texture: u32, point: TexturePoint) -> Vec2 {
        match self.resolve(texture, point) {
            Source::Color(_) => Vec2::ZERO,
            Source::Palette(color, fractal) => self.fractals.at(fractal).gradient(point.uv, color),
            Source::Image(image, uv) => self.images.at(image).gradient(self, uv),
            Source::Formula(formula) => formula.gradient(self, point),
        }
    }

    /// Does all of a texture's work but reading a picture or working out a formula.
    #[inline(always)]
    pub fn resolve(&self, mut texture: u32, point: TexturePoint) -> Source {
        loop {
            texture = match *self.nodes.at(texture) {
                Texture::Constant(color) => return Source::Color(color),
                Texture::Image(image) => return Source::Image(image, point.uv),
                Texture::Checkerboard { map, cells: [even, odd] } => {
                    let place = map.apply(point.uv);
                    select_unpredictable(is_odd(place.x) == is_odd(place.y), even, odd)
                }
                _ if !self.procedural => return Source::Color(Rgb::BLACK),
                Texture::Formula(formula) => return Source::Formula(formula),
                Texture::VertexColor(channel) => return Source::Color(point.between.color(self, channel)),
                Texture::ImageOnSet { image, set } => {
                    return Source::Image(image, point.between.uv(self, set).unwrap_or(point.uv));
                }
                Texture::SolidBoard(board) => self.solid_boards.at(board).cell(&point),
                Texture::Fractal(index) => {
                    let fractal = self.fractals.at(index);
                    match fractal.color(point.uv) {
                        None => fractal.inside,
                        Some(color) if fractal.outside == NONE => return Source::Palette(color, index),
                        Some(_) => fractal.outside,
                    }
                }
            }
        }
    }
}

/// What gives a texture its colour at some point.
#[derive(Clone, Copy, Debug)]
pub enum Source {
    /// Nothing more.
    Color(Rgb),
    /// The palette of the fractal with this index.
    Palette(Rgb, u32),
    /// The picture with this index, at these coordinates.
    Image(u32, Vec2),
    /// Other textures.
    Formula(Formula),
}

#[inline(always)]
fn is_odd(coordinate: f32) -> bool {
    0.5 * coordinate - floor(0.5 * coordinate) >= 0.5
}
