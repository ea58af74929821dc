//! Reading a texture, with the loads from memory in loops of their own so that many are under way at once.

use super::stage;
use crate::bsdf::Input;
use crate::math::Rgb;
use crate::texture::{Encoding, SolidPoint, Source, TexturePoint};
use crate::wave::scratch::{COLOR, FOOTPRINT, IMAGE, INDEX, PART, PRIMITIVE, SOLID, SURFACE, TEXELS, TEXTURE};
use crate::wave::{Group, Lane};
use crate::{NONE, SceneView};

/// Sets `TEXTURE` to that of one of the inputs of `PART`, and `COLOR` to its colour at `SURFACE`.
#[inline(always)]
pub fn read_input(scene: &SceneView, group: &mut impl Group, input: Input) {
    group.run(Resolve(input));
    if scene.features.images {
        group.fetch(&scene.textures.images, INDEX, IMAGE);
        group.run(Locate);
        group.run(ReadBytes);
        group.run(BlendBytes);
        if scene.features.float_images {
            group.run(BlendFloats);
        }
    }
}

/// Where textures are read at the hit.
#[inline(always)]
pub fn point(scene: &SceneView, lane: &Lane) -> TexturePoint {
    let solid = if scene.features.solid_textures { lane.get(SOLID) } else { SolidPoint::UNUSED };
    TexturePoint { uv: lane.get(SURFACE).uv, solid }
}

stage!(
    /// Sets `SOLID` from `PRIMITIVE` and from `SURFACE`, while that is in the space of its instance.
    pub fn LocateSolid(scene: &SceneView, lane: &mut Lane) {
        lane.set(SOLID, scene.texture_point(&lane.get(PRIMITIVE), &lane.get(SURFACE)).solid);
    }
);

stage!(
    fn Resolve(scene: &SceneView, lane: &mut Lane, input: Input) {
        let texture = scene.parts.at(lane.get(PART)).inputs[input as usize];
        let (image, color) = match scene.textures.resolve(texture, point(scene, lane)) {
            Source::Color(color) | Source::Palette(color, _) => (NONE, color),
            Source::Image(image) => (image, Rgb::BLACK),
        };
        lane.set(TEXTURE, texture);
        lane.set(INDEX, image);
        lane.set(COLOR, color);
    }
);

stage!(
    fn Locate(_: &SceneView, lane: &mut Lane) {
        lane.set(FOOTPRINT, lane.get(IMAGE).footprint(lane.get(SURFACE).uv));
    }
);

stage!(
    fn ReadBytes(scene: &SceneView, lane: &mut Lane) {
        lane.set(TEXELS, lane.get(FOOTPRINT).bytes(&scene.textures));
    }
);

stage!(
    fn BlendBytes(_: &SceneView, lane: &mut Lane) {
        let image = lane.get(IMAGE);
        if lane.get(INDEX) != NONE {
            lane.set(COLOR, lane.get(FOOTPRINT).blend(image.decode(lane.get(TEXELS))) * image.scale);
        }
    }
);

stage!(
    fn BlendFloats(scene: &SceneView, lane: &mut Lane) {
        let (image, footprint) = (lane.get(IMAGE), lane.get(FOOTPRINT));
        if (lane.get(INDEX) != NONE) & (image.image.encoding == Encoding::FLOATS) {
            lane.set(COLOR, footprint.blend(footprint.floats(&scene.textures)) * image.scale);
        }
    }
);
