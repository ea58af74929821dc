use etendue_scene::{Joint, Key, MAX_JOINT_DEPTH, Posture};
use glam::Vec3;

use crate::parse;

const BENT: &str = "
    animation.frame = 1
    joints = [
        { transform.translate = [0, 0, 4] },
        { parent = 0, keyframes = [{ frame = 0 }, { frame = 2, transform.scale = [-5, 1, 1] }] },
    ]
    groups.empty = []
    instances = [{ group = 'empty', joint = 1 }]
    [[objects]]
    mesh.positions = [[0, 0, 0], [1, 0, 0], [0, 1, 0]]
    mesh.normals = [[0, 0, 1], [1, 0, 0], [0, 0, 1]]
    mesh.triangles = [[0, 1, 2]]
    deformation.targets = [{ vertices = [1], positions = [[2, 0, 0]], normals = [[0, 2, 0]] }]
    deformation.keyframes = [{ frame = 0, weights = [0] }, { frame = 2, weights = [1] }]
    deformation.joints = [1]
    deformation.influences = [[0, 0], [0, 0.5], [0, 1]]";

#[test]
fn targets_apply_before_joints_and_normals_stay_square_to_the_surface() {
    let scene = parse(BENT);
    scene.validate().unwrap();
    assert_eq!(parse(&scene.to_toml().unwrap()), scene);
    let mesh = Posture::new(&scene.joints, &scene.animation).mesh(&scene.objects[0]).unwrap();
    assert_eq!(mesh.positions, [Vec3::ZERO, Vec3::new(-4.0, 0.0, 4.0), Vec3::new(0.0, 1.0, 4.0)]);
    assert!(mesh.normals[1].abs_diff_eq(Vec3::new(-0.5, 1.0, 0.0).normalize(), 1e-6), "{}", mesh.normals[1]);
}

#[test]
fn each_bad_value_is_reported_under_its_key() {
    for (key, value) in [
        ("joints.1.parent", "1"),
        ("joints.0.transform", "{ scale = inf }"),
        ("instances.0.joint", "2"),
        ("objects.0.deformation.joints.0", "2"),
        ("objects.0.deformation.influences", "[[0, 1]]"),
        ("objects.0.deformation.influences.1", "[1, 1]"),
        ("objects.0.deformation.influences.1", "[0, -1]"),
        ("objects.0.deformation.targets.0.vertices.0", "3"),
        ("objects.0.deformation.targets.0.positions", "[]"),
        ("objects.0.deformation.targets.0.normals.0", "[nan, 0, 0]"),
        ("objects.0.deformation.keyframes.1.weights", "[]"),
        ("objects.0.deformation.keyframes.1.frame", "0"),
    ] {
        let mut scene = parse(BENT);
        scene.set(&Key::parse(key).unwrap(), value).unwrap();
        assert_eq!(scene.validate().unwrap_err().key.to_string(), key);
    }
    let mut scene = parse(BENT);
    scene.joints.extend((1..MAX_JOINT_DEPTH as u32).map(|parent| Joint { parent: Some(parent), ..Joint::default() }));
    assert_eq!(scene.validate().unwrap_err().key.to_string(), format!("joints.{MAX_JOINT_DEPTH}.parent"));
}
