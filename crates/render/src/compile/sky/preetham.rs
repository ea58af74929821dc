//! The radiance of a clear sky (Preetham, Shirley and Smits 1999, "A Practical Analytic Model for Daylight").

use std::f32::consts::PI;

use etendue_kernel::math::{Rgb, acos, clamp, exp, max};
use etendue_scene::XYZ_TO_RGB;
use glam::{Vec3, Vec4};

/// Perez's coefficients A to E for Y, x and y, each as a slope and an offset in turbidity.
const DISTRIBUTIONS: [[[f32; 2]; 5]; 3] = [
    [[0.1787, -1.4630], [-0.3554, 0.4275], [-0.0227, 5.3251], [0.1206, -2.5771], [-0.0670, 0.3703]],
    [[-0.0193, -0.2592], [-0.0665, 0.0008], [-0.0004, 0.2125], [-0.0641, -0.8989], [-0.0033, 0.0452]],
    [[-0.0167, -0.2608], [-0.0950, 0.0092], [-0.0079, 0.2102], [-0.0441, -1.6537], [-0.0109, 0.0529]],
];

/// The zenith's x and y. Rows go with T², T and 1, and columns with θ³, θ², θ and 1, for the sun's zenith angle θ.
const ZENITH: [[[f32; 4]; 3]; 2] = [
    [[0.00166, -0.00375, 0.00209, 0.0], [-0.02903, 0.06377, -0.03202, 0.00394], [0.11693, -0.21196, 0.06052, 0.25886]],
    [[0.00275, -0.00610, 0.00317, 0.0], [-0.04214, 0.08970, -0.04153, 0.00516], [0.15346, -0.26756, 0.06670, 0.26688]],
];

/// The sky for one sun and turbidity.
pub struct Preetham {
    sun: Vec3,
    /// For Y, x and y.
    distributions: [Perez; 3],
}

impl Preetham {
    /// `sun` is a unit vector that is not below the horizon. A luminance of 1 cd/m² becomes `scale`.
    pub fn new(sun: Vec3, turbidity: f32, scale: f32) -> Self {
        let theta = sun.y.clamp(0.0, 1.0).acos();
        let chi = (4.0 / 9.0 - turbidity / 120.0) * (PI - 2.0 * theta);
        let luminance = 1000.0 * ((4.0453 * turbidity - 4.9710) * chi.tan() - 0.2155 * turbidity + 2.4192);
        let powers = Vec4::new(theta.powi(3), theta.powi(2), theta, 1.0);
        let [x, y] = ZENITH.map(|rows| rows.iter().fold(0.0, |sum, &row| sum * turbidity + powers.dot(row.into())));
        let distribution = |index: usize| {
            let coefficients = DISTRIBUTIONS[index].map(|[slope, offset]| slope * turbidity + offset);
            let at_zenith = Perez { coefficients, scale: 1.0 }.at(1.0, sun.y);
            Perez { coefficients, scale: [luminance * scale, x, y][index] / at_zenith }
        };
        Self { sun, distributions: std::array::from_fn(distribution) }
    }

    /// Sets each pixel to the light from a direction above the horizon. Each quantity has a loop, which vectorises.
    #[inline(always)]
    pub fn draw(&self, directions: impl Iterator<Item = Vec3>, pixels: &mut [Rgb]) {
        let (heights, cosines): (Vec<f32>, Vec<f32>) = directions.map(|view| (view.y, view.dot(self.sun))).unzip();
        let mut quantities = [(); 3].map(|()| vec![0.0; pixels.len()]);
        for (values, distribution) in quantities.iter_mut().zip(self.distributions) {
            for ((value, &height), &cosine) in values.iter_mut().zip(&heights).zip(&cosines) {
                *value = distribution.at(height, cosine);
            }
        }
        let ([luminances, xs, ys], to_rgb) = (quantities, XYZ_TO_RGB.as_mat3());
        for (((pixel, luminance), x), y) in pixels.iter_mut().zip(luminances).zip(xs).zip(ys) {
            let rgb = to_rgb * (Vec3::new(x, y, 1.0 - x - y) * (luminance / y));
            *pixel = Rgb::new(max(rgb.x, 0.0), max(rgb.y, 0.0), max(rgb.z, 0.0));
        }
    }
}

/// Perez's luminance distribution, which the paper uses for the chromaticities too.
#[derive(Clone, Copy)]
struct Perez {
    coefficients: [f32; 5],
    scale: f32,
}

impl Perez {
    /// Takes the cosines of the angles to the zenith and to the sun.
    #[inline(always)]
    fn at(self, cos_theta: f32, cos_gamma: f32) -> f32 {
        let ([a, b, c, d, e], cos) = (self.coefficients, clamp(cos_gamma, -1.0, 1.0));
        self.scale * (1.0 + a * exp(b / max(cos_theta, 1e-6))) * (1.0 + c * exp(d * acos(cos)) + e * cos * cos)
    }
}
