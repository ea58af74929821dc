//! Turns spectra into linear sRGB.

mod cie;

use glam::{DMat3, DVec3, DVec4, Vec4Swizzles};

/// From CIE XYZ to linear sRGB, column by column (ITU-R BT.709).
pub const XYZ_TO_RGB: DMat3 = DMat3::from_cols_array(&[
    3.240479, -0.969256, 0.055648, -1.537150, 1.875991, -0.204043, -0.498535, 0.041556, 1.057311,
]);

/// The radiance of a black body, in W/(m² sr nm).
pub fn planck(nanometres: f64, kelvin: f64) -> f64 {
    // 2hc² and hc/k, for wavelengths in nanometres.
    const FIRST: f64 = 1.191_042_972e20;
    const SECOND: f64 = 1.438_776_9e7;
    FIRST * nanometres.powi(-5) / (SECOND / (nanometres * kelvin)).exp_m1()
}

/// A piecewise linear function of the wavelength in nanometres, which is zero outside its samples.
#[derive(Debug)]
pub struct Spectrum(Vec<[f64; 2]>);

impl Spectrum {
    /// Takes wavelengths and values in turn.
    pub fn new(numbers: &[f64]) -> Result<Self, &'static str> {
        let (samples @ [_, _, ..], []) = numbers.as_chunks::<2>() else {
            return Err("a spectrum needs two or more pairs of a wavelength and a value");
        };
        if !samples.is_sorted_by(|a, b| a[0] <= b[0]) {
            return Err("the wavelengths of a spectrum must rise");
        }
        Ok(Self(samples.to_vec()))
    }

    /// Samples a function of the wavelength over the visible range.
    pub fn tabulated(value: impl Fn(f64) -> f64) -> Self {
        Self((360..=830).step_by(5).map(f64::from).map(|nanometres| [nanometres, value(nanometres)]).collect())
    }

    /// The colour of this light. A spectrum of 1 has luminance 1.
    pub fn emitted(&self) -> DVec3 {
        self.integrate(|_| 1.0)
    }

    /// The colour of a surface with this reflectance, under D65.
    pub fn reflected(&self) -> DVec3 {
        self.integrate(|d65| d65)
    }

    fn integrate(&self, illuminant: fn(f64) -> f64) -> DVec3 {
        const STEPS: usize = 10;
        let (mut xyz, mut white) = (DVec3::ZERO, 0.0);
        for (row, pair) in cie::TABLE.windows(2).enumerate() {
            for step in 0..STEPS {
                let fraction = (step as f64 + 0.5) / STEPS as f64;
                let entry = DVec4::from(pair[0]).lerp(pair[1].into(), fraction);
                let response = entry.xyz() * illuminant(entry.w);
                xyz += response * self.at(cie::FIRST_WAVELENGTH + cie::SPACING * (row as f64 + fraction));
                white += response.y;
            }
        }
        (XYZ_TO_RGB * xyz / white).max(DVec3::ZERO)
    }

    /// Its value at a wavelength.
    pub fn at(&self, wavelength: f64) -> f64 {
        let above = self.0.partition_point(|sample| sample[0] <= wavelength);
        match self.0.get(above.saturating_sub(1)..=above) {
            Some(&[[from, low], [to, high]]) => low + (high - low) * (wavelength - from) / (to - from),
            _ => 0.0,
        }
    }
}
