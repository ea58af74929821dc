//! The environment.

use super::{Check, Validator, number, require};
use crate::key::Within;
use crate::{Date, Daylight, Environment, Image, Invalid};

impl Validator<'_> {
    pub(super) fn environment(&self, environment: &Environment) -> Check {
        number::color(environment.radiance).within("radiance")?;
        number::invertible(&environment.transform).within("transform")?;
        self.moves(&environment.keyframes, number::invertible)?;
        environment.daylight.iter().try_for_each(daylight).within("daylight")?;
        let Some(asset) = &environment.image else { return Ok(()) };
        require(environment.daylight.is_none(), || "has both `image` and `daylight`; remove one".into())?;
        self.asset(asset, Image::validate).within("image")?;
        let unlabelled = asset.data.iter().filter(|_| environment.layout.is_none());
        unlabelled.into_iter().try_for_each(|image| is_no_probe(image)).within("image")
    }
}

/// The two round layouts cannot be told from each other, or from a square latitude-longitude map.
/// A picture of a few pixels has no room for a disk.
fn is_no_probe(&Image { width, height, .. }: &Image) -> Check {
    require(4 * width.max(height) > 5 * width.min(height) || width <= 4, || {
        format!(
            "is {width} x {height}, so it may be a light probe; set `environment.layout` to `angular`, `mirror_ball`, \
             `equal_area` or `lat_long`"
        )
    })
}

fn daylight(day: &Daylight) -> Check {
    number::between(day.turbidity, 2.0, 10.0).within("turbidity")?;
    number::not_negative(day.sun_scale).within("sun_scale")?;
    number::not_negative(day.sky_scale).within("sky_scale")?;
    day.ground.0.into_iter().try_for_each(|albedo| number::between(albedo, 0.0, 1.0)).within("ground")?;
    day.sun_direction.into_iter().try_for_each(number::direction).within("sun_direction")?;
    for (key, value, low, high) in [
        ("elevation", day.elevation, -90.0, 90.0),
        ("azimuth", day.azimuth, -360.0, 360.0),
        ("latitude", day.latitude, -90.0, 90.0),
        ("longitude", day.longitude, -180.0, 360.0),
        ("time", day.time.map(|hours| hours as f32), 0.0, 24.0),
        ("time_zone", day.time_zone, -14.0, 14.0),
    ] {
        value.into_iter().try_for_each(|value| number::between(value, low, high)).within(key)?;
    }
    if let Some(date) = day.date {
        date.to_string().parse::<Date>().map_err(|what| Invalid::new(format!("must be {what}"))).within("date")?;
    }
    let by_angles = day.elevation.is_some() || day.azimuth.is_some();
    let by_clock = day.longitude.is_some() || day.date.is_some() || day.time.is_some() || day.time_zone.is_some();
    let ways = [day.sun_direction.is_some(), by_angles, by_clock || day.latitude.is_some()];
    require(ways.into_iter().filter(|&given| given).count() <= 1, || {
        "places the sun twice; keep `sun_direction`, or `elevation` and `azimuth`, or the place and time".into()
    })?;
    require(!by_clock || day.latitude.is_some(), || "needs a `latitude` to place the sun by the time".into())
}
