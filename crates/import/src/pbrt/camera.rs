//! The camera and its film, which together decide the view, the shutter and the exposure.

use std::collections::HashMap;

use etendue_scene::{Camera, CameraKeyframe, Color, Film, FovAxis, Keyframe, Projection};
use glam::{DAffine3, DVec3, Vec2, Vec2Swizzles, Vec3, Vec4, Vec4Swizzles};

use super::statement::Statement;
use super::{Builder, color, medium};
use crate::Error;
use crate::imported::placed;

/// What is named or set for the whole scene.
#[derive(Default)]
pub struct Setup {
    pub systems: HashMap<String, [DAffine3; 2]>,
    /// The key of the group that each object's name stands for.
    pub groups: HashMap<String, String>,
    /// The moments of the two transforms.
    pub times: Option<[f64; 2]>,
    /// The samples for each pixel, where the integrator decides them and not the sampler.
    pub passes: Option<u32>,
    camera: Option<(Statement, [DAffine3; 2], medium::Sides)>,
    film: Option<Statement>,
}

impl Setup {
    /// None for two transforms that are the same.
    pub fn keyframes(&self, transforms: [DAffine3; 2]) -> Vec<Keyframe> {
        let moments = self.times.unwrap_or([0.0, 1.0]).into_iter().zip(transforms);
        let keyframe = |(frame, matrix): (f64, DAffine3)| Keyframe {
            frame: Some(frame),
            transform: matrix.into(),
            ..Keyframe::default()
        };
        if transforms[0] == transforms[1] { Vec::new() } else { moments.map(keyframe).collect() }
    }

    fn shutter(&self) -> Result<(f32, f32), Error> {
        let Some((camera, ..)) = &self.camera else { return Ok((0.0, 1.0)) };
        let (open, close) = (camera.float("shutteropen", 0.0)?, camera.float("shutterclose", 1.0)?);
        Ok((open.min(close), (close - open).abs()))
    }
}

impl Builder<'_> {
    pub(super) fn set_camera(&mut self, camera: &Statement) -> Result<(), Error> {
        const KINDS: [&str; 2] = ["perspective", "orthographic"];
        if !KINDS.contains(&camera.kind.as_str()) {
            return Err(camera.unsupported(&KINDS));
        }
        if self.state.transforms.iter().any(|to_camera| !to_camera.matrix3.determinant().is_normal()) {
            return Err(camera.needs("a transform that does not flatten space"));
        }
        let to_world = self.state.transforms.map(|to_camera| to_camera.inverse());
        self.setup.systems.insert("camera".into(), to_world);
        self.setup.camera = Some((camera.clone(), to_world, self.state.media.clone()));
        self.report.origins.push(["camera"], &camera.location);
        Ok(())
    }

    pub(super) fn set_film(&mut self, film: &Statement) -> Result<(), Error> {
        if !matches!(film.kind.as_str(), "rgb" | "image") {
            film.pass_over(&["coordinatesystem", "nbuckets", "lambdamin", "lambdamax"]);
            self.report.approximate(film, "`rgb`");
        }
        film.pass_over(&["filename", "savefp16", "diagonal"]);
        self.setup.film = Some(film.clone());
        self.report.origins.push(["film"], &film.location);
        Ok(())
    }

    /// Finds the exposure, which the lights need.
    pub(super) fn develop(&mut self) -> Result<(), Error> {
        let mut gain = Vec3::splat(if self.is_v3 { 1.0 } else { self.setup.shutter()?.1 });
        if let Some(film) = &self.setup.film {
            gain *= film.float("scale", 1.0)? * film.float("iso", 100.0)? / 100.0;
            if let Some(sensor) = film.text("sensor")?.filter(|sensor| *sensor != "cie1931") {
                self.report.warn(&film.location, format!("the sensor `{sensor}` is drawn as `cie1931`"));
            }
            if let kelvin @ 1000.0.. = film.float("whitebalance", 0.0)? {
                gain *= color::white_balance(kelvin);
                self.report.warn(&film.location, "`whitebalance` is drawn as a tint of the lights");
            }
        }
        self.exposure = Color(gain.into());
        Ok(())
    }

    /// Sizes the film, and gives the part of the whole picture that it holds, in fractions from the top left.
    fn crop(&mut self) -> Result<(Vec2, [Vec2; 2]), Error> {
        let Film { width, height, .. } = self.scene.film;
        let Some(film) = &self.setup.film else {
            return Ok((Vec2::new(width as f32, height as f32), [Vec2::ZERO, Vec2::ONE]));
        };
        let whole = Vec2::new(film.count("xresolution", width)? as f32, film.count("yresolution", height)? as f32);
        let bounds = match (film.array("cropwindow")?, film.integers("pixelbounds")?) {
            (Some(window), _) => (Vec4::from(window) * whole.xxyy()).ceil(),
            (None, &[pixels]) => Vec4::from(pixels.map(|pixel| pixel as f32)),
            (None, _) => Vec4::new(0.0, whole.x, 0.0, whole.y),
        };
        let corners = [bounds.xz().min(bounds.yw()), bounds.xz().max(bounds.yw())];
        let [from, to] = corners.map(|corner| corner.clamp(Vec2::ZERO, whole));
        if !from.cmplt(to).all() {
            return Err(film.needs("at least one pixel"));
        }
        [self.scene.film.width, self.scene.film.height] = (to - from).to_array().map(|side| side as u32);
        self.report.warn_of_unread(film);
        Ok((whole, [from / whole, to / whole]))
    }

    pub(super) fn camera(&mut self) -> Result<Option<Camera>, Error> {
        let (whole, [from, to]) = self.crop()?;
        let (open, duration) = self.setup.shutter()?;
        let Some((statement, to_world, media)) = self.setup.camera.take() else { return Ok(None) };
        let aspect = statement.float("frameaspectratio", whole.x / whole.y)?;
        let half = Vec2::new(aspect, aspect.recip()).max(Vec2::ONE);
        let [left, right, bottom, top] = statement.array("screenwindow")?.unwrap_or([-half.x, half.x, -half.y, half.y]);
        let span = Vec2::new(right - left, bottom - top);
        let window = (to - from) * span * Vec2::new(1.0, -1.0);
        let centre = Vec2::new(left, top) + (from + to) / 2.0 * span;

        // The window's sides may run backwards, and its pixels need not be square.
        let pixel = window / ((to - from) * whole);
        let is_wide = self.scene.film.width >= self.scene.film.height;
        let (side, pitch) = if is_wide { (window.y, pixel.y) } else { (window.x, pixel.x) };
        let snapped = |factor: f32| if (factor.abs() - 1.0).abs() < 1e-5 { factor.signum() } else { factor };
        let stretch = (pixel / pitch.abs()).map(snapped).as_dvec2();
        let mut camera = Camera { fov_axis: FovAxis::Smaller, shift: centre / window, ..Camera::default() };
        if statement.kind == "orthographic" {
            (camera.projection, camera.view_size) = (Projection::Orthographic, side.abs());
        } else {
            let half_angle = statement.float("halffov", statement.float("fov", 90.0)? / 2.0)?;
            if !(0.0..90.0).contains(&half_angle) {
                return Err(statement.needs("a `fov` above 0 and below 180 degrees"));
            }
            let tangent = f64::from(half_angle).to_radians().tan() * f64::from(side.abs()) / 2.0;
            camera.fov = 2.0 * tangent.atan().to_degrees() as f32;
        }
        camera.aperture_radius = statement.float("lensradius", 0.0)?;
        camera.focus_distance = Some(statement.float("focaldistance", 1e6)?).filter(|_| camera.aperture_radius > 0.0);
        camera.medium = (!self.scene.media.is_empty()).then(|| media.outside());
        self.report.warn_of_unread(&statement);

        // pbrt's +x is the picture's right, and ours is its left.
        let local = DAffine3::from_scale(DVec3::new(-stretch.x, stretch.y, 1.0));
        let keyframes = self.setup.keyframes(to_world).into_iter().map(|Keyframe { frame, transform, .. }| {
            CameraKeyframe { frame, transform: Some(transform), ..CameraKeyframe::default() }
        });
        camera.keyframes = keyframes.collect();
        let is_still = camera.keyframes.is_empty();
        let objects_move = super::objects_mut(&mut self.scene).any(|object| !object.keyframes.is_empty());
        if !is_still || objects_move || self.scene.instances.iter().any(|instance| !instance.keyframes.is_empty()) {
            (self.scene.animation.frame, self.scene.animation.shutter) = (open.into(), duration.into());
        }
        Ok(Some(placed(camera, if is_still { to_world[0] * local } else { local })))
    }
}
