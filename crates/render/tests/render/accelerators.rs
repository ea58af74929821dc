//! The accelerator does not change the picture.

use etendue_render::{Device, InstructionSet, Limit, Options};
use etendue_scene::{Accelerator, Scene, Split, Structure};

use crate::scenes::*;
use crate::support::{expose, go_on};

const SPLITS: [Split; 3] = [Split::Sah, Split::Median, Split::Overlap];

fn picture(structure: Structure, split: Split, options: Options) -> Vec<[f32; 3]> {
    let accelerator = Accelerator { structure, split, leaf_size: 1, ..Accelerator::default() };
    let scene = Scene { accelerator, ..sized(scene(&[EVERYTHING]), 32, 24) };
    expose(&scene, Options { device: Device::Cpu, ..options }, Limit::Spp(16), &go_on).pixels().to_vec()
}

/// The two may choose differently among surfaces that are equally near.
#[test]
fn the_bvh_gives_the_picture_of_brute_force() {
    let [bvh, none] =
        [Structure::Bvh, Structure::None].map(|structure| picture(structure, Split::Sah, Options::default()));
    let (bvh, none) = (bvh.as_flattened(), none.as_flattened());
    let difference: f32 = bvh.iter().zip(none).map(|(a, b)| (a - b).abs()).sum();
    assert!(difference < 1e-4 * none.iter().sum::<f32>(), "{difference}");
}

#[test]
fn each_kd_tree_gives_its_very_bits_on_any_processor() {
    let expected = picture(Structure::None, Split::Sah, Options { threads: Some(1), ..Options::default() });
    for (split, threads) in SPLITS.into_iter().zip(1..) {
        for instruction_set in InstructionSet::available() {
            let options = Options { threads: Some(threads), instruction_set, ..Options::default() };
            assert!(picture(Structure::Kdtree, split, options) == expected, "{split:?}, {instruction_set:?}");
        }
    }
}
