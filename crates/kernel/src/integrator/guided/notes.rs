//! What the paths of a lesson write down.

use super::steers;
use crate::SceneView;
use crate::guiding::Note;
use crate::stage::stage;
use crate::wave::scratch::{CELL, MODEL_PDF, OFFERED, PATH, PLACE, POINT, SCATTERED, SURVIVAL};
use crate::wave::{Class, Group, Lane, queue};

/// In a lesson, notes a vertex whose rays are queued.
#[inline(always)]
pub fn note(scene: &SceneView, class: Class, group: &mut impl Group) {
    if !scene.guidance.notes.is_empty() {
        group.run(TakeNote(steers(scene, class)));
    }
}

/// In a lesson, adds what its shadow rays have brought.
#[inline(always)]
pub fn note_shadows(scene: &SceneView, group: &mut impl Group) {
    if !scene.guidance.notes.is_empty() {
        group.run(NoteShadows);
    }
}

stage!(
    #[scalar]
    fn TakeNote(scene: &SceneView, lane: &mut Lane, is_steered: bool) {
        let (path, ray, pdf_solid_angle) = (lane.get(PATH), lane.get(queue::RAY), lane.get(SCATTERED).pdf_solid_angle);
        scene.guidance.lengths.set(path.slot, path.bounces + 1);
        if path.bounces < Note::MOST {
            let note = Note {
                place: lane.get(PLACE),
                cell: lane.get(CELL),
                direction: ray.direction,
                pdf_solid_angle,
                model_pdf_solid_angle: if is_steered { lane.get(MODEL_PDF) } else { pdf_solid_angle },
                throughput: path.throughput.mean(),
                survival: lane.get(SURVIVAL).copysign(lane.get(SURVIVAL) - lane.get(POINT)[3]),
                offered: lane.get(OFFERED),
                radiance: [lane.radiance(path.slot).mean(); 2],
            };
            scene.guidance.notes.set(path.slot * Note::MOST + path.bounces, note);
        }
    }
);

stage!(
    #[scalar]
    fn NoteShadows(scene: &SceneView, lane: &mut Lane) {
        let path = lane.get(queue::PATH);
        if (1..=Note::MOST).contains(&path.bounces) && path.passed == 0.0 {
            let radiance = lane.radiance(path.slot).mean();
            scene
                .guidance
                .notes
                .update(path.slot * Note::MOST + path.bounces - 1, 1, |note| note[0].radiance[1] = radiance);
        }
    }
);
