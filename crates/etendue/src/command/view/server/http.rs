//! Requests without bodies, one to a connection, with a bound on all that a client can hold.
//!
//! Anyone on a shared machine can connect. A server that reads headers of any length, or accepts connections without
//! end, would let them take the memory or the file handles that the render needs to write its picture.

use std::borrow::Cow;
use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use http::{HeaderMap, HeaderName, HeaderValue, Method, StatusCode, Uri};

const MOST_CONNECTIONS: usize = 64;
/// Browsers send the cookies of everything else that has run on localhost.
const LONGEST_HEAD: usize = 1 << 16;
const MOST_HEADERS: usize = 100;
const PATIENCE: Duration = Duration::from_secs(10);

/// Sent with every response. Other pages may not frame, embed or script this one, and it loads nothing of theirs.
const POLICY: &str = "\
    Content-Security-Policy: default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'\r\n\
    Cross-Origin-Opener-Policy: same-origin\r\n\
    Cross-Origin-Resource-Policy: same-origin\r\n\
    Referrer-Policy: no-referrer\r\n\
    X-Content-Type-Options: nosniff\r\n\
    Cache-Control: no-store\r\n";

pub struct Request {
    pub method: Method,
    pub uri: Uri,
    pub headers: HeaderMap,
}

pub struct Response {
    status: StatusCode,
    /// The one header that differs among responses.
    header: String,
    body: Cow<'static, [u8]>,
}

impl Response {
    pub fn of(media_type: &'static str, body: impl Into<Cow<'static, [u8]>>) -> Self {
        Self { status: StatusCode::OK, header: format!("Content-Type: {media_type}"), body: body.into() }
    }

    pub fn text(status: StatusCode, text: impl ToString) -> Self {
        Self { status, ..Self::of("text/plain; charset=utf-8", text.to_string().into_bytes()) }
    }

    pub fn redirect(path: &str) -> Self {
        Self { status: StatusCode::SEE_OTHER, header: format!("Location: {path}"), body: Cow::default() }
    }
}

/// The other end of one request.
pub struct Client(TcpStream);

impl Client {
    /// A client that has gone away is no error.
    pub fn send(mut self, Response { status, header, body }: Response) {
        let length = body.len();
        let head =
            format!("HTTP/1.1 {status}\r\n{header}\r\nContent-Length: {length}\r\nConnection: close\r\n{POLICY}\r\n");
        _ = self.0.write_all(head.as_bytes()).and_then(|()| self.0.write_all(&body));
        _ = self.0.shutdown(Shutdown::Write);
    }

    /// Nothing, if the request is malformed or too long.
    fn receive(&mut self) -> io::Result<Option<Request>> {
        self.0.set_nodelay(true)?;
        self.0.set_write_timeout(Some(PATIENCE))?;
        let (start, mut head, mut length) = (Instant::now(), vec![0; LONGEST_HEAD], 0);
        while length < LONGEST_HEAD {
            // A timeout of zero is an error, which ends the connection.
            self.0.set_read_timeout(Some(PATIENCE.saturating_sub(start.elapsed())))?;
            match self.0.read(&mut head[length..]) {
                Ok(0) => break,
                Ok(count) => length += count,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Err(error) => return Err(error),
            }
            let mut headers = [httparse::EMPTY_HEADER; MOST_HEADERS];
            let mut parsed = httparse::Request::new(&mut headers);
            match parsed.parse(&head[..length]) {
                Ok(httparse::Status::Partial) => {}
                Ok(httparse::Status::Complete(_)) => return Ok(Request::of(&parsed)),
                Err(_) => break,
            }
        }
        Ok(None)
    }
}

impl Request {
    fn of(parsed: &httparse::Request) -> Option<Self> {
        let header = |header: &httparse::Header| {
            Some((header.name.parse::<HeaderName>().ok()?, HeaderValue::from_bytes(header.value).ok()?))
        };
        let headers = parsed.headers.iter().map(header).collect::<Option<_>>()?;
        Some(Self { method: parsed.method?.parse().ok()?, uri: parsed.path?.parse().ok()?, headers })
    }
}

/// Answers each request on a thread of its own, until the process ends.
pub fn serve(listener: TcpListener, answer: impl Fn(Request, Client) + Send + Sync + 'static) -> io::Result<()> {
    let answer = Arc::new(answer);
    let accept = move || {
        for stream in listener.incoming() {
            // Each connection holds one reference.
            let Some(stream) = stream.ok().filter(|_| Arc::strong_count(&answer) <= MOST_CONNECTIONS) else {
                thread::sleep(Duration::from_millis(10));
                continue;
            };
            let (answer, mut client) = (Arc::clone(&answer), Client(stream));
            _ = thread::Builder::new().spawn(move || match client.receive() {
                Ok(Some(request)) => answer(request, client),
                Ok(None) => {
                    client.send(Response::text(StatusCode::BAD_REQUEST, "The request is malformed or too long."))
                }
                Err(_) => {}
            });
        }
    };
    thread::Builder::new().spawn(accept).map(drop)
}
