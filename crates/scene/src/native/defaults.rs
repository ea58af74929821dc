//! The values of keys that are left out, where the type's own default will not do.

use glam::Vec3;

use crate::{Color, Metal, Texture};

macro_rules! defaults {
    ($($name:ident: $type:ty = $value:expr;)*) => {
        $(pub fn $name() -> $type { $value })*
    };
}

defaults! {
    yes: bool = true;
    one: f32 = 1.0;
    half: f32 = 0.5;
    ior: f32 = 1.5;
    exponent: f32 = 30.0;
    channels: u32 = 1;
    iterations: u32 = 256;
    spot_angle: f32 = 20.0;
    square: [f32; 2] = [2.0; 2];
    cube: Vec3 = Vec3::splat(2.0);
    up: Vec3 = Vec3::Y;
    down: Vec3 = Vec3::NEG_Y;
    white: Color = Color::grey(1.0);
    metal: Metal = Metal::PERFECT;
    black_texture: Texture = Texture::grey(0.0);
    grey_texture: Texture = Texture::grey(0.5);
    quarter_texture: Texture = Texture::grey(0.25);
    sigma_texture: Texture = Texture::grey(20.0);
    highlight_texture: Texture = Texture::grey(0.2);
    gloss_texture: Texture = Texture::grey(0.1);
    white_texture: Texture = Texture::grey(1.0);
}
