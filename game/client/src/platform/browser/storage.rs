//! The player's files, as entries of the browser's local storage that are named by their paths.

use super::page::{self, Request};
use cinderkeep_files::FileError;
use serde::Serialize;
use std::path::{Path, PathBuf};
use std::{convert::Infallible, io};

/// Other pages of the same host share the storage.
pub fn data_dir(_flag: Option<PathBuf>) -> Result<PathBuf, Infallible> {
    Ok("cinderkeep".into())
}

pub fn read_text(path: &Path) -> Result<Option<String>, FileError> {
    read(path).map_err(|cause| FileError::Read { path: path.into(), cause })
}

/// Local storage has no permissions to set.
pub fn keep_private(_: &Path) -> Result<(), FileError> {
    Ok(())
}

/// Copies the entry to the first free `NAME.damaged-N.toml`, and empties it.
pub fn set_aside(path: &Path) -> io::Result<PathBuf> {
    let mut names = (1..=u16::MAX).map(|number| path.with_extension(format!("damaged-{number}.toml")));
    let free = names.find(|name| matches!(read(name), Ok(None))).ok_or(io::ErrorKind::AlreadyExists)?;
    write(&free, &read(path)?.unwrap_or_default()).and_then(|()| write(path, "")).map(|()| free)
}

/// It takes no lock, since a page reads and writes in one step.
pub struct Writer<'a>(&'a Path);

impl<'a> Writer<'a> {
    pub fn lock(path: &'a Path) -> Result<Self, FileError> {
        Ok(Self(path))
    }

    pub fn write(&self, comment: &str, contents: &impl Serialize) -> Result<(), FileError> {
        let text = toml::to_string(contents).map_err(io::Error::other);
        text.and_then(|text| write(self.0, &format!("# {comment}\n{text}")))
            .map_err(|cause| FileError::Write { path: self.0.into(), cause })
    }
}

fn read(path: &Path) -> io::Result<Option<String>> {
    page::ask::<Result<_, String>>(&Request::ReadStored { key: &path.to_string_lossy() })
        .map_err(io::Error::other)
}

fn write(path: &Path, text: &str) -> io::Result<()> {
    page::ask::<Result<_, String>>(&Request::WriteStored { key: &path.to_string_lossy(), text })
        .map_err(io::Error::other)
}
