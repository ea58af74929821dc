use std::sync::Arc;

use etendue_import::{Error, Loaded, load};

use crate::support::*;

fn native(folder: &Folder, text: &str, overrides: &[(&str, &str)]) -> Result<Loaded, Error> {
    let overrides: Vec<_> = overrides.iter().map(|&(key, value)| (key.to_owned(), value.to_owned())).collect();
    load(&folder.write("scene.TOML", text), &overrides)
}

#[test]
fn every_spelling_of_a_name_leads_to_one_shared_mesh() {
    let folder = Folder::new();
    let absolute = folder.write("Mode\u{300}les/my mesh.OBJ", TRIANGLE);
    let names = [
        "Mode\u{300}les/my mesh.OBJ",
        ".\\MODÈLES\\\\My Mesh.obj",
        "modèles/../Modèles/my mesh.obj",
        absolute.to_str().unwrap(),
    ];
    let text: String = names.map(|name| format!("[[objects]]\r\nmesh = '{name}'\r\n")).concat();
    let Loaded { scene, warnings, .. } = native(&folder, &format!("\u{feff}{text}"), &[]).unwrap();
    assert_eq!(warnings, [""; 0]);
    assert!(scene.objects.iter().all(|object| Arc::ptr_eq(mesh_of(object), mesh_of(&scene.objects[0]))));
}

#[test]
fn another_computers_path_leads_to_its_longest_tail_with_a_warning() {
    let folder = Folder::new();
    folder.write("a.obj", TRIANGLE);
    folder.write("models/a.obj", format!("{TRIANGLE}f 3 2 1"));
    for (name, triangles) in [("C:\\Users\\me\\Models\\a.obj", 2), ("/home/someone else/a.obj", 1)] {
        let Loaded { scene, warnings, .. } =
            native(&folder, &format!("objects = [{{ mesh = '{name}' }}]"), &[]).unwrap();
        assert_eq!(mesh_of(&scene.objects[0]).triangles.len(), triangles);
        assert!(matches!(&warnings[..], [only] if only.starts_with(name)), "{warnings:?}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_name_that_fits_two_files_is_refused() {
    let folder = Folder::new();
    folder.write("Ab.obj", TRIANGLE);
    folder.write("aB.obj", TRIANGLE);
    assert_refused(native(&folder, "objects = [{ mesh = 'ab.obj' }]", &[]), &["Ab.obj", "aB.obj"]);
}

#[test]
fn errors_give_the_scenes_line_and_the_assets() {
    let folder = Folder::new();
    folder.write("bad.obj", "v 0 0 0\nf 1 1 2");
    folder.write("folder/a", "");
    for (line, parts) in [
        ("mesh = 'absent.obj'", ["cannot read", "absent.obj"]),
        ("mesh = 'folder'", ["cannot read", "not a file"]),
        ("mesh = 'folder/a'", ["cannot read", "the file is empty"]),
        ("mesh = 'bad.obj'", ["bad.obj:2: ", "vertex 2"]),
        ("sphere = { radius = -1 }", ["objects.0.sphere.radius", "0 or more"]),
        ("spehre = {}", ["unknown key", "`sphere`?"]),
    ] {
        let result = native(&folder, &format!("[[objects]]\nname = 'a'\n{line}"), &[]);
        assert_refused(result, &["scene.TOML:3: ", parts[0], parts[1]]);
    }
    assert_refused(load(&folder.write("scene.blend", ""), &[]), &["unknown scene format"]);
}

#[test]
fn overrides_come_before_loading_and_take_the_blame_for_their_own_faults() {
    let folder = Folder::new();
    folder.write("a.obj", TRIANGLE);
    let text = "objects = [{ mesh = 'absent.obj' }]";
    let mend = ("objects.0.mesh", "a.obj");
    assert_eq!(mesh_of(&native(&folder, text, &[mend]).unwrap().scene.objects[0]).triangles.len(), 1);
    assert_refused(native(&folder, text, &[mend, ("camera.fov", "0")]), &["--set camera.fov=0: must be above 0"]);
    assert_refused(native(&folder, text, &[("objects.0.mesh", "b.obj")]), &["--set objects.0.mesh=b.obj: cannot read"]);
    assert_refused(native(&folder, text, &[("objects.0.name", "a")]), &["scene.TOML:1: cannot read"]);
}

#[test]
fn an_override_of_an_imported_scene_changes_only_what_it_names() {
    let folder = Folder::new();
    folder.write("a.obj", TRIANGLE);
    let path = folder.write("scene.xml", crate::mutation::MITSUBA);
    folder.write("a.pfm", b"Pf 1 1 -1\n\0\0\0\0");
    let mut expected = load(&path, &[]).unwrap().scene;
    assert_eq!(
        etendue_scene::Scene::from_toml(&expected.to_toml().unwrap()).unwrap().to_toml().unwrap(),
        expected.to_toml().unwrap()
    );

    expected.camera.position.x = 9.0;
    expected.objects[0].name = Some("renamed".into());
    expected.materials.get_mut("paint").unwrap().two_sided = false;
    let overrides = [("camera.position.0", "9"), ("objects.0.name", "renamed"), ("materials.paint.two_sided", "false")];
    assert_eq!(load(&path, &overrides.map(|(key, value)| (key.into(), value.into()))).unwrap().scene, expected);
}
