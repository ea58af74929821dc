use etendue_import::load;
use etendue_scene::{Film, Filter, Method, Model, SamplePattern, Texture};

use crate::support::*;

#[test]
fn parameters_includes_paths_and_references_work_together() {
    let folder = Folder::new();
    folder.write("meshes/$a.obj", TRIANGLE);
    folder
        .write("parts/paint.xml", "<bsdf type='diffuse' id='paint'><float name='reflectance' value='0.$res'/></bsdf>");
    folder.write(
        "parts/old.xml",
        "<scene version='0.5.0'><default name='res' value='9'/><include filename='paint.xml'/><path value='../meshes'/>
         <integrator type='path'><integer name='maxDepth' value='$res'/><boolean name='hideEmitters' value='TRUE'/></integrator></scene>",
    );
    let scene = folder.scene(
        r"<default name='res' value='4'/><default name='resx' value='2$res'/>
        <shape type='obj'><string name='filename' value='\$a.obj'/><ref id='other'/></shape>
        <include filename='parts\OLD.xml'/><alias id='paint' as='other'/>
        <sensor type='perspective'><film type='hdrfilm'>
            <integer name='width' value='$resx'/><integer name='height' value='$res'/>
            <rfilter type='gaussian'><float name='stddev' value='0.25'/></rfilter>
        </film></sensor>",
    );
    assert_eq!(
        scene.film,
        Film { width: 24, height: 4, filter: Filter::Gaussian, filter_radius: Some(1.0), ..Film::default() }
    );
    assert_eq!((scene.integrator.max_bounces, scene.integrator.hide_emitters, scene.sampler.spp), (Some(3), true, 4));
    assert_eq!(scene.materials["paint"].model, Model::Diffuse { color: Texture::grey(0.4) });
}

#[test]
fn depth_counts_one_more_than_bounces() {
    let depth = |n| format!("<integrator type='path'><integer name='max_depth' value='{n}'/></integrator>");
    for (text, bounces) in [(depth(-1), None), (depth(1), Some(0)), ("<integrator type='direct'/>".into(), Some(1))] {
        assert_eq!(Folder::new().scene(&text).integrator.max_bounces, bounces);
    }
}

#[test]
fn what_would_give_a_wrong_picture_is_an_error_at_its_line() {
    for (before, culprit, after, cause) in [
        ("", "<shape type='hair'/>", "", "the shape `hair` is not supported"),
        ("", "<emitter type='projector'/>", "", "`projector` is not supported"),
        ("", "<sensor type='spherical'/>", "", "`spherical` is not supported"),
        ("<shape type='disk'>", "<bsdf type='irawan'/>", "</shape>", "`irawan` is not supported"),
        ("<shape type='disk'>", "<bsdf type='difuse'/>", "</shape>", "did you mean `diffuse`?"),
        ("<shape type='disk'>", "<subsurface type='dipole'/>", "</shape>", "`dipole` is not supported"),
        ("<shape type='disk'>", "<ref id='nothing'/>", "</shape>", "nothing has the id `nothing`"),
        ("<shape type='sphere'>", "<float name='radius' value='1,5'/>", "</shape>", "a point for decimals"),
        ("<shape type='sphere'>", "<string name='radius' value='big'/>", "</shape>", "must be a <float>"),
        ("<shape type='sphere'>", "<float name='radius' value='$size'/>", "</shape>", "`$size` has no <default>"),
        ("<shape type='obj'>", "<string name='filename' value='absent.obj'/>", "</shape>", "absent.obj"),
        ("<shape type='disk' id='a'/>", "<shape type='disk' id='a'/>", "", "already used at"),
        ("<emitter type='constant'/>", "<emitter type='constant'/>", "", "one environment"),
        (
            "",
            "<bsdf type='mask' id='a'><ref id='a'/></bsdf>",
            "<shape type='disk'><ref id='a'/></shape>",
            "contains itself",
        ),
        ("", "<sensor type='perspective'><float name='fov' value='200'/></sensor>", "", "camera.fov"),
        ("", "<shape typ='disk'/>", "", "did you mean `type`?"),
        ("", "<shape type='disk'></bsdf>", "", "bad XML"),
    ] {
        let result = Folder::new().mitsuba(&format!("{before}\r\n{culprit}\n{after}"));
        assert_refused(result, &["scene.xml:2: ", cause]);
    }
}

#[test]
fn stand_ins_and_unread_properties_are_told_once_with_their_lines() {
    let disk = "<shape type='disk'><float name='radios' value='1'/></shape>";
    let text = format!(
        "<integrator type='vpl'/>\n<sensor type='perspective'><sampler type='multijitter'/>\n\
         <film type='hdrfilm'><integer name='crop_width' value='5'/>\n<rfilter type='mitchell'/></film></sensor>\n{disk}\n{disk}"
    );
    let etendue_import::Loaded { scene, warnings, .. } = Folder::new().mitsuba(&text).unwrap();
    assert_eq!(scene.film.crop, Some([0, 0, 5, 576]));
    let expected = [(1, "`vpl`"), (4, "`mitchell`"), (2, "`multijitter`"), (5, "`radios`")];
    assert_eq!(warnings.len(), expected.len(), "{warnings:?}");
    for (warning, (line, word)) in warnings.iter().zip(expected) {
        assert!(warning.contains(&format!("scene.xml:{line}: ")) && warning.contains(word), "{warning}");
    }
}

#[test]
fn documents_that_would_never_end_are_refused() {
    let folder = Folder::new();
    let include = |name: &str| format!("<include filename='{name}.xml'/>");
    folder.write("b.xml", format!("<scene>\n{}</scene>", include("./SCENE")));
    assert_refused(folder.mitsuba(&include("b")), &["b.xml:2: ", "loop"]);

    folder.write("0.xml", "<scene/>");
    for level in 1..=20 {
        folder
            .write(&format!("{level}.xml"), format!("<scene>{}</scene>", include(&(level - 1).to_string()).repeat(9)));
    }
    assert_refused(folder.mitsuba(&include("12")), &["repeated includes"]);
    assert_refused(folder.mitsuba(&include("20")), &["15 deep"]);

    let chain = |link: fn(usize) -> String| (0..90).map(link).collect::<String>();
    let doubling = chain(|n| format!("<default name='p{}_' value='$p{n}_$p{n}_'/>", n + 1));
    assert_refused(folder.mitsuba(&format!("<default name='p0_' value='x'/>{doubling}")), &["parameters add more"]);
    let blends = chain(|n| format!("<bsdf type='blendbsdf' id='m{}'><ref id='m{n}'/><ref id='m{n}'/></bsdf>", n + 1));
    let using = |id| format!("<bsdf type='diffuse' id='m0'/>{blends}<shape type='disk'><ref id='{id}'/></shape>");
    assert_refused(folder.mitsuba(&using("m40")), &["more than 64 materials"]);
    assert_refused(folder.mitsuba(&using("m90")), &["more than 64 plugins"]);
    assert_refused(folder.mitsuba(&"<a b='/>'><!-- </a> -->".repeat(100_000)), &["more than 64 elements"]);
}

#[test]
fn space_before_the_declaration_is_allowed_and_counted() {
    let text = "\u{feff}\n\n<?xml version='1.0'?>\n<scene version='3.0.0'>\n<shape type='hair'/></scene>";
    assert_refused(load(&Folder::new().write("a.XML", text), &[]), &["a.XML:5: ", "`hair`"]);
}

#[test]
fn integrators_and_samplers_that_we_have_are_kept() {
    let scene = |kind| {
        Folder::new().scene(&format!(
            "<integrator type='{kind}'/><sensor type='perspective'><sampler type='stratified'/></sensor>"
        ))
    };
    let (direct, depth) = (scene("direct"), scene("depth").integrator);
    assert_eq!((direct.integrator.method, direct.integrator.max_bounces), (Method::Direct, Some(1)));
    assert_eq!((depth.method, depth.distance), (Method::Depth, Some(1.0)));
    assert_eq!(direct.sampler.pattern, SamplePattern::Stratified);
}
