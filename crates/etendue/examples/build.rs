//! Builds a scene, reads a layer, and renders it again after an edit.

use std::ops::ControlFlow;

use etendue::glam::Vec3;
use etendue::scene::{Environment, Object, Shape};
use etendue::{Goal, Layer, Limit, Options, Renderer, Scene};

fn main() -> Result<(), etendue::Error> {
    let ball = Object::from(Shape::Sphere { center: Vec3::ZERO, radius: 1.0 });
    let mut scene = Scene { objects: vec![ball], environment: Some(Environment::default()), ..Scene::default() };
    (scene.film.width, scene.film.height) = (65, 65);

    let mut renderer = Renderer::new(&scene, &Options::default())?;
    for distance in [5.0, 3.0] {
        scene.camera.position.z = distance;
        renderer.update(&scene)?;
        let goal = Goal { layers: vec![Layer::Depth], ..Limit::Spp(16).into() };
        let film = renderer.render(goal, &|_| ControlFlow::Continue(()))?;
        let (middle, depths) = (32 * 65 + 32, film.layer(Layer::Depth).unwrap_or_default());
        println!("radiance {:.2} at depth {:.2}", film.pixels()[middle][0], depths[middle]);
    }
    Ok(())
}
