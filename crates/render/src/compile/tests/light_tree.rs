//! The chances of the tree of lights against how often walks down it end at each.

use etendue_kernel::light::{Cluster, Descent, Highlight, Receiver};
use glam::Vec3;

use super::{assert_close, compile, parse};
use crate::compile::Host;

#[test]
fn walks_reach_each_light_as_often_as_they_say() {
    let normal = Vec3::new(0.0, 0.6, 0.8);
    check_walks(normal);
    check_walks(Highlight { normal, arrival: Vec3::new(0.6, 0.0, -0.8), squared_width: 0.04 });
}

fn check_walks(receiver: impl Receiver) {
    const WALKS: u32 = 1 << 18;
    let mut rng = fastrand::Rng::with_seed(5);
    for count in [2, 5, 17, 150] {
        let light = |number: usize| {
            let (at, power, angle) =
                ([(); 3].map(|()| 8.0 * rng.f32() - 4.0), 1.0 + 9.0 * rng.f32(), 360.0 * rng.f32());
            let placed =
                format!("emission = {power}\ntransform = [{{ rotate_x = {angle} }}, {{ translate = {at:?} }}]");
            match number % 5 {
                0 => format!("[[lights]]\ntype = 'point'\nposition = [1, 2, 3]\nintensity = {power}"),
                1 => format!("[[lights]]\ntype = 'spot'\nposition = {at:?}\nintensity = {power}"),
                2 => format!("[[objects]]\nsphere = {{ radius = 0.1 }}\n{placed}"),
                3 => format!("[[objects]]\ndisk = {{ radius = 0.4 }}\n{placed}"),
                _ => format!("[[objects]]\nrectangle = {{ size = 0.5 }}\n{placed}"),
            }
        };
        let compiled = compile(&parse(&[&(0..count).map(light).collect::<Vec<_>>().join("\n")]));
        let tree = compiled.view(&mut Host::default()).light_tree;
        let point = Vec3::new(0.5, -1.0, 0.2);
        let (mut visits, mut chances) = (vec![0; count], vec![0.0; count]);
        for number in 0..WALKS {
            let mut walk =
                Descent { link: 0, uniform: (number as f32 + 0.5) / WALKS as f32, chance: 1.0, blind_chance: 1.0 };
            for _ in 0..tree.levels {
                walk = if walk.link < Cluster::LIGHT {
                    tree.nodes.at(walk.link).descend(walk, point, receiver)
                } else {
                    walk
                };
            }
            let light = walk.link - Cluster::LIGHT;
            assert_close(tree.blind_chance(light, point).into(), walk.blind_chance.into(), 1e-5, count);
            (visits[light as usize], chances[light as usize]) = (visits[light as usize] + 1, walk.chance);
        }
        for (visits, chance) in visits.into_iter().zip(chances) {
            assert!((visits as f32 - chance * WALKS as f32).abs() < 1.5, "{visits} visits at a chance of {chance}");
        }
        let blind: Vec<f64> = (0..count as u32).map(|light| tree.blind_chance(light, point).into()).collect();
        assert!(blind.iter().all(|&chance| chance > 0.0));
        assert_close(blind.iter().sum(), 1.0, 1e-5, count);
    }
}
