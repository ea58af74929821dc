//! Grids, and the media of Mitsuba's scenes.

use etendue_import::{load, read_grid};
use etendue_scene::{Color, Grid, MaterialRef, Texture, VolumeFilter};
use glam::DVec3;

use crate::support::*;

/// A grid whose box runs from (1, 1, 1) to (2, 3, 4).
pub fn vol(size: [i32; 3], channels: i32, values: &[f32]) -> Vec<u8> {
    let integers = [1].into_iter().chain(size).chain([channels]).flat_map(i32::to_le_bytes);
    let floats = [1.0, 1.0, 1.0, 2.0, 3.0, 4.0].iter().chain(values).copied().flat_map(f32::to_le_bytes);
    b"VOL\x03".iter().copied().chain(integers).chain(floats).collect()
}

#[test]
fn a_native_scene_loads_its_grid() {
    let folder = Folder::new();
    folder.write("a.vol", vol([2, 1, 1], 3, &[1.0, 2.0, 3.0, 4.0, -1e-9, 6.0]));
    let scene = load(&folder.write("a.toml", "media.smoke.density.grid = 'a.vol'"), &[]).unwrap().scene;
    let expected = Grid { size: [2, 1, 1], channels: 3, values: vec![1.0, 2.0, 3.0, 4.0, 0.0, 6.0] };
    assert_eq!(scene.media["smoke"].density.as_ref().unwrap().grid.data.as_deref(), Some(&expected));
}

#[test]
fn a_bad_grid_is_refused() {
    for (bytes, cause) in [
        (b"VOL".to_vec(), "not a grid"),
        (vol([1000, 1000, 1000], 1, &[1.0]), "too short"),
        (vol([-1, -1, 1], 1, &[1.0]), "the limits"),
        (vol([1, 1, 1], 6, &[1.0; 6]), "1 or 3"),
        (vol([2, 1, 1], 1, &[1.0, f32::NAN]), "byte 52"),
    ] {
        assert_refused(read_grid(&Folder::new().write("a.vol", bytes)), &["a.vol", cause]);
    }
}

#[test]
fn the_sensors_medium_fills_space_unless_a_shape_holds_it() {
    let fog = "<medium type='homogeneous' id='fog'><rgb name='sigma_t' value='1 2 3'/><float name='scale' value='2'/>
        <phase type='hg'/></medium><sensor type='perspective'><ref id='fog'/></sensor><integrator type='volpath'/>";
    for (side, atmosphere, sides) in
        [("exterior", Some("fog"), ["vacuum", "fog"]), ("interior", None, ["fog", "vacuum"])]
    {
        let scene = Folder::new().scene(&format!("{fog}<shape type='cube'><ref id='fog' name='{side}'/></shape>"));
        let (medium, cube) = (&scene.media["fog"], &scene.objects[0]);
        assert_eq!((medium.extinction, medium.albedo), (Color([2.0, 4.0, 6.0]), Color::grey(0.75)));
        assert_eq!((medium.anisotropy, &medium.density), (0.8, &None));
        assert_eq!((scene.camera.medium.as_deref(), scene.atmosphere.as_deref()), (Some("fog"), atmosphere));
        assert_eq!([cube.interior.as_deref(), cube.exterior.as_deref()], sides.map(Some));
        assert!(matches!(&cube.material, Some(MaterialRef::Inline(wall)) if wall.opacity == Texture::grey(1.0)));
    }
}

#[test]
fn a_grid_fills_the_unit_cube_or_its_files_box() {
    for (use_box, far_corner) in [(false, [2.0; 3]), (true, [4.0, 6.0, 8.0])] {
        let folder = Folder::new();
        folder.write("a.vol", vol([1, 1, 2], 1, &[1.0, 2.0]));
        let scene = folder.scene(&format!(
            "<shape type='cube'><medium type='heterogeneous' name='interior' id='m'>
             <volume type='constvolume' name='albedo'><float name='value' value='0.5'/></volume>
             <volume type='gridvolume' name='sigma_t'><string name='filename' value='a.vol'/>
             <boolean name='use_grid_bbox' value='{use_box}'/><string name='filter_type' value='nearest'/>
             <transform name='to_world'><scale value='2'/></transform></volume></medium></shape>"
        ));
        let (medium, density) = (&scene.media["m"], scene.media["m"].density.as_ref().unwrap());
        assert_eq!((medium.albedo, density.filter), (Color::grey(0.5), VolumeFilter::Nearest));
        assert_eq!(density.transform.matrix().transform_point3(DVec3::ONE), far_corner.into());
        assert_eq!(density.grid.data.as_ref().unwrap().values, [1.0, 2.0]);
    }
}

/// The density (1 + μ) / 2 has a mean cosine of a third.
#[test]
fn old_coefficients_and_other_phase_functions_keep_their_means() {
    let text = "<shape type='cube'><medium type='homogeneous' name='interior' id='m'>
        <float name='sigma_s' value='3'/><float name='sigma_a' value='1'/>
        <phase type='tabphase'><string name='values' value='0, 1, 2'/></phase></medium></shape>";
    let loaded = Folder::new().mitsuba(text).unwrap();
    let medium = &loaded.scene.media["m"];
    assert_near([medium.extinction.0[0], medium.albedo.0[0], medium.anisotropy], [4.0, 0.75, 1.0 / 3.0], 1e-6);
    assert!(matches!(&loaded.warnings[..], [only] if only.contains("same mean cosine")));

    // Without a BSDF, a boundary is diffuse in version 3 and was invisible before.
    let folder = Folder::new();
    let old = format!("<scene version='0.6.0'>{text}<sensor type='perspective'/></scene>");
    let old = etendue_import::load(&folder.write("old.xml", old), &[]).unwrap();
    assert_eq!([&loaded, &old].map(|loaded| loaded.scene.objects[0].material.is_some()), [true, false]);
}
