//! The guide's mixture against its density, and its forks against plain comparisons.

use etendue_kernel::guiding::{Fork, Lobe, Mixture, Place, Split};
use etendue_kernel::math::Vec3;
use fastrand::Rng;

use crate::chi_square;
use crate::support::random_square;

fn random_vector(rng: &mut Rng) -> Vec3 {
    Vec3::new(rng.f32(), rng.f32(), rng.f32()) * 2.0 - 1.0
}

#[test]
fn mixtures_follow_their_density() {
    let mut rng = Rng::with_seed(2);
    for (sharpness, chance) in
        [([0.5, 3.0, 40.0, 900.0], [0.1, 0.2, 0.3, 0.4]), ([1.0, 1.6e4, 8.0, 2.0], [0.0, 0.5, 0.5, 0.0])]
    {
        let lobe = |at: usize| Lobe {
            anchor: random_vector(&mut rng),
            nearness: rng.f32(),
            sharpness: sharpness[at],
            chance: chance[at],
        };
        let mixture = Mixture(std::array::from_fn(lobe)).seen_from(Vec3::new(0.3, -2.0, 1.0));
        let sample = |rng: &mut Rng| Some(mixture.sample(rng.f32(), random_square(rng)));
        assert_eq!(chi_square::check(sample, |direction| mixture.pdf_solid_angle(direction)), Ok(()), "{sharpness:?}");
    }
}

#[test]
fn a_fork_takes_three_steps_of_its_tree() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..1000 {
        let planes = [(); 7].map(|()| (rng.u32(..Place::AXES), rng.f32() - 0.5));
        let fork = Fork { splits: planes.map(|(axis, at)| Split::new(axis, at)), first: 40 };
        let place = Place { position: random_vector(&mut rng), normal: random_vector(&mut rng), breadth: rng.f32() };
        let coordinates: [f32; 7] = bytemuck::cast(place);
        let step = |node: usize| 2 * node + 1 + usize::from(coordinates[planes[node].0 as usize] > planes[node].1);
        assert_eq!(fork.next(&place) as usize, 40 + step(step(step(0))) - 7);
        assert_eq!(Fork::of_cell(9, rng.u32(..)).next(&place), 9);
    }
}
