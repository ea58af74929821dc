use std::f32::consts::PI;

use etendue_scene::{Camera, Object, Scene, Shading, Shape};
use glam::{DVec3, Vec3};

use super::scene;
use crate::support::*;

/// The direction through the top left corner of the picture.
fn top_left(Scene { camera, film, .. }: &Scene) -> Vec3 {
    let (width, height) = (film.width as f32, film.height as f32);
    let pitch = 2.0 * (camera.fov.to_radians() / 2.0).tan() / width.min(height);
    let local = Vec3::new((camera.shift.x - 0.5) * width * pitch, (camera.shift.y + 0.5) * height * pitch, 1.0);
    let forward = (camera.look_at - camera.position).normalize();
    let right = forward.cross(camera.up).normalize();
    let direction = right * local.x + right.cross(forward) * local.y + forward;
    camera.transform.matrix().transform_vector3(direction.as_dvec3()).as_vec3()
}

#[test]
fn the_pictures_corner_looks_where_the_screen_window_says() {
    for (before, camera, film, corner, size) in [
        ("", "", "", [2.0, 1.0], [40, 20]),
        ("Scale -1 1 1", "", "", [-2.0, 1.0], [40, 20]),
        ("", "'float frameaspectratio' 0.5", "", [1.0, 2.0], [40, 20]),
        ("", "'float screenwindow' [0.5 1 -3 -2]", "", [-0.5, -2.0], [40, 20]),
        ("", "'float screenwindow' [1 -1 -1 1]", "", [-1.0, 1.0], [40, 20]),
        ("", "", "'float cropwindow' [0.74 1 0.25 1]", [-1.0, 0.5], [10, 15]),
        ("", "", "'integer pixelbounds' [10 20 0 5]", [1.0, 1.0], [10, 5]),
    ] {
        let text = format!(
            "{before} LookAt 0 0 5 0 0 0 0 1 0 Camera 'perspective' {camera}
            Film 'rgb' 'integer xresolution' 40 'integer yresolution' 20 {film}"
        );
        let scene = scene(&text.replace('\'', "\""));
        assert_near(top_left(&scene), [corner[0], corner[1], -1.0], 1e-5);
        assert_eq!([scene.film.width, scene.film.height], size, "{text}");
    }
}

#[test]
fn two_transforms_become_keyframes_over_the_shutter() {
    let scene = scene(
        r#"TransformTimes 0 2 ActiveTransform EndTime Translate 0 0 -4 ActiveTransform All
        Camera "perspective" "float shutteropen" 1 "float shutterclose" 1.5 WorldBegin
        ActiveTransform EndTime Rotate 90 0 0 1 ActiveTransform All Translate 0 0 1 Scale 2 2 2 Shape "disk""#,
    );
    let (clock, disk) = (&scene.animation, &scene.objects[0]);
    assert_eq!((clock.frame, clock.shutter), (1.0, 0.5));
    let rim = (clock.matrix(&disk.keyframes, 1.0) * disk.transform.matrix()).transform_point3(DVec3::X);
    assert_near(rim.as_vec3(), [2.0_f32.sqrt(), 2.0_f32.sqrt(), 1.0], 1e-6);
    assert_near(Camera::at(&scene.camera, clock, 1.0).to_world().translation.as_vec3(), [0.0, 0.0, 2.0], 1e-6);
}

#[test]
fn tessellated_shapes_have_their_area_and_face_outwards() {
    for (shape, expected) in [
        ("'sphere' 'float zmin' -0.5 'float phimax' 90", 0.75 * PI),
        ("'cylinder' 'float phimax' 180", 2.0 * PI),
        ("'disk' 'float innerradius' 0.5 'float height' 1", 0.75 * PI),
        ("'cone'", PI * 2.0_f32.sqrt()),
        ("'paraboloid' 'float zmin' 0.25", PI / 6.0 * (5.0_f32.powf(1.5) - 2.0_f32.powf(1.5))),
        ("'bilinearmesh' 'point3 P' [0 0 1 1 0 1 0 1 1 1 1 2]", 1.280_789),
    ] {
        let scene = scene(&format!("Shape {shape}").replace('\'', "\""));
        let mesh = mesh_of(&scene.objects[0]);
        assert_near([areas(mesh).iter().map(|area| area.length()).sum::<f32>() / expected], [1.0], 2e-3);
        for (area, &[corner, ..]) in areas(mesh).into_iter().zip(&mesh.triangles).filter(|(a, _)| a.length() > 1e-7) {
            let (position, normal) = (mesh.positions[corner as usize], mesh.normals[corner as usize]);
            assert!(area.normalize().dot(normal) > 0.98, "{shape}");
            assert!(normal.dot(position - Vec3::Z * f32::from(shape.contains("zmin' 0"))) > -1e-6, "{shape}");
        }
    }
}

/// A corner of a tetrahedron has the limit mask 2/5 for itself and 1/5 for each neighbour, and these add up to 0.
#[test]
fn subdivision_keeps_a_vertex_at_its_limit() {
    for levels in 0..4 {
        let scene = scene(&format!(
            r#"Shape "loopsubdiv" "integer levels" {levels} "point3 P" [1 1 1 1 -1 -1 -1 1 -1 -1 -1 1]
            "integer indices" [0 2 1 0 1 3 0 3 2 1 2 3]"#
        ));
        let mesh = mesh_of(&scene.objects[0]);
        assert_eq!((mesh.triangles.len(), mesh.positions.len()), (4 << (2 * levels), 2 + (2 << (2 * levels))));
        assert_near(mesh.positions[0], [0.2; 3], 1e-6);
        assert_near(mesh.normals[0], [3.0_f32.sqrt().recip(); 3], 1e-5);
    }
}

#[test]
fn a_mesh_is_flat_without_normals_and_textured_by_the_face_without_uvs() {
    let folder = Folder::new();
    folder.write("a.obj", TRIANGLE);
    let text = r#"Texture "t" "spectrum" "checkerboard" Material "diffuse" "texture reflectance" "t"
        Shape "plymesh" "string filename" "a.obj"
        Scale 2 2 2 Texture "p" "spectrum" "checkerboard" "string mapping" "planar" "vector3 v1" [0 4 0]
        Material "diffuse" "texture reflectance" "p" Translate 0 1 0 Shape "plymesh" "string filename" "a.obj""#;
    let scene = folder.pbrt(text).unwrap().scene;
    assert!(matches!(scene.objects[0].shape, Shape::Mesh { shading: Shading::Flat, .. }));
    let uvs = |object| mesh_of(&scene.objects[object]).uvs.iter().map(|uv| uv.to_array()).collect::<Vec<_>>();
    assert_eq!([uvs(0), uvs(1)], [[[0.0, 0.0], [1.0, 0.0], [1.0, 1.0]], [[4.0, 1.0], [4.0, 1.0], [8.0, 2.0]]]);
}

#[test]
fn only_a_change_of_medium_or_a_lamp_names_media() {
    let scene = scene(
        r#"MakeNamedMedium "fog" "string type" "homogeneous" "float scale" 2 "rgb sigma_s" [3 3 3]
        MediumInterface "fog" Camera "perspective" WorldBegin Shape "disk"
        AttributeBegin AreaLightSource "diffuse" Shape "disk" AttributeEnd
        Translate 5 0 0 MakeNamedMedium "smoke" "string type" "rgbgrid" "rgb sigma_a" [1 3 0] "point3 p1" [2 2 2]
        MediumInterface "smoke" "" Shape "disk""#,
    );
    fn sides(object: &Object) -> [Option<&str>; 2] {
        [object.interior.as_deref(), object.exterior.as_deref()]
    }
    let expected = [[None; 2], [Some("fog"); 2], [Some("smoke"), Some("vacuum")]];
    assert_eq!(scene.objects.iter().map(sides).collect::<Vec<_>>(), expected);
    assert_eq!([scene.atmosphere.as_deref(), scene.camera.medium.as_deref()], [Some("fog"); 2]);
    assert_eq!((scene.media["fog"].extinction.0, scene.media["fog"].albedo.0), ([8.0; 3], [0.75; 3]));
    let [density, albedo] =
        [&scene.media["smoke"].density, &scene.media["smoke"].albedo_map].map(|it| it.clone().unwrap());
    assert_eq!(density.transform.matrix().transform_point3(DVec3::ONE), DVec3::new(7.0, 2.0, 2.0));
    assert_eq!([density, albedo].map(|it| it.grid.data.unwrap().values.clone()), [[2.0, 4.0, 1.0], [0.5, 0.25, 1.0]]);
}
