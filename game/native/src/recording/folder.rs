//! The folder that replays go to, which other recorders may share.

use super::names;
use super::space::{DiskSpace, SpaceSource};
use cinderkeep_host::RecordingSettings;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

pub(crate) struct ReplayFolder {
    pub recording: RecordingSettings,
    space: SpaceSource,
    /// The time in the last name, so that names sort as the files were made, whatever the clock does.
    last_named_ms: u64,
}

impl ReplayFolder {
    pub(super) fn new(recording: RecordingSettings, space: SpaceSource) -> Self {
        Self { recording, space, last_named_ms: 0 }
    }

    /// Makes `dir` if need be, and finds out whether it can be written.
    pub fn check_writable(dir: &Path) -> io::Result<()> {
        fs::create_dir_all(dir)?;
        // Leave the temporary file's name out of the error.
        tempfile::tempfile_in(dir).map(drop).map_err(|error| error.kind().into())
    }

    /// `None` if the system does not say, which leaves it to the writes to fail.
    pub(super) fn space(&self) -> Option<DiskSpace> {
        (self.space)(&self.recording.dir).ok()
    }

    /// A new file, which no recorder deletes while it is open.
    pub fn create(&mut self, started_ms: u64, map: &str) -> io::Result<(PathBuf, File)> {
        fs::create_dir_all(&self.recording.dir)?;
        let mut options = File::options();
        options.write(true).create_new(true);
        // Others may read it but not delete it. A lock there would keep readers out.
        #[cfg(windows)]
        std::os::windows::fs::OpenOptionsExt::share_mode(&mut options, 1);
        loop {
            self.last_named_ms = started_ms.max(self.last_named_ms + 1);
            let path = self.recording.dir.join(names::file_name(self.last_named_ms, map));
            match options.open(&path) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                opened => {
                    let file = opened?;
                    // A file system without locks is no reason not to record.
                    #[cfg(not(windows))]
                    let _ = file.try_lock();
                    return Ok((path, file));
                }
            }
        }
    }

    /// Deletes the oldest finished replays until `bytes` more fit under the cap. `open` is the caller's.
    pub fn make_room(&self, bytes: u64, open: &Path) -> io::Result<()> {
        let Some(cap) = self.recording.max_bytes else { return Ok(()) };
        let mut replays = Vec::new();
        for entry in fs::read_dir(&self.recording.dir)?.flatten() {
            let is_generated = entry.file_name().to_str().is_some_and(names::is_generated);
            if is_generated && let Some(metadata) = entry.metadata().ok().filter(fs::Metadata::is_file) {
                replays.push((entry.path(), metadata.len()));
            }
        }
        replays.sort_unstable();
        let mut needed = replays.iter().map(|it| it.1).fold(bytes, u64::saturating_add);
        for (path, size) in replays {
            if needed > cap && path != open && delete_if_finished(&path) {
                needed -= size;
            }
        }
        match needed <= cap {
            true => Ok(()),
            false => {
                Err(io::Error::other("the folder is at its cap, and no finished replay is left to delete"))
            }
        }
    }
}

/// Whether the file is gone. An empty one may be another recorder's that is not locked yet.
fn delete_if_finished(path: &Path) -> bool {
    let delete = || {
        let file = File::open(path)?;
        let is_in_use = matches!(file.try_lock_shared(), Err(fs::TryLockError::WouldBlock));
        if is_in_use || file.metadata()?.len() == 0 {
            return Ok(false);
        }
        fs::remove_file(path).map(|()| true)
    };
    delete().unwrap_or_else(|error: io::Error| error.kind() == ErrorKind::NotFound)
}
