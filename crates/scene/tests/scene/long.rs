//! Writing, and reading texts that are long enough to be cut into pieces.

use etendue_scene::Scene;

use crate::parse;

#[test]
fn a_scene_is_written_as_a_person_would() {
    let text = r#"version = 1

[camera]
position = [0.1, 1.0, 4.0]

[environment]

[materials."old oak"]
color = "oak.png"
opacity = { image = "oak.png", raw = false }

[materials.steel]
type = "conductor"
roughness = 0.2

[[objects]]
mesh = "a.ply"
material = "steel"
transform = [{ translate = [0.0, 1e-7, 0.0] }]

[groups]
none = []

[[groups."a.b"]]
sphere = {}

[[instances]]
group = "a.b"
"#;
    assert_eq!(parse(text).to_toml().unwrap(), text);
}

fn entries(count: usize) -> String {
    let entry = |i| {
        format!(
            "[[objects]]\r\nname = '{i}'\n[[instances]]\ngroup = 'g{0}'\ntransform.matrix = [\n[1, 0, 0, {i}],\n[0, 1, 0, 0],\n[0, 0, 1, 0]]\n\
             [[groups.g{0}]]\ncube.size = {i}\n[[groups.g{0}.keyframes]]\nframe = {i}\n[materials.m{i}]\n[objects.sphere]\nradius = {i}\n",
            i % 3
        )
    };
    (0..count).map(entry).collect()
}

fn materials(count: usize) -> String {
    (0..count).map(|i| format!("[materials.m{i}]\n[materials.m{i}.color]\nimage = '{i}.png'\n")).collect()
}

#[test]
fn a_long_text_means_what_it_means_when_read_whole() {
    let simple: String = (0..5000).map(|i| format!("[[objects]]\n[objects.disk]\nradius = {i}\n")).collect();
    let oddly_spelt = simple.replace("radius = 2500\n[[objects]]", "radius = 2500\n[[ 'objects' ]]");
    let in_a_string = format!("[camera]\nname = '''\n{simple}'''");
    let inline_too = format!("instances = [{{ group = 'a' }}]\n{simple}");
    let material_apart = materials(5000) + "[materials.m0.relief]\ntype = 'bump'\nheight = 1";
    for text in [entries(1000), simple, oddly_spelt, in_a_string, inline_too, materials(5000), material_apart] {
        let scene = parse(&text);
        assert!(scene == toml::from_str::<Scene>(&text).unwrap());
        assert!(parse(&scene.to_toml().unwrap()) == scene);
    }
}

#[test]
fn a_fault_in_a_long_text_has_its_line() {
    for text in [entries(1000) + "[[objects]]\nspere = {}", materials(5000) + "[materials.m0]"] {
        assert_eq!(Scene::from_toml(&text).unwrap_err().line, text.lines().count());
    }
}
