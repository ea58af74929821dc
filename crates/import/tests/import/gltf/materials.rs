use etendue_scene::{Channel, Color, ImageTexture, Material, Pixels, Principled, Relief, Texture, VertexColor, Wrap};
use glam::Vec2;

use super::*;
use crate::support::{assert_near, mesh_of};

const BASE: &str = "/materials/0/pbrMetallicRoughness";
const CLEAR: [u8; 4] = [200, 100, 50, 10];

fn principled(scene: &Scene) -> &Principled {
    let etendue_scene::Model::Principled(model) = &scene.materials["paint"].model else { panic!() };
    model
}

fn image(texture: &Texture) -> &ImageTexture {
    let Texture::Image(image) = texture else { panic!("{texture:?} is no image") };
    image
}

#[test]
fn the_default_material_is_rough_white_metal() {
    let scene = Model::triangle().set(&format!("{PRIMITIVE}/material"), Value::Null).scene_despite("backs");
    let [color, metallic, roughness] = [1.0; 3].map(Texture::grey);
    let model = Principled {
        color,
        metallic,
        roughness,
        thin: true,
        sheen_roughness: Texture::grey(0.0),
        ..Principled::default()
    };
    assert_eq!(scene.materials["default"], Material::from(etendue_scene::Model::from(model)));
}

#[test]
fn each_texture_is_read_by_its_channel_and_encoding() {
    let mut model = Model::triangle();
    let map = json!({ "index": model.texture(&[CLEAR]) });
    model.set(
        BASE,
        json!({
            "baseColorFactor": [0.1, 0.1, 0.1, 0.2], "baseColorTexture": map,
            "metallicFactor": 0.3, "roughnessFactor": 0.4, "metallicRoughnessTexture": map,
        }),
    );
    model.set("/materials/0/alphaMode", "BLEND").set("/materials/0/normalTexture", json!({ "index": 0, "scale": 2 }));
    model.set("/materials/0/emissiveFactor", json!([0.5, 0.5, 0.5])).set("/materials/0/emissiveTexture", map.clone());
    model.set("/materials/0/extensions", json!({
        "KHR_materials_emissive_strength": { "emissiveStrength": 8 },
        "KHR_materials_ior": { "ior": 1.33 },
        "KHR_materials_transmission": { "transmissionFactor": 0.5, "transmissionTexture": map },
        "KHR_materials_volume": { "thicknessFactor": 1, "attenuationDistance": 3, "attenuationColor": [1, 0.5, 0] },
        "KHR_materials_specular": {
            "specularFactor": 0.6, "specularTexture": map, "specularColorFactor": [7, 7, 7], "specularColorTexture": map,
        },
        "KHR_materials_clearcoat": {
            "clearcoatFactor": 0.8, "clearcoatTexture": map, "clearcoatNormalTexture": map,
            "clearcoatRoughnessFactor": 0.9, "clearcoatRoughnessTexture": map,
        },
        "KHR_materials_sheen": {
            "sheenColorFactor": [0.15, 0.15, 0.15], "sheenColorTexture": map,
            "sheenRoughnessFactor": 0.25, "sheenRoughnessTexture": map,
        },
        "KHR_materials_anisotropy": { "anisotropyStrength": 0.35, "anisotropyRotation": 1, "anisotropyTexture": map },
    }));
    let scene = model.scene_despite("tangents");
    let (material, found) = (&scene.materials["paint"], principled(&scene));
    let Some(Relief::NormalMap { normals, strength: 2.0, .. }) = &material.relief else { panic!() };
    let Some(Relief::NormalMap { normals: coat, strength: 1.0, .. }) = &found.clearcoat_relief else { panic!() };
    let Some(Texture::Product(emission)) = &scene.objects[0].emission else { panic!() };
    assert_eq!(emission.second, material.opacity);
    for (texture, factor, channel, raw) in [
        (&found.color, 0.1, Channel::Rgb, false),
        (&material.opacity, 0.2, Channel::A, true),
        (&found.metallic, 0.3, Channel::B, true),
        (&found.roughness, 0.4, Channel::G, true),
        (&found.transmission, 0.5, Channel::R, true),
        (&found.specular, 0.6, Channel::A, true),
        (&found.specular_color, 7.0, Channel::Rgb, false),
        (&found.clearcoat, 0.8, Channel::R, true),
        (&found.clearcoat_roughness, 0.9, Channel::G, true),
        (&found.sheen_color, 0.15, Channel::Rgb, false),
        (&found.sheen_roughness, 0.25, Channel::A, true),
        (&found.anisotropy, 0.35, Channel::B, true),
        (found.anisotropy_direction.as_ref().unwrap(), 1.0, Channel::Rgb, true),
        (&emission.first, 4.0, Channel::Rgb, false),
        (normals, 1.0, Channel::Rgb, true),
        (coat, 1.0, Channel::Rgb, true),
    ] {
        let image = image(texture);
        assert_eq!((image.scale, image.channel, image.raw), (Color::grey(factor), channel, raw));
        assert_eq!(image.image.data.as_ref().unwrap().pixels, Pixels::U8(vec![CLEAR]));
    }
    assert_eq!((found.ior, found.thin, found.tint, found.tint_distance), (1.33, false, Color([1.0, 0.5, 0.0]), 3.0));
    assert_near([found.anisotropy_rotation], [57.2958], 1e-3);
    assert!(scene.objects[0].two_sided_emission && scene.environment.is_none());
}

#[test]
fn alpha_modes() {
    let mut model = Model::triangle();
    let opacity = |model: &Model| model.scene().materials["paint"].opacity.clone();
    let (solid, clear) = (model.texture(&[[9, 9, 9, 255]]), model.texture(&[CLEAR]));
    model.set(BASE, json!({ "baseColorFactor": [1, 1, 1, 0.4], "baseColorTexture": { "index": solid } }));
    assert_eq!(opacity(&model), Texture::grey(1.0));
    assert_eq!(opacity(model.set("/materials/0/alphaMode", "BLEND")), Texture::grey(0.4));
    assert_eq!(opacity(model.set("/materials/0/alphaMode", "MASK")), Texture::grey(0.0));
    assert_eq!(opacity(model.set("/materials/0/alphaCutoff", 0.4)), Texture::grey(1.0));
    let Texture::Threshold(mask) = opacity(model.set(&format!("{BASE}/baseColorTexture/index"), clear)) else {
        panic!()
    };
    assert_eq!((mask.level, image(&mask.texture).scale), (0.4, Color::grey(0.4)));
}

#[test]
fn a_texture_has_its_set_of_uvs_its_sampler_and_its_transform() {
    let mut model = Model::triangle();
    for set in 0..3 {
        model.attribute(&format!("TEXCOORD_{set}"), "VEC2", &[set as f32; 6]);
    }
    model.texture(&[CLEAR]);
    model
        .set("/samplers", json!([{ "magFilter": 9728, "wrapS": 33071, "wrapT": 33648 }]))
        .set("/textures/0/sampler", 0);
    let transform =
        json!({ "offset": [0, 1], "rotation": std::f32::consts::FRAC_PI_2, "scale": [0.5, 0.25], "texCoord": 2 });
    model.set(
        BASE,
        json!({
            "baseColorTexture": { "index": 0, "extensions": { "KHR_texture_transform": transform } },
            "metallicRoughnessTexture": { "index": 0, "texCoord": 1 },
        }),
    );
    let scene = model.scene();
    let (mesh, color) = (mesh_of(&scene.objects[0]), image(&principled(&scene).color));
    let sets: Vec<_> = [&mesh.uvs].into_iter().chain(&mesh.more_uvs).map(|set| set[0].x).collect();
    assert_eq!([color, image(&principled(&scene).metallic)].map(|image| sets[image.uv_set as usize]), [2.0, 1.0]);
    assert_eq!((color.interpolate, color.wrap, color.wrap_v), (false, Wrap::Clamp, Some(Wrap::Mirror)));
    // As in the extension's example, the lower left part is shown, and u leads up the picture.
    assert_near(color.uv_transform.transform_point2(Vec2::Y), [0.0, 0.0], 1e-6);
    assert_near(color.uv_transform.transform_point2(Vec2::X), [0.25, 0.5], 1e-6);
}

#[test]
fn specular_and_glossiness() {
    let old =
        json!({ "diffuseFactor": [0.2, 0.2, 0.2, 1], "specularFactor": [0.04, 0.5, 1], "glossinessFactor": 0.75 });
    let scene = Model::triangle().set("/materials/0/extensions/KHR_materials_pbrSpecularGlossiness", old).scene();
    let found = principled(&scene);
    assert_eq!([&found.color, &found.metallic, &found.roughness], [0.2, 0.0, 0.25].map(Texture::grey).each_ref());
    let Texture::Constant(Color(tint)) = found.specular_color else { panic!() };
    assert_near(tint.map(|tint| tint * ((found.ior - 1.0) / (found.ior + 1.0)).powi(2)), [0.04, 0.5, 1.0], 1e-6);
}

#[test]
fn unlit_vertex_colours_are_emitted_and_leave_the_studio_on() {
    let mut model = Model::triangle();
    model.attribute("COLOR_0", "VEC4", &[0.5_f32; 12]);
    let scene = model.set("/materials/0/extensions/KHR_materials_unlit", json!({})).scene_despite("unlit");
    assert_eq!(scene.objects[0].emission, Some(Texture::VertexColor(VertexColor { channel: Channel::Rgb })));
    assert_eq!(scene.materials["paint"].model, etendue_scene::Model::Diffuse { color: Texture::grey(0.0) });
    assert!(scene.environment.is_some());
}

#[test]
fn a_few_glowing_pixels_are_no_lamp() {
    for (lit, is_lamp) in [(1, false), (5, true)] {
        let mut model = Model::triangle();
        model.texture(&(0..20).map(|x| if x < lit { [255; 4] } else { [2, 2, 2, 255] }).collect::<Vec<_>>());
        model.set("/materials/0/emissiveFactor", json!([1, 1, 1])).set("/materials/0/emissiveTexture/index", 0);
        assert_eq!(model.scene().environment.is_none(), is_lamp);
    }
}

#[test]
fn a_glowing_label_lights_no_model_unless_it_is_brighter_than_white() {
    let mut model = Model::triangle();
    model.texture(&[[255; 4]]);
    model.set("/materials/0/emissiveFactor", json!([1, 1, 1])).set("/materials/0/emissiveTexture/index", 0);
    let plain = model.push("materials", json!({ "doubleSided": true }));
    let mesh = model.push("meshes", json!({ "primitives": [{ "attributes": { "POSITION": 0 }, "material": plain }] }));
    model.push("nodes", json!({ "mesh": mesh }));
    assert!(model.scene().environment.is_some());
    model.set("/materials/0/extensions/KHR_materials_emissive_strength/emissiveStrength", 2);
    assert!(model.scene().environment.is_none());
}

#[test]
fn webp_is_preferred_and_a_variant_leaves_the_default() {
    let mut model = Model::triangle();
    model.texture(&[[0; 4]]);
    let view = model.view(&picture(&[CLEAR], ImageFormat::WebP));
    let webp = model.push("images", json!({ "bufferView": view }));
    model.set("/textures/0/extensions/EXT_texture_webp/source", webp).set(&format!("{BASE}/baseColorTexture/index"), 0);
    let mappings = json!([{ "material": model.push("materials", json!({})), "variants": [0] }]);
    model.set(&format!("{PRIMITIVE}/extensions/KHR_materials_variants/mappings"), mappings);
    let scene = model.set("/extensionsRequired", json!(["EXT_texture_webp", "KHR_materials_variants"])).scene();
    assert_eq!(image(&principled(&scene).color).image.data.as_ref().unwrap().pixels, Pixels::U8(vec![CLEAR]));
}

#[test]
fn materials_of_one_name_stay_apart() {
    let mut model = Model::triangle();
    model.push("materials", json!({ "name": "paint", "doubleSided": true, "alphaMode": "BLEND" }));
    model.set("/meshes/0/primitives", json!([0, 1].map(|n| json!({ "attributes": { "POSITION": 0 }, "material": n }))));
    let scene = model.scene();
    assert!(scene.materials.len() == 2 && scene.objects[0].material != scene.objects[1].material);
}
