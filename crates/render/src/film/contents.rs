//! Hashes of what is in a scene.

use std::collections::{BTreeMap, HashMap};
use std::io::BufWriter;
use std::sync::Arc;

use bytemuck::cast_slice;
use etendue_scene::{Grid, Image, Mesh, Pixels, Scene, SharedData};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

/// A hash of each table that is not empty, with the data of its assets in place of their paths.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Contents(BTreeMap<String, String>);

impl Contents {
    pub fn of(scene: &Scene) -> Self {
        let mut bare = Scene {
            materials: scene.materials.clone(),
            media: scene.media.clone(),
            objects: scene.objects.clone(),
            groups: scene.groups.clone(),
            lights: scene.lights.clone(),
            environment: scene.environment.clone(),
            ..Scene::default()
        };
        name_assets_by_data(&mut bare);
        let contents = [
            ("atmosphere", hash_list(scene.atmosphere.as_slice())),
            ("materials", hash_list(&bare.materials.iter().collect::<Vec<_>>())),
            ("media", hash_list(&bare.media.iter().collect::<Vec<_>>())),
            ("objects", hash_list(&bare.objects)),
            ("groups", hash_list(&bare.groups.iter().collect::<Vec<_>>())),
            ("instances", hash_list(&scene.instances)),
            ("joints", hash_list(&scene.joints)),
            ("lights", hash_list(&bare.lights)),
            ("environment", hash_list(bare.environment.as_slice())),
        ];
        let contents = contents.into_iter().filter_map(|(name, hash)| Some((name.into(), format!("{:032x}", hash?))));
        Self(contents.collect())
    }
}

fn hash_list<T: Serialize + Sync>(entries: &[T]) -> Option<u128> {
    let hash = |chunk: &[T]| {
        let mut writer = BufWriter::new(Xxh3::new());
        serde_json::to_writer(&mut writer, chunk).expect("a scene has only text keys");
        writer.into_inner().map_or(0, |hasher| hasher.digest128())
    };
    let hashes: Vec<[u8; 16]> = entries.par_chunks(1 << 12).map(|chunk| hash(chunk).to_le_bytes()).collect();
    (!entries.is_empty()).then(|| hash_arrays(&[hashes.as_flattened()]))
}

/// A scene is then the same wherever its files lie.
fn name_assets_by_data(scene: &mut Scene) {
    let address = |data: &SharedData| Arc::as_ptr(data).cast::<()>() as usize;
    let mut assets = Vec::new();
    scene.visit_assets(|_, asset| assets.push(asset));
    let distinct: HashMap<_, _> =
        assets.iter().filter_map(|asset| asset.data()).map(|data| (address(&data), data)).collect();
    let hashes: HashMap<_, _> = distinct.par_iter().map(|(address, data)| (*address, hash_data(data))).collect();
    for asset in &mut assets {
        if let Some(data) = asset.data() {
            *asset.path_mut() = format!("{:032x}", hashes[&address(&data)]).into();
        }
    }
}

fn hash_data(data: &SharedData) -> u128 {
    if let Some(Mesh { positions, normals, uvs, ws, more_uvs, colors, triangles }) = data.downcast_ref() {
        let arrays = [
            cast_slice(positions),
            cast_slice(normals),
            cast_slice(uvs),
            cast_slice(ws),
            cast_slice(colors),
            cast_slice(triangles),
        ];
        hash_arrays(&arrays.into_iter().chain(more_uvs.iter().map(|uvs| cast_slice(uvs))).collect::<Vec<_>>())
    } else if let Some(Image { width, height, pixels }) = data.downcast_ref() {
        let bytes = match pixels {
            Pixels::U8(pixels) => cast_slice(pixels),
            Pixels::U16(pixels) => cast_slice(pixels),
            Pixels::F32(pixels) => cast_slice(pixels),
        };
        hash_arrays(&[cast_slice(&[*width, *height]), bytes])
    } else {
        let Grid { size, channels, values } = data.downcast_ref().expect("an asset is a mesh, an image or a grid");
        hash_arrays(&[cast_slice(size), &channels.to_le_bytes(), cast_slice(values)])
    }
}

fn hash_arrays(arrays: &[&[u8]]) -> u128 {
    let mut hasher = Xxh3::new();
    for array in arrays {
        hasher.update(&(array.len() as u64).to_le_bytes());
        hasher.update(array);
    }
    hasher.digest128()
}
