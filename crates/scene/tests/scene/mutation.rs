use etendue_scene::Scene;

use crate::{EVERYTHING, parse};

#[test]
fn a_damaged_scene_is_refused_with_a_line_or_survives_being_written() {
    const ODD: [&str; 11] =
        ["-1", "0", "1e99", "[]", "{}", "''", "'gold'", "true", "[[1]]", "1979-05-27", "{ type = 3 }"];
    let mut random = fastrand::Rng::with_seed(1);
    let lines: Vec<&str> = EVERYTHING.lines().collect();
    let (mut read, mut refused) = (0, 0);
    for _ in 0..2000 {
        let mut damaged: Vec<String> = lines.iter().map(|&line| line.to_owned()).collect();
        let line = &mut damaged[random.usize(..lines.len())];
        match (random.u8(..4), line.split_once('=')) {
            (0, _) => line.clear(),
            (1, _) => *line = lines[random.usize(..lines.len())].to_owned(),
            (2, Some((key, _))) => *line = format!("{key}= {}", ODD[random.usize(..ODD.len())]),
            _ => line.insert(random.usize(..=line.len()), random.char(' '..='~')),
        }
        match Scene::from_toml(&damaged.join("\n")) {
            Ok(scene) if scene.validate().is_ok() => {
                assert_eq!(parse(&scene.to_toml().unwrap()), scene);
                read += 1;
            }
            Ok(_) => {}
            Err(error) => {
                assert!((1..=lines.len()).contains(&error.line), "{error}");
                refused += 1;
            }
        }
    }
    assert!(read > 200 && refused > 200, "{read} read, {refused} refused");
}
