//! Chooses the scattering model that an MTL material stands for.

use etendue_scene::{Color, Distribution, Model, Principled, Roughness, Texture};

use super::mtl::Entry;
use super::translator::Translator;

const BLACK: Texture = Texture::grey(0.0);
const WHITE: Texture = Texture::grey(1.0);

/// For faces without a material: satin plastic, whose highlights show their shape.
pub fn standard(painted: Option<Texture>) -> Model {
    let color = painted.unwrap_or(Texture::grey(0.6));
    Principled { color, roughness: Texture::grey(0.4), ..Principled::default() }.into()
}

/// The model, and what is left of the dissolve for the opacity. `painted` gives the colours of the vertices.
pub fn model(translator: &mut Translator<'_>, entry: &Entry, painted: Option<Texture>) -> (Model, f32) {
    let color = match (translator.color(entry, "kd"), painted.filter(|_| !entry.maps.contains_key("kd"))) {
        (Some(color), Some(painted)) => color.times(painted),
        (color, painted) => color.or(painted).unwrap_or(Texture::grey(0.8)),
    };
    // Some exporters write `Tr 1` for an opaque material.
    let from_transparency = entry.number("tr").filter(|&share| share < 1.0).map(|share| 1.0 - share);
    let dissolve = entry.number("d").or(from_transparency).unwrap_or(1.0).min(1.0);
    if entry.is_blenders || ["pr", "pm", "ps", "pc"].iter().any(|keyword| entry.has(keyword)) {
        return (physical(translator, entry, color).into(), dissolve);
    }
    match glass(translator, entry, &color, dissolve) {
        Some(glass) => (glass, 1.0),
        None => (classic(translator, entry, color), dissolve),
    }
}

/// The terms of the PBR extension, and the Principled BSDF as Blender's exporter spreads it over the classic ones.
fn physical(translator: &Translator<'_>, entry: &Entry, color: Texture) -> Principled {
    let share = |keyword| translator.share(entry, keyword);
    let mut material =
        Principled { color, ior: entry.number("ni").filter(|&ior| ior > 1.0).unwrap_or(1.5), ..Principled::default() };
    if entry.is_blenders {
        let roughness = entry.number("ns").map(|exponent| Texture::grey(1.0 - (exponent / 1000.0).min(1.0).sqrt()));
        material.roughness = translator.numbers(entry, "ns").or(roughness).unwrap_or(material.roughness);
        let is_metal = matches!(entry.number("illum"), Some(3.0 | 6.0));
        let metallic = entry.number("ka").filter(|_| is_metal).map(|share| Texture::grey(share.min(1.0)));
        material.metallic = translator.numbers(entry, "refl").or(metallic).unwrap_or(BLACK);
        material.specular_color = share("ks").map_or(WHITE, |level| level.scaled(2.0));
        material.transmission = share("tf").filter(|_| entry.has("pr")).unwrap_or(BLACK);
    } else {
        material.roughness = highlight_roughness(translator, entry);
        if matches!(entry.number("illum"), Some(6.0 | 7.0)) {
            material.transmission = WHITE;
        }
    }
    Principled {
        roughness: share("pr").unwrap_or(material.roughness),
        metallic: share("pm").unwrap_or(material.metallic),
        sheen_color: share("ps").unwrap_or(BLACK),
        clearcoat: share("pc").unwrap_or(BLACK),
        clearcoat_roughness: share("pcr").unwrap_or(BLACK),
        anisotropy: share("aniso").unwrap_or(BLACK),
        anisotropy_rotation: 360.0 * entry.number("anisor").unwrap_or(0.0).fract(),
        ..material
    }
}

/// Exporters disagree on whether `Tf` is what passes or what is held back, and Maya gives every material `illum 4`.
fn glass(translator: &mut Translator<'_>, entry: &Entry, color: &Texture, dissolve: f32) -> Option<Model> {
    let (filter, ior) =
        (entry.color("tf").filter(|&filter| brightest(filter) > 0.0), entry.number("ni").unwrap_or(1.5));
    let (model, message) = match entry.number("illum")? {
        6.0 | 7.0 if ior > 1.0 => {
            let transmittance =
                filter.map_or(WHITE, |filter| Texture::Constant(Color(filter.0.map(|own| own / brightest(filter)))));
            let roughness = Roughness { u: BLACK, v: None, distribution: Distribution::Ggx };
            let model = Model::Dielectric {
                ior,
                reflectance: WHITE,
                transmittance,
                tint: Color::grey(1.0),
                tint_distance: 1.0,
                roughness,
            };
            (model, "`illum` 6 and 7 are drawn as smooth glass, with the hue of `Tf` but not its brightness")
        }
        4.0 | 6.0 | 7.0 | 9.0 if !entry.maps.contains_key("d") => {
            let held_back =
                if dissolve < 1.0 { dissolve } else { filter.map(brightest).filter(|&share| share < 1.0)? };
            let transmission = Texture::grey(1.0 - held_back);
            let color = Texture::mix(color.clone(), WHITE, transmission.clone());
            let pane = Principled { color, transmission, thin: true, roughness: BLACK, ..Principled::default() };
            (pane.into(), "a transparent material with a glass `illum` is drawn as a thin pane")
        }
        _ => return None,
    };
    translator.warnings.add(&entry.location, message);
    Some(model)
}

fn classic(translator: &mut Translator<'_>, entry: &Entry, color: Texture) -> Model {
    let illum = entry.number("illum").unwrap_or(2.0);
    let Some(specular) = translator.color(entry, "ks").filter(|specular| *specular != BLACK && illum >= 2.0) else {
        return Model::Diffuse { color };
    };
    // A picture may reach 1.
    let [diffuse, glossy] = ["kd", "ks"].map(|keyword| match entry.color(keyword).map(brightest) {
        Some(0.0) if entry.maps.contains_key(keyword) => 1.0,
        peak => peak.unwrap_or(1.0),
    });
    let is_plausible = diffuse + glossy <= 1.001 || glossy >= 4.0 * diffuse;
    let exponent = entry.number("ns").filter(|&exponent| exponent >= 2.0 && !entry.maps.contains_key("ns"));
    match exponent {
        _ if is_plausible && matches!(illum, 3.0 | 5.0 | 8.0) => {
            let total = (diffuse + glossy).max(1.0) * (1.0 + f32::EPSILON);
            Model::Weighted {
                diffuse: diffuse / total,
                mirror: glossy / total,
                refraction: 0.0,
                color: color.scaled(diffuse.max(1e-6).recip()),
                reflectance: specular.scaled(glossy.max(1e-6).recip()),
                transmittance: WHITE,
                ior: 1.5,
                tint: Color::grey(1.0),
                tint_distance: 1.0,
            }
        }
        Some(exponent) if is_plausible => Model::Phong { color, specular, exponent },
        _ => {
            let message = "a highlight that Phong's model cannot hold without gaining energy or losing colour is drawn as a plastic's";
            translator.warnings.add(&entry.location, message);
            let roughness = highlight_roughness(translator, entry);
            Principled { color, roughness, specular_color: specular.scaled(2.0), ..Principled::default() }.into()
        }
    }
}

/// The roughness of a highlight as wide as Blinn's (Walter et al. 2007, section 5.2). `map_Ns` is white where glossy.
fn highlight_roughness(translator: &Translator<'_>, entry: &Entry) -> Texture {
    let roughness = Texture::grey(entry.number("ns").map_or(0.5, |exponent| (2.0 / (exponent + 2.0)).powf(0.25)));
    translator.numbers(entry, "ns").map_or(roughness.clone(), |gloss| Texture::mix(WHITE, roughness, gloss))
}

fn brightest(color: Color) -> f32 {
    color.0.into_iter().fold(0.0, f32::max)
}
