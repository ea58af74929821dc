//! The JSON Schema of the native format. The scene's types derive most of it; this adds what `forms` adds to them.

use std::borrow::Cow;
use std::marker::PhantomData;

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Map, Value, json};

use super::VERSION;
use super::forms::material::Measured;
use super::forms::texture::Tagged;
use crate::*;

impl Scene {
    /// The JSON Schema of the native format, in draft 7, which editors of TOML know.
    pub fn schema() -> Value {
        let settings = SchemaSettings::draft07().with_transform(RecursiveTransform(as_in_toml));
        let mut schema = settings.into_generator().into_root_schema_for::<Self>().to_value();
        schema["properties"]["version"] = json!({ "description": "The version of the format.", "const": VERSION });
        schema
    }
}

/// A value that is written in either of two ways.
pub struct Either<A, B>(PhantomData<(A, B)>);

impl<A: JsonSchema, B: JsonSchema> JsonSchema for Either<A, B> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        format!("{}_or_{}", A::schema_name(), B::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({ "anyOf": [generator.subschema_for::<A>(), generator.subschema_for::<B>()] })
    }
}

pub type OneOrEach<const N: usize> = Either<f64, [f64; N]>;
pub type OneOrList<T> = Either<T, Vec<T>>;
pub type NameOr<T> = Either<String, T>;
pub type Matrix = Either<Either<[[f64; 4]; 3], [[f64; 4]; 4]>, Either<[f64; 12], [f64; 16]>>;

macro_rules! written_as {
    ($($name:literal: $type:ty => $form:ty;)*) => {$(
        impl JsonSchema for $type {
            fn schema_name() -> Cow<'static, str> {
                $name.into()
            }

            fn json_schema(generator: &mut SchemaGenerator) -> Schema {
                <$form>::json_schema(generator)
            }
        }
    )*};
}

written_as! {
    "Color": Color => OneOrEach<3>;
    "Date": Date => String;
    "GridAsset": Asset<Grid> => NameOr<Grid>;
    "ImageAsset": Asset<Image> => NameOr<Image>;
    "MaterialRef": MaterialRef => NameOr<Material>;
    "MeshAsset": Asset<Mesh> => NameOr<Mesh>;
    "Metal": Metal => NameOr<Measured>;
    "Texture": Texture => Either<NameOr<Color>, Tagged<ImageTexture, Checkerboard, SolidCheckerboard, Fractal, Product, Mix, Threshold, VertexColor>>;
}

/// Lets a table leave out its `type` if that is `name`.
pub fn default_type(name: &str) -> impl FnMut(&mut Schema) {
    move |schema| {
        for choice in choices(schema).filter(|choice| choice["properties"]["type"]["const"] == name) {
            choice["required"].as_array_mut().into_iter().for_each(|keys| keys.retain(|key| key != "type"));
        }
    }
}

/// Adds another name of one of an enum's values.
pub fn alias(name: &str) -> impl FnMut(&mut Schema) {
    move |schema| {
        let all = schema.get_mut("oneOf").and_then(Value::as_array_mut);
        all.into_iter().for_each(|all| all.push(json!({ "const": name })));
    }
}

/// For a table that has its own keys beside those of one of several choices. Each choice gets them all, and no others.
pub fn close_choices(schema: &mut Schema) {
    let common = schema.get("properties").and_then(Value::as_object).cloned().unwrap_or_default();
    for choice in choices(schema) {
        choice["additionalProperties"] = false.into();
        let allowed: Map<_, _> = common.keys().map(|key| (key.clone(), json!({}))).collect();
        choice["properties"].as_object_mut().into_iter().for_each(|own| own.extend(allowed.clone()));
    }
}

/// A mesh's options stand beside `mesh = "file"`.
pub fn lift_mesh(schema: &mut Schema) {
    choices(schema)
        .filter(|choice| choice["required"][0] == "mesh")
        .for_each(|choice| *choice = choice["properties"]["mesh"].take());
}

fn choices(schema: &mut Schema) -> impl Iterator<Item = &mut Value> {
    schema.get_mut("oneOf").and_then(Value::as_array_mut).into_iter().flatten()
}

/// TOML has no null, and Rust's names of numbers mean nothing to an editor.
fn as_in_toml(schema: &mut Schema) {
    schema.remove("format");
    if let Some(kinds) = schema.get_mut("type").and_then(Value::as_array_mut) {
        kinds.retain(|kind| kind != "null");
    }
    if let Some(forms) = schema.get_mut("anyOf").and_then(Value::as_array_mut) {
        forms.retain(|form| form["type"] != "null");
    }
    if let Some(default) = schema.remove("default").filter(|default| !default.is_null()) {
        schema.insert("default".into(), tidy(default));
    }
}

/// Without nulls, and with the digits that single precision has.
fn tidy(default: Value) -> Value {
    match default {
        Value::Object(keys) => {
            keys.into_iter().filter(|(_, own)| !own.is_null()).map(|(key, own)| (key, tidy(own))).collect()
        }
        Value::Array(items) => items.into_iter().map(tidy).collect(),
        _ => default
            .as_f64()
            .filter(|_| default.is_f64())
            .and_then(|number| format!("{:?}", number as f32).parse().ok())
            .unwrap_or(default),
    }
}
