//! How `admin` finds the servers that use a data folder.
//!
//! Each server locks an empty file that is named after its address. The system releases the lock if the server is
//! killed, so a stale file does no harm.

use cinderkeep_files::Writer;
use std::fs::{self, File, TryLockError};
use std::io;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};

const FOLDER: &str = "running";

/// Marks a server as running until it is dropped.
pub struct LockFile {
    path: PathBuf,
    _lock: File,
}

impl LockFile {
    pub fn create(data_dir: &Path, address: SocketAddr) -> anyhow::Result<Self> {
        let folder = data_dir.join(FOLDER);
        // Without this lock, another server's clean-up could mistake the new file for a stale one.
        let _folder_lock = Writer::lock(&folder)?;
        fs::create_dir_all(&folder)?;
        for (path, _) in list(&folder)?.into_iter().filter(|(path, _)| !is_held(path)) {
            let _ = fs::remove_file(path);
        }
        // Windows allows no colon in a name.
        let path = folder.join(address.to_string().replace(':', "_"));
        let lock = File::create(&path)?;
        lock.try_lock().or_else(|_| {
            // An `admin` may be testing the lock at this time.
            std::thread::sleep(std::time::Duration::from_millis(100));
            lock.try_lock()
        })?;
        Ok(Self { path, _lock: lock })
    }
}

impl Drop for LockFile {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

/// Where the servers that run with `data_dir` listen.
pub fn addresses(data_dir: &Path) -> io::Result<Vec<SocketAddr>> {
    let held = list(&data_dir.join(FOLDER))?.into_iter().filter(|(path, _)| is_held(path));
    Ok(held.map(|(_, address)| address).collect())
}

fn list(folder: &Path) -> io::Result<Vec<(PathBuf, SocketAddr)>> {
    let entries = match fs::read_dir(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries?,
    };
    let parse =
        |it: fs::DirEntry| Some((it.path(), it.file_name().to_str()?.replace('_', ":").parse().ok()?));
    let mut files: Vec<_> = entries.flatten().filter_map(parse).collect();
    files.sort();
    Ok(files)
}

fn is_held(path: &Path) -> bool {
    File::open(path).is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_servers_that_still_run_are_found() {
        let dir = tempfile::tempdir().unwrap();
        assert_eq!(addresses(dir.path()).unwrap(), []);
        let [one, other] = ["127.0.0.1:7000", "[::]:7001"].map(|it| it.parse().unwrap());
        let first = LockFile::create(dir.path(), one).unwrap();
        let left_behind = dir.path().join("running/127.0.0.1_9");
        fs::write(&left_behind, "").unwrap();
        assert_eq!(addresses(dir.path()).unwrap(), [one]);

        let _second = LockFile::create(dir.path(), other).unwrap();
        assert_eq!(addresses(dir.path()).unwrap(), [one, other]);
        assert!(!left_behind.exists());
        drop(first);
        assert_eq!(addresses(dir.path()).unwrap(), [other]);
    }
}
