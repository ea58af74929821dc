//! What the page can ask for. Nothing here names a file.

use std::io::Cursor;
use std::sync::Arc;
use std::time::Instant;

use crate::scene::{DisplayTransform, ToneMap};
use crate::{Format, Picture};
use http::{Method, StatusCode};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::assets;
use super::http::{Request, Response};
use crate::command::view::board::{Board, Poll};
use crate::command::view::layers::Shown;
use crate::command::view::order::Order;

pub struct Routes {
    pub board: Arc<Board>,
    pub obey: Box<dyn Fn(Order) + Send + Sync>,
}

#[derive(Deserialize)]
struct Look {
    layer: Shown,
    exposure: f32,
    tone_map: ToneMap,
}

#[derive(Deserialize)]
struct Values {
    layer: Shown,
    /// By default, all rows.
    row: Option<usize>,
}

#[derive(Deserialize)]
struct Leaving {
    page: u32,
}

#[derive(Deserialize)]
struct Switch {
    integrator: crate::scene::Method,
}

#[derive(Deserialize)]
struct Choice {
    layer: Shown,
}

impl Routes {
    pub fn answer(&self, request: &Request, path: &str) -> Result<Response, Response> {
        let query = request.uri.query().unwrap_or_default();
        match (&request.method, path) {
            (&Method::GET, "status") => {
                let status = self.board.poll(&parse::<Poll>(query)?);
                Ok(Response::of("application/json", serde_json::to_vec(&status).map_err(failed)?))
            }
            (&Method::GET, "picture.png") => self.png(&parse(query)?),
            (&Method::GET, "picture.exr") => {
                let mut file = Cursor::new(Vec::new());
                self.picture()?.encode(Format::Exr, &mut file).map_err(failed)?;
                Ok(Response::of("image/x-exr", file.into_inner()))
            }
            (&Method::GET, "values") => self.values(&parse(query)?),
            (&Method::GET, _) => assets::find(path).ok_or_else(missing),
            (&Method::POST, _) => self.act(path, query).map(|()| Response::text(StatusCode::OK, "")),
            _ => Err(Response::text(StatusCode::NOT_IMPLEMENTED, "Only GET and POST are served.")),
        }
    }

    fn act(&self, path: &str, query: &str) -> Result<(), Response> {
        let order = match path {
            "leave" => return parse(query).map(|Leaving { page }| self.board.leave(page)),
            "stop" => Order::Stop,
            "restart" => Order::Restart,
            "move" => Order::Move(parse(query)?),
            "reset" => Order::ResetCamera,
            "integrator" => Order::Integrator(parse::<Switch>(query)?.integrator),
            "layer" => Order::Layer(parse::<Choice>(query)?.layer),
            _ => return Err(missing()),
        };
        (self.obey)(order);
        Ok(())
    }

    fn picture(&self) -> Result<Arc<Picture>, Response> {
        self.board.picture().ok_or_else(missing)
    }

    fn png(&self, &Look { layer, exposure, tone_map }: &Look) -> Result<Response, Response> {
        let (start, picture) = (Instant::now(), self.picture()?);
        let png = layer.png(&picture, DisplayTransform { exposure, tone_map }).ok_or_else(missing)?.map_err(failed)?;
        self.board.note_encoding(start.elapsed());
        Ok(Response::of("image/png", png))
    }

    /// Little-endian floats, with the channels of each pixel together.
    fn values(&self, &Values { layer, row }: &Values) -> Result<Response, Response> {
        let picture = self.picture()?;
        let mut values = layer.values(&picture).ok_or_else(missing)?;
        if let Some(row) = row {
            values = values.chunks(values.len() / picture.height() as usize).nth(row).ok_or_else(missing)?;
        }
        let bytes: Vec<_> = values.iter().map(|value| value.to_le_bytes()).collect();
        Ok(Response::of("application/octet-stream", bytes.into_flattened()))
    }
}

fn parse<T: DeserializeOwned>(query: &str) -> Result<T, Response> {
    serde_urlencoded::from_str(query).map_err(|error| Response::text(StatusCode::BAD_REQUEST, error))
}

fn missing() -> Response {
    Response::text(StatusCode::NOT_FOUND, "There is no such thing, or not yet.")
}

fn failed(error: impl ToString) -> Response {
    Response::text(StatusCode::INTERNAL_SERVER_ERROR, error)
}
