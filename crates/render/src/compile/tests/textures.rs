//! Textures against values worked out by hand.

use etendue_kernel::fractal::palette;
use etendue_kernel::math::Rgb;
use etendue_kernel::texture::TexturePoint;
use glam::Vec2;

use super::{assert_close, parse};
use crate::compile::Host;
use crate::compile::textures::{TextureCompiler, TextureTables};

/// Red is 1 2 3 in the top row, and 4 5 6 in the bottom one.
const GRID: &str = "image = { width = 3, height = 2, pixels = { f32 = [
    [1, 0, 0, 1], [2, 3, 0, 1], [3, 1, 0, 1], [4, 2, 0, 1], [5, 0, 1, 1], [6, 4, 0, 1]] } }";

struct Probe(TextureTables, u32);

impl Probe {
    fn new(lines: &[&str]) -> Self {
        let scene = parse(&[&["[[objects]]", "sphere = {}", "[objects.emission]"], lines].concat());
        let mut compiler = TextureCompiler::default();
        let texture = compiler.add(scene.objects[0].emission.as_ref().unwrap()).unwrap();
        Self(compiler.finish(), texture)
    }

    fn color(&self, uv: Vec2) -> Rgb {
        self.0.view(&mut Host::default()).color(self.1, TexturePoint::flat(uv))
    }

    #[track_caller]
    fn assert_red(&self, u: f32, v: f32, expected: f32) {
        let found = self.color(Vec2::new(u, v)).r;
        assert!((found - expected).abs() < 1e-5, "found {found} at ({u}, {v}), expected {expected}");
    }
}

#[test]
fn v_runs_up_and_pixels_blend_between_their_centres() {
    let (smooth, nearest) = (Probe::new(&[GRID]), Probe::new(&[GRID, "interpolate = false"]));
    smooth.assert_red(1.0 / 6.0, 0.75, 1.0);
    smooth.assert_red(5.0 / 6.0, 0.25, 6.0);
    smooth.assert_red(0.25, 0.5, 2.75);
    for (u, v, red) in [(0.01, 0.99, 1.0), (0.33, 0.51, 1.0), (0.34, 0.51, 2.0), (0.34, 0.49, 5.0), (0.99, 0.01, 6.0)] {
        nearest.assert_red(u, v, red);
    }
}

#[test]
fn wrap_modes() {
    let modes: [(&str, [f32; 13]); 3] = [
        ("wrap = 'repeat'", [1., 2., 3., 1., 2., 3., 1., 2., 3., 1., 2., 3., 1.]),
        ("wrap = 'mirror'", [1., 2., 3., 3., 2., 1., 1., 2., 3., 3., 2., 1., 1.]),
        ("wrap = 'clamp'", [1., 1., 1., 1., 1., 1., 1., 2., 3., 3., 3., 3., 3.]),
    ];
    for (wrap, from_minus_two) in modes {
        let probe = Probe::new(&[GRID, wrap]);
        for (column, pair) in (-6_i8..).zip(from_minus_two.windows(2)) {
            probe.assert_red((f32::from(column) + 0.5) / 3.0, 0.75, pair[0]);
            probe.assert_red((f32::from(column) + 0.75) / 3.0, 0.75, 0.75 * pair[0] + 0.25 * pair[1]);
        }
        probe.assert_red(0.5, 1.25, if wrap.contains("repeat") { 5.0 } else { 2.0 });
        for wild in [1e9, -1e20, f32::MAX, f32::INFINITY, f32::NAN] {
            assert!((1.0..=6.0).contains(&probe.color(Vec2::splat(wild)).r), "{wrap} at {wild}");
        }
    }
}

#[test]
fn encodings() {
    let bytes = "image = { width = 2, height = 1, pixels = { u8 = [[128, 0, 0, 51], [8, 0, 0, 0]] } }";
    let words = "image = { width = 2, height = 1, pixels = { u16 = [[32896, 0, 0, 13107], [2056, 0, 0, 0]] } }";
    for image in [bytes, words] {
        let (bright, dark) = (0.215_860_5, 0.002_428_2);
        Probe::new(&[image]).assert_red(0.25, 0.5, bright);
        Probe::new(&[image]).assert_red(0.75, 0.5, dark);
        Probe::new(&[image]).assert_red(0.5, 0.5, (bright + dark) / 2.0);
        Probe::new(&[image, "raw = true", "scale = 2"]).assert_red(0.25, 0.5, 256.0 / 255.0);
        Probe::new(&[image, "channel = 'a'"]).assert_red(0.25, 0.5, 0.2);
    }
    let fine = "image = { width = 1, height = 1, pixels = { u16 = [[1001, 0, 0, 0]] } }";
    Probe::new(&[fine, "raw = true", "scale = 100"]).assert_red(0.5, 0.5, 100_100.0 / 65535.0);
}

#[test]
fn checkerboards_and_uv_transforms() {
    let board = Probe::new(&["type = 'checkerboard'", "even = 2", "odd = 3"]);
    for (u, v, red) in [(0.1, 0.1, 2.0), (0.6, 0.1, 3.0), (0.6, 0.6, 2.0), (-0.1, 0.1, 3.0), (-0.1, -1.1, 2.0)] {
        board.assert_red(u, v, red);
    }
    let moved = "uv_transform = [{ scale = 0.5 }, { translate = [0.5, 0] }]";
    Probe::new(&[GRID, moved]).assert_red(0.0, 0.5, 5.0);
    let nested = Probe::new(&["type = 'checkerboard'", moved, "[objects.emission.odd]", GRID]);
    nested.assert_red(0.5, 0.75, 2.0);
    nested.assert_red(1.5, 0.75, 1.0);
}

#[test]
fn the_gradient_is_that_of_the_luminance() {
    for wrap in ["wrap = 'repeat'", "wrap = 'mirror'", "wrap = 'clamp'"] {
        let probe =
            Probe::new(&[GRID, wrap, "scale = [1, 2, 3]", "uv_transform = [{ scale = [2, -1] }, { rotate = 30 }]"]);
        // Differences that straddle two patches are off.
        let wrong = super::mean(2000, |[u, v]| {
            let uv = Vec2::new(u, v) * 2.0 - 1.0;
            let slope = |step: Vec2| (probe.color(uv + step * 5e-4) - probe.color(uv - step * 5e-4)).luminance() * 1e3;
            let gradient = probe.0.view(&mut Host::default()).gradient(probe.1, TexturePoint::flat(uv));
            f32::from(!gradient.abs_diff_eq(Vec2::new(slope(Vec2::X), slope(Vec2::Y)), 0.02))
        });
        assert!(wrong < 0.02, "{wrap}: {wrong}");
    }
}

/// For c = 0 the escape count is 1 − log₂ log₂ |z|.
#[test]
fn a_fractal_has_the_palette_of_its_escape_counts() {
    let probe = Probe::new(&["type = 'julia'", "c = [0, 0]", "center = [2, 0]", "zoom = 3", "scale = 2"]);
    let color = |u: f32, v: f32| palette(1.0 - (u + 1.5).hypot(v - 0.5).log2().log2()) * 2.0;
    for (u, v) in [(0.0, 0.5), (0.1, 0.9), (-0.4, 0.4)] {
        assert_close(probe.color(Vec2::new(u, v)).r.into(), color(u, v).r.into(), 2e-3, (u, v));
        let slope = |du: f32, dv: f32| (color(u + du, v + dv) - color(u - du, v - dv)).luminance() * 500.0;
        let found = probe.0.view(&mut Host::default()).gradient(probe.1, TexturePoint::flat(Vec2::new(u, v)));
        assert!(found.abs_diff_eq(Vec2::new(slope(1e-3, 0.0), slope(0.0, 1e-3)), 0.01), "{found} at {u}, {v}");
    }
    for wild in [1e9, -1e20, f32::MAX, f32::INFINITY, f32::NAN] {
        assert!(probe.color(Vec2::splat(wild)).is_finite(), "{wild}");
    }
}

#[test]
fn one_channel_is_a_grey_and_alpha_is_never_decoded() {
    let pixels = ["u8 = [[0, 188, 255, 51]]", "u16 = [[0, 48316, 65535, 13107]]", "f32 = [[0, 0.502886, 1, 0.2]]"];
    for pixels in pixels {
        let image = format!("image = {{ width = 1, height = 1, pixels = {{ {pixels} }} }}");
        for (channel, grey) in [("r", 0.0), ("g", 0.502_886), ("b", 1.0), ("a", 0.2)] {
            let found = Probe::new(&[&image, &format!("channel = '{channel}'")]).color(Vec2::ZERO);
            assert!(
                found.to_array().iter().all(|value| (value - grey).abs() < 1e-5),
                "{channel} of {pixels}: {found:?}"
            );
        }
    }
}

#[test]
fn each_axis_has_its_own_wrap() {
    let probe = Probe::new(&[GRID, "wrap_v = 'clamp'"]);
    probe.assert_red(7.0 / 6.0, 1.25, 1.0);
}

#[test]
fn formulas_nest() {
    let grid = format!("{{ {GRID}, interpolate = false }}");
    let above_three =
        format!("{{ type = 'threshold', level = 3, texture = {{ {GRID}, channel = 'r', interpolate = false }} }}");
    let squared = format!("{{ type = 'product', first = {grid}, second = {grid} }}");
    let board = format!("{{ type = 'checkerboard', even = {squared}, odd = 7 }}");
    let quarter = format!("second = {{ type = 'mix', first = {board}, second = 100, weight = 0.25 }}");
    let probe = Probe::new(&["type = 'mix'", &format!("first = {grid}"), &quarter, &format!("weight = {above_three}")]);
    for (u, v, red) in [(0.1, 0.9, 1.0), (0.4, 0.9, 2.0), (0.9, 0.9, 31.75), (0.1, 0.1, 37.0), (0.9, 0.1, 30.25)] {
        probe.assert_red(u, v, red);
    }
}

#[test]
fn a_product_has_the_gradient_of_the_product_rule() {
    let red = format!("{{ {GRID}, channel = 'r' }}");
    let probe = Probe::new(&["type = 'product'", &format!("first = {red}"), &format!("second = {red}")]);
    let found = probe.0.view(&mut Host::default()).gradient(probe.1, TexturePoint::flat(Vec2::new(0.25, 0.5)));
    assert!(found.abs_diff_eq(2.0 * 2.75 * Vec2::new(3.0, -6.0), 0.1), "{found}");
}
