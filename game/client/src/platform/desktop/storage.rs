//! The player's files, in the data folder.

pub use cinderkeep_files::{Writer, keep_private, read_text};
pub use cinderkeep_native::data_dir;

use std::path::{Path, PathBuf};
use std::{fs, io};

/// Renames the file to the first free `NAME.damaged-N.toml`.
pub fn set_aside(path: &Path) -> io::Result<PathBuf> {
    let mut names = (1..=u16::MAX).map(|number| path.with_extension(format!("damaged-{number}.toml")));
    let free = names.find(|name| name.symlink_metadata().is_err()).ok_or(io::ErrorKind::AlreadyExists)?;
    fs::rename(path, &free)?;
    Ok(free)
}
