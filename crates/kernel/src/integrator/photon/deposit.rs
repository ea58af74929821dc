//! Leaving a photon where a light path meets a surface.

use crate::integrator::bidirectional::{Marks, keeping_chance};
use crate::integrator::vertex;
use crate::round::{Counter, Photon, Ticket};
use crate::sampler::hash::to_unit;
use crate::stage::{stage, texture};
use crate::wave::scratch::{CHOICE, INDEX, OBJECT, PATH, PHOTON, RAY, SURFACE, TRAIL};
use crate::wave::{Class, Group, Lane};
use crate::{NONE, SceneView};

/// Stores a photon, if a camera path that ends nearby can use it.
#[inline(always)]
pub(in crate::integrator) fn deposit(scene: &SceneView, class: Class, group: &mut impl Group) {
    // A camera path may take another part of a mixed material than this path has.
    let is_of_use = !class.is_only_delta() || scene.features.mixed_materials;
    if scene.round.counts.merges == 0.0 || vertex::is_in_medium(scene, class) || !is_of_use {
        return;
    }
    group.run(Describe(class.is_only_delta()));
    group.reserve(&scene.round.counters, Counter::Photons as u32, INDEX);
    group.run(Store);
}

stage!(
    fn Describe(scene: &SceneView, lane: &mut Lane, is_delta: bool) {
        let (surface, path, trail, round) = (lane.get(SURFACE), lane.get(PATH), lane.get(TRAIL), &scene.round);
        // For final gathering, the first map holds the caustics and the second all else.
        let map = u32::from(scene.settings.final_gather & !trail.marks.has(Marks::SPECULAR));
        let (spot, cell) = round.map.place(&round.footprint, map, surface.position);
        let chance = keeping_chance(path.bounces);
        let photon = Photon {
            spot,
            direction: -lane.get(RAY).direction,
            normal: surface.normal,
            power: path.throughput * (trail.power / chance),
            rivals: trail.rivals,
            history: 2 * path.bounces + u32::from(trail.marks.has(Marks::SPECULAR.with(Marks::DELTA_LIGHT, true))),
        };
        lane.set(PHOTON, photon);
        lane.set(CHOICE, cell);

        let is_kept = (to_unit(scene.sampler.noise(path.id, path.bounces)) < chance)
            & (!is_delta | (lane.get(OBJECT).parts.count > 1))
            & ((path.bounces > 0) | scene.settings.direct_photons);
        lane.set(INDEX, if is_kept { 0 } else { NONE });
    }
);

stage!(
    #[scalar]
    fn Store(scene: &SceneView, lane: &mut Lane) {
        let (map, place, object, mut photon) = (&scene.round.map, lane.get(INDEX), lane.get(OBJECT), lane.get(PHOTON));
        // Both this path and the camera's have stopped by chance, but the surface counts once.
        if object.is_cut_out() {
            let front = object.is_met_in_front(&lane.get(SURFACE), -photon.direction);
            let opacity = scene.opacity(object.parts, texture::point(scene, lane), front);
            photon.power *= if opacity > 0.0 { 1.0 / opacity } else { 0.0 };
        }
        map.arrived.set(place, photon);
        map.tickets.set(place, Ticket { path: lane.get(TRAIL).number, cell: lane.get(CHOICE), place });
    }
);
