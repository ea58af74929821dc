//! Lights.

use glam::Vec3;

use super::{Check, Validator, number, require};
use crate::Light;
use crate::key::Within;

impl Validator<'_> {
    pub(super) fn light(&self, light: &Light) -> Check {
        self.moves(light.keyframes(), number::transform)?;
        match light {
            Light::Point { position, intensity, .. } => {
                number::point(*position).within("position")?;
                number::color(*intensity).within("intensity")
            }
            Light::Spot { position, direction, intensity, angle, inner_angle, texture, up, .. } => {
                number::point(*position).within("position")?;
                number::direction(*direction).within("direction")?;
                number::color(*intensity).within("intensity")?;
                number::positive(*angle).and(number::between(*angle, 0.0, 180.0)).within("angle")?;
                inner_angle.iter().try_for_each(|inner| number::between(*inner, 0.0, *angle)).within("inner_angle")?;
                let Some(texture) = texture else { return number::point(*up).within("up") };
                require(*angle < 90.0, || "must be below 90 degrees to project a texture".into()).within("angle")?;
                if *up != Vec3::Y {
                    number::up(*up, *direction).within("up")?;
                }
                self.color(texture).within("texture")
            }
            Light::Directional { direction, irradiance, .. } => {
                number::direction(*direction).within("direction")?;
                number::color(*irradiance).within("irradiance")
            }
        }
    }
}
