//! The camera and the film.

use super::{Check, MAX_FILM_PIXELS, MAX_FILTER_RADIUS, MAX_SIDE, number, require};
use crate::key::Within;
use crate::{Camera, Film, Integrator, MAX_BOOTSTRAP, MAX_CHAINS, MAX_PHOTONS, MAX_SHADOW_RAYS};

pub fn camera(camera: &Camera) -> Check {
    number::point(camera.position).within("position")?;
    number::point(camera.look_at).within("look_at")?;
    let forward = camera.look_at - camera.position;
    require(forward.try_normalize().is_some(), || "must differ from the camera's position".into()).within("look_at")?;
    number::up(camera.up, forward).within("up")?;
    number::invertible(&camera.transform).within("transform")?;
    let fov = camera.fov;
    require(fov > 0.0 && fov < 180.0, || format!("must be above 0 and below 180 degrees, not {fov}")).within("fov")?;
    number::positive(camera.view_size).within("view_size")?;
    number::not_negative(camera.aperture_radius).within("aperture_radius")?;
    camera.focus_distance.into_iter().try_for_each(number::positive).within("focus_distance")?;
    number::finite(&camera.shift.to_array()).within("shift")?;
    number::not_negative(camera.near).within("near")?;
    camera
        .far
        .into_iter()
        .try_for_each(|far| {
            number::finite(&[far])?;
            require(far > camera.near, || format!("must be beyond near ({}), not {far}", camera.near))
        })
        .within("far")
}

pub fn film(film: &Film) -> Check {
    for (name, side) in [("width", film.width), ("height", film.height)] {
        require((1..=MAX_SIDE).contains(&side), || format!("must be from 1 to {MAX_SIDE}, not {side}")).within(name)?;
    }
    require(u64::from(film.width) * u64::from(film.height) <= MAX_FILM_PIXELS, || {
        format!("{} x {} is over the limit of {MAX_FILM_PIXELS} pixels", film.width, film.height)
    })?;
    if let Some([left, top, width, height]) = film.crop {
        let fits = |start: u32, length: u32, side: u32| length > 0 && start < side && length <= side - start;
        require(fits(left, width, film.width) && fits(top, height, film.height), || {
            let (columns, rows) = (film.width, film.height);
            format!("{width} x {height} pixels from {left}, {top} are not a part of the {columns} x {rows} picture")
        })
        .within("crop")?;
    }
    film.filter_radius
        .into_iter()
        .try_for_each(|radius| number::positive(radius).and(number::between(radius, 0.0, MAX_FILTER_RADIUS)))
        .within("filter_radius")
}

pub fn integrator(integrator: &Integrator) -> Check {
    let counts = [
        ("shadow_rays", Some(integrator.shadow_rays), MAX_SHADOW_RAYS),
        ("connections", Some(integrator.connections), MAX_SHADOW_RAYS),
        ("photons", integrator.photons, MAX_PHOTONS),
        ("chains", integrator.chains, MAX_CHAINS),
        ("bootstrap", integrator.bootstrap, MAX_BOOTSTRAP),
    ];
    for (name, count, most) in counts {
        let count = count.unwrap_or(1);
        require((1..=most).contains(&count), || format!("must be from 1 to {most}, not {count}")).within(name)?;
    }
    let shares = [
        ("alpha", integrator.alpha.unwrap_or(1.0)),
        ("large_steps", integrator.large_steps),
        ("mutation_size", integrator.mutation_size),
    ];
    for (name, share) in shares {
        require(share > 0.0 && share <= 1.0, || format!("must be above 0 and at most 1, not {share}")).within(name)?;
    }
    if let Some([s, t]) = integrator.strategy {
        let exists = t >= 1 && (t > 1 || s > 1) && s.max(t) < 1 << 16;
        require(exists, || format!("[{s}, {t}] is none: t counts the camera, and s must be 2 or more where t is 1"))
            .within("strategy")?;
    }
    let radius = integrator.radius.unwrap_or(1.0);
    number::between(radius, 1e-3, 1e3).within("radius")?;
    integrator.distance.into_iter().try_for_each(number::positive).within("distance")
}
