//! `study`, but for how its page behaves, which tests/browser checks.

use std::collections::HashMap;

use crate::support::{Folder, assert_near};

type Row = HashMap<String, String>;

fn rows(folder: &Folder, name: &str) -> Vec<Row> {
    csv::Reader::from_path(folder.path(name)).unwrap().deserialize().map(Result::unwrap).collect()
}

fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap()
}

#[test]
fn noise_falls_with_the_samples_and_bias_stays() {
    let folder = Folder::with_case("furnace");
    folder.succeed("study scene.xml path integrator.max_bounces=0 --spp 64");
    assert_eq!(folder.files(), ["scene-study-reference.exr", "scene-study.csv", "scene-study.html", "scene.xml"]);
    let rows = rows(&folder, "scene-study.csv");
    let (full, emitters_only) = rows.split_at(6);
    assert_eq!(full.iter().map(|row| number(row, "spp")).collect::<Vec<_>>(), [2.0, 4.0, 8.0, 16.0, 32.0, 64.0]);
    assert!(number(&full[5], "mse") < number(&full[0], "mse") / 16.0);
    // The furnace's radiance is 2, of which its walls emit 1.
    assert_eq!(emitters_only.len(), 6);
    for row in emitters_only {
        assert_near(number(row, "mse"), 1.0, 0.02);
        assert_near(number(row, "relative_mse"), 1.0 / 4.01, 0.005);
    }
}

#[test]
fn the_numbers_are_those_of_render_and_compare() {
    let folder = Folder::with_room();
    folder.succeed("render room.xml --size 30x20 --spp 128 --seed 9 -o truth.exr");
    folder.succeed("study room.xml film.filter=tent --spp 3 --max-bounces 2 --reference truth.exr -o page.html");
    assert_eq!(folder.files(), ["page.csv", "page.html", "room.xml", "truth.exr"]);
    folder.succeed("render room.xml --size 30x20 --spp 3 --max-bounces 2 --filter tent -o tent.exr");
    let expected = folder.printed_json("compare tent.exr truth.exr --json");
    let rows = rows(&folder, "page.csv");
    assert_eq!(rows.len(), 2);
    for metric in ["mse", "relative_mse", "psnr", "flip"] {
        assert_near(number(&rows[1], metric), expected[metric].as_f64().unwrap(), 1e-12);
    }
}

#[test]
fn the_reference_shares_no_variants_noise() {
    let folder = Folder::with_room();
    folder.succeed("study room.xml path sampler.seed=1 sampler.seed=1000003 --spp 1 --reference-spp 1");
    assert_eq!(rows(&folder, "room-study.csv").iter().filter(|row| number(row, "mse") > 0.0).count(), 3);
}

#[test]
fn users_text_stays_text() {
    let folder = Folder::with_room();
    let labels = ["=1+1", "+1", " @a", "a;-1", "</script><!--<b>"].map(|label| format!("'label=\"{label}\"'"));
    folder.succeed(&format!("study room.xml {} --spp 1", labels.join(" ")));
    let written: Vec<_> = rows(&folder, "room-study.csv").iter().map(|row| row["variant"].clone()).collect();
    assert_eq!(written, ["'=1+1", "'+1", "' @a", "a;'-1", "</script><!--<b>"]);
    let page = folder.text("room-study.html");
    assert!(!page.contains("<!--") && !page.contains("<b>"));
}

#[test]
fn a_warning_is_printed_once_for_all_variants() {
    let folder = Folder::with_room();
    folder.write("room.xml", folder.text("room.xml").replace("\"independent\"", "\"multijitter\""));
    assert_eq!(folder.succeed("study room.xml path path --spp 1").1.matches("warning:").count(), 1);
}

#[test]
fn mistakes_are_found_before_anything_is_rendered() {
    let folder = Folder::with_room();
    folder.succeed("render room.xml --spp 1");
    for (arguments, status, text) in [
        ("", 2, "VARIANT"),
        ("path guess", 2, "guess"),
        ("path camera.fvo=3", 2, "fov"),
        ("path sampler.spp=3", 2, "--spp"),
        ("'label=\"open'", 2, "quote"),
        ("path film.width=7", 2, "7x36"),
        ("path --reference room.exr --size 9x9", 2, "48x36"),
        ("path --reference room.png", 1, "linear"),
        ("path -o room.xml", 2, ".html"),
        ("path -o nowhere/page.html", 1, "nowhere"),
    ] {
        folder.refuse(&format!("study room.xml {arguments} --spp 4000000000"), status, text);
    }
}

#[test]
fn a_time_gives_one_row_for_each_distinct_picture() {
    let folder = Folder::with_room();
    folder.succeed("study room.xml path --time 1e-9 --size 400x300 --threads 1 --reference-spp 1");
    let rows = rows(&folder, "room-study.csv");
    assert_eq!((rows.len(), number(&rows[0], "spp"), number(&rows[0], "budget_share")), (1, 1.0, 1.0));
}
