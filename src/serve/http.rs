//! The preview's web server. All of the program's async code is here.

use std::convert::Infallible;
use std::io;
use std::net::{IpAddr, SocketAddr, TcpListener};
use std::sync::Arc;

use anyhow::Context;
use axum::Router;
use axum::extract::{ConnectInfo, State};
use axum::http::{HeaderMap, StatusCode, Uri, header};
use axum::response::sse::{Event, Sse};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;
use base::diagnostic::report;
use import::status::Snapshot;
use percent_encoding::percent_decode_str;
use site::Site;
use site::config::CLUSTER;
use site::output::Content;
use site::routes::{self, Target};
use tokio::sync::watch;

use super::problems::Problems;
use crate::live::{Live, SharedSite};

const DEFAULT_PORT: u16 = 3000;
/// How many ports from the default one are tried.
const PORTS_TRIED: u16 = 200;
const SCRIPT: &str = ".gresbook/live.js";
/// Each cluster's snapshot is at this address, then its name.
const STATUS: &str = ".gresbook/status/";
const EVENTS: &str = "/.gresbook/events";

/// A running server.
pub struct Server(watch::Sender<Published>);

/// The snapshots to show in place of those that `book.toml` names.
#[derive(Clone)]
pub enum Snapshots {
    /// Those in this file, in whose name `{cluster}` is filled in.
    Saved(Arc<str>),
    /// Made-up ones.
    Sample,
}

#[derive(Clone)]
struct Published {
    site: SharedSite,
    /// Whether it is the last sound site, and no longer the book's.
    is_old: bool,
    /// Changes whenever the site does, and differs from any that an earlier run gave.
    version: u128,
    problems: Arc<Problems>,
    status: Option<Snapshots>,
}

#[derive(Clone)]
struct Shared {
    published: watch::Receiver<Published>,
    address: SocketAddr,
}

/// Binds `port`, or with none the first free one from 3000: on a login node, others have previews too.
pub fn listen(host: &str, port: Option<u16>) -> anyhow::Result<TcpListener> {
    let mut ports = port.map_or(DEFAULT_PORT..=DEFAULT_PORT + PORTS_TRIED, |port| port..=port).peekable();
    loop {
        let port = ports.next().context("no port is free")?;
        match TcpListener::bind((host, port)) {
            Err(error) if error.kind() == io::ErrorKind::AddrInUse && ports.peek().is_some() => {}
            bound => return bound.with_context(|| format!("cannot listen on {host}, port {port}")),
        }
    }
}

impl Server {
    /// Starts to serve on a thread of its own.
    pub fn start(listener: TcpListener, live: &Live, status: Option<Snapshots>) -> io::Result<Self> {
        let version = std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros();
        let problems = Arc::new(Problems::at_start(&live.site().diagnostics));
        let first = Published { site: live.shared_site(), is_old: false, version, problems, status };
        let (sender, published) = watch::channel(first);
        let shared = Shared { published, address: listener.local_addr()? };
        let router = Router::new().route(EVENTS, get(events)).fallback(get(file)).with_state(shared);
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        listener.set_nonblocking(true)?;
        let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
        let service = router.into_make_service_with_connect_info::<SocketAddr>();
        std::thread::spawn(move || runtime.block_on(async { axum::serve(listener, service).await }));
        Ok(Self(sender))
    }

    /// Serves the site as it now is, and tells every open page.
    pub fn publish(&self, live: &Live) {
        let last = self.0.borrow().clone();
        let problems = Arc::new(last.problems.followed_by(&live.site().diagnostics));
        self.0.send_replace(match live.sound_site() {
            Some(site) => Published { site, is_old: false, version: last.version + 1, problems, ..last },
            None => Published { is_old: true, problems, ..last },
        });
    }
}

impl Published {
    /// What the browser is told of the site, at this address in it.
    fn event(&self, address: &str) -> String {
        let site = self.site.read();
        let own_files = match site.routes.at_address(&routes::output_of(address)) {
            Some(Target::Page(page)) => {
                [&site.pages[page].reads[..], &[site.routes.pages[page].source.clone()]].concat()
            }
            _ => Vec::new(),
        };
        let mut event = self.problems.for_page(&own_files);
        (event["version"], event["isOld"]) = (self.version.to_string().into(), self.is_old.into());
        event.to_string()
    }

    /// The file at `path`, or else a page that says there is none. `address` is where the browser thinks it is.
    fn respond(&self, site: &Site, path: &str, address: &str) -> Response {
        let (status, path, body) = match self.body(site, path) {
            Some(Ok(body)) => (StatusCode::OK, path, body),
            Some(Err(problem)) => (StatusCode::INTERNAL_SERVER_ERROR, "error.html", plain_page(&problem)),
            None => (
                StatusCode::NOT_FOUND,
                "404.html",
                self.body(site, "404.html").and_then(Result::ok).unwrap_or_default(),
            ),
        };
        let kind = mime_guess::from_path(path).first_or_octet_stream();
        let body = if kind == mime_guess::mime::TEXT_HTML { self.with_script(site, body, address) } else { body };
        let kind =
            if kind.type_() == mime_guess::mime::TEXT { format!("{kind}; charset=utf-8") } else { kind.to_string() };
        (status, [(header::CONTENT_TYPE, kind.as_str()), (header::CACHE_CONTROL, "no-cache")], body).into_response()
    }

    fn body(&self, site: &Site, path: &str) -> Option<Result<Vec<u8>, String>> {
        if path == SCRIPT {
            return Some(Ok(include_bytes!("live.js").into()));
        }
        if let Some(name) = path.strip_prefix(STATUS).and_then(|file| file.strip_suffix(".json")) {
            let cluster = site.book.database.clusters.get(name)?;
            let snapshot = match self.status.as_ref()? {
                Snapshots::Saved(file) => std::fs::read(file.replace(CLUSTER, &cluster.name)).ok(),
                Snapshots::Sample => {
                    serde_json::to_vec(&Snapshot::sample(cluster, std::time::UNIX_EPOCH.elapsed().ok()?.as_secs())).ok()
                }
            };
            return snapshot.map(Ok);
        }
        match site.content(path, site.output(path)?) {
            Ok(Content::Bytes(bytes)) => Some(Ok(bytes)),
            // Since it was listed, the file may have become a link to somewhere else.
            Ok(Content::Copy(source)) => std::fs::read(site.book.files.locate(&source).ok()?).ok().map(Ok),
            Err(problem) => Some(Err(report::plain(&report::text(&problem)))),
        }
    }

    fn with_script(&self, site: &Site, mut page: Vec<u8>, address: &str) -> Vec<u8> {
        let root = routes::relative(address, "");
        let status = self.status.as_ref().map(|_| format!(" data-snapshots=\"{STATUS}\"")).unwrap_or_default();
        let mut tag =
            format!("<script src=\"{root}{SCRIPT}\" data-version=\"{}\"{status} defer></script>", self.version);
        if self.status.is_some() && !site.book.config.status.is_live() {
            tag += &site.notice_script(&root);
        }
        let at = memchr::memmem::rfind(&page, b"</body>").unwrap_or(page.len());
        page.splice(at..at, tag.into_bytes());
        page
    }
}

fn plain_page(text: &str) -> Vec<u8> {
    let mut page = "<!doctype html><html lang=\"en\"><title>gresbook</title><body><pre>".to_owned();
    base::text::push_escaped(&mut page, text);
    (page + "</pre></body></html>").into()
}

impl Shared {
    /// A preview on the loopback address is its owner's alone, since it shows drafts.
    fn refusal(&self, peer: SocketAddr, headers: &HeaderMap) -> Option<Response> {
        if !self.address.ip().is_loopback() {
            return None;
        }
        #[cfg(target_os = "linux")]
        if super::owner::is_strangers(peer, self.address) {
            return Some(
                (StatusCode::FORBIDDEN, "This preview answers only to the user who started it.\n").into_response(),
            );
        }
        // A page on another site can point its own name at 127.0.0.1 to read what is served there, so names are refused.
        let host = headers.get(header::HOST)?.to_str().unwrap_or_default().parse::<axum::http::uri::Authority>();
        let is_own = |name: &str| {
            name == "localhost"
                || name.ends_with(".localhost")
                || name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
        };
        let message = "This preview answers only to localhost. To serve it under another name, start it with --host.\n";
        (!host.is_ok_and(|host| is_own(host.host()))).then(|| (StatusCode::FORBIDDEN, message).into_response())
    }
}

async fn events(
    State(shared): State<Shared>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    headers: HeaderMap,
    uri: Uri,
) -> Response {
    if let Some(refusal) = shared.refusal(peer, &headers) {
        return refusal;
    }
    let mut published = shared.published;
    published.mark_changed();
    let address = percent_decode_str(uri.query().unwrap_or_default()).decode_utf8_lossy().into_owned();
    let stream = futures_util::stream::unfold((published, address), async |(mut published, address)| {
        published.changed().await.ok()?;
        let (now, own) = (published.borrow_and_update().clone(), address.clone());
        let data = tokio::task::spawn_blocking(move || now.event(&own)).await.ok()?;
        let event = Event::default().retry(std::time::Duration::from_millis(500)).data(data);
        Some((Ok::<_, Infallible>(event), (published, address)))
    });
    Sse::new(stream).into_response()
}

/// Paths are looked up among the site's outputs and never on the disk, so nothing else can be reached.
async fn file(
    State(shared): State<Shared>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    headers: HeaderMap,
    uri: Uri,
) -> Response {
    if let Some(refusal) = shared.refusal(peer, &headers) {
        return refusal;
    }
    let published = shared.published.borrow().clone();
    let respond = move || {
        let address = percent_decode_str(uri.path().strip_prefix('/').unwrap_or_default()).decode_utf8_lossy();
        let (site, path) = (published.site.read(), routes::output_of(&address));
        if site.output(&path).is_none() && site.output(&format!("{path}/index.html")).is_some() {
            return Redirect::temporary(&format!("{}/", routes::encode(base::files::file_name(&address))))
                .into_response();
        }
        published.respond(&site, &path, &address)
    };
    tokio::task::spawn_blocking(respond).await.unwrap_or_else(|_| StatusCode::INTERNAL_SERVER_ERROR.into_response())
}
