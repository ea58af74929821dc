//! Mitsuba's `.vol` grids: a header of 48 bytes, then the voxels.

use std::path::Path;

use etendue_scene::Grid;
use glam::{DAffine3, Vec3};

use crate::error::Fault;
use crate::text::read_bytes;
use crate::{Error, Position};

const HEADER_SIZE: usize = 48;
const FLOATS: u32 = 1;
const BYTES: u32 = 3;

/// Reads a grid from a `.vol` file. Negative values, which simulations leave by rounding, become 0.
pub fn read_grid(path: &Path) -> Result<Grid, Error> {
    read_grid_and_box(path).map(|(grid, _)| grid)
}

/// Also gives the map from the unit cube to the box that the file states.
pub(crate) fn read_grid_and_box(path: &Path) -> Result<(Grid, DAffine3), Error> {
    parse(&read_bytes(path)?).map_err(|fault| fault.in_file(path))
}

fn parse(bytes: &[u8]) -> Result<(Grid, DAffine3), Fault> {
    let Some((header @ [b'V', b'O', b'L', 3, ..], data)) = bytes.split_first_chunk::<HEADER_SIZE>() else {
        return Err(Position::Whole.fault("not a grid in version 3 of Mitsuba's .vol format"));
    };
    let word = |index: usize| header.as_chunks::<4>().0[index];
    let [encoding, x, y, z, channels] = [1, 2, 3, 4, 5].map(|index| u32::from_le_bytes(word(index)));
    let count = Grid::validate_size([x, y, z], channels).map_err(|invalid| Position::Byte(8).fault(invalid))?;
    let values: Option<Vec<f32>> = match encoding {
        FLOATS => data.as_chunks().0.get(..count).map(|words| words.iter().copied().map(f32::from_le_bytes).collect()),
        BYTES => data.get(..count).map(|bytes| bytes.iter().map(|&byte| f32::from(byte) / 255.0).collect()),
        _ => return Err(Position::Byte(4).fault(format!("the encoding is {encoding}, not 1 (floats) or 3 (bytes)"))),
    };
    let too_short = || Position::Byte(bytes.len()).fault(format!("the file is too short for {x} x {y} x {z} voxels"));
    let mut values = values.ok_or_else(too_short)?;
    if let Some(index) = values.iter().position(|value| !value.is_finite()) {
        return Err(Position::Byte(HEADER_SIZE + 4 * index).fault("a voxel is not finite"));
    }
    values.iter_mut().for_each(|value| *value = value.max(0.0));

    let corner = |first: usize| Vec3::from([0, 1, 2].map(|axis| f32::from_le_bytes(word(first + axis)))).as_dvec3();
    let to_box = DAffine3::from_translation(corner(6)) * DAffine3::from_scale(corner(9) - corner(6));
    Ok((Grid { size: [x, y, z], channels, values }, to_box))
}
