use std::f64::consts::PI;

use etendue::Picture;

use crate::support::{Folder, assert_near, mean};

fn draw(arguments: &str) -> Picture {
    let folder = Folder::new();
    folder.succeed(&format!("fractal {arguments} -o out.exr"));
    folder.picture("out.exr")
}

/// The area of the black pixels, in a picture whose height spans `span`.
fn black_area(picture: &Picture, span: f64) -> f64 {
    let black = picture.pixels().iter().filter(|&&pixel| pixel == [0.0; 3]).count();
    black as f64 * (span / f64::from(picture.height())).powi(2)
}

#[test]
fn the_sets_have_their_known_areas() {
    // Pixel counts with billions of iterations give the Mandelbrot set an area of 1.5066.
    assert_near(black_area(&draw("mandelbrot --size 801x600 --antialias 1 --iterations 20000"), 3.0), 1.5066, 0.005);
    assert_near(black_area(&draw("julia --c 0,0 --size 500x400 --antialias 1 --zoom 1.25"), 2.4), PI, 0.005);
}

#[test]
fn the_centre_moves_the_view_and_the_imaginary_axis_points_up() {
    // Seen from -0.7 + 0.7i, the unit disk lies to the lower right.
    let picture = draw("julia --c 0,0 --center -0.7,0.7 --zoom 3 --size 2x2 --antialias 1");
    let inside: Vec<bool> = picture.pixels().iter().map(|&pixel| pixel == [0.0; 3]).collect();
    assert_eq!(inside, [false, false, false, true]);
}

#[test]
fn antialiasing_equals_shrinking_a_larger_picture() {
    let (small, large) = (draw("julia --size 37x21 --antialias 2"), draw("julia --size 74x42 --antialias 1"));
    for (index, pixel) in small.pixels().iter().enumerate() {
        let corner = index / 37 * 2 * 74 + index % 37 * 2;
        let expected = mean([0, 1, 74, 75].map(|offset| &large.pixels()[corner + offset]));
        (0..3).for_each(|channel| assert_near(pixel[channel].into(), expected[channel], 1e-6));
    }
}

#[test]
fn smooth_colours_have_no_steps() {
    let steepest = |flags: &str| {
        let picture = draw(&format!("mandelbrot --center 1.5,0 --zoom 3000 --size 2000x1 --antialias 1 {flags}"));
        picture.pixels().windows(2).map(|pair| (pair[0][2] - pair[1][2]).abs()).fold(0.0, f32::max)
    };
    assert!(steepest("") < steepest("--bands") / 20.0);
}

#[test]
fn a_deep_zoom_keeps_its_detail_on_any_number_of_threads() {
    // i is on the boundary, so there is detail around it at every scale.
    let flags = "mandelbrot --center 0,1 --zoom 1e13 --size 64x48 --antialias 1";
    let picture = draw(&format!("{flags} --threads 1"));
    assert!(picture.pixels().windows(2).filter(|pair| pair[0] == pair[1]).count() < 30);
    assert_eq!(picture, draw(&format!("{flags} --threads 5")));
}

#[test]
fn the_default_output_is_named_after_the_set() {
    let folder = Folder::new();
    folder.succeed("fractal julia --size 8x8");
    assert_eq!(folder.files(), ["julia.png"]);
}

#[test]
fn bad_flags_are_refused() {
    let folder = Folder::new();
    folder.refuse("fractal mandelbrot --c 0,1", 2, "julia");
    folder.refuse("fractal julia --c 1", 2, "imaginary");
    folder.refuse("fractal julia --center nan,0", 2, "imaginary");
    folder.refuse("fractal julia --zoom 0", 2, "above 0");
    folder.refuse("fractal julia --zoom 1e15", 2, "64-bit");
    folder.refuse("fractal julia --size 60000x60000", 2, "limit");
    folder.refuse("fractal julia -o absent/out.png", 1, "absent/out.png");
}
