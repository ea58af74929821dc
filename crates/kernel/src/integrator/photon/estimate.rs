//! The light that leaves a camera vertex, from the photons around it (Jensen 1996, "Global Illumination using Photon
//! Maps").

use core::f32::consts::PI;

use super::WIDE_PDF_SOLID_ANGLE;
use crate::SceneView;
use crate::bsdf::{Scatter, Transport};
use crate::integrator::bidirectional::{Marks, merge_weight};
use crate::integrator::{Flow, rounding, vertex};
use crate::math::{Rgb, max, square};
use crate::round::Photon;
use crate::stage::material::{self, ModelStage};
use crate::wave::scratch::{BSDF, FRAME, PATH, RAY, SURFACE, TILT, TRAIL, VIEW};
use crate::wave::{Class, Group, Lane};

/// Photons on a surface that is turned further than this cosine belong to another wall.
const SAME_WALL: f32 = 0.5;

/// Adds the estimate to the path's sample.
#[inline(always)]
pub(in crate::integrator) fn estimate(scene: &SceneView, class: Class, group: &mut impl Group, flow: Flow) {
    if !scene.round.map.tickets.is_empty() && !vertex::is_in_medium(scene, class) {
        material::for_model(class, group, Estimate { flow, has_relief: material::has_relief(scene, class) });
    }
}

#[derive(Clone, Copy)]
struct Estimate {
    flow: Flow,
    has_relief: bool,
}

impl ModelStage for Estimate {
    const VECTOR: bool = false;

    #[inline(always)]
    fn run<M: Scatter>(self, scene: &SceneView, lane: &mut Lane) {
        if M::ONLY_DELTA {
            return;
        }
        let (point, path, round) = (lane.get(SURFACE).position, lane.get(PATH), &scene.round);
        let both_maps = scene.settings.final_gather && !lane.get(TRAIL).marks.has(Marks::BEFORE_GATHER);
        let mut radiance = Rgb::BLACK;
        for map in 0..1 + u32::from(both_maps) {
            let mut sum = Rgb::BLACK;
            round.map.search(
                &round.footprint,
                map,
                point,
                #[inline(always)]
                |photon| sum += self.reflected::<M>(scene, lane, photon),
            );
            let radius = round.map.reach(map) * round.footprint.side(point);
            radiance += sum / (PI * square(radius) * round.counts.merges);
        }
        lane.add_radiance(path.slot, path.throughput * radiance);
    }
}

impl Estimate {
    /// A photon's power times the BSDF and its weight.
    #[inline(always)]
    fn reflected<M: Scatter>(self, scene: &SceneView, lane: &Lane, photon: &Photon) -> Rgb {
        let (surface, bounces) = (lane.get(SURFACE), lane.get(PATH).bounces + photon.history / 2);
        let leaks = !M::TRANSMITS && surface.is_crossed(lane.get(RAY).direction, photon.direction);
        let is_barred = leaks || rounding::is_left_to_camera(scene, lane, photon.direction);
        if bounces >= scene.settings.max_bounces || photon.normal.dot(surface.normal).abs() < SAME_WALL || is_barred {
            return Rgb::BLACK;
        }
        let (model, view, light) =
            (lane.get(BSDF.as_type::<M>()), lane.get(VIEW), lane.get(FRAME).to_local(photon.direction));
        let response = model.eval(view, light, Transport::Radiance);
        let weight = if self.flow == Flow::Join {
            merge_weight(
                scene,
                lane,
                photon.rivals,
                response.pdf_solid_angle,
                model.reverse_pdf_solid_angle(view, light),
            )
        } else {
            f32::from(response.pdf_solid_angle <= WIDE_PDF_SOLID_ANGLE || photon.history % 2 == 1)
        };
        let visibility = if self.has_relief { lane.get(TILT).visibility(photon.direction) } else { 1.0 };
        // The density of photons has the true cosine in it already. The larger of the two keeps the ratio bounded.
        let cosine = max(photon.normal.dot(photon.direction).abs(), surface.cosine(photon.direction));
        photon.power * response.value * (weight * visibility / cosine)
    }
}
