//! Which extensions are known.

use super::fault::{Notes, Result};
use super::json::Document;
use crate::text::quote;

const READ: &[&str] = &[
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_transform",
];
/// These say nothing about a picture.
const IDLE: &[&str] = &["KHR_xmp", "KHR_xmp_json_ld", "KHR_node_hoverability", "KHR_node_selectability"];

pub fn check(json: &Document, notes: &mut Notes) -> Result<()> {
    let unknown = |names: &[String]| {
        let is_unknown = |name: &&String| !READ.contains(&name.as_str()) && !IDLE.contains(&name.as_str());
        let names: Vec<String> = names.iter().filter(is_unknown).take(16).map(quote).collect();
        (!names.is_empty()).then(|| names.join(", "))
    };
    if let Some(names) = unknown(&json.extensions_required) {
        return Err(format!("/extensionsRequired: the model cannot be drawn without {names}, which is not supported"));
    }
    if let Some(names) = unknown(&json.extensions_used) {
        notes.add("/extensionsUsed", &format!("not supported, and ignored: {names}"));
    }
    Ok(())
}
