use super::*;
use crate::support::assert_refused;

fn with_buffer(folder: &Folder, uri: &str) -> Result<Loaded, Error> {
    let text = format!("\u{feff}{:#}", Model::triangle().set("/buffers/0/uri", uri).json).replace('\n', "\r\n");
    load(&folder.write("A.GLTF", text), &[])
}

#[test]
fn a_buffer_is_found_as_its_author_would_find_it() {
    let folder = Folder::new();
    let files = ["sub/my däta.bin", "50%25.bin", "b#1.bin"].map(|name| folder.write(name, Model::triangle().bytes));
    for (uri, file) in [
        ("sub/my%20d%C3%A4ta.bin", 0),
        ("./sub/my däta.bin", 0),
        ("SUB\\My Däta.BIN", 0),
        ("file:///C:/Users/a/sub/my%20däta.bin", 0),
        ("50%25.bin", 1),
        ("b#1.bin", 2),
        ("https://example.invalid/models/b%231.bin", 2),
    ] {
        let loaded = with_buffer(&folder, uri).unwrap();
        assert_eq!(vertices(&loaded.scene, 0.0), [Vec3::ZERO, Vec3::X, Vec3::Y], "{uri}");
        assert!(loaded.files.contains(&files[file].canonicalize().unwrap()), "{uri}");
    }
}

#[test]
fn data_uris() {
    let base64 = "AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA";
    let escaped: String = Model::triangle().bytes.iter().map(|byte| format!("%{byte:02x}")).collect();
    for uri in [format!("data:application/gltf-buffer;base64,{base64}"), format!("data:,{escaped}")] {
        assert_eq!(vertices(&with_buffer(&Folder::new(), &uri).unwrap().scene, 0.0), [Vec3::ZERO, Vec3::X, Vec3::Y]);
    }
}

#[test]
fn what_is_not_there_is_named() {
    let folder = Folder::new();
    folder.write("short.bin", [0; 35]);
    assert_refused(with_buffer(&folder, "lost%20one.bin"), &["A.GLTF", "/buffers/0", "lost one.bin"]);
    assert_refused(with_buffer(&folder, "short.bin"), &["/bufferViews/0", "short.bin has only 35"]);
    assert_refused(with_buffer(&folder, "https://example.invalid/a.bin"), &["/buffers/0", "not fetched"]);
    assert_refused(with_buffer(&folder, "data:;base64,*"), &["/buffers/0", "damaged"]);

    let mut model = Model::triangle();
    model.set("/images", json!([{ "uri": "lost.png" }])).set("/textures", json!([{ "source": 0 }]));
    model.set("/materials/0/occlusionTexture/index", 0).scene();
    assert_refused(model.set("/materials/0/normalTexture/index", 0).load(), &["a.glb", "/images/0", "lost.png"]);
}
