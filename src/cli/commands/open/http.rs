//! The server. It listens on the loopback, and answers only requests that have its token and come from its own page.

use std::io::{self, Read};
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::sync::Arc;

use oxhttp::Server;
use oxhttp::model::{Body, Method, Request, Response, StatusCode, header};
use serde_json::{Value as Json, json};

use super::queries::Answer;
use super::session::{Session, describe};
use crate::bytes::encoding::push_hex;
use crate::cli::failure::Failure;
use crate::error::cause;
use crate::output::html::live;

const LONGEST_REQUEST: u64 = 16 << 20;
/// The page's own policy forbids the rest. This part has to be a header.
const POLICY: &str = "frame-ancestors 'none'";

/// Starts to serve on other threads, and gives the page's address.
pub(super) fn serve(session: Arc<Session>, port: Option<u16>) -> Result<String, Failure> {
    let failed = |error: io::Error| {
        let port = port.map(|port| format!("port {port} of ")).unwrap_or_default();
        Failure::usage(format!("cannot listen on {port}{}: {}", Ipv4Addr::LOCALHOST, cause(&error)), None)
    };
    let (mut random, mut token) = ([0; 16], String::new());
    getrandom::fill(&mut random).map_err(|error| Failure::usage(format!("cannot make a token: {error}"), None))?;
    push_hex(&mut token, &random, "");
    // The server cannot say which port it got, so a free one is found first.
    let wanted = SocketAddr::from((Ipv4Addr::LOCALHOST, port.unwrap_or(0)));
    let socket = TcpListener::bind(wanted).and_then(|probe| probe.local_addr()).map_err(failed)?;
    let address = format!("http://{socket}/{token}/");
    let gate = Gate { hosts: [socket.to_string(), format!("localhost:{}", socket.port())], token };
    Server::new(move |request| respond(&gate, &session, request)).bind(socket).spawn().map_err(failed)?;
    Ok(address)
}

struct Gate {
    hosts: [String; 2],
    token: String,
}

impl Gate {
    /// What follows the token in the path. `Host` is checked against DNS rebinding, and `Origin` against other sites.
    fn admit(&self, request: &Request<Body>) -> Option<String> {
        let headers = request.headers();
        let host = headers.get(header::HOST).and_then(|host| self.hosts.iter().find(|&known| host == known))?;
        let is_own = headers.get_all(header::ORIGIN).iter().all(|origin| *origin == format!("http://{host}"));
        let (token, verb) = request.uri().path().strip_prefix('/')?.split_once('/')?;
        // The time that this takes says nothing of where the two differ.
        let difference = token.bytes().zip(self.token.bytes()).fold(0, |difference, (a, b)| difference | (a ^ b));
        (is_own && token.len() == self.token.len() && difference == 0).then(|| verb.to_owned())
    }
}

fn respond(gate: &Gate, session: &Session, request: &mut Request<Body>) -> Response<Body> {
    const TEXT: &str = "text/plain; charset=utf-8";
    const JSON: &str = "application/json";
    let (status, kind, body) = match (gate.admit(request), request.method().clone()) {
        (None, _) => (StatusCode::FORBIDDEN, TEXT, "Use the whole address that `decode open` has printed.\n".into()),
        (Some(verb), Method::GET) if verb.is_empty() => (StatusCode::OK, "text/html; charset=utf-8", live::page()),
        (Some(verb), Method::POST) => match arguments(request).and_then(|arguments| session.answer(&verb, arguments)) {
            Ok(Answer::Json(json)) => (StatusCode::OK, JSON, json.to_string().into()),
            Ok(Answer::Bytes(bytes)) => (StatusCode::OK, "application/octet-stream", bytes),
            Ok(Answer::Stale) => (StatusCode::CONFLICT, TEXT, "That revision has been replaced.\n".into()),
            Err(failure) => (StatusCode::UNPROCESSABLE_ENTITY, JSON, json!(describe(&failure)).to_string().into()),
        },
        _ => (StatusCode::NOT_FOUND, TEXT, "There is no such page.\n".into()),
    };
    let response = Response::builder()
        .status(status)
        .header(header::CONTENT_TYPE, kind)
        .header(header::CACHE_CONTROL, "no-store")
        .header(header::CONTENT_SECURITY_POLICY, POLICY)
        .header(header::REFERRER_POLICY, "same-origin")
        .header(header::X_CONTENT_TYPE_OPTIONS, "nosniff");
    response.body(Body::from(body)).expect("these headers are valid")
}

fn arguments(request: &mut Request<Body>) -> Result<Json, Failure> {
    let body = io::BufReader::new(request.body_mut().take(LONGEST_REQUEST));
    serde_json::from_reader(body).map_err(|error| Failure::usage(format!("the request is not JSON: {error}"), None))
}
