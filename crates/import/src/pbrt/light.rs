//! Lights.

use std::f32::consts::{PI, TAU};
use std::rc::Rc;

use etendue_scene::{Color, Environment, Falloff, ImageTexture, Layout, Light, Object, Texture, Wrap};
use glam::{Affine2, DAffine3, DMat3, DVec3, Vec2, Vec3};

use super::Builder;
use super::color::LUMINANCE;
use super::statement::{Parameter, Statement};
use super::texture::{image, within_unit_square};
use crate::Error;

/// From our latitude-longitude map to that of version 3, whose top is +z and whose left edge is +x.
const LAT_LONG_AXES: DMat3 = DMat3::from_cols(DVec3::Y, DVec3::Z, DVec3::NEG_X);
/// The top of pbrt's equal-area map is −y.
const EQUAL_AREA_AXES: DMat3 = DMat3::from_cols(DVec3::X, DVec3::NEG_Y, DVec3::Z);

/// The factor that gives a light its `power` or `illuminance`, if it has one and would else give `unit`.
fn strength(light: &Statement, name: &str, unit: impl FnOnce() -> Result<f32, Error>) -> Result<Color, Error> {
    let wanted = light.optional_float(name)?.filter(|wanted| *wanted > 0.0);
    wanted.map_or(Ok(1.0), |wanted| Ok(wanted / unit()?.max(1e-20))).map(Color::grey)
}

impl Builder<'_> {
    pub(super) fn light(&mut self, light: &Statement) -> Result<(), Error> {
        light.pass_over(&["nsamples", "samples"]);
        if light.kind == "infinite" {
            self.sky(light)?;
        } else {
            let built = self.source(light)?;
            self.scene.lights.push(built);
            self.report.origins.push(["lights"], &light.location);
        }
        self.report.warn_of_unread(light);
        Ok(())
    }

    fn source(&mut self, light: &Statement) -> Result<Light, Error> {
        let (to_world, keyframes) = (self.state.transforms[0], Vec::new());
        let (from, to) = (light.point("from", DVec3::ZERO)?, light.point("to", DVec3::Z)?);
        let position = to_world.transform_point3(from).as_vec3();
        let direction = to_world.transform_vector3(to - from).normalize_or_zero().as_vec3();
        Ok(match light.kind.as_str() {
            "point" | "goniometric" => {
                let mut intensity = self.emission(light, "I")?;
                if let Some(picture) = self.picture_of(light)? {
                    self.report.approximate(light, "a point light of the same power");
                    let mean = image::mean(&picture).dot(LUMINANCE);
                    intensity = intensity * Color::grey(if light.get("power").is_some() { 1.0 } else { mean });
                }
                Light::Point { position, intensity: intensity * strength(light, "power", || Ok(4.0 * PI))?, keyframes }
            }
            "distant" => {
                let irradiance = self.emission(light, "L")? * strength(light, "illuminance", || Ok(1.0))?;
                Light::Directional { direction, irradiance, keyframes }
            }
            "spot" => {
                let angle = light.float("coneangle", 30.0)?.min(180.0);
                let inner = (angle - light.float("conedeltaangle", 5.0)?).min(angle).max(0.0);
                let solid_angle = TAU * (1.0 - (angle.to_radians().cos() + inner.to_radians().cos()) / 2.0);
                let intensity = self.emission(light, "I")? * strength(light, "power", || Ok(solid_angle))?;
                let falloff = if self.is_v3 { Falloff::Quartic } else { Falloff::Smooth };
                let (inner_angle, texture, up) = (Some(inner), None, Vec3::Y);
                Light::Spot { position, direction, intensity, angle, inner_angle, falloff, texture, up, keyframes }
            }
            "projection" => self.projector(light, position, direction)?,
            _ => return Err(light.unsupported(&["point", "spot", "distant", "infinite", "projection", "goniometric"])),
        })
    }

    /// A spot light whose cone goes through the corners of its picture.
    fn projector(&mut self, light: &Statement, position: Vec3, direction: Vec3) -> Result<Light, Error> {
        let mut slide = self.picture_of(light)?.ok_or_else(|| light.needs("a `filename`"))?;
        let size = Vec2::from(image::size(&slide).map(|side| side as f32));
        let fov = light.float("fov", if self.is_v3 { 45.0 } else { 90.0 })?;
        let half = size / size.min_element() * (fov.to_radians() / 2.0).tan();
        let projected = |(place, rgb): (Vec2, Vec3)| rgb.dot(LUMINANCE) / (place * half).extend(1.0).length().powi(3);
        let power = || Ok(image::mean_over_square(&slide, projected) * 4.0 * half.x * half.y);
        let intensity = self.emission(light, "I")? * strength(light, "power", power)?;

        let axes = self.state.transforms[0].matrix3.as_mat3();
        let up = axes.y_axis.normalize_or_zero() * if self.is_v3 { -1.0 } else { 1.0 };
        let zoom = Vec2::new(direction.cross(up).dot(axes.x_axis).signum(), 1.0) * half.length() / half;
        slide.uv_transform = Affine2::from_scale_angle_translation(zoom, 0.0, 0.5 - zoom / 2.0);
        slide.interpolate = self.is_v3;
        let (angle, texture) = (half.length().atan().to_degrees(), Some(within_unit_square(slide)));
        let (inner_angle, falloff, keyframes) = (Some(angle), Falloff::Linear, Vec::new());
        Ok(Light::Spot { position, direction, intensity, angle, inner_angle, falloff, texture, up, keyframes })
    }

    fn picture_of(&mut self, light: &Statement) -> Result<Option<ImageTexture>, Error> {
        let name = light.text(light.either(&["filename", "mapname"]))?;
        let picture = name.map(|name| self.picture(name, &light.location)).transpose()?;
        Ok(picture.map(|picture| ImageTexture { wrap: Wrap::Clamp, ..ImageTexture::new(picture.asset) }))
    }

    fn sky(&mut self, light: &Statement) -> Result<(), Error> {
        // As in pbrt-v4, which takes a picture's irradiance to be half of what it is.
        let irradiance = || {
            let Some(picture) = self.picture_of(light)? else { return Ok(PI) };
            let cosine = |place: Vec2| (1.0 - place.abs().element_sum().powi(2)).max(0.0);
            Ok(TAU * image::mean_over_square(&picture, |(place, rgb)| rgb.dot(LUMINANCE) * cosine(place)))
        };
        let radiance = strength(light, "illuminance", irradiance)? * self.emission(light, "L")?;
        let mut sky = Environment { radiance, ..Environment::default() };
        if let Some(name) = light.text(light.either(&["filename", "mapname"]))? {
            let is_lat_long = self.is_v3 || light.get("mapname").is_some();
            let (layout, axes) =
                if is_lat_long { (Layout::LatLong, LAT_LONG_AXES) } else { (Layout::EqualArea, EQUAL_AREA_AXES) };
            (sky.image, sky.layout) = (Some(self.asset(name, &light.location)), Some(layout));
            sky.transform = DAffine3::from_mat3(self.state.transforms[0].matrix3 * axes).into();
        }
        match &mut self.scene.environment {
            Some(first) if first.image.is_none() && sky.image.is_none() => {
                first.radiance = Color((Vec3::from(first.radiance.0) + Vec3::from(radiance.0)).into());
                return Ok(());
            }
            Some(first) => {
                self.report.warn(&light.location, "of several infinite lights, only the first with a picture is drawn");
                if first.image.is_some() {
                    return Ok(());
                }
            }
            None => {}
        }
        self.scene.environment = Some(sky);
        self.report.origins.push(["environment"], &light.location);
        Ok(())
    }

    pub(super) fn set_area_light(&mut self, light: &Statement) -> Result<(), Error> {
        if !matches!(light.kind.as_str(), "diffuse" | "area") {
            return Err(light.unsupported(&["diffuse"]));
        }
        light.pass_over(&["nsamples", "samples"]);
        self.state.area_light = Some(Rc::new(light.clone()));
        Ok(())
    }

    /// Our lamps shine whatever their opacity, and pbrt's only where they are there.
    pub(super) fn mask_emission(&mut self, alpha: &Parameter, object: &mut Object) -> Result<(), Error> {
        let opacity = self.opacity(alpha)?;
        // The shape's material has the same texture, and asks for its mapping.
        self.textures.mapping = None;
        if opacity == Texture::grey(0.0) {
            self.report.warn(&alpha.location, "a lamp with an `alpha` of 0 blocks no light, but can be seen");
        } else {
            object.emission = object.emission.take().map(|emission| emission.times(opacity));
        }
        Ok(())
    }

    /// Makes an object shine. pbrt gives `power` to each of the shape's pieces, whose mean area `piece_area` finds.
    pub(super) fn emit(
        &mut self,
        light: &Statement,
        object: &mut Object,
        piece_area: impl FnOnce(&mut Self, &Object) -> Result<f32, Error>,
    ) -> Result<(), Error> {
        object.two_sided_emission = light.boolean("twosided", false)?;
        let picture = self.picture_of(light)?;
        let power = || {
            let brightness = picture.as_ref().map_or(1.0, |picture| image::mean(picture).dot(LUMINANCE));
            Ok(piece_area(self, object)? * brightness * if object.two_sided_emission { TAU } else { PI })
        };
        let radiance = strength(light, "power", power)? * self.emission(light, "L")?;
        object.emission = Some(picture.map_or(Texture::grey(1.0), Texture::from).tinted(radiance));
        self.report.warn_of_unread(light);
        Ok(())
    }
}
