//! Who may talk to the viewer: its own page, at the address that was printed.

use std::sync::Mutex;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use constant_time_eq::constant_time_eq;
use http::StatusCode;
use http::header::{HOST, ORIGIN};
use http::uri::Authority;

use super::http::{Request, Response};

pub struct Guard {
    /// The first part of every path.
    pub token: String,
    /// Leads to the token, once. A browser is started with this, since anyone can read a process's arguments.
    ticket: Mutex<Option<String>>,
}

impl Guard {
    pub fn new() -> Result<Self, getrandom::Error> {
        Ok(Self { token: secret()?, ticket: Mutex::default() })
    }

    pub fn issue_ticket(&self) -> Result<String, getrandom::Error> {
        Ok(self.ticket.lock().expect("no holder panics").insert(secret()?).clone())
    }

    /// The path after the token, or else the answer.
    pub fn admit<'a>(&self, request: &'a Request) -> Result<&'a str, Response> {
        let refusal = || Response::text(StatusCode::FORBIDDEN, "Open the whole address that etendue printed.");
        let path = request.uri.path().strip_prefix('/').filter(|_| is_local(request)).ok_or_else(refusal)?;
        let (given, rest) = path.split_once('/').map_or((path, None), |(given, rest)| (given, Some(rest)));
        let is_given = |secret: &str| constant_time_eq(secret.as_bytes(), given.as_bytes());
        let to_page = || Response::redirect(&format!("/{}/", self.token));
        if is_given(&self.token) {
            return rest.ok_or_else(to_page);
        }
        let ticket = self.ticket.lock().expect("no holder panics").take_if(|ticket| is_given(ticket));
        Err(if ticket.is_some() { to_page() } else { refusal() })
    }
}

/// Another name for this machine may be a web site's (DNS rebinding). The port is free, for a tunnel may change it.
fn is_local(request: &Request) -> bool {
    let hosts: Vec<_> = request.headers.get_all(HOST).iter().collect();
    let [host] = hosts[..] else { return false };
    let Ok(host) = Authority::try_from(host.as_bytes()) else { return false };
    ["127.0.0.1", "localhost", "[::1]"].iter().any(|name| host.host().eq_ignore_ascii_case(name))
        && request.headers.get_all(ORIGIN).iter().all(|origin| *origin == format!("http://{host}"))
}

fn secret() -> Result<String, getrandom::Error> {
    let mut bytes = [0; 18];
    getrandom::fill(&mut bytes)?;
    Ok(BASE64_URL_SAFE_NO_PAD.encode(bytes))
}
