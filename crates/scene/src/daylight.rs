//! A clear sky and its sun.

use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Color;
use crate::native::{forms, schema};

/// The daylight of Preetham, Shirley and Smits 1999. North is −z and east is +x.
///
/// The sun is placed in one of three ways: by `sun_direction`; by `elevation` and `azimuth`; or by `latitude` and the
/// fields after it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Daylight {
    /// The haze, from 2, very clear, to 10.
    pub turbidity: f32,
    /// Whether the sun itself shines, or only the sky that it lights.
    pub sun: bool,
    /// A factor on the sun's light.
    pub sun_scale: f32,
    /// A factor on the sky's.
    pub sky_scale: f32,
    /// The albedo of the endless plain below the horizon.
    pub ground: Color,
    /// Towards the sun.
    #[schemars(with = "Option<[f32; 3]>")]
    pub sun_direction: Option<Vec3>,
    /// The sun's angle above the horizon; 45 by default.
    pub elevation: Option<f32>,
    /// Its bearing, clockwise from north; 135 by default.
    pub azimuth: Option<f32>,
    /// Degrees north of the equator.
    pub latitude: Option<f32>,
    /// Degrees east of Greenwich; 0 by default.
    pub longitude: Option<f32>,
    /// The day; by default the equinox of March 2000.
    pub date: Option<Date>,
    /// Hours since midnight on the local clock; 12 by default.
    #[serde(deserialize_with = "forms::calendar::hours")]
    #[schemars(with = "Option<schema::NameOr<f64>>")]
    pub time: Option<f64>,
    /// The hours that the clock is ahead of UTC; by default one for each 15 degrees of longitude.
    pub time_zone: Option<f32>,
}

impl Default for Daylight {
    fn default() -> Self {
        Self {
            turbidity: 3.0,
            sun: true,
            sun_scale: 1.0,
            sky_scale: 1.0,
            ground: Color::grey(0.3),
            sun_direction: None,
            elevation: None,
            azimuth: None,
            latitude: None,
            longitude: None,
            date: None,
            time: None,
            time_zone: None,
        }
    }
}

/// A day of the Gregorian calendar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Date {
    /// Up to 9999.
    pub year: u16,
    /// From 1 to 12.
    pub month: u8,
    /// From 1.
    pub day: u8,
}
