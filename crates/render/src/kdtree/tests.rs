//! The split rules against their formulas, clipping against geometry, and the limit on size.

use etendue_scene::{Accelerator, Mesh, Scene, Shading, Shape, Split};
use fastrand::Rng;
use glam::{Vec3, Vec3A};

use super::node::Plane;
use super::split::{EMPTY_FACTOR, TEST_COST, choose};
use super::{SPARE_WORDS, Trees, clip};
use crate::TreeSummary;
use crate::bvh::{Bounds, Item, ItemKind};
use crate::compile::Compiled;

fn cuboid(min: [f32; 3], max: [f32; 3]) -> Bounds {
    Bounds { min: min.into(), max: max.into() }
}

fn chosen(rule: Split, boxes: &[Bounds], cell: Bounds) -> Option<Plane> {
    let items: Vec<_> = boxes.iter().map(|&bounds| Item::new(bounds, ItemKind::Quadric, 0)).collect();
    choose(rule, &items, cell, &mut Vec::new())
}

fn compile(triangles: &[[Vec3; 3]]) -> Compiled {
    let corners = (0..triangles.len() as u32).map(|n| [3 * n, 3 * n + 1, 3 * n + 2]).collect();
    let mesh = Mesh { positions: triangles.concat(), triangles: corners, ..Mesh::default() }.into();
    let shape = Shape::Mesh { mesh, index: 0, shading: Shading::Flat, flip_v: false };
    Compiled::new(&Scene { objects: vec![shape.into()], ..Scene::default() }).unwrap().0
}

/// The cost of a plane by a rule's formula, with the boxes counted one by one.
fn cost(rule: Split, boxes: &[Bounds], cell: Bounds, plane @ Plane { axis, position }: Plane) -> f32 {
    let below = boxes.iter().filter(|bounds| bounds.min[axis] < position).count() as f32;
    let above = boxes.iter().filter(|bounds| bounds.max[axis] > position).count() as f32;
    let weighed = |measure: fn(&Bounds) -> f32| {
        let [low, high] = plane.halves(cell);
        (below * measure(&low) + above * measure(&high)) / measure(&cell)
    };
    match rule {
        Split::Sah => 1.0 + TEST_COST * weighed(Bounds::area) * if below * above == 0.0 { EMPTY_FACTOR } else { 1.0 },
        _ => (above - below).abs() + weighed(|part| part.size().element_product()),
    }
}

#[test]
fn three_rules_choose_three_planes_in_a_row_of_boxes() {
    let row = |x: f32| cuboid([x, 0.0, 0.0], [x + 1.0, 1.0, 1.0]);
    let (boxes, cell) = ([0.0, 1.0, 2.0, 3.0, 4.0, 19.0].map(row), cuboid([0.0; 3], [20.0, 1.0, 1.0]));
    // Areas times counts are 11·5 + 31·1 at 5, against 9·4 + 33·2 at 4. The fourth centre is 3.5. Halves meet at 3.
    for (rule, position) in [(Split::Sah, 5.0), (Split::Median, 3.5), (Split::Overlap, 3.0)] {
        assert_eq!(chosen(rule, &boxes, cell), Some(Plane { axis: 0, position }), "{rule:?}");
        assert_eq!(chosen(rule, &[cell; 9], cell), None, "{rule:?}");
    }
}

#[test]
fn the_median_does_not_split_a_wall_in_its_plane() {
    let tile = |y: f32| cuboid([4.0, y, 0.0], [4.1, y + 1.0, 1.0]);
    let plane = chosen(Split::Median, &[0.0, 1.0, 2.0].map(tile), cuboid([0.0; 3], [9.0, 3.0, 1.0]));
    assert_eq!(plane, Some(Plane { axis: 1, position: 1.5 }));
}

#[test]
fn sweeps_find_the_cheapest_plane_and_bins_nearly() {
    let (mut rng, cell) = (Rng::with_seed(1), cuboid([-4.0, -2.0, -3.0], [4.0, 2.0, 3.0]));
    for round in 0..60 {
        let count = if round < 55 { rng.usize(8..60) } else { 600 };
        // Few distinct coordinates, so that boxes often begin where others end.
        let grain = [2.0, 64.0][round % 2];
        let mut point = || Vec3A::from_array([(); 3].map(|()| rng.f32()));
        let boxes: Vec<_> = (0..count)
            .map(|_| {
                let min = ((cell.min + point() * point() * (cell.size() - 1.0)) * grain).floor() / grain;
                Bounds { min, max: min + (point() * grain).ceil().max(Vec3A::ONE) / grain }
            })
            .collect();
        let faces = boxes.iter().flat_map(|bounds| [bounds.min, bounds.max]);
        let planes = faces.flat_map(|corner| [0, 1, 2].map(|axis| Plane { axis, position: corner[axis] }));
        let planes: Vec<_> = planes.filter(|plane| plane.sides(cell) == [true; 2]).collect();
        for rule in [Split::Sah, Split::Overlap] {
            let least = planes.iter().map(|&plane| cost(rule, &boxes, cell, plane)).fold(f32::INFINITY, f32::min);
            let found = cost(rule, &boxes, cell, chosen(rule, &boxes, cell).unwrap());
            let excess = if rule == Split::Sah && count == 600 { 0.02 } else { 1e-5 };
            assert!(found <= least * (1.0 + excess), "{rule:?} in round {round}: {found} against {least}");
        }
    }
}

#[test]
fn a_triangle_is_clipped_to_its_cell() {
    let corners = [Vec3::ZERO, Vec3::new(4.0, 0.0, 0.0), Vec3::new(0.0, 4.0, 2.0)];
    let (scene, plane) = (compile(&[corners]), Plane { axis: 0, position: 3.0 });
    let item = Item::new(clip::thickened(Bounds::around(corners)), ItemKind::Triangle, 0);
    let part = |cell| clip::part(&scene.geometry, &item, plane, 1, cell).map(|item| item.bounds());
    let tip = part(cuboid([3.0, -9.0, -9.0], [9.0; 3])).unwrap();
    let (min, max) = (Vec3A::new(3.0, 0.0, 0.0), Vec3A::new(4.0, 1.0, 0.5));
    assert!(tip.min.cmple(min).all() && tip.min.abs_diff_eq(min, 1e-5), "{tip:?}");
    assert!(tip.max.cmpgt(max).all() && tip.max.abs_diff_eq(max, 1e-5), "{tip:?}");
    assert!(part(cuboid([3.0, 2.0, -9.0], [9.0; 3])).is_none());
}

/// Needles that all cross each other leave a reason to split every cell.
#[test]
fn no_tree_outgrows_its_allowance() {
    let mut rng = Rng::with_seed(2);
    let mut point = || Vec3::from_array([(); 3].map(|()| rng.f32()));
    let triangles: Vec<_> = (0..3000).map(|_| [point(), point()]).map(|[a, b]| [a, b, b + 0.01]).collect();
    let scene = compile(&triangles);
    for split in [Split::Sah, Split::Median, Split::Overlap] {
        let settings = Accelerator { split, max_depth: Some(64), leaf_size: 1, ..Accelerator::default() };
        let trees = Trees::new(&scene.geometry, settings, &mut TreeSummary::default());
        let words = trees.references.len() + 4 * trees.children.len();
        assert!((4 * 3000..=(1 + SPARE_WORDS) * 3000).contains(&words), "{split:?}: {words}");
    }
}

#[test]
fn the_summary_gives_the_expected_work_of_a_random_line() {
    let sheet = |x: f32| [Vec3::new(x, 0.0, 0.0), Vec3::new(x + 1.0, 1.0, 0.0), Vec3::new(x, 1.0, 1.0)];
    let settings = Accelerator { split: Split::Median, max_depth: Some(1), leaf_size: 1, ..Accelerator::default() };
    let mut summary = TreeSummary::default();
    Trees::new(&compile(&[0.0, 2.0, 9.0].map(sheet)).geometry, settings, &mut summary);
    // The plane at 2.5 leaves two triangles in each of the cells, whose areas are 12 and 32 of the whole's 42.
    let expected = 1.0 + f64::from(TEST_COST) * 2.0 * (12.0 + 32.0) / 42.0;
    assert!((summary.sah_cost - expected).abs() < 1e-4, "{summary:?}");
}
