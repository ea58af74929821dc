//! What Mitsuba 0.4 to 0.6 has and version 3 lacks, and the plugins that we only come close to.

use etendue_import::{Loaded, load};
use etendue_scene::{Channel, Color, MaterialRef, Method, Model, Mutate, Scene, Texture, Wrap};
use glam::{DVec3, Vec3};

use crate::support::*;

fn try_old(body: &str) -> Result<Loaded, etendue_import::Error> {
    let folder = Folder::new();
    folder.write("a.pfm", b"Pf 1 1 -1\n\0\0\0\0");
    let sensor = if body.contains("<sensor") { "" } else { "<sensor type='perspective'/>" };
    load(&folder.write("old.xml", format!("<scene version='0.5.0'>{body}{sensor}</scene>")), &[])
}

fn old(body: &str) -> Loaded {
    try_old(body).unwrap_or_else(|error| panic!("{error}"))
}

/// Also the number of warnings that two such BSDFs give.
fn model(bsdf: &str) -> (Model, usize) {
    let mut loaded = old(&format!("<shape type='disk'>{bsdf}</shape>").repeat(2));
    let Some(MaterialRef::Inline(material)) = loaded.scene.objects.remove(0).material else { panic!("{bsdf}") };
    (material.model, loaded.warnings.len())
}

fn constant(texture: &Texture) -> [f32; 3] {
    let Texture::Constant(color) = texture else { panic!("{texture:?}") };
    color.0
}

fn inner(reference: &MaterialRef) -> &Model {
    let MaterialRef::Inline(material) = reference else { panic!("{reference:?}") };
    &material.model
}

#[test]
fn matte_models() {
    let fast = "<bsdf type='roughdiffuse'><boolean name='useFastApprox' value='true'/></bsdf>";
    let (Model::OrenNayar { sigma, .. }, 0) = model(fast) else { panic!() };
    assert_near(constant(&sigma), [8.1028; 3], 1e-3);
    assert_eq!(model("<bsdf type='roughdiffuse'/>").1, 1);
    let paper = Model::Translucent { reflectance: Texture::grey(0.0), transmittance: Texture::grey(0.5) };
    assert_eq!(model("<bsdf type='difftrans'/>"), (paper, 0));
}

#[test]
fn a_mixture_keeps_its_weights_unless_they_add_up_to_more_than_one() {
    fn albedo(model: &Model) -> f32 {
        match model {
            Model::Diffuse { color } => constant(color)[0],
            Model::Mix { first, second, weight } => {
                albedo(inner(first)) * (1.0 - constant(weight)[0]) + albedo(inner(second)) * constant(weight)[0]
            }
            other => panic!("{other:?}"),
        }
    }
    let parts = [1.0, 0.1, 0.01]
        .map(|grey| format!("<bsdf type='diffuse'><spectrum name='reflectance' value='{grey}'/></bsdf>"));
    let mixture = |weights| {
        format!("<bsdf type='mixturebsdf'><string name='weights' value='{weights}'/>{}</bsdf>", parts.concat())
    };
    for (weights, expected) in [("0.2, 0.3, 0.4", 0.234), ("0 0.5;0.5", 0.055), ("2, 1, 1", 0.5275), ("0, 0, 1", 0.01)]
    {
        assert_near([albedo(&model(&mixture(weights)).0)], [expected], 1e-6);
    }
    assert_refused(try_old(&format!("<shape type='disk'>{}</shape>", mixture("1, 1"))), &["`weights`"]);
}

/// Of diffuse light under an index of 1.5, 59.6% is reflected back inside, which Mitsuba's coating drops.
#[test]
fn a_coating_darkens_what_is_under_it() {
    let coating = |inside| {
        model(&format!(
            "<bsdf type='coating'><float name='intIOR' value='1.5'/><float name='extIOR' value='1'/>{inside}</bsdf>"
        ))
    };
    let (Model::Plastic { color, roughness: 0.0, .. }, 1) = coating("<bsdf type='diffuse'/>") else { panic!() };
    assert_near(constant(&color), [0.5 * 0.404; 3], 1e-3);
    let gold = "<bsdf type='conductor'><string name='material' value='Au'/></bsdf>";
    let (Model::Principled(varnished), 1) = coating(gold) else { panic!() };
    assert_near(constant(&varnished.color), [0.967, 0.802, 0.324], 1e-3);
    assert_near(constant(&varnished.clearcoat), [1.0; 3], 1e-5);
}

#[test]
fn principled_keeps_its_alphas_and_its_index() {
    let bsdf = "<bsdf type='principled'><float name='anisotropic' value='0.8333333'/><float name='roughness' value='0.4'/>
        <float name='specular' value='1.388889'/><float name='spec_trans' value='1'/><spectrum name='base_color' value='0.25'/></bsdf>";
    let (Model::Principled(found), 1) = model(bsdf) else { panic!() };
    let (across, anisotropy) = (constant(&found.roughness)[0].powi(2), constant(&found.anisotropy)[0]);
    let along = across + (1.0 - across) * anisotropy * anisotropy;
    assert_near([along, across, found.ior, constant(&found.color)[0]], [0.32, 0.08, 2.0, 0.5], 1e-4);

    let thin =
        "<bsdf type='principledthin'><float name='diff_trans' value='1'/><float name='spec_trans' value='0.2'/></bsdf>";
    let (Model::Mix { first, weight, .. }, 1) = model(thin) else { panic!() };
    assert!(matches!(inner(&first), Model::Principled(sheet) if sheet.thin));
    assert_near(constant(&weight), [0.4; 3], 1e-6);
}

#[test]
fn textures() {
    let color = |texture: &str| match model(&format!(
        "<bsdf type='diffuse'><texture name='reflectance' {texture}</texture></bsdf>"
    )) {
        (Model::Diffuse { color }, 0) => color,
        other => panic!("{other:?}"),
    };
    let Texture::Image(image) = color(
        "type='scale'><rgb name='scale' value='1 2 3'/><texture type='bitmap'>
        <string name='filename' value='a.pfm'/><float name='gamma' value='1'/><string name='channel' value='A'/>
        <string name='wrapModeV' value='clamp'/></texture>",
    ) else {
        panic!()
    };
    assert_eq!((image.scale, image.raw, image.channel), (Color([1.0, 2.0, 3.0]), true, Channel::A));
    assert_eq!((image.wrap, image.wrap_v), (Wrap::Repeat, Some(Wrap::Clamp)));
    for painted in ["type='vertexcolors'>", "type='mesh_attribute'><string name='name' value='vertex_color'/>"] {
        assert!(matches!(color(painted), Texture::VertexColor(_)));
    }
}

/// At the melting point of platinum, 2042 K, a black body defined the candela: 60 of them to a square centimetre.
#[test]
fn a_black_body_has_its_physical_luminance() {
    let lamp = "<shape type='disk'><emitter type='area'><blackbody name='radiance' temperature='2042K' scale='2'/></emitter></shape>";
    let radiance = Vec3::from(constant(old(lamp).scene.objects[0].emission.as_ref().unwrap()));
    assert_near([radiance.dot(Vec3::new(0.2127, 0.7152, 0.0722)) * 683.0 * 106.857 / 2.0], [6e5], 6e3);
}

#[test]
fn the_sky_is_up_in_each_version() {
    let axes = |scene: Scene| {
        let map = scene.environment.unwrap().transform.matrix();
        [DVec3::Y, DVec3::NEG_Z, DVec3::X].map(|up_north_east| map.transform_vector3(up_north_east))
    };
    assert_eq!(axes(old("<emitter type='sunsky'/>").scene), [DVec3::Y, DVec3::NEG_Z, DVec3::X]);
    assert_eq!(
        axes(Folder::new().mitsuba("<emitter type='sunsky'/>").unwrap().scene),
        [DVec3::Z, DVec3::X, DVec3::NEG_Y]
    );

    let aimed = "<emitter type='sunsky'><vector name='sun_direction' value='0, 0.6, 0.8'/></emitter>";
    let day = Folder::new().mitsuba(aimed).unwrap().scene.environment.unwrap().daylight.unwrap();
    assert_near(day.sun_direction.unwrap(), [-0.6, 0.8, 0.0], 1e-6);
}

#[test]
fn a_sun_and_a_sky_make_one_environment() {
    let sun = "<emitter type='sun'><float name='scale' value='3'/><float name='hour' value='9'/><float name='minute' value='30'/></emitter>";
    let sky = "<emitter type='sky'><float name='scale' value='2'/></emitter>";
    for (text, sky_scale) in [(sun.to_owned(), 0.0), (format!("{sun}{sky}"), 2.0), (format!("{sky}{sun}"), 2.0)] {
        let loaded = old(&text);
        let day = loaded.scene.environment.unwrap().daylight.unwrap();
        assert_eq!((day.sun_scale, day.sky_scale, day.time), (3.0, sky_scale, Some(9.5)));
        assert_eq!(loaded.warnings.len(), usize::from(sky_scale > 0.0));
    }
}

#[test]
fn integrators() {
    let kinds = [
        ("ptracer", Method::Light, 0),
        ("bdpt", Method::Bdpt, 0),
        ("pssmlt", Method::Mlt, 0),
        ("mlt", Method::Mlt, 1),
        ("erpt", Method::Mlt, 1),
        ("sppm", Method::Sppm, 0),
        ("ppm", Method::Sppm, 0),
        ("photonmapper", Method::Photon, 1),
    ];
    for (kind, method, warnings) in kinds {
        let loaded = old(&format!("<integrator type='{kind}'><integer name='maxDepth' value='6'/></integrator>"));
        let integrator = loaded.scene.integrator;
        assert_eq!((integrator.method, integrator.max_bounces, loaded.warnings.len()), (method, Some(5), warnings));
    }
    let one_way = "<integrator type='pssmlt'><boolean name='bidirectional' value='false'/></integrator>";
    assert_eq!(old(one_way).scene.integrator.mutate, Mutate::Path);
}

#[test]
fn a_whole_scene() {
    let folder = Folder::new();
    folder.write("a.obj", TRIANGLE);
    folder.write("a.pfm", b"Pf 1 1 -1\n\0\0\0\0");
    let scene = load(&folder.write("a.xml", include_str!("old.xml")), &[]).unwrap().scene;
    assert_eq!((scene.display.exposure, scene.sampler.spp), (-1.5, 9));
    // Its medium scatters, and the cube around that has no surface.
    assert_eq!((scene.integrator.method, scene.integrator.photons), (Method::Vcm, Some(5000)));
    assert_eq!(scene.objects[2].material, None);
}
