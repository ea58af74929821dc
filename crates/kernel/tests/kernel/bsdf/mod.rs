//! Every BSDF, over a spread of its parameters, against the laws that all must obey.

mod classic;
mod closed_forms;
mod laws;
mod microfacets;
mod mitsuba;
mod without_diffuse;

use etendue_kernel::bsdf::*;
use etendue_kernel::math::Rgb;

const WHITE: Rgb = Rgb::WHITE;
const BLACK: Rgb = Rgb::BLACK;
const CLAY: Rgb = Rgb::new(0.7, 0.4, 0.1);
const SKY: Rgb = Rgb::new(0.5, 0.7, 0.9);
const GOLD_ETA: Rgb = Rgb::new(0.143, 0.375, 1.442);
const GOLD_K: Rgb = Rgb::new(3.983, 2.386, 1.603);

const ALPHAS: [[f32; 2]; 4] = [[0.01, 0.01], [0.3, 0.3], [0.05, 0.6], [1.5, 1.0]];
const EXTREME_ALPHAS: [[f32; 2]; 5] = [[0.0, 0.0], [1e-4, 1e-4], [1e-4, 1.0], [1e9, 0.0], [1e9, 1e9]];
const EXTREME_IORS: [f32; 6] = [0.01, 0.9999, 1.0, 1.000_001, 1.5, 100.0];
const EXTREME_METALS: [[f32; 2]; 5] = [[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [0.5, 0.0], [100.0, 100.0]];

/// Makes a module of tests for a model. `extreme` parameters are past what `f32` directions resolve, so they need
/// only give finite results.
macro_rules! obeys_the_laws {
    ($name:ident, usual: $usual:expr, extreme: $extreme:expr) => {
        mod $name {
            use super::*;
            obeys_the_laws!(@each $usual, samples_follow_the_density, weight_is_value_over_density,
                is_reciprocal, gains_no_energy);

            #[test]
            fn stays_finite() {
                $usual.into_iter().chain($extreme).for_each(laws::stays_finite);
            }
        }
    };
    (@each $models:expr, $($law:ident),*) => {$(
        #[test]
        fn $law() {
            $models.into_iter().for_each(laws::$law);
        }
    )*};
}

// It comes after the macro, which it uses.
mod principled;

fn pairs<A: Copy, B: Copy, const N: usize>(first: &[A], second: [B; N]) -> impl Iterator<Item = (A, B)> {
    first.iter().flat_map(move |&a| second.map(|b| (a, b)))
}

obeys_the_laws!(diffuse, usual: [CLAY, WHITE].map(|albedo| Diffuse { albedo }), extreme: []);
obeys_the_laws!(oren_nayar, usual: [5.0, 40.0].map(|sigma| OrenNayar::new(CLAY, sigma)), extreme: [OrenNayar::new(WHITE, 1e30)]);
obeys_the_laws!(translucent,
    usual: [(CLAY, WHITE - CLAY), (BLACK, SKY)].map(|(reflectance, transmittance)| Translucent { reflectance, transmittance }),
    extreme: []);
obeys_the_laws!(mirror, usual: [Mirror::new(CLAY)], extreme: []);
obeys_the_laws!(conductor,
    usual: [Conductor::new(GOLD_ETA, GOLD_K, WHITE)],
    extreme: EXTREME_METALS.map(|[eta, k]| Conductor::new(Rgb::splat(eta), Rgb::splat(k), WHITE)));
obeys_the_laws!(dielectric,
    usual: [0.7, 1.5].map(|ior| Dielectric::new(ior, SKY, CLAY)),
    extreme: EXTREME_IORS.map(|ior| Dielectric::new(ior, WHITE, WHITE)));
obeys_the_laws!(refraction,
    usual: [0.7, 1.5].map(|ior| Refraction::new(ior, SKY)),
    extreme: EXTREME_IORS.map(|ior| Refraction::new(ior, WHITE)));
obeys_the_laws!(thin_dielectric,
    usual: [0.7, 1.5].map(|ior| ThinDielectric::new(ior, SKY, CLAY)),
    extreme: EXTREME_IORS.map(|ior| ThinDielectric::new(ior, WHITE, WHITE)));
obeys_the_laws!(plastic,
    usual: [(1.5, CLAY, SKY, true), (2.5, WHITE, WHITE, false), (0.8, WHITE, WHITE, true)]
        .map(|(ior, color, specular, nonlinear)| Plastic::new(ior, color, specular, nonlinear)),
    extreme: pairs(&EXTREME_IORS, [false, true]).map(|(ior, nonlinear)| Plastic::new(ior, WHITE, WHITE, nonlinear)));

/// A phase function has no cosine, so its reciprocity is plain symmetry.
mod phase {
    use super::*;
    use crate::support::{assert_close, even_points};

    const PHASES: [Phase; 4] =
        [Phase { anisotropy: -0.7 }, Phase { anisotropy: 0.0 }, Phase { anisotropy: 1e-5 }, Phase { anisotropy: 0.95 }];
    obeys_the_laws!(@each PHASES, samples_follow_the_density, weight_is_value_over_density, stays_finite);

    #[test]
    fn its_anisotropy_is_the_mean_cosine() {
        for (phase, view) in PHASES.into_iter().zip(laws::views()) {
            let light = |[_, u, v]: [f32; 3]| phase.sample(view, 0.0, [u, v], Transport::Radiance).light;
            let mean = even_points(20_000).map(|point| f64::from(-view.dot(light(point)))).sum::<f64>() / 20_000.0;
            assert_close(1.0 + mean as f32, 1.0 + phase.anisotropy, 1e-3, phase);
            let onward = light([0.0, 0.3, 0.6]);
            let pdf_solid_angle = phase.eval(view, onward, Transport::Radiance).pdf_solid_angle;
            assert_close(phase.reverse_pdf_solid_angle(view, onward), pdf_solid_angle, 1e-4, phase);
        }
    }
}

/// Diffuse and specular colours, some of which sum past 1.
const PAINTS: [(Rgb, Rgb); 4] = [(CLAY, Rgb::splat(0.04)), (CLAY, SKY), (BLACK, WHITE), (WHITE, WHITE)];

obeys_the_laws!(phong,
    usual: PAINTS.into_iter().zip([1e5, 30.0, 0.0, 2.5]).map(|((a, b), exponent)| Phong::new(a, b, exponent)),
    extreme: [-1.0, 1e8, f32::INFINITY].map(|exponent| Phong::new(CLAY, SKY, exponent)));
obeys_the_laws!(ward,
    usual: PAINTS.into_iter().zip(ALPHAS).map(|((a, b), alpha)| Ward::new(a, b, alpha)),
    extreme: EXTREME_ALPHAS.map(|alpha| Ward::new(CLAY, SKY, alpha)));
obeys_the_laws!(cook_torrance,
    usual: PAINTS.into_iter().zip(ALPHAS).map(|((a, b), [_, alpha])| CookTorrance::new(a, b, alpha)),
    extreme: [0.0, 1e9].map(|alpha| CookTorrance::new(CLAY, SKY, alpha)));

macro_rules! rough_models {
    ($name:ident, $facets:ty) => {
        mod $name {
            use super::*;
            obeys_the_laws!(conductor,
                usual: ALPHAS
                    .map(|alpha| RoughConductor::<$facets>::new(Rgb { r: 0.0, ..GOLD_ETA }, GOLD_K, WHITE, alpha)),
                extreme: pairs(&EXTREME_METALS, EXTREME_ALPHAS)
                    .map(|([eta, k], alpha)| RoughConductor::new(Rgb::splat(eta), Rgb::splat(k), WHITE, alpha)));
            obeys_the_laws!(dielectric,
                usual: [1.5, 1.1, 0.7, 2.4].into_iter().zip(ALPHAS)
                    .map(|(ior, alpha)| RoughDielectric::<$facets>::new(ior, WHITE, Rgb::new(1.0, 0.5, 0.2), alpha)),
                extreme: pairs(&EXTREME_IORS, EXTREME_ALPHAS)
                    .map(|(ior, alpha)| RoughDielectric::new(ior, WHITE, WHITE, alpha)));
            obeys_the_laws!(plastic,
                usual: [(1.5, WHITE, 0.01), (1.5, CLAY, 0.1), (1.9, BLACK, 0.3), (2.5, WHITE, 1.0), (0.8, WHITE, 0.2)]
                    .map(|(ior, color, alpha)| RoughPlastic::<$facets>::new(ior, color, WHITE, ior > 2.0, alpha)),
                extreme: pairs(&EXTREME_IORS, [0.0, 1.0, 1e9])
                    .map(|(ior, alpha)| RoughPlastic::new(ior, WHITE, WHITE, true, alpha)));
        }
    };
}
rough_models!(ggx, Ggx);
rough_models!(beckmann, Beckmann);
