//! Small versioned TOML files that are replaced whole or not at all.
//!
//! Identities and known servers are kept so, and a game can keep its settings beside them.

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

/// Room for ten thousand known servers.
const MAX_BYTES: usize = 1 << 20;

/// A file that could not be used. It was left as it was.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields' names say it all")]
pub enum FileError {
    /// The system refused to read it.
    #[error("cannot read {}: {cause}", path.display())]
    Read { path: PathBuf, cause: io::Error },
    /// The system refused to write it.
    #[error("cannot write {}: {cause}", path.display())]
    Write { path: PathBuf, cause: io::Error },
    /// It does not hold what it should.
    #[error("{} is damaged ({problem}): repair it, or delete it to start afresh", path.display())]
    Damaged { path: PathBuf, problem: String },
    /// A later release wrote it.
    #[error("{} has format version {found}, and this program reads {known}: update the program", path.display())]
    Newer { path: PathBuf, found: u32, known: u32 },
}

impl FileError {
    /// For a file that parses, but holds a value that will not do.
    pub fn damaged(path: &Path, problem: impl ToString) -> Self {
        Self::Damaged { path: path.into(), problem: problem.to_string().replace(char::is_control, " ") }
    }
}

#[derive(Deserialize)]
struct Header {
    version: Option<u32>,
}

/// Reads a file whose `version` key, if it has one, must be `known`. `None` means that there is no such file.
///
/// # Errors
/// If the file cannot be read, is larger than 1 MiB, is of another version or does not hold a `T`.
pub fn read<T: DeserializeOwned>(path: &Path, known: u32) -> Result<Option<T>, FileError> {
    let mut bytes = Vec::new();
    match File::open(path).and_then(|file| file.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)) {
        Ok(length) if length > MAX_BYTES => return Err(FileError::damaged(path, "it is larger than 1 MiB")),
        Ok(_) => {}
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(None),
        Err(cause) => return Err(FileError::Read { path: path.into(), cause }),
    }
    let text = str::from_utf8(&bytes).map_err(|_| FileError::damaged(path, "it is not UTF-8"))?;
    let text = text.trim_start_matches('\u{feff}');
    // The error's own Display takes several lines and quotes the file, which may hold a key.
    let damaged = |error: toml::de::Error| {
        let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
        FileError::damaged(path, format!("line {}: {}", before.matches('\n').count() + 1, error.message()))
    };
    match toml::from_str::<Header>(text).map_err(damaged)?.version.unwrap_or(known) {
        found if found == known => toml::from_str(text).map(Some).map_err(damaged),
        found if found > known => Err(FileError::Newer { path: path.into(), found, known }),
        found => Err(FileError::damaged(path, format!("there is no version {found}"))),
    }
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

    /// On Unix only the owner can read the file, from the moment that it exists.
    ///
    /// # Errors
    /// If it cannot be written whole. The old file then stays.
    pub fn write(&self, comment: &str, contents: &impl Serialize) -> Result<(), FileError> {
        let write = || {
            let text = toml::to_string(contents).map_err(io::Error::other)?;
            let mut file = tempfile::NamedTempFile::new_in(self.folder)?;
            file.write_all(format!("# {comment}\n{text}").as_bytes())?;
            file.as_file().sync_all()?;
            file.persist(self.path)?;
            Ok(())
        };
        write().map_err(|cause| FileError::Write { path: self.path.into(), cause })
    }
}
