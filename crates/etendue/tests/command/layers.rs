//! What the picture files hold beside their pixels.

use exr::meta::attribute::AttributeValue;
use serde_json::Value;

use crate::support::Folder;

#[test]
fn an_exr_holds_its_layers_its_window_and_its_settings() {
    let folder = Folder::with_room();
    folder.succeed("render room.xml --aov all --alpha --crop 5,4,20,10 --seed 9 --spp 3 -o a.exr");
    let file = exr::prelude::read_all_flat_layers_from_file(folder.path("a.exr")).unwrap();
    let part = &file.layer_data[0];
    let names: Vec<String> = part.channel_data.list.iter().map(|channel| channel.name.to_string()).collect();
    let expected = "A B G R albedo.B albedo.G albedo.R depth.Z id.Y normal.X normal.Y normal.Z position.X position.Y \
                    position.Z samples.Y variance.B variance.G variance.R";
    assert_eq!(names.join(" "), expected);
    assert!(part.channel_data.list[15].sample_data.values_as_f32().all(|samples| samples == 3.0));
    let window = (part.attributes.layer_position.into(), part.size.into(), file.attributes.display_window.size.into());
    assert_eq!(window, ((5, 4), (20, 10), (48, 36)));

    let AttributeValue::Text(text) = &part.attributes.other[&b"etendue"[..]] else { panic!("no settings") };
    let settings: Value = serde_json::from_slice(text.as_slice()).unwrap();
    assert!(
        settings["sampler"]["spp"] == 3 && settings["sampler"]["seed"] == 9 && settings["integrator"]["type"] == "path"
    );

    folder.succeed("render room.xml --alpha --crop 5,4,20,10 --seed 9 --spp 3 -o b.pfm");
    assert!(folder.picture("a.exr").pixels() == folder.picture("b.pfm").pixels());
    folder.refuse("render room.xml --aov albedo -o c.png", 2, "ends in .exr");
    folder.refuse("render room.xml --aov albedo,shine", 2, "no layer is named `shine`");
    folder.refuse("render room.xml --crop 40,0,9,9", 2, "not a part of the 48 x 36 picture");
}

#[test]
fn a_png_has_straight_alpha_and_other_formats_record_their_settings_too() {
    let folder = Folder::new();
    let half_covered = "[camera]\ntype = 'orthographic'\n[film]\nfilter = 'box'\n[environment]\n[[objects]]\n\
                        rectangle.size = 2\ntransform.translate = [1, 0, 0]\nemission = 0.2159\nmaterial.color = 0";
    folder.write("a.toml", half_covered);
    folder.succeed("render a.toml --alpha --size 1x1 --spp 64 -o a.png -o a.jpg -o a.hdr");
    assert_eq!(image::open(folder.path("a.png")).unwrap().into_rgba8().into_raw(), [128; 4]);
    for name in ["a.png", "a.jpg", "a.hdr"] {
        assert!(
            String::from_utf8_lossy(&folder.bytes(name)).contains("\"spp\":64") && folder.picture(name).width() == 1
        );
    }
}
