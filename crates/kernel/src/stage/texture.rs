//! Reading a texture, with the loads from memory in loops of their own so that many are under way at once.

use super::stage;
use crate::bsdf::Input;
use crate::math::Rgb;
use crate::texture::{Encoding, SolidPoint, Source, TexturePoint, VertexPoint};
use crate::wave::scratch::{
    BETWEEN, COLOR, FOOTPRINT, IMAGE, IMAGE_UV, INDEX, PART, PRIMITIVE, SOLID, SURFACE, TEXELS, TEXTURE,
};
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
        if scene.features.image_channels {
            group.run(PickChannel);
        }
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
    let between = if scene.features.vertex_textures { lane.get(BETWEEN) } else { VertexPoint::UNUSED };
    TexturePoint { uv: lane.get(SURFACE).uv, solid, between }
}

stage!(
    /// Sets `SOLID` from `PRIMITIVE` and from `SURFACE`, while that is in the space of its instance.
    pub fn LocateSolid(scene: &SceneView, lane: &mut Lane) {
        lane.set(SOLID, scene.texture_point(&lane.get(PRIMITIVE), &lane.get(SURFACE)).solid);
    }
);

stage!(
    /// Sets `BETWEEN` likewise.
    pub fn LocateVertices(scene: &SceneView, lane: &mut Lane) {
        lane.set(BETWEEN, scene.vertex_point(&lane.get(PRIMITIVE), &lane.get(SURFACE)));
    }
);

stage!(
    fn Resolve(scene: &SceneView, lane: &mut Lane, input: Input) {
        let texture = scene.parts.at(lane.get(PART)).inputs[input as usize];
        let uv = lane.get(SURFACE).uv;
        // A part without this texture must not pay for the last one of the table.
        let source = if texture == NONE {
            Source::Color(Rgb::BLACK)
        } else {
            scene.textures.resolve(texture, point(scene, lane))
        };
        let (image, uv, color) = match source {
            Source::Color(color) | Source::Palette(color, _) => (NONE, uv, color),
            Source::Formula(formula) => (NONE, uv, formula.color(&scene.textures, &point(scene, lane))),
            Source::Image(image, uv) => (image, uv, Rgb::BLACK),
        };
        lane.set(IMAGE_UV, uv);
        lane.set(TEXTURE, texture);
        lane.set(INDEX, image);
        lane.set(COLOR, color);
    }
);

stage!(
    fn Locate(_: &SceneView, lane: &mut Lane) {
        lane.set(FOOTPRINT, lane.get(IMAGE).footprint(lane.get(IMAGE_UV)));
    }
);

stage!(
    #[scalar]
    fn ReadBytes(scene: &SceneView, lane: &mut Lane) {
        lane.set(TEXELS, lane.get(FOOTPRINT).bytes(&scene.textures));
    }
);

stage!(
    fn PickChannel(_: &SceneView, lane: &mut Lane) {
        lane.set(TEXELS, lane.get(IMAGE).pick(lane.get(TEXELS)));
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
