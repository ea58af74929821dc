//! Renders a scene file.

use etendue::Limit;

fn main() -> Result<(), etendue::Error> {
    let mut scene = etendue::load("scenes/cornell.toml")?.scene;
    (scene.film.width, scene.film.height) = (200, 200);
    etendue::render(&scene, Limit::Spp(16))?.save("cornell.png")?;
    Ok(())
}
