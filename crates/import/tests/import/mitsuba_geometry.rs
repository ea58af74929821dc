//! Numbers marked "Mitsuba" are what release 3.9.1 gives for the same XML.

use std::f32::consts::{PI, TAU};

use etendue_scene::{Camera, FovAxis, Object, Projection, Shading, Shape};
use glam::{DVec3, Vec2, Vec3};

use crate::support::*;

fn to_world(steps: &str) -> String {
    format!("<transform name='to_world'>{steps}</transform>")
}

fn object(kind: &str, inside: &str) -> Object {
    let folder = Folder::new();
    folder.write("plain.obj", TRIANGLE);
    folder.write("normals.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nvn 0 0 1\nf 1//1 2//1 3//1");
    folder.mitsuba(&format!("<shape type='{kind}'>{inside}</shape>")).unwrap().scene.objects.remove(0)
}

fn camera(kind: &str, inside: &str) -> Camera {
    Folder::new().scene(&format!("<sensor type='{kind}'>{inside}</sensor>")).camera
}

fn to_local(object: &Object, point: [f64; 3]) -> Vec3 {
    object.transform.matrix().inverse().transform_point3(point.into()).as_vec3()
}

fn turns(point: Vec3) -> f32 {
    (point.y.atan2(point.x) / TAU).rem_euclid(1.0)
}

#[test]
fn transform_steps_act_in_order() {
    for (steps, expected) in [
        ("<translate x='1'/><scale value='2'/>", [4.0, 4.0, 6.0]),
        ("<scale y='0'/><translate value='1, 2 3'/>", [2.0, 2.0, 6.0]),
        ("<rotate z='1' angle='90'/>", [-2.0, 1.0, 3.0]),
        ("<rotate value='1' angle='120'/>", [3.0, 1.0, 2.0]),
        ("<matrix value='0 1 0 10  0 0 1 20  1 0 0 30  0 0 0 1'/>", [12.0, 23.0, 31.0]),
        ("<matrix value='0 1 0  0 0 1  1 0 0'/>", [2.0, 3.0, 1.0]),
        ("<lookat origin='10,0,0' target='20,0,0' up='0,5,0'/>", [13.0, 2.0, -1.0]),
    ] {
        let matrix = object("rectangle", &to_world(steps)).transform.matrix();
        assert_near(matrix.transform_point3(DVec3::new(1.0, 2.0, 3.0)).as_vec3(), expected, 1e-6);
    }
}

#[test]
fn a_mirror_turns_around_spheres_and_computed_normals_only() {
    let mirror = to_world("<scale x='-1'/>");
    let file = |name| format!("<string name='filename' value='{name}.obj'/>");
    for (kind, inside, flips) in [
        ("obj", file("plain"), true),
        ("obj", file("normals"), false),
        ("obj", file("normals") + "<boolean name='face_normals' value='true'/>", true),
        ("sphere", String::new(), true),
        ("rectangle", String::new(), false),
        ("cube", String::new(), false),
        ("disk", String::new(), false),
        ("cylinder", String::new(), false),
    ] {
        assert!(!object(kind, &inside).flip_normals);
        assert_eq!(object(kind, &format!("{inside}{mirror}")).flip_normals, flips, "{kind} {inside}");
        let flipped = format!("{inside}{mirror}<boolean name='flip_normals' value='true'/>");
        assert_eq!(object(kind, &flipped).flip_normals, !flips, "{kind} {inside}");
    }
    assert!(matches!(
        object("obj", &file("plain")).shape,
        Shape::Mesh { flip_v: true, shading: Shading::Interpolated, .. }
    ));
}

#[test]
fn spheres_stay_spheres_and_keep_their_uvs() {
    // Mitsuba: the hit of a ray down the line x = 0.3, y = 0.4, and its UV.
    for (steps, z, uv) in [
        ("<scale x='-1'/>", 0.866025, [0.352416, 0.166667]),
        ("<scale value='-1'/>", 0.866025, [0.647584, 0.833333]),
        ("<rotate x='1' angle='90'/><scale value='2'/>", 1.93649, [0.225538, 0.564094]),
    ] {
        let sphere = object("sphere", &to_world(steps));
        let Shape::Sphere { center, radius } = sphere.shape else { panic!() };
        let local = (to_local(&sphere, [0.3, 0.4, z]) - center) / radius;
        assert_near([local.length(), turns(local), local.z.acos() / PI], [1.0, uv[0], uv[1]], 1e-5);
    }
    let uneven = object("sphere", &(to_world("<scale x='2' y='3'/>") + "<point name='center' y='1'/>"));
    assert_eq!(uneven.shape, Shape::Sphere { center: Vec3::Y * 3.0, radius: 2.0 });
    assert_eq!(uneven.transform, Default::default());
}

#[test]
fn a_cylinder_keeps_its_uvs() {
    let cylinder = object(
        "cylinder",
        "<point name='p0' value='-1,-2,0.5'/><point name='p1' value='2,3,-1'/><float name='radius' value='0.5'/>",
    );
    let Shape::Cylinder { start: Vec3::ZERO, end, radius } = cylinder.shape else { panic!() };
    // Mitsuba: a hit and its UV.
    let local = to_local(&cylinder, [0.3, 0.4, 0.299707]);
    assert_near([local.truncate().length(), turns(local), local.z / end.z], [radius, 0.797421, 0.446909], 1e-5);
}

#[test]
fn instances_share_a_group_that_draws_nothing_itself() {
    let instance =
        |x| format!("<shape type='instance'><ref id='g'/>{}</shape>", to_world(&format!("<translate x='{x}'/>")));
    let group = "<shape type='shapegroup' id='g'><shape type='cube'/><shape type='disk'/></shape>";
    let scene = Folder::new().scene(&format!("{}{group}{}", instance(1), instance(2)));
    assert_eq!((scene.objects.len(), scene.groups.len(), scene.groups["g"].len()), (0, 1, 2));
    assert_eq!(
        scene.instances.iter().map(|copy| copy.transform.matrix().translation.x).collect::<Vec<_>>(),
        [1.0, 2.0]
    );
}

#[test]
fn a_rigid_camera_gives_mitsubas_rays_from_position_and_look_at() {
    let camera = camera("perspective", &to_world("<lookat origin='1,2,3' target='4,0,-1'/>"));
    assert_eq!((camera.position, camera.fov_axis), (Vec3::new(1.0, 2.0, 3.0), FovAxis::Diagonal));
    assert_eq!((camera.near, camera.far, &camera.transform), (0.01, Some(1e4), &Default::default()));
    let forward = (camera.look_at - camera.position).normalize();
    let half = Vec2::new(0.8, 0.6) * (camera.fov / 2.0).to_radians().tan();
    // Mitsuba: the ray a quarter of the way across and an eighth of the way down.
    let ray = forward - 0.5 * half.x * forward.cross(camera.up) + 0.75 * half.y * camera.up;
    assert_near(ray.normalize(), [0.713838, -0.182807, -0.676031], 1e-5);
}

#[test]
fn other_cameras_keep_their_meaning() {
    let mirrored = camera("perspective", &to_world("<scale x='-1'/>"));
    assert_eq!((mirrored.look_at - mirrored.position, mirrored.transform.matrix().x_axis), (Vec3::Z, DVec3::NEG_X));

    // Mitsuba: these offsets put the axis left of and above the picture's centre.
    let offsets =
        "<float name='principal_point_offset_x' value='0.25'/><float name='principal_point_offset_y' value='0.375'/>";
    assert_eq!(camera("perspective", offsets).shift, Vec2::new(0.25, -0.375));

    let lens = camera("thinlens", "<float name='aperture_radius' value='0.5'/><float name='far_clip' value='7'/>");
    assert_eq!((lens.aperture_radius, lens.focus_distance), (0.5, Some(7.0)));

    // Mitsuba: rays start at z = 3 and are 9 long.
    let clip = "<float name='near_clip' value='1'/><float name='far_clip' value='10'/>";
    let flat = camera("orthographic", &(to_world("<scale x='2' y='2' z='3'/>") + clip));
    assert_eq!((flat.projection, flat.view_size, flat.fov_axis), (Projection::Orthographic, 4.0, FovAxis::X));
    assert_eq!((flat.near, flat.far, flat.transform), (3.0, Some(12.0), Default::default()));
}
