//! Finds the meshes, images and grids that a scene refers to.

use std::any::Any;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::{
    Asset, Grid, Image, Key, Light, Material, MaterialRef, Mesh, Model, Object, Place, Principled, Relief, Scene,
    Shape, Texture,
};

/// The data of an asset of any kind.
pub type SharedData = Arc<dyn Any + Send + Sync>;

/// One use of an asset.
#[derive(Debug)]
pub enum AssetMut<'a> {
    /// A mesh, with its index in its file.
    Mesh(&'a mut Asset<Mesh>, u32),
    /// An image.
    Image(&'a mut Asset<Image>),
    /// A grid of voxels.
    Grid(&'a mut Asset<Grid>),
}

impl AssetMut<'_> {
    /// Its file.
    pub fn path(&self) -> &Path {
        match self {
            Self::Mesh(asset, _) => &asset.path,
            Self::Image(asset) => &asset.path,
            Self::Grid(asset) => &asset.path,
        }
    }

    /// Its data, if that is loaded.
    pub fn data(&self) -> Option<SharedData> {
        Some(match self {
            Self::Mesh(asset, _) => asset.data.clone()?,
            Self::Image(asset) => asset.data.clone()?,
            Self::Grid(asset) => asset.data.clone()?,
        })
    }

    /// Gives it data in place of a file. Data of another kind leaves it unloaded.
    pub fn embed(&mut self, data: SharedData) {
        *self.path_mut() = PathBuf::new();
        match self {
            Self::Mesh(asset, _) => asset.data = data.downcast().ok(),
            Self::Image(asset) => asset.data = data.downcast().ok(),
            Self::Grid(asset) => asset.data = data.downcast().ok(),
        }
    }

    /// Its file, to change.
    pub fn path_mut(&mut self) -> &mut PathBuf {
        match self {
            Self::Mesh(asset, _) => &mut asset.path,
            Self::Image(asset) => &mut asset.path,
            Self::Grid(asset) => &mut asset.path,
        }
    }
}

impl Scene {
    /// Every use of an asset, with its key.
    pub fn assets_mut(&mut self) -> Vec<(Key, AssetMut<'_>)> {
        let mut uses = Vec::new();
        self.visit_assets(|place, asset| uses.push((place.key(), asset)));
        uses
    }

    /// Shows `visit` every use of an asset. Keys, which are most of the cost of a list, are made only on request.
    pub fn visit_assets<'a>(&'a mut self, mut visit: impl FnMut(&Place, AssetMut<'a>)) {
        let mut found = Found(&mut visit);
        for (name, material) in &mut self.materials {
            found.material(&Place::of("materials").join(name), material);
        }
        for (name, medium) in &mut self.media {
            for (field, volume) in [("density", &mut medium.density), ("albedo_map", &mut medium.albedo_map)] {
                let Some(volume) = volume else { continue };
                found.0(&Place::of("media").join(name).join(field).join("grid"), AssetMut::Grid(&mut volume.grid));
            }
        }
        found.objects(&Place::of("objects"), &mut self.objects);
        for (name, objects) in &mut self.groups {
            found.objects(&Place::of("groups").join(name), objects);
        }
        for (index, light) in self.lights.iter_mut().enumerate() {
            if let Light::Spot { texture: Some(texture), .. } = light {
                found.texture(&Place::of("lights").at(index), "texture", texture);
            }
        }
        if let Some(image) = self.environment.as_mut().and_then(|environment| environment.image.as_mut()) {
            found.0(&Place::of("environment").join("image"), AssetMut::Image(image));
        }
    }
}

struct Found<'a, 'v>(&'v mut dyn FnMut(&Place, AssetMut<'a>));

impl<'a> Found<'a, '_> {
    fn objects(&mut self, key: &Place, objects: &'a mut [Object]) {
        for (index, object) in objects.iter_mut().enumerate() {
            let key = key.at(index);
            if let Shape::Mesh { mesh, index, .. } = &mut object.shape {
                self.0(&key.join("mesh"), AssetMut::Mesh(mesh, *index));
            }
            if let Some(material) = &mut object.material {
                self.reference(&key, "material", material);
            }
            if let Some(emission) = &mut object.emission {
                self.texture(&key, "emission", emission);
            }
        }
    }

    fn reference(&mut self, owner: &Place, field: &str, reference: &'a mut MaterialRef) {
        if let MaterialRef::Inline(material) = reference {
            self.material(&owner.join(field), material);
        }
    }

    fn material(&mut self, key: &Place, material: &'a mut Material) {
        self.texture(key, "opacity", &mut material.opacity);
        self.relief(&key.join("relief"), material.relief.as_mut());
        let roughness = match &mut material.model {
            Model::Diffuse { color } | Model::Mirror { color } => return self.texture(key, "color", color),
            Model::OrenNayar { color, sigma } => {
                self.texture(key, "color", color);
                return self.texture(key, "sigma", sigma);
            }
            Model::Principled(principled) => return self.principled(key, principled),
            Model::Conductor { color, roughness, .. } => {
                self.texture(key, "color", color);
                roughness
            }
            Model::Dielectric { reflectance, transmittance, roughness, .. } => {
                self.texture(key, "reflectance", reflectance);
                self.texture(key, "transmittance", transmittance);
                roughness
            }
            Model::ThinDielectric { reflectance, transmittance, .. }
            | Model::Translucent { reflectance, transmittance } => {
                self.texture(key, "reflectance", reflectance);
                return self.texture(key, "transmittance", transmittance);
            }
            Model::Plastic { color, specular, .. } | Model::Phong { color, specular, .. } => {
                self.texture(key, "color", color);
                return self.texture(key, "specular", specular);
            }
            Model::Ward { color, specular, roughness, roughness_v } => {
                self.texture(key, "color", color);
                self.texture(key, "specular", specular);
                self.texture(key, "roughness", roughness);
                return roughness_v.iter_mut().for_each(|across| self.texture(key, "roughness_v", across));
            }
            Model::CookTorrance { color, specular, roughness } => {
                self.texture(key, "color", color);
                self.texture(key, "specular", specular);
                return self.texture(key, "roughness", roughness);
            }
            Model::Weighted { color, reflectance, transmittance, .. } => {
                self.texture(key, "color", color);
                self.texture(key, "reflectance", reflectance);
                return self.texture(key, "transmittance", transmittance);
            }
            Model::Mix { first, second, weight } => {
                self.reference(key, "first", first);
                self.reference(key, "second", second);
                return self.texture(key, "weight", weight);
            }
            Model::Sides { front, back } => {
                self.reference(key, "front", front);
                return self.reference(key, "back", back);
            }
        };
        self.texture(key, "roughness", &mut roughness.u);
        if let Some(v) = &mut roughness.v {
            self.texture(key, "roughness_v", v);
        }
    }

    fn principled(&mut self, key: &Place, model: &'a mut Principled) {
        let textures = [
            ("color", &mut model.color),
            ("metallic", &mut model.metallic),
            ("roughness", &mut model.roughness),
            ("specular", &mut model.specular),
            ("specular_color", &mut model.specular_color),
            ("transmission", &mut model.transmission),
            ("clearcoat", &mut model.clearcoat),
            ("clearcoat_roughness", &mut model.clearcoat_roughness),
            ("sheen_color", &mut model.sheen_color),
            ("sheen_roughness", &mut model.sheen_roughness),
            ("anisotropy", &mut model.anisotropy),
        ];
        let direction = model.anisotropy_direction.as_mut().map(|direction| ("anisotropy_direction", direction));
        textures.into_iter().chain(direction).for_each(|(field, texture)| self.texture(key, field, texture));
        self.relief(&key.join("clearcoat_relief"), model.clearcoat_relief.as_mut());
    }

    fn relief(&mut self, key: &Place, relief: Option<&'a mut Relief>) {
        match relief {
            Some(Relief::Bump { height, .. }) => self.texture(key, "height", height),
            Some(Relief::NormalMap { normals, .. }) => self.texture(key, "normals", normals),
            None => {}
        }
    }

    fn texture(&mut self, owner: &Place, field: &str, texture: &'a mut Texture) {
        match texture {
            Texture::Image(texture) => self.0(&owner.join(field).join("image"), AssetMut::Image(&mut texture.image)),
            other => {
                other.parts_mut().into_iter().for_each(|(name, part)| self.texture(&owner.join(field), name, part))
            }
        }
    }
}
