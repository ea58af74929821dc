use etendue::Picture;
use image::RgbImage;

use crate::support::{Folder, assert_near, mean};

const PROBES: [(usize, usize); 4] = [(0, 0), (17, 9), (40, 31), (66, 44)];

/// The pattern of bench/flip_values.py.
fn pattern(noise: u32) -> RgbImage {
    RgbImage::from_fn(67, 45, |x, y| {
        image::Rgb([0, 1, 2].map(|channel| {
            let tiles = (x / 11 * 5 + y / 7 * 3 + channel * (x / 23 + 1)) % 4 * 40 + y * 2;
            (tiles + (x * x * 7 + y * y * 13 + x * y + channel * 29) % 17 * noise * x / 67) as u8
        }))
    })
}

fn save_flat(folder: &Folder, name: &str, color: [f32; 3]) {
    Picture::new(5, 3, vec![color; 15]).save(folder.path(name)).unwrap();
}

/// The expected values are those of NVIDIA's flip-evaluator 1.7, as bench/flip_values.py prints them.
#[track_caller]
fn assert_flip(folder: &Folder, arguments: &str, expected_mean: f64, expected_probes: [f64; 4]) {
    let report = folder.printed_json(&format!("compare {arguments} --json -o flip.exr"));
    assert_near(report["flip"].as_f64().unwrap(), expected_mean, 5e-5);
    let map = folder.picture("flip.exr");
    for ((x, y), expected) in PROBES.into_iter().zip(expected_probes) {
        assert_near(map.pixels()[y * 67 + x][0].into(), expected, 2e-4);
    }
}

#[test]
fn ldr_flip_equals_that_of_its_authors() {
    let folder = Folder::new();
    let mut negative = pattern(0);
    image::imageops::invert(&mut negative);
    for (name, image) in [("clean.png", pattern(0)), ("noisy.png", pattern(5)), ("negative.png", negative)] {
        image.save(folder.path(name)).unwrap();
    }
    assert_flip(&folder, "noisy.png clean.png", 0.317095, [0.01001, 0.21392, 0.38904, 0.82192]);
    assert_flip(&folder, "noisy.png clean.png --ppd 20", 0.369685, [0.00584, 0.23955, 0.39217, 0.98633]);
    assert_flip(&folder, "negative.png clean.png", 0.882409, [0.97226, 0.96955, 0.94457, 0.96041]);
}

#[test]
fn hdr_flip_equals_that_of_its_authors() {
    let folder = Folder::new();
    let save_both = |light: fn(f32) -> f32| {
        for (name, noise) in [("clean.exr", 0), ("noisy.exr", 5)] {
            let pixels = pattern(noise).pixels().map(|pixel| pixel.0.map(|code| light(code.into()))).collect();
            Picture::new(67, 45, pixels).save(folder.path(name)).unwrap();
        }
    };
    save_both(|code| (code / 100.0).powi(6));
    assert_flip(&folder, "noisy.exr clean.exr", 0.593854, [0.04599, 0.45891, 0.76682, 0.96625]);
    save_both(|code| (code - 150.0).max(0.0) / 10.0);
    assert_flip(&folder, "noisy.exr clean.exr", 0.636976, [0.0, 0.06046, 0.33972, 0.96646]);
}

#[test]
fn squared_errors_have_their_closed_forms() {
    let folder = Folder::new();
    save_flat(&folder, "a.exr", [2.5, 0.0, 1.0]);
    save_flat(&folder, "b.pfm", [2.0, 0.1, 1.0]);
    let report = folder.printed_json("compare a.exr b.pfm --json --map difference -o difference.exr");
    assert_eq!(report["range"], "hdr");
    assert_near(report["mse"].as_f64().unwrap(), 0.26 / 3.0, 1e-7);
    assert_near(report["relative_mse"].as_f64().unwrap(), (0.25 / 4.01 + 0.01 / 0.02) / 3.0, 1e-7);
    assert_near(report["psnr"].as_f64().unwrap(), 10.621_48, 1e-4);
    assert_eq!(folder.picture("difference.exr").pixels()[7], [0.5, 0.1, 0.0]);
    assert!(folder.succeed("compare a.exr b.pfm").0.contains("10.62 dB"));
}

#[test]
fn pictures_for_display_are_compared_by_their_codes() {
    let folder = Folder::new();
    RgbImage::from_pixel(5, 3, [100; 3].into()).save(folder.path("a.png")).unwrap();
    RgbImage::from_pixel(5, 3, [101; 3].into()).save(folder.path("b.png")).unwrap();
    assert_near(folder.printed_json("compare a.png b.png --json")["psnr"].as_f64().unwrap(), 48.131, 0.002);

    // What a display cannot show does not count against it.
    save_flat(&folder, "bright.exr", [9.0; 3]);
    save_flat(&folder, "white.exr", [1.0; 3]);
    save_flat(&folder, "white.png", [1.0; 3]);
    assert_eq!(folder.printed_json("compare white.png bright.exr --json")["mse"], 0.0);
    assert_eq!(folder.printed_json("compare white.exr bright.exr --json --ldr")["mse"], 0.0);
}

#[test]
fn extreme_pictures_give_numbers() {
    let folder = Folder::new();
    for (name, value) in [("black.exr", 0.0), ("negative.exr", -1.0), ("huge.exr", f32::MAX)] {
        save_flat(&folder, name, [value; 3]);
        let same = folder.printed_json(&format!("compare {name} {name} --json"));
        assert!(same["mse"] == 0.0 && same["flip"] == 0.0 && same["psnr"].is_null(), "{same}");
    }
    for pair in ["black.exr huge.exr", "huge.exr black.exr", "huge.exr negative.exr"] {
        let report = folder.printed_json(&format!("compare {pair} --json"));
        assert!(report["flip"].as_f64().unwrap() > 0.9 && report["mse"].is_f64(), "{report}");
    }
}

#[test]
fn the_heat_map_runs_from_black_to_yellow() {
    let folder = Folder::new();
    save_flat(&folder, "green.png", [0.0, 1.0, 0.0]);
    save_flat(&folder, "blue.png", [0.0, 0.0, 1.0]);
    for map in ["flip", "relative"] {
        folder.succeed(&format!("compare green.png green.png --map {map} -o none.png"));
        folder.succeed(&format!("compare green.png blue.png --map {map} -o most.png"));
        assert!(mean(folder.picture("none.png").pixels()).iter().all(|&value| value < 0.002));
        let [red, green, blue] = mean(folder.picture("most.png").pixels());
        assert!(red > 0.9 && green > 0.9 && blue < 0.6);
    }
}

#[test]
fn bad_input_is_refused() {
    let folder = Folder::new();
    save_flat(&folder, "a.png", [0.5; 3]);
    pattern(0).save(folder.path("b.png")).unwrap();
    folder.write("broken.png", "not a picture");
    folder.refuse("compare a.png b.png", 1, "5x3");
    folder.refuse("compare a.png absent.png", 1, "absent.png");
    folder.refuse("compare broken.png a.png", 1, "broken.png");
    folder.refuse("compare a.png a.png -o ./a.png", 1, "replace the input");
}
