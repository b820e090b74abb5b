//! The static files that a browser loads. They are read at each request, so a bundle can be replaced while it is served.

use bytes::Bytes;
use hyper::body::{Body, Frame, SizeHint};
use hyper::{HeaderMap, Response, StatusCode, header};
use std::io;
use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::SystemTime;
use tokio::fs::{self, File};
use tokio::io::{AsyncRead, ReadBuf};

const INDEX: &str = "index.html";
/// The bundler puts all but the first files in a folder that is named for its contents, so those never change.
const VERSIONED_PREFIX: &str = "/v-";
const CHUNK_BYTES: usize = 32 << 10;
/// No other file is served, so neither is a key or a config that has strayed into the folder.
const MEDIA_TYPES: [(&str, &str); 14] = [
    ("css", "text/css; charset=utf-8"),
    ("html", "text/html; charset=utf-8"),
    ("ico", "image/x-icon"),
    ("jpg", "image/jpeg"),
    ("js", "text/javascript; charset=utf-8"),
    ("json", "application/json"),
    ("ogg", "audio/ogg"),
    ("png", "image/png"),
    ("svg", "image/svg+xml"),
    ("ttf", "font/ttf"),
    ("txt", "text/plain; charset=utf-8"),
    ("wasm", "application/wasm"),
    ("wav", "audio/wav"),
    ("woff2", "font/woff2"),
];

#[derive(Debug)]
pub(super) struct Bundle(PathBuf);

impl Bundle {
    pub fn open(folder: &Path) -> Result<Self, String> {
        let problem =
            |cause| format!("{} is no bundle, since its {INDEX} cannot be read: {cause}", folder.display());
        std::fs::File::open(folder.join(INDEX))
            .and_then(|_| std::path::absolute(folder))
            .map(Self)
            .map_err(problem)
    }

    /// The file at a URL's `path`, or its `.gz` if there is one and the client takes that.
    pub async fn get(&self, path: &str, request: &HeaderMap) -> Option<Response<Content>> {
        let name = if path == "/" { INDEX } else { path.strip_prefix('/')? };
        let (_, extension) = name.rsplit_once('.').filter(|_| name.split('/').all(is_plain_name))?;
        let (_, media_type) = MEDIA_TYPES.into_iter().find(|(known, _)| *known == extension)?;
        let is_versioned = path.starts_with(VERSIONED_PREFIX);
        let mut response = Response::builder()
            .header(header::CONTENT_TYPE, media_type)
            .header(header::VARY, "Accept-Encoding")
            .header(
                header::CACHE_CONTROL,
                if is_versioned { "public, max-age=31536000, immutable" } else { "no-cache" },
            );
        let mut found = None;
        if takes_gzip(request) {
            found = self.open_inside(&format!("{name}.gz")).await;
        }
        let (file, bytes, modified) = match found {
            Some(compressed) => {
                response = response.header(header::CONTENT_ENCODING, "gzip");
                compressed
            }
            None => self.open_inside(name).await?,
        };
        let since_1970 = modified.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
        let tag = format!("\"{bytes:x}-{:x}\"", since_1970.as_nanos());
        let is_cached =
            request.get(header::IF_NONE_MATCH).is_some_and(|it| it.as_bytes().ends_with(tag.as_bytes()));
        let response = response.header(header::ETAG, tag);
        match is_cached {
            true => response.status(StatusCode::NOT_MODIFIED).body(Content::default()).ok(),
            false => response.body(Content::File { file, left: bytes }).ok(),
        }
    }

    /// `None` unless it is a regular file in the bundle, once links are followed.
    async fn open_inside(&self, name: &str) -> Option<(File, u64, SystemTime)> {
        let root = fs::canonicalize(&self.0).await.ok()?;
        let path = fs::canonicalize(root.join(name)).await.ok().filter(|it| it.starts_with(&root))?;
        let metadata = fs::metadata(&path).await.ok().filter(|it| it.is_file())?;
        Some((File::open(path).await.ok()?, metadata.len(), metadata.modified().ok()?))
    }
}

/// It leaves out `..`, hidden files, escapes and whatever else a file system gives a meaning.
fn is_plain_name(name: &str) -> bool {
    !name.is_empty()
        && !name.starts_with('.')
        && name.bytes().all(|it| it.is_ascii_alphanumeric() || b"-_.".contains(&it))
}

fn takes_gzip(request: &HeaderMap) -> bool {
    let codings = request
        .get_all(header::ACCEPT_ENCODING)
        .iter()
        .flat_map(|it| it.to_str())
        .flat_map(|it| it.split(','));
    codings.map(|it| it.split_once(';').unwrap_or((it, "q=1"))).any(|(name, weight)| {
        name.trim().eq_ignore_ascii_case("gzip") && weight.trim().trim_start_matches("q=").parse() != Ok(0.0)
    })
}

/// A response's body. A file is read as the client takes it, so a slow client holds one chunk of memory.
pub(super) enum Content {
    Text(String),
    File { file: File, left: u64 },
}

impl Default for Content {
    fn default() -> Self {
        Self::Text(String::new())
    }
}

impl Body for Content {
    type Data = Bytes;
    type Error = io::Error;

    fn poll_frame(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<io::Result<Frame<Bytes>>>> {
        let chunk = match self.get_mut() {
            Self::Text(text) => Bytes::from(std::mem::take(text)),
            Self::File { file, left } => {
                let mut chunk = [0; CHUNK_BYTES];
                let mut chunk = ReadBuf::new(&mut chunk[..(*left).min(CHUNK_BYTES as u64) as usize]);
                ready!(Pin::new(file).poll_read(context, &mut chunk))?;
                *left -= chunk.filled().len() as u64;
                Bytes::copy_from_slice(chunk.filled())
            }
        };
        Poll::Ready((!chunk.is_empty()).then(|| Ok(Frame::data(chunk))))
    }

    fn size_hint(&self) -> SizeHint {
        SizeHint::with_exact(match self {
            Self::Text(text) => text.len() as u64,
            Self::File { left, .. } => *left,
        })
    }
}
