//! Stored files: small versioned TOML files that are replaced whole or not at all, and the [`AttachmentCache`].
//!
//! This crate serves `cinderkeep-quic` and Cinderkeep's own programs. Any release may change it.

mod arrays;
mod attachment_cache;
mod comments;
mod document;
#[cfg(test)]
mod tests;

pub use attachment_cache::AttachmentCache;
pub use document::{Document, ListEdit};

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

/// Room for tens of thousands of known servers or bans.
const MAX_BYTES: usize = 8 << 20;

/// A file that could not be used. It was left as it was.
#[derive(Debug, thiserror::Error)]
pub enum FileError {
    /// The system refused to read it.
    #[error("cannot read {}: {cause}", path.display())]
    Read { path: PathBuf, cause: io::Error },
    /// The system refused to write it.
    #[error("cannot write {}: {cause}", path.display())]
    Write { path: PathBuf, cause: io::Error },
    /// It does not hold what it should.
    #[error("{} is damaged ({problem}): correct it, or restore a copy", path.display())]
    Damaged { path: PathBuf, problem: String },
    /// Its bytes are neither UTF-8 nor what its byte-order mark says.
    #[error("{}, line {line}: this is not UTF-8 text: save the file as UTF-8", path.display())]
    Encoding { path: PathBuf, line: usize },
    /// It holds more than it may, or would after a write.
    #[error("{} {problem}", path.display())]
    OverLimit { path: PathBuf, problem: String },
    /// A later release wrote it.
    #[error("{} has format version {found}, and this program reads {known}: update the program", path.display())]
    Newer { path: PathBuf, found: u32, known: u32 },
    /// It holds a secret, yet every user can read or change it.
    #[error("{} is open to every user, and that cannot be changed ({cause}): give it mode 600", path.display())]
    Exposed { path: PathBuf, cause: io::Error },
}

impl FileError {
    /// For a file that parses, but holds a value that will not do.
    pub fn damaged(path: &Path, problem: impl ToString) -> Self {
        Self::Damaged { path: path.into(), problem: problem.to_string().replace(char::is_control, " ") }
    }
}

impl From<FileError> for io::Error {
    fn from(error: FileError) -> Self {
        let kind = match &error {
            FileError::Read { cause, .. } | FileError::Write { cause, .. } => cause.kind(),
            FileError::Damaged { .. } | FileError::Encoding { .. } | FileError::Newer { .. } => {
                io::ErrorKind::InvalidData
            }
            FileError::OverLimit { .. } => io::ErrorKind::FileTooLarge,
            FileError::Exposed { .. } => io::ErrorKind::PermissionDenied,
        };
        Self::new(kind, error)
    }
}

#[derive(Deserialize)]
struct Header {
    version: Option<u32>,
}

/// Reads a file of any `version` up to `known`, all of which `T` must take. Without that key it is of
/// version 1. `None` means that there is no such file.
///
/// # Errors
/// If the file cannot be read, is larger than 8 MiB, is of a later version or does not hold a `T`.
pub fn read<T: DeserializeOwned>(path: &Path, known: u32) -> Result<Option<T>, FileError> {
    read_text(path)?.map(|text| parse(path, &text, known)).transpose()
}

/// As [`read`], for the text that was read from `path`.
///
/// # Errors
/// If it is of a later version or does not hold a `T`.
pub fn parse<T: DeserializeOwned>(path: &Path, text: &str, known: u32) -> Result<T, FileError> {
    // The error's own Display takes several lines and quotes the file, which may hold a key.
    let damaged = |error: toml::de::Error, hint: fn(&str) -> Option<&'static str>| {
        let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
        let index = before.matches('\n').count();
        let advice = text.lines().nth(index).and_then(hint).map(|it| format!("; {it}")).unwrap_or_default();
        FileError::damaged(path, format!("line {}: {}{advice}", index + 1, error.message()))
    };
    // This first pass finds any syntax error.
    match toml::from_str::<Header>(text).map_err(|error| damaged(error, pasting_hint))?.version.unwrap_or(1) {
        0 => Err(FileError::damaged(path, "there is no version 0")),
        found if found > known => Err(FileError::Newer { path: path.into(), found, known }),
        _ => toml::from_str(text).map_err(|error| damaged(error, |_| None)),
    }
}

/// For a line that is not TOML: how to correct it, if it looks pasted from a document or a web page.
pub fn pasting_hint(line: &str) -> Option<&'static str> {
    if line.contains(['“', '”', '„', '‘', '’', '«', '»']) {
        Some("a word processor has curled the quotes: type plain ones, \" or '")
    } else if line.contains(|it: char| it.is_whitespace() && !it.is_ascii()) {
        Some("it has a no-break or other special space: type a plain one")
    } else {
        line.starts_with("```").then_some("delete this line, which marks code in Markdown")
    }
}

/// Reads UTF-8, or UTF-16 with a byte-order mark. Line ends become `\n`. `None` means that there is no
/// such file.
///
/// # Errors
/// If the file cannot be read, is larger than 8 MiB or is not such text.
pub fn read_text(path: &Path) -> Result<Option<String>, FileError> {
    let mut bytes = Vec::new();
    match File::open(path).and_then(|file| file.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)) {
        Ok(length) if length > MAX_BYTES => {
            let problem = "is larger than 8 MiB, which is the limit: shorten it".into();
            return Err(FileError::OverLimit { path: path.into(), problem });
        }
        Ok(_) => {}
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(None),
        Err(cause) => return Err(FileError::Read { path: path.into(), cause }),
    }
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    // No text holds a NUL, and UTF-16 without its mark is full of them.
    match text.find(|it| it == '\0' || is_malformed && it == char::REPLACEMENT_CHARACTER) {
        Some(at) => {
            Err(FileError::Encoding { path: path.into(), line: text[..at].matches('\n').count() + 1 })
        }
        None => Ok(Some(text)),
    }
}

/// As [`restrict`], with the warning in the log.
///
/// # Errors
/// As there.
pub fn keep_private(path: &Path) -> Result<(), FileError> {
    restrict(path).map(|warning| {
        warning.into_iter().for_each(|it| tracing::warn!(path = path.display().to_string(), "{it}"))
    })
}

/// On Unix, takes from a file that holds a secret every right but its owner's, and gives a warning if
/// it had any. If that cannot be changed, as on a read-only mount, its group may keep theirs.
///
/// # Errors
/// If every user can read or change the file, and it stays so.
pub fn restrict(path: &Path) -> Result<Option<String>, FileError> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        let file = fs::metadata(path).map_err(|cause| FileError::Read { path: path.into(), cause })?;
        let mode = file.permissions().mode();
        if file.is_file() && mode & 0o077 != 0 {
            return match fs::set_permissions(path, fs::Permissions::from_mode(mode & 0o700)) {
                Ok(()) => Ok(Some("other users could read this secret; now only its owner can".into())),
                Err(cause) if mode & 0o006 != 0 => Err(FileError::Exposed { path: path.into(), cause }),
                Err(cause) => Ok(Some(format!("the file's group can read this secret ({cause})"))),
            };
        }
    }
    #[cfg(not(unix))]
    let _ = path;
    Ok(None)
}

/// The sole right to write one file, among all processes, until it is dropped.
#[derive(Debug)]
pub struct Writer<'a> {
    path: &'a Path,
    folder: &'a Path,
    _lock: File,
}

impl<'a> Writer<'a> {
    /// Makes the folder if need be, and waits for other writers.
    ///
    /// # Errors
    /// If the folder cannot be written to.
    pub fn lock(path: &'a Path) -> Result<Self, FileError> {
        let folder = path.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let lock = || {
            fs::create_dir_all(folder)?;
            // The file itself cannot carry the lock, since every write replaces it.
            let lock = File::create(path.with_extension("lock"))?;
            match lock.lock() {
                Err(error) if error.kind() != io::ErrorKind::Unsupported => Err(error),
                _ => Ok(Self { path, folder, _lock: lock }),
            }
        };
        lock().map_err(|cause| FileError::Write { path: path.into(), cause })
    }

    /// Gives the file these values, and keeps its comments. A new file begins with `comment`.
    ///
    /// # Errors
    /// If it cannot be read, or written whole. The old file then stays.
    pub fn write(&self, comment: &str, contents: &impl Serialize) -> Result<(), FileError> {
        let text = read_text(self.path)?.unwrap_or_else(|| format!("# {comment}\n"));
        self.write_edited(&text, |document| document.assign(contents))
    }

    /// Writes the TOML in `text` as `edit` leaves it.
    ///
    /// # Errors
    /// If `edit` fails, or it cannot be written whole. The old file then stays.
    pub fn write_edited(
        &self,
        text: &str,
        edit: impl FnOnce(&mut Document) -> io::Result<()>,
    ) -> Result<(), FileError> {
        let edited = Document::parse(text).and_then(|mut it| edit(&mut it).map(|()| it.to_string()));
        self.write_text(&edited.map_err(|cause| FileError::Write { path: self.path.into(), cause })?)
    }

    /// On Unix only the owner can read the file, from the moment that it exists.
    ///
    /// # Errors
    /// If it cannot be written whole, or is too large to be read back. The old file then stays.
    pub fn write_text(&self, text: &str) -> Result<(), FileError> {
        let write = || {
            if text.len() > MAX_BYTES {
                return Err(io::Error::other("it would be larger than 8 MiB"));
            }
            let mut file = tempfile::NamedTempFile::new_in(self.folder)?;
            file.write_all(text.as_bytes())?;
            file.as_file().sync_all()?;
            file.persist(self.path)?;
            // Makes the new name outlast a power cut, on systems that can open a folder.
            let _ = File::open(self.folder).and_then(|folder| folder.sync_all());
            Ok(())
        };
        write().map_err(|cause| FileError::Write { path: self.path.into(), cause })
    }
}
