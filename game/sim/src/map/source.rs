//! What is known of the files that a map was read from. A package keeps none of it.

use cinderkeep_engine::glam::IVec2;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

#[derive(Clone, Debug, Default)]
pub struct MapSource {
    /// The map's own file, and then its tilesets, templates and images.
    pub(super) files: Vec<(PathBuf, FileStamp)>,
    /// Where the map begins in Tiled's coordinates. It is not zero for most infinite maps.
    pub corner: IVec2,
    /// What is probably not as its designer meant, but can be played.
    pub warnings: Vec<String>,
}

/// A file's time of change and its length, if it is there.
pub(super) type FileStamp = Option<(SystemTime, u64)>;

pub(super) fn stamp(path: &Path) -> FileStamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

impl MapSource {
    /// The map's own file, if it has one.
    pub fn path(&self) -> Option<&Path> {
        self.files.first().map(|(path, _)| &**path)
    }

    /// Whether any of the files has changed since it was read, or since the last call.
    pub fn take_change(&mut self) -> bool {
        let renew =
            |(path, known): &mut (PathBuf, FileStamp)| std::mem::replace(known, stamp(path)) != *known;
        self.files.iter_mut().map(renew).filter(|has_changed| *has_changed).count() > 0
    }
}
