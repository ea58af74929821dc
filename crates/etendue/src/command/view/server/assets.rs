//! The files of the page, which are in the binary.

use super::http::Response;

const SCRIPT: &str = "text/javascript; charset=utf-8";

pub fn find(name: &str) -> Option<Response> {
    let (media_type, text) = match name {
        "" => ("text/html; charset=utf-8", include_str!("../page/page.html")),
        "page.css" => ("text/css; charset=utf-8", include_str!("../page/page.css")),
        "icon.svg" => ("image/svg+xml", include_str!("../page/icon.svg")),
        "main.js" => (SCRIPT, include_str!("../page/main.js")),
        "camera.js" => (SCRIPT, include_str!("../page/camera.js")),
        "common.js" => (SCRIPT, include_str!("../page/common.js")),
        "gestures.js" => (SCRIPT, include_str!("../page/gestures.js")),
        "picture.js" => (SCRIPT, include_str!("../page/picture.js")),
        "probe.js" => (SCRIPT, include_str!("../page/probe.js")),
        "server.js" => (SCRIPT, include_str!("../page/server.js")),
        "status.js" => (SCRIPT, include_str!("../page/status.js")),
        "zoom.js" => (SCRIPT, include_str!("../page/zoom.js")),
        _ => return None,
    };
    Some(Response::of(media_type, text.as_bytes()))
}
