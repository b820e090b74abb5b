//! How `admin` finds the servers that use a data folder.
//!
//! Each holds a lock on an empty file that is named after its address. The system takes the lock from a
//! server that is killed, so a file that is left behind misleads nobody.

use cinderkeep_quic::internal::files::Writer;
use std::fs::{self, File, TryLockError};
use std::io;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};

const FOLDER: &str = "running";

/// Marks a server as running until it is dropped.
pub struct Mark {
    path: PathBuf,
    _lock: File,
}

impl Mark {
    pub fn set(data_dir: &Path, address: SocketAddr) -> anyhow::Result<Self> {
        let folder = data_dir.join(FOLDER);
        // Or a server that tidies up could take another's new file for an old one.
        let _turn = Writer::lock(&folder)?;
        fs::create_dir_all(&folder)?;
        for (path, _) in marks(&folder)?.into_iter().filter(|(path, _)| !is_held(path)) {
            let _ = fs::remove_file(path);
        }
        // Windows allows no colon in a name.
        let path = folder.join(address.to_string().replace(':', "_"));
        let lock = File::create(&path)?;
        lock.try_lock().or_else(|_| {
            // An `admin` may be looking at it just now.
            std::thread::sleep(std::time::Duration::from_millis(100));
            lock.try_lock()
        })?;
        Ok(Self { path, _lock: lock })
    }
}

impl Drop for Mark {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

/// Where the servers that run with `data_dir` listen.
pub fn addresses(data_dir: &Path) -> io::Result<Vec<SocketAddr>> {
    let held = marks(&data_dir.join(FOLDER))?.into_iter().filter(|(path, _)| is_held(path));
    Ok(held.map(|(_, address)| address).collect())
}

fn marks(folder: &Path) -> io::Result<Vec<(PathBuf, SocketAddr)>> {
    let entries = match fs::read_dir(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries?,
    };
    let mark = |it: fs::DirEntry| Some((it.path(), it.file_name().to_str()?.replace('_', ":").parse().ok()?));
    let mut marks: Vec<_> = entries.flatten().filter_map(mark).collect();
    marks.sort();
    Ok(marks)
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
        let first = Mark::set(dir.path(), one).unwrap();
        let left_behind = dir.path().join("running/127.0.0.1_9");
        fs::write(&left_behind, "").unwrap();
        assert_eq!(addresses(dir.path()).unwrap(), [one]);

        let _second = Mark::set(dir.path(), other).unwrap();
        assert_eq!(addresses(dir.path()).unwrap(), [one, other]);
        assert!(!left_behind.exists());
        drop(first);
        assert_eq!(addresses(dir.path()).unwrap(), [other]);
    }
}
