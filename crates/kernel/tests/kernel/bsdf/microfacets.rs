//! The distributions by themselves, and the rough coat's fit against a much finer quadrature.

use std::f32::consts::PI;

use etendue_kernel::bsdf::{Alpha, Beckmann, Ggx, Microfacets, RoughPlastic, Scatter, Transport};
use etendue_kernel::math::{Direction, Vec3};

use super::closed_forms::fresnel;
use super::laws::albedo;
use super::{BLACK, WHITE, pairs};
use crate::chi_square;
use crate::support::{direction, even_points, random_square};

/// That this density sums to 1 is the weak white furnace test of Heitz 2014.
fn visible_normals<D: Microfacets>() {
    for (alpha, polar) in pairs(&[[0.002, 0.002], [0.8, 0.1], [2.0, 2.0]], [0.0, 60.0, 90.0]) {
        let (alpha, view) = (Alpha::new(alpha), direction(polar, 50.0).abs());
        let area = D::facing_area(alpha, view);
        let outcome = chi_square::check(
            |rng| Some(D::sample_visible(alpha, view, random_square(rng))),
            |normal| f32::from(normal.z > 0.0) * D::density(alpha, normal) * view.dot(normal).max(0.0) / area,
        );
        assert_eq!(outcome, Ok(()), "{alpha:?} from {view}");
    }
}

#[test]
fn ggx_samples_visible_normals() {
    visible_normals::<Ggx>();
}

#[test]
fn beckmann_samples_visible_normals() {
    visible_normals::<Beckmann>();
}

/// Far finer than chi-square can tell: the distribution function of the sampled slope gives back the random number.
#[test]
fn beckmann_slopes_invert_their_distribution() {
    let mut worst = 0.0_f64;
    for [polar, u, _] in even_points(20_000) {
        let view = direction(90.0 * polar, 0.0);
        let (sin, cos) = (f64::from(view.x), f64::from(view.z));
        let area_below = |slope: f64| {
            cos * statrs::function::erf::erfc(-slope) + sin * (-slope * slope).exp() / std::f64::consts::PI.sqrt()
        };
        let normal = Beckmann::sample_visible(Alpha::new([1.0; 2]), view, [u, 0.5]);
        let share = area_below(f64::from(-normal.x / normal.z)) / area_below(cos / sin);
        worst = worst.max((share - f64::from(u)).abs());
    }
    assert!(worst < 2e-5, "{worst}");
}

/// The shares of the light from `view` that a rough boundary reflects and refracts.
fn boundary<D: Microfacets>(eta: f32, alpha: Alpha, view: Vec3, [u, v]: [f32; 2]) -> [f64; 2] {
    let normal = D::sample_visible(alpha, view, [u, v]);
    let reflectance = fresnel(view.dot(normal).into(), eta.into());
    let (up, down) = ((-view).reflect(normal), (-view).refract(normal, 1.0 / eta));
    let unmasked = |light: Vec3, side: f32| if light.z * side > 0.0 { D::unmasked(alpha, light.unit()) } else { 0.0 };
    [reflectance * f64::from(unmasked(up, 1.0)), (1.0 - reflectance) * f64::from(unmasked(down, -1.0))]
}

/// The diffuse lobe is T(view) · T(light) / (π η² (1 − R)), so its root at equal angles shows both T and R.
fn coat_is_accurate<D: Microfacets>() {
    const POINTS: u32 = 1500;
    for (ior, alpha) in pairs(&[1.0, 1.05, 1.5, 2.5], [0.001, 0.05, 0.3, 1.0]) {
        let view = |cos: f32| Vec3::new((1.0 - cos * cos).sqrt(), 0.0, cos);
        let mean = |eta: f32, cos: f32, lobe: usize| {
            let shares =
                even_points(POINTS).map(|[u, v, _]| boundary::<D>(eta, Alpha::new([alpha; 2]), view(cos), [u, v]));
            shares.map(|shares| shares[lobe]).sum::<f64>() as f32 / POINTS as f32
        };
        let cosines = || (0..64_u8).map(|step| f32::from(step) / 63.0);
        let inner: f32 = cosines().map(|cos| cos * mean(1.0 / ior, cos, 0) / 32.0).sum();
        let plastic = RoughPlastic::<D>::new(ior, WHITE, BLACK, false, alpha);
        let (mut error, mut total) = (0.0, 0.0);
        for cos in cosines().skip(1).step_by(2) {
            let value = plastic.eval(view(cos), view(cos), Transport::Radiance).value.g;
            let (found, expected) = ((value / cos * PI * ior * ior * (1.0 - inner)).sqrt(), mean(ior, cos, 1));
            error += cos * (found - expected).abs();
            total += cos * expected;
        }
        assert!(error / total < 0.003, "index {ior}, alpha {alpha}: {}", error / total);
    }
}

#[test]
fn ggx_coat_is_accurate() {
    coat_is_accurate::<Ggx>();
}

#[test]
fn beckmann_coat_is_accurate() {
    coat_is_accurate::<Beckmann>();
}

/// A white base under such a coat is lossless but for masking, and the critical angle is where a fit goes wrong.
#[test]
fn coats_of_an_index_below_one_gain_no_energy() {
    for (ior, alpha) in pairs(&[0.2, 0.7, 0.95], [0.001, 0.1, 0.5]) {
        let plastic = RoughPlastic::<Beckmann>::new(ior, WHITE, WHITE, false, alpha);
        let critical = ior.asin().to_degrees();
        for polar in [0.0, critical - 5.0, critical + 2.0, 85.0] {
            let albedo = albedo(&plastic, direction(polar, 0.0)).g;
            // The roughest coat masks much, and under the lowest index the fit gives up most of the base.
            let least = if alpha < 0.5 && ior > 0.5 { 0.7 } else { 0.0 };
            assert!(least < albedo && albedo < 1.001, "index {ior}, alpha {alpha}, {polar}°: {albedo}");
        }
    }
}
