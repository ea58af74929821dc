//! One light's size and power.

use std::f64::consts::PI;

use etendue_kernel::NONE;
use etendue_kernel::light::{Light, LightKind, area};
use etendue_kernel::math::Affine;
use glam::Vec3;

use super::textures::TextureCompiler;

/// A light before it is placed by an instance and given its chance.
#[derive(Clone, Copy)]
pub struct Lamp {
    pub light: Light,
    /// The mean of its colour and texture.
    pub brightness: f64,
    /// Whether it is another triangle of the same object as the lamp before it.
    pub continues: bool,
}

impl Lamp {
    pub fn new(light: Light, textures: &TextureCompiler) -> Self {
        let texture_mean = if light.texture == NONE { 1.0 } else { textures.mean(light.texture) };
        Self { light, brightness: f64::from(light.color.mean()) * texture_mean, continues: false }
    }

    pub fn is_distant(&self) -> bool {
        self.light.kind.is_in(LightKind::DISTANT)
    }

    /// Exact for a flat light; for a curved one, by a quadrature.
    pub fn area(&self) -> f64 {
        let length = |scaled_normal: Vec3| scaled_normal.as_dvec3().length();
        if self.light.kind.is_in(LightKind::FLAT) {
            return length(area::flat_point(&self.light, [0.5; 2]).scaled_normal);
        }
        let point = |n: u8| [(f32::from(n) + 0.5) / 13.0, (f32::from(n) * 0.618).fract()];
        (0..13).map(|n| length(area::curved_point(&self.light, point(n)).scaled_normal)).sum::<f64>() / 13.0
    }

    pub fn power(&self, cross_section: f64) -> f64 {
        self.brightness
            * match self.light.kind {
                _ if self.is_distant() => cross_section,
                LightKind::POINT => 4.0 * PI,
                LightKind::SPOT => 4.0 * PI * (f64::from(self.light.to_world.x.length()) / 2.0).sin().powi(2),
                _ => PI * self.area() * f64::from(1 + self.light.both_sides),
            }
    }

    /// This lamp of a group, in an instance that has no keyframes.
    pub fn placed(self, to_world: &Affine) -> Self {
        Self { light: self.light.placed(to_world), ..self }
    }

    /// This lamp under one of the maps that keyframes make.
    pub fn posed(self, map: &Affine) -> Self {
        let light = self.light.posed(map);
        Self { light, brightness: if light.color.is_black() { 0.0 } else { self.brightness }, ..self }
    }
}
