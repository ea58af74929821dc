//! The order in which pixels are rendered.

use glam::Vec2;
use rayon::prelude::*;

/// Strips from the top, each column by column, so that paths in flight together start near each other.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PixelOrder {
    pub width: u32,
    pub height: u32,
    /// Where these pixels start on the whole film.
    pub corner: [u32; 2],
    /// The size of that.
    pub whole: [u32; 2],
}

impl PixelOrder {
    const STRIP: u32 = 8;

    pub fn of(film: &etendue_scene::Film) -> Self {
        let [left, top, width, height] = film.crop.unwrap_or([0, 0, film.width, film.height]);
        Self { width, height, corner: [left, top], whole: [film.width, film.height] }
    }

    pub fn whole_size(self) -> Vec2 {
        self.whole.map(|side| side as f32).into()
    }

    pub fn len(self) -> u32 {
        self.width * self.height
    }

    fn column_and_row(self, place: u32) -> (u32, u32) {
        let top = place / (self.width * Self::STRIP) * Self::STRIP;
        let (within, rows) = (place - top * self.width, Self::STRIP.min(self.height - top));
        (within / rows, top + within % rows)
    }

    /// The index, row by row, of the pixel at a place.
    pub fn index_of(self, place: u32) -> usize {
        let (column, row) = self.column_and_row(place);
        (row * self.width + column) as usize
    }

    /// That pixel as it is on the whole film, with its row in the high half.
    pub fn pixel(self, place: u32) -> u32 {
        let (column, row) = self.column_and_row(place);
        (self.corner[1] + row) << 16 | (self.corner[0] + column)
    }

    /// Each of those in order.
    pub fn table(self) -> Vec<u32> {
        (0..self.len()).into_par_iter().with_min_len(1 << 14).map(|place| self.pixel(place)).collect()
    }

    pub fn place(self, column: u32, row: u32) -> usize {
        let top = row - row % Self::STRIP;
        (top * self.width + column * Self::STRIP.min(self.height - top) + row - top) as usize
    }

    /// The place of the pixel with this index, row by row.
    pub fn place_of(self, index: usize) -> usize {
        self.place(index as u32 % self.width, index as u32 / self.width)
    }
}
