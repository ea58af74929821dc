//! Every tracer, through the one door that a wave uses.

mod agreement;
mod cost;
mod scenes;
mod watertight;

use bytemuck::Zeroable;
use etendue_kernel::geometry::{Hit, Ray};
use etendue_kernel::wave::{queue, shadow};
use etendue_scene::{Accelerator, Scene, Split, Structure};

use super::InstructionSet;
use super::columns::{self, CAPACITY, Row};
use super::tracer::{Index, Tracer};
use crate::TreeSummary;
use crate::compile::{Compiled, Host};

fn of(structure: Structure) -> Accelerator {
    Accelerator { structure, ..Accelerator::default() }
}

/// The BVH, and each kind of kd-tree at its defaults and with every cell split that can be.
fn trees() -> Vec<Accelerator> {
    let mut trees = vec![of(Structure::Bvh), Accelerator { max_depth: Some(0), ..of(Structure::Kdtree) }];
    for split in [Split::Sah, Split::Median, Split::Overlap] {
        let usual = Accelerator { split, ..of(Structure::Kdtree) };
        trees.extend([usual, Accelerator { leaf_size: 1, max_depth: Some(64), mailboxing: false, ..usual }]);
    }
    trees
}

/// A scene with something to search.
struct Built<'a> {
    scene: &'a Compiled,
    index: Index,
    summary: TreeSummary,
}

impl<'a> Built<'a> {
    fn new(scene: &'a Compiled, settings: Accelerator) -> Self {
        let mut summary = TreeSummary::default();
        Self { scene, index: Index::new(&scene.geometry, settings, &mut summary), summary }
    }

    fn has_tour(&self) -> bool {
        matches!(&self.index, Index::Bvh(forest) if forest.tour.is_some())
    }

    /// Each ray's closest hit, and whether it is blocked as a shadow ray.
    fn trace(&self, set: InstructionSet, rays: &[Ray]) -> Vec<(Hit, bool)> {
        let (scene, mut tracer) = (self.scene.view(&mut Host::default()), Tracer::new(&self.index, set));
        let (mut paths, mut shadows) = (vec![Row::zeroed(); queue::WORDS], vec![Row::zeroed(); shadow::WORDS]);
        let mut answers = Vec::new();
        for rays in rays.chunks(CAPACITY) {
            for (lane, &ray) in rays.iter().enumerate() {
                columns::write(&mut paths, queue::RAY, lane, ray);
                columns::write(&mut shadows, shadow::RAY, lane, ray);
            }
            let real = rays.iter().filter(|ray| ray.length > 0.0).count() as u64;
            assert_eq!(tracer.find_hits(&scene, &mut paths, rays.len()), real);
            assert_eq!(tracer.drop_blocked(&scene, &mut shadows, rays.len()), real);
            answers.extend(rays.iter().enumerate().map(|(lane, ray)| {
                let left = columns::read(&shadows, shadow::RAY, lane).length;
                (columns::read(&paths, queue::HIT, lane), left == 0.0 && ray.length > 0.0)
            }));
        }
        answers
    }
}

fn compile(scene: &Scene) -> Compiled {
    Compiled::new(scene).unwrap().0
}
