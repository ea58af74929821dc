//! Textures that are computed from others.

use bytemuck::Zeroable;

use super::{Source, TexturePoint, Textures};
use crate::math::{Rgb, Vec2, clamp};

/// An operation on earlier textures.
#[derive(Clone, Copy, Debug, Zeroable)]
#[repr(C, u32)]
pub enum Formula {
    /// Their product.
    Product([u32; 2]),
    /// A weight, the texture where that is 0, and the texture where it is 1.
    Mix([u32; 3]),
    /// 1 where the texture's luminance is at least the level, else 0.
    Threshold(u32, f32),
}

/// A formula that waits for the colour of an operand.
#[derive(Clone, Copy, Zeroable)]
struct Pending {
    formula: Formula,
    /// How many operands are known.
    known: u32,
    first: Rgb,
    latest: Rgb,
}

impl Pending {
    /// Takes an operand's colour.
    #[inline(always)]
    fn give(&mut self, color: Rgb) {
        self.latest = match (self.formula, self.known) {
            (Formula::Product(_), 1) => self.first * color,
            (Formula::Mix(_), 2) => {
                self.latest + (color - self.latest) * self.first.map(|share| clamp(share, 0.0, 1.0))
            }
            (Formula::Threshold(_, level), _) => Rgb::splat(f32::from(color.luminance() >= level)),
            _ => color,
        };
        if self.known == 0 {
            self.first = color;
        }
        self.known += 1;
    }

    /// The next operand. If there is none, `latest` is the result.
    #[inline(always)]
    fn wanted(&self) -> Option<u32> {
        match (self.formula, self.known) {
            (Formula::Product([next, _]) | Formula::Mix([next, ..]) | Formula::Threshold(next, _), 0)
            | (Formula::Product([_, next]) | Formula::Mix([_, next, _]), 1)
            | (Formula::Mix([.., next]), 2) => Some(next),
            _ => None,
        }
    }
}

impl Formula {
    /// The most formulas that may stand inside one another.
    pub const DEPTH: usize = 10;

    /// Its colour. On the CPU, the many stages that read textures share one copy of this.
    #[cfg_attr(target_arch = "nvptx64", inline(always))]
    #[cfg_attr(not(target_arch = "nvptx64"), inline(never))]
    pub fn color(self, textures: &Textures, point: &TexturePoint) -> Rgb {
        let mut stack = [Pending { formula: self, ..Pending::zeroed() }; Self::DEPTH];
        let mut top = 0;
        loop {
            let pending = stack[top % Self::DEPTH];
            let color = match pending.wanted() {
                None if top == 0 => return pending.latest,
                None => {
                    top -= 1;
                    pending.latest
                }
                Some(operand) => match textures.resolve(operand, *point) {
                    Source::Color(color) | Source::Palette(color, _) => color,
                    Source::Image(image, uv) => textures.images.at(image).color(textures, uv),
                    Source::Formula(formula) if top + 1 < Self::DEPTH => {
                        top += 1;
                        stack[top % Self::DEPTH] = Pending { formula, ..Pending::zeroed() };
                        continue;
                    }
                    Source::Formula(_) => Rgb::BLACK,
                },
            };
            stack[top % Self::DEPTH].give(color);
        }
    }

    /// The derivatives of its luminance by u and v, from central differences.
    #[inline(always)]
    pub(super) fn gradient(self, textures: &Textures, point: TexturePoint) -> Vec2 {
        const STEP: f32 = 1.0 / 16384.0;
        let (mut gradient, mut direction) = (Vec2::ZERO, Vec2::X);
        // Not a constant number of turns, so that the GPU has the formula's code once.
        loop {
            let height = self.color(textures, &TexturePoint { uv: point.uv + direction * STEP, ..point }).luminance();
            gradient += direction * height;
            direction = direction.perp();
            if direction.x > 0.0 {
                return gradient * (0.5 / STEP);
            }
        }
    }
}
