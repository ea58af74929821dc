//! Cameras.

use etendue_scene::{Camera, Film, FovAxis, Key, Projection, Sampler};
use glam::{DAffine3, DVec3, Vec2};

use super::Builder;
use super::plugin::Plugin;
use super::settings::DEFAULT_SAMPLES;
use super::value::Value;
use crate::imported::placed;
use crate::{Error, View};

impl<'a> Builder<'a> {
    pub(super) fn sensor(&mut self, plugin: &'a Plugin) -> Result<(), Error> {
        let key = self.views.len().checked_sub(1).map_or(["camera"].into(), |index| Key::from(["cameras"]).join(index));
        self.origins.push(key, &plugin.location);
        plugin.pass_over(&["shutter_open", "shutter_close"]);
        let near = plugin.float("near_clip")?.unwrap_or(0.01);
        let far = plugin.float("far_clip")?.unwrap_or(1e4);
        let focus_distance = plugin.float("focus_distance")?;
        let medium = self.sensor_medium(plugin)?;
        let mut camera = Camera { name: plugin.id.clone(), medium, near, far: Some(far), ..Camera::default() };
        let mut to_world = plugin.transform("to_world")?;
        match plugin.kind.as_str() {
            "perspective" | "thinlens" => {
                (camera.fov, camera.fov_axis) = field_of_view(plugin)?;
                let offset = |name| plugin.float(name).map(Option::unwrap_or_default);
                camera.shift = Vec2::new(offset("principal_point_offset_x")?, -offset("principal_point_offset_y")?);
                camera.focus_distance = focus_distance.filter(|&distance| distance > 0.0);
                if plugin.kind == "thinlens" {
                    let radius = plugin.float("aperture_radius")?;
                    camera.aperture_radius = radius.ok_or_else(|| plugin.needs("an `aperture_radius`"))?;
                    camera.focus_distance = Some(focus_distance.unwrap_or(far));
                }
                // An even scale does not change the view.
                to_world.matrix3 /= to_world.z_axis.length();
            }
            "orthographic" => {
                let (width, depth) = (to_world.x_axis.length(), to_world.z_axis.length());
                to_world *= DAffine3::from_scale(DVec3::new(width, width, depth).recip());
                camera.projection = Projection::Orthographic;
                (camera.view_size, camera.fov_axis) = (2.0 * width as f32, FovAxis::X);
                camera.near = near * depth as f32;
                camera.far = Some(camera.near + (far - near));
            }
            _ => return Err(plugin.unsupported(&["perspective", "thinlens", "orthographic"])),
        }
        (self.scene.film, self.scene.sampler) =
            (Film::default(), Sampler { spp: DEFAULT_SAMPLES, ..Sampler::default() });
        self.only_child(plugin, "film")?.into_iter().try_for_each(|film| self.film(film))?;
        self.only_child(plugin, "sampler")?.into_iter().try_for_each(|sampler| self.sampler(sampler))?;
        let (film, sampler) = (Some(self.scene.film.clone()), Some(self.scene.sampler.clone()));
        self.views.push(View { camera: placed(camera, to_world), film, sampler });
        Ok(())
    }
}

fn field_of_view(plugin: &Plugin) -> Result<(f32, FovAxis), Error> {
    let axes = [
        ("x", FovAxis::X),
        ("y", FovAxis::Y),
        ("diagonal", FovAxis::Diagonal),
        ("smaller", FovAxis::Smaller),
        ("larger", FovAxis::Larger),
    ];
    let axis = plugin.choice("fov_axis", &axes)?.unwrap_or(FovAxis::X);
    let millimetres = match (plugin.float("fov")?, plugin.get("focal_length")) {
        (Some(_), Some(_)) => return Err(plugin.needs("either `fov` or `focal_length`, not both")),
        (Some(fov), None) => return Ok((fov, axis)),
        (None, None) => 50.0,
        (None, Some(length)) => match &length.value {
            Value::Number(millimetres) => Some(*millimetres),
            Value::Text(text) => text.trim().trim_end_matches("mm").trim_end().parse().ok(),
            _ => None,
        }
        .ok_or_else(|| length.expected("a length such as `50mm`"))?,
    };
    let film_diagonal = 36.0_f64.hypot(24.0);
    Ok((2.0 * (film_diagonal / (2.0 * millimetres)).atan().to_degrees() as f32, FovAxis::Diagonal))
}
