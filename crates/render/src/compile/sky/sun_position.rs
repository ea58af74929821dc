//! Where the sun stands. North is −z, east is +x and up is +y.

use etendue_scene::{Date, Daylight};
use glam::{DQuat, DVec3};

/// The unit vector towards the sun.
pub fn direction(day: &Daylight) -> DVec3 {
    if let Some(direction) = day.sun_direction {
        return direction.as_dvec3().normalize();
    }
    if let Some(latitude) = day.latitude {
        let longitude = day.longitude.map_or(0.0, |east| f64::from(if east > 180.0 { east - 360.0 } else { east }));
        let hours = day.time.unwrap_or(12.0) - day.time_zone.map_or(longitude / 15.0, f64::from);
        let date = day.date.unwrap_or(Date { year: 2000, month: 3, day: 20 });
        return seen_from(latitude.into(), longitude, days_since_2000(date) + (hours - 12.0) / 24.0);
    }
    let [elevation, azimuth] =
        [day.elevation.unwrap_or(45.0), day.azimuth.unwrap_or(135.0)].map(|angle| f64::from(angle).to_radians());
    DVec3::new(elevation.cos() * azimuth.sin(), elevation.sin(), -elevation.cos() * azimuth.cos())
}

fn days_since_2000(Date { year, month, day }: Date) -> f64 {
    // Years that start in March have their leap day last.
    let (year, month) = (i32::from(year) - i32::from(month < 3), (i32::from(month) + 9) % 12);
    let leap_days = year.div_euclid(4) - year.div_euclid(100) + year.div_euclid(400);
    f64::from(365 * year + leap_days + (153 * month + 2) / 5 + i32::from(day) - 730_426)
}

/// The main terms of Blanco-Muriel et al. 2001, "Computing the Solar Vector", without refraction.
/// `days` count from noon UTC on 1 January 2000.
fn seen_from(latitude: f64, longitude: f64, days: f64) -> DVec3 {
    let anomaly = 6.240_06 + 0.017_201_969_9 * days;
    let along_ecliptic =
        4.894_949_6 + 0.017_202_791_698 * days + 0.033_416_07 * anomaly.sin() + 0.000_348_94 * (2.0 * anomaly).sin();
    let obliquity = 0.409_092_8 - 6.214e-9 * days;
    let sidereal_hours = 18.697_424_324_2 + 24.065_709_828_3 * days;
    let in_ecliptic = DVec3::new(along_ecliptic.cos(), along_ecliptic.sin(), 0.0);
    // From here z is the Earth's axis, and x lies in the observer's meridian.
    let turn = DQuat::from_rotation_z(-(15.0 * sidereal_hours + longitude).to_radians());
    let sun = turn * DQuat::from_rotation_x(obliquity) * in_ecliptic;
    let (sin, cos) = latitude.to_radians().sin_cos();
    DVec3::new(sun.y, cos * sun.x + sin * sun.z, sin * sun.x - cos * sun.z)
}
