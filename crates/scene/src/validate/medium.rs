//! Media and their grids.

use super::{Check, MAX_GRID_VALUES, MAX_SIDE, Validator, bulk, number, require};
use crate::key::Within;
use crate::{Grid, Invalid, Medium, VACUUM, Volume, did_you_mean};

impl Validator<'_> {
    pub(super) fn medium(&self, name: &str, medium: &Medium) -> Check {
        require(name != VACUUM, || "is empty space, and cannot be redefined".into())?;
        number::color(medium.extinction).within("extinction")?;
        medium.albedo.0.into_iter().try_for_each(|share| number::between(share, 0.0, 1.0)).within("albedo")?;
        let g = medium.anisotropy;
        require(g.abs() < 1.0, || format!("must be above -1 and below 1, not {g}")).within("anisotropy")?;
        medium.density.iter().try_for_each(|volume| self.volume(volume)).within("density")?;
        medium.albedo_map.iter().try_for_each(|volume| self.volume(volume)).within("albedo_map")
    }

    pub(super) fn medium_name(&self, name: Option<&str>) -> Check {
        let (Some(name), media) = (name, &self.scene.media) else { return Ok(()) };
        require(name == VACUUM || media.contains_key(name), || {
            let known = media.keys().map(String::as_str).chain([VACUUM]);
            format!("there is no medium `{name}`{}", did_you_mean(name, known))
        })
    }

    fn volume(&self, volume: &Volume) -> Check {
        self.asset(&volume.grid, Grid::validate).within("grid")?;
        number::invertible(&volume.transform).within("transform")
    }
}

impl Grid {
    /// Checks a size against the limits, before anything of that size is allocated. Gives the number of values.
    pub fn validate_size(size: [u32; 3], channels: u32) -> Result<usize, Invalid> {
        require(matches!(channels, 1 | 3), || format!("must be 1 or 3, not {channels}")).within("channels")?;
        let count = size.into_iter().map(u128::from).product::<u128>() * u128::from(channels);
        require(size.iter().all(|side| (1..=MAX_SIDE).contains(side)) && count <= MAX_GRID_VALUES.into(), || {
            let [x, y, z] = size;
            format!("is {x} x {y} x {z}; the limits are 1 to {MAX_SIDE} a side and {MAX_GRID_VALUES} values")
        })
        .within("size")?;
        Ok(count as usize)
    }

    /// Checks the size, the number of values, and that they are finite and not negative.
    pub fn validate(&self) -> Result<(), Invalid> {
        let (wanted, given) = (Self::validate_size(self.size, self.channels)?, self.values.len());
        require(given == wanted, || format!("there are {given}, but the size calls for {wanted}")).within("values")?;
        bulk(&self.values, |value| (0.0..=f32::MAX).contains(value), |value| number::not_negative(*value))
            .within("values")
    }
}
