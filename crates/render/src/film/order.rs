//! The order in which pixels are rendered.

use glam::Vec2;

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

    /// Each pixel in order, as it is on the whole film, with its row in the high half.
    pub fn table(self) -> Vec<u32> {
        let (mut table, corner) = (Vec::with_capacity(self.len() as usize), self.corner[1] << 16 | self.corner[0]);
        for top in (0..self.height).step_by(Self::STRIP as usize) {
            for column in 0..self.width {
                table.extend((top..self.height.min(top + Self::STRIP)).map(|row| (row << 16 | column) + corner));
            }
        }
        table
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
