//! Opens a replay's file.

use cinderkeep_host::{OpenError, Replay};
use std::fs::{self, File};
use std::{io, path::Path};

/// As [`Replay::read`], from a file.
pub fn open_replay(path: impl AsRef<Path>) -> Result<Replay, OpenError> {
    let path = path.as_ref();
    Replay::read(open_file(path).map_err(|cause| OpenError::new(path, cause))?, path)
}

/// Refuses anything but a regular file, since opening a pipe would block for ever.
pub(super) fn open_file(path: &Path) -> io::Result<File> {
    match fs::metadata(path)? {
        it if !it.is_file() => Err(io::Error::other("it is not a file")),
        it if it.len() > Replay::MAX_BYTES => Err(io::Error::other(Replay::TOO_LARGE)),
        _ => File::open(path),
    }
}
