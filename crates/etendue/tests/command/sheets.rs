//! Masked sheets of two layers, which Mitsuba sees as one if they lie within its ray offset.

use crate::support::{Folder, assert_near, mean};

/// The share of a white sky that is seen through a black sheet of opacity 1/2, from the side of this z.
fn seen_through(gap: f64, eye: f64) -> f64 {
    let folder = Folder::new();
    let layer = |z: f64| format!("v -9 -9 {z}\nv 9 -9 {z}\nv 9 9 {z}\nv -9 9 {z}\n");
    folder.write("sheet.obj", layer(gap) + &layer(0.0) + "f 1 2 3 4\nf 8 7 6 5\n");
    let scene = format!(
        r#"<scene version="3.0.0">
            <sensor type="orthographic">
                <transform name="to_world"><lookat origin="5, 4, {eye}" target="5, 4, 0" up="0, 1, 0"/></transform>
            </sensor>
            <emitter type="constant"/>
            <shape type="obj">
                <string name="filename" value="sheet.obj"/>
                <bsdf type="mask"><bsdf type="diffuse"><float name="reflectance" value="0"/></bsdf></bsdf>
            </shape>
        </scene>"#
    );
    folder.write("scene.xml", scene);
    folder.succeed("render scene.xml --size 16x16 --spp 1024 -o out.exr");
    mean(folder.picture("out.exr").pixels())[0]
}

#[test]
fn layers_count_as_in_mitsuba() {
    for (gap, expected) in [(0.0, 0.5), (2e-4, 0.5), (-2e-4, 0.5), (1e-2, 0.25)] {
        for eye in [-1.0, 1.0] {
            assert_near(seen_through(gap, eye), expected, 0.01);
        }
    }
}
