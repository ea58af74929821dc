//! Sunlight at the ground, after the attenuation of Preetham, Shirley and Smits 1999. The tables are those of their
//! implementation, as Mitsuba 0.6 reproduces them, at every 10 nm.

use etendue_scene::Spectrum;
use glam::DVec3;

/// Half the angle that the disk spans, in radians.
pub const RADIUS: f64 = 0.5358_f64.to_radians() / 2.0;

/// 683 lm/W times the integral of ȳ over nanometres.
const LUMINANCE_OF_UNIT_SPECTRUM: f64 = 683.0 * 106.857;

/// The disk's radiance outside the atmosphere, in W/(m² sr nm), from 380 to 750 nm.
const RADIANCE: [f64; 38] = [
    16559.0, 16233.7, 21127.5, 25888.2, 25829.1, 24232.3, 26760.5, 29658.3, 30545.4, 30057.5, 30663.7, 28830.4,
    28712.1, 27825.0, 27100.6, 27233.6, 26361.3, 25503.8, 25060.2, 25311.6, 25355.9, 25134.2, 24631.5, 24173.2,
    23685.3, 23212.1, 22827.7, 22339.8, 21970.2, 21526.7, 21097.9, 20728.3, 20240.4, 19870.8, 19427.2, 19072.4,
    18628.9, 18259.2,
];

/// The absorption of a centimetre of ozone, from 450 nm.
const OZONE: [f64; 31] = [
    0.003, 0.006, 0.009, 0.014, 0.021, 0.03, 0.04, 0.048, 0.063, 0.075, 0.085, 0.103, 0.12, 0.12, 0.115, 0.125, 0.12,
    0.105, 0.09, 0.079, 0.067, 0.057, 0.048, 0.036, 0.028, 0.023, 0.018, 0.014, 0.011, 0.01, 0.009,
];

/// That of a centimetre of water vapour, from 690 nm. The mixed gases absorb only past 750 nm.
const WATER: [f64; 7] = [0.016, 0.024, 0.0125, 1.0, 0.87, 0.061, 0.001];

/// The irradiance on a plane that faces the whole disk, with its luminance in lux.
pub fn irradiance(sine_of_elevation: f64, turbidity: f64) -> DVec3 {
    let cos = sine_of_elevation.clamp(0.0, 1.0);
    let air_mass = 1.0 / (cos + 0.15 * (93.885 - cos.acos().to_degrees()).powf(-1.253));
    let beta = 0.046_083_658 * turbidity - 0.045_860_259;
    let samples = (380_usize..).step_by(10).zip(RADIANCE).flat_map(|(nanometres, radiance)| {
        let look_up = |table: &[f64], first| {
            nanometres.checked_sub(first).and_then(|offset| table.get(offset / 10).copied()).unwrap_or(0.0)
        };
        let microns = nanometres as f64 / 1000.0;
        let (rayleigh, aerosol) = (0.008735 * microns.powf(-4.08), beta * microns.powf(-1.3));
        let (ozone, water) = (0.35 * look_up(&OZONE, 450), 2.0 * look_up(&WATER, 690) * air_mass);
        let depth = (rayleigh + aerosol + ozone) * air_mass + 0.2385 * water / (1.0 + 20.07 * water).powf(0.45);
        [nanometres as f64, radiance * (-depth).exp()]
    });
    let spectrum = Spectrum::new(&samples.collect::<Vec<_>>()).expect("the wavelengths rise");
    spectrum.emitted() * (LUMINANCE_OF_UNIT_SPECTRUM * std::f64::consts::PI * RADIUS.sin().powi(2))
}
