//! The picture in squares.

use std::ops::Range;

use super::PixelOrder;

/// Tiles are numbered row by row.
#[derive(Clone, Copy)]
pub(crate) struct Tiling {
    order: PixelOrder,
    side: u32,
    pub columns: usize,
    pub rows: usize,
}

impl Tiling {
    pub fn new(order: PixelOrder, side: u32) -> Self {
        Self { order, side, columns: order.width.div_ceil(side) as usize, rows: order.height.div_ceil(side) as usize }
    }

    pub fn len(self) -> usize {
        self.columns * self.rows
    }

    fn at(self, column: u32, row: u32) -> usize {
        (row / self.side) as usize * self.columns + (column / self.side) as usize
    }

    /// The tile of a [pixel](PixelOrder::pixel).
    pub fn of_pixel(self, pixel: u32) -> usize {
        self.at((pixel & 0xffff) - self.order.corner[0], (pixel >> 16) - self.order.corner[1])
    }

    /// The tile of the pixel with this index, row by row.
    pub fn of_index(self, index: usize) -> usize {
        self.at(index as u32 % self.order.width, index as u32 / self.order.width)
    }

    /// Those indices within a tile.
    pub fn indices(self, tile: usize) -> impl Iterator<Item = usize> {
        let (side, width) = (self.side as usize, self.order.width as usize);
        let span = |at: usize, end: usize| at * side..end.min((at + 1) * side);
        grid([span(tile % self.columns, width), span(tile / self.columns, self.order.height as usize)], width)
    }

    /// The columns and rows of the tiles within `reach` of one.
    pub fn window(self, tile: usize, reach: usize) -> [Range<usize>; 2] {
        let span = |at: usize, end: usize| at.saturating_sub(reach)..end.min(at + reach + 1);
        [span(tile % self.columns, self.columns), span(tile / self.columns, self.rows)]
    }

    /// Those tiles.
    pub fn around(self, tile: usize, reach: usize) -> impl Iterator<Item = usize> {
        grid(self.window(tile, reach), self.columns)
    }
}

fn grid([columns, rows]: [Range<usize>; 2], width: usize) -> impl Iterator<Item = usize> {
    rows.flat_map(move |row| columns.clone().map(move |column| row * width + column))
}
