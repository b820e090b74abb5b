//! Small versioned TOML files that are replaced whole or not at all.

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

/// Room for tens of thousands of known servers or bans.
const MAX_BYTES: usize = 8 << 20;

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
            FileError::Damaged { .. } | FileError::Newer { .. } => io::ErrorKind::InvalidData,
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
    let Some(text) = &read_text(path)? else { return Ok(None) };
    // The error's own Display takes several lines and quotes the file, which may hold a key.
    let damaged = |error: toml::de::Error| {
        let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
        FileError::damaged(path, format!("line {}: {}", before.matches('\n').count() + 1, error.message()))
    };
    match toml::from_str::<Header>(text).map_err(damaged)?.version.unwrap_or(1) {
        0 => Err(FileError::damaged(path, "there is no version 0")),
        found if found > known => Err(FileError::Newer { path: path.into(), found, known }),
        _ => toml::from_str(text).map(Some).map_err(damaged),
    }
}

/// Reads text as editors save it: UTF-8 or UTF-16, with or without a byte-order mark, or else
/// Windows-1252. Line ends become `\n`. `None` means that there is no such file.
///
/// # Errors
/// If the file cannot be read, is larger than 8 MiB or is not what its byte-order mark says.
pub fn read_text(path: &Path) -> Result<Option<String>, FileError> {
    let mut bytes = Vec::new();
    match File::open(path).and_then(|file| file.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)) {
        Ok(length) if length > MAX_BYTES => return Err(FileError::damaged(path, "it is larger than 8 MiB")),
        Ok(_) => {}
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(None),
        Err(cause) => return Err(FileError::Read { path: path.into(), cause }),
    }
    let unmarked = match bytes[..] {
        [1..=255, 0, ..] => encoding_rs::UTF_16LE,
        [0, 1..=255, ..] => encoding_rs::UTF_16BE,
        _ if str::from_utf8(&bytes).is_ok() => encoding_rs::UTF_8,
        _ => encoding_rs::WINDOWS_1252,
    };
    match unmarked.decode(&bytes) {
        (_, marked, true) => Err(FileError::damaged(path, format!("it is not valid {}", marked.name()))),
        (text, ..) => Ok(Some(text.replace("\r\n", "\n"))),
    }
}

/// As [`restrict`], with the warning in the log.
///
/// # Errors
/// As there.
pub fn keep_private(path: &Path) -> Result<(), FileError> {
    restrict(path).map(|warning| warning.into_iter().for_each(|it| tracing::warn!(?path, "{it}")))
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

    /// On Unix only the owner can read the file, from the moment that it exists.
    ///
    /// # Errors
    /// If it cannot be written whole. The old file then stays.
    pub fn write(&self, comment: &str, contents: &impl Serialize) -> Result<(), FileError> {
        let text = toml::to_string(contents)
            .map_err(|error| FileError::Write { path: self.path.into(), cause: io::Error::other(error) })?;
        self.write_text(&format!("# {comment}\n{text}"))
    }

    /// The same for any text.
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_reads_the_same_however_an_editor_saved_it() {
        let dir = tempfile::tempdir().unwrap();
        let (path, text) = (dir.path().join("saved"), "name = \"Café €\"\r\n");
        let marked = format!("\u{feff}{text}");
        let mut saved = vec![b"name = \"Caf\xe9 \x80\"\r\n".to_vec()];
        for text in [text, &marked] {
            saved.push(text.into());
            saved.push(text.encode_utf16().flat_map(u16::to_le_bytes).collect());
            saved.push(text.encode_utf16().flat_map(u16::to_be_bytes).collect());
        }
        for bytes in saved {
            fs::write(&path, &bytes).unwrap();
            assert_eq!(read_text(&path).unwrap().unwrap(), "name = \"Café €\"\n", "{bytes:?}");
        }
    }

    #[test]
    fn a_later_release_reads_every_version_up_to_its_own() {
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join("stored.toml");
        let opens = ["", "version = 0", "version = 1", "version = 2", "version = 3"].map(|text| {
            fs::write(&path, text).unwrap();
            read::<toml::Table>(&path, 2).is_ok()
        });
        assert_eq!(opens, [true, false, true, true, false]);
    }

    #[test]
    fn nothing_is_written_that_could_not_be_read_back() {
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join("large");
        let (writer, most) = (Writer::lock(&path).unwrap(), "a".repeat(MAX_BYTES));
        writer.write_text(&most).unwrap();
        assert!(writer.write_text(&format!("{most}a")).unwrap_err().to_string().contains("8 MiB"));
        assert_eq!(read_text(&path).unwrap(), Some(most));
    }
}
