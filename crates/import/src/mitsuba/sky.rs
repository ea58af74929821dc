//! `sunsky`, `sky` and `sun`.

use etendue_scene::{Color, Date, Daylight, Environment};
use glam::{DAffine3, DMat3, DVec3};

use super::Builder;
use super::plugin::Plugin;
use crate::Error;

/// Our daylight's unit, 25,000 cd/m², in Mitsuba's: a spectrum of 1 W/(m² sr nm).
const UNIT: f32 = 25_000.0 / (683.0 * 106.857);

/// From our east, up and south to the frame of version 3, where z is up and x is north.
const Z_UP: DMat3 = DMat3::from_cols(DVec3::NEG_Y, DVec3::Z, DVec3::NEG_X);

impl<'a> Builder<'a> {
    pub(super) fn daylight(&mut self, plugin: &'a Plugin) -> Result<(), Error> {
        plugin.pass_over(&["resolution", "albedo", "complex_sun"]);
        let scale = plugin.float("scale")?.unwrap_or(1.0);
        let strength =
            |name, other| Ok::<_, Error>(if plugin.kind == other { 0.0 } else { plugin.float(name)?.unwrap_or(scale) });
        let (sun_scale, sky_scale) = (strength("sun_scale", "sky")?, strength("sky_scale", "sun")?);
        if sky_scale != 0.0 {
            self.warn(&plugin.location, "Hosek and Wilkie's sky is drawn as Preetham's, whatever its `albedo`");
        }
        let to_world =
            plugin.transform("to_world")? * DAffine3::from_mat3(if plugin.is_old { DMat3::IDENTITY } else { Z_UP });
        let turbidity = plugin.float("turbidity")?.unwrap_or(3.0).clamp(2.0, 10.0);
        let day =
            Daylight { turbidity, sun_scale, sky_scale, ground: Color::grey(0.0), ..place_sun(plugin, to_world)? };

        // A `sky` and a `sun` make one environment, whose sun stands where the latter says.
        let earlier = self.scene.environment.as_ref().and_then(|environment| environment.daylight.clone());
        let day = match earlier {
            Some(sky) if sky.sun_scale == 0.0 && sky_scale == 0.0 => {
                self.origins.take(["environment"]);
                Daylight { sky_scale: sky.sky_scale, ..day }
            }
            Some(sun) if sun.sky_scale == 0.0 && sun_scale == 0.0 => {
                self.scene
                    .environment
                    .iter_mut()
                    .flat_map(|known| &mut known.daylight)
                    .for_each(|sun| sun.sky_scale = sky_scale);
                return Ok(());
            }
            _ => day,
        };
        let (radiance, transform) = (Color::grey(UNIT), to_world.into());
        self.environment(plugin, Environment { radiance, daylight: Some(day), transform, ..Environment::default() })
    }
}

fn place_sun(plugin: &Plugin, to_world: DAffine3) -> Result<Daylight, Error> {
    if let Some(towards) = plugin.vector("sun_direction")? {
        let sun_direction = Some(to_world.inverse().transform_vector3(towards).as_vec3());
        return Ok(Daylight { sun_direction, ..Daylight::default() });
    }
    let number = |name, default| plugin.float(name).map(|given| given.unwrap_or(default));
    let hours = number("hour", 15.0)? + number("minute", 0.0)? / 60.0 + number("second", 0.0)? / 3600.0;
    Ok(Daylight {
        latitude: Some(number("latitude", 35.6894)?),
        longitude: Some(number("longitude", 139.6917)?),
        time_zone: Some(number("timezone", 9.0)?),
        time: Some(hours.into()),
        date: Some(Date {
            year: plugin.integer("year")?.unwrap_or(2010),
            month: plugin.integer("month")?.unwrap_or(7),
            day: plugin.integer("day")?.unwrap_or(10),
        }),
        ..Daylight::default()
    })
}
