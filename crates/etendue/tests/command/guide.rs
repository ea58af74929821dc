//! The commands of the README and the guide, on the scenes of the gallery.

use std::path::Path;

use crate::support::{Folder, mean};

#[test]
fn every_command_runs_and_every_scene_is_shown() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let read = |page: &str| std::fs::read_to_string(root.join(page)).unwrap();
    let pages = ["README.md", "docs/guide.md", "docs/integrators.md", "docs/hard-light.md"].map(read).join("\n");
    let commands = pages.lines().filter_map(|line| line.strip_prefix("    ")).filter(|line| line.contains(" scenes/"));
    let mut shown = Vec::new();
    for command in commands {
        let words = shlex::split(command).unwrap();
        let scene = words.iter().position(|word| word.starts_with("scenes/")).unwrap();
        let mut arguments = vec![words[scene - 1].clone(), root.join(&words[scene]).display().to_string()];
        // The same flags, with less work.
        let is_dropped = |word: &String| ["--spp", "--time", "--size", "-o"].contains(&word.as_str());
        let kept = words[scene..].windows(2).filter(|pair| !pair.iter().any(is_dropped));
        arguments.extend(kept.map(|pair| pair[1].clone()));
        let draws = arguments[0] == "render" && !command.contains("--trace-pixel");
        let size = if command.contains("--trace-pixel") { "" } else { "--size 32x24" };
        let arguments = shlex::try_join(arguments.iter().map(String::as_str)).unwrap();

        let folder = Folder::new();
        let (_, messages) =
            folder.succeed(&format!("{arguments} --spp 8 {size} {}", if draws { "-o out.exr" } else { "" }));
        assert!(!messages.contains("warning"), "{command}: {messages}");
        if draws {
            let brightness = mean(folder.picture("out.exr").pixels())[1];
            assert!((0.01..5.0).contains(&brightness), "{command}: a mean of {brightness}");
        }
        shown.push(root.join(&words[scene]));
    }
    for file in std::fs::read_dir(root.join("scenes")).unwrap().map(|entry| entry.unwrap().path()) {
        assert!(file.extension().is_none_or(|extension| extension != "toml") || shown.contains(&file), "{file:?}");
    }
}
