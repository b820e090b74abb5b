//! Attachments that servers have sent, kept so that none is sent twice.
//!
//! An entry is an attachment's bytes as they are, in a file named by their SHA-256. That name is
//! formatted here from 32 bytes, so no server has a say in any path.

use bytes::Bytes;
use cinderkeep_engine::transport::AttachmentId;
use cinderkeep_engine::{Client, Game};
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant, SystemTime};
use sync_wrapper::SyncWrapper;

/// Past this, the entries that were used longest ago go.
const MAX_BYTES: u64 = 256 << 20;
/// A smaller entry counts as this size, which also bounds the number of entries.
const MIN_ENTRY_BYTES: u64 = 64 << 10;
/// The number is the format's version.
const ENTRY_SUFFIX: &str = ".attachment1";
const UNFINISHED_SUFFIX: &str = ".attachment-unfinished";
/// An unfinished file that is this old was left by a crash.
const ABANDONED_AFTER: Duration = Duration::from_secs(3600);

/// During play no frame can be skipped, so one waits this long for the disk before the server is asked instead.
const MAX_WAIT_IN_PLAY: Duration = Duration::from_millis(50);
/// How long a client with nothing to show puts off its download for the disk.
const MAX_READ_WAIT: Duration = Duration::from_secs(2);

/// A folder of downloads. It is read and written on other threads, in the order asked.
pub struct AttachmentCache {
    dir: PathBuf,
    /// The thread of the latest work, which first joins the one before it.
    thread: Option<JoinHandle<()>>,
    read: Option<PendingRead>,
}

struct PendingRead {
    id: AttachmentId,
    started: Instant,
    /// It disconnects if there is no entry.
    bytes: SyncWrapper<mpsc::Receiver<Bytes>>,
}

impl AttachmentCache {
    /// The folder is made when it is first needed.
    pub fn new(dir: PathBuf) -> Self {
        Self { dir, thread: None, read: None }
    }

    /// Keeps what `client` has downloaded, and supplies what it wants. Call it before each of its frames.
    /// Returns whether to skip that frame, which would ask the server for what is still being read.
    pub fn serve<G: Game>(&mut self, client: &mut Client<G>) -> bool {
        if let Some((id, bytes)) = client.poll_downloaded() {
            self.read = None;
            self.enqueue(move |dir| {
                store(dir, id, &bytes, MAX_BYTES).unwrap_or_else(|it| warn_not_stored(dir, &it))
            });
        }
        let Some(id) = client.wanted_attachment() else { return false };
        let mut read = self.read.take().filter(|it| it.id == id).unwrap_or_else(|| self.start_reading(id));
        let is_in_play = client.scene().is_some();
        match read.bytes.get_mut().recv_timeout(if is_in_play { MAX_WAIT_IN_PLAY } else { Duration::ZERO }) {
            Ok(bytes) => {
                if !client.supply_attachment(bytes) {
                    let path = entry(&self.dir, id);
                    tracing::warn!(
                        path = path.display().to_string(),
                        "a cached download is damaged, and is fetched again"
                    );
                }
                false
            }
            Err(RecvTimeoutError::Disconnected) => false,
            // The read is kept even if a download begins, since the world's load asks again.
            Err(RecvTimeoutError::Timeout) => {
                self.read.insert(read).started.elapsed() < MAX_READ_WAIT && !is_in_play
            }
        }
    }

    fn start_reading(&mut self, id: AttachmentId) -> PendingRead {
        let (sender, bytes) = mpsc::channel();
        self.enqueue(move |dir| {
            let path = entry(dir, id);
            match read(&path, id.size()) {
                Ok(bytes) => {
                    let _ = sender.send(bytes);
                    let file = File::options().append(true).open(&path);
                    let _ = file.and_then(|it| it.set_modified(SystemTime::now()));
                }
                Err(error)
                    if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {}
                Err(error) => {
                    tracing::warn!(path = path.display().to_string(), %error, "cannot read a cached download")
                }
            }
        });
        PendingRead { id, started: Instant::now(), bytes: bytes.into() }
    }

    /// Runs `work` on the folder after all earlier work.
    pub fn enqueue(&mut self, work: impl FnOnce(&Path) + Send + 'static) {
        let (dir, previous) = (self.dir.clone(), self.thread.take());
        let thread = thread::Builder::new().name("cache".into()).spawn(move || {
            let _ = previous.map(JoinHandle::join);
            work(&dir);
        });
        self.thread = thread.inspect_err(|error| warn_not_stored(&self.dir, error)).ok();
    }
}

impl Drop for AttachmentCache {
    fn drop(&mut self) {
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

fn warn_not_stored(dir: &Path, error: &io::Error) {
    tracing::warn!(dir = dir.display().to_string(), %error, "cannot keep a download, so it will be fetched again next time");
}

fn entry(dir: &Path, id: AttachmentId) -> PathBuf {
    dir.join(format!("{id}{ENTRY_SUFFIX}"))
}

/// At most a byte more than `size`, which is enough to fail the check.
fn read(path: &Path, size: usize) -> io::Result<Bytes> {
    if !fs::symlink_metadata(path)?.is_file() {
        return Err(io::Error::other("it is not a plain file"));
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(size as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes.into())
}

/// It does not wait for the disk: an entry that a power cut spoils fails its check.
fn store(dir: &Path, id: AttachmentId, bytes: &[u8], max_bytes: u64) -> io::Result<()> {
    fs::create_dir_all(dir)?;
    trim(dir, max_bytes.saturating_sub(MIN_ENTRY_BYTES.max(bytes.len() as u64)))?;
    let mut file = tempfile::Builder::new().suffix(UNFINISHED_SUFFIX).tempfile_in(dir)?;
    file.write_all(bytes)?;
    file.persist(entry(dir, id))?;
    Ok(())
}

/// Leaves alone whatever else is in the folder. Another client may be trimming too.
fn trim(dir: &Path, max_bytes: u64) -> io::Result<()> {
    let mut entries = Vec::new();
    for file in fs::read_dir(dir)?.flatten() {
        let (name, Ok(metadata)) = (file.file_name(), file.metadata()) else { continue };
        let (name, used) = (name.to_string_lossy(), metadata.modified()?);
        if name.ends_with(ENTRY_SUFFIX) {
            entries.push((used, metadata.len().max(MIN_ENTRY_BYTES), file.path()));
        } else if name.ends_with(UNFINISHED_SUFFIX) && used.elapsed().is_ok_and(|age| age > ABANDONED_AFTER) {
            let _ = fs::remove_file(file.path());
        }
    }
    entries.sort_unstable();
    let mut total = 0;
    for (_, size, path) in entries.into_iter().rev() {
        total += size;
        if total > max_bytes {
            let _ = fs::remove_file(path);
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn age(path: &Path, seconds: u64) {
        let then = SystemTime::now() - Duration::from_secs(seconds);
        File::options().append(true).open(path).unwrap().set_modified(then).unwrap();
    }

    #[test]
    fn a_full_cache_loses_its_oldest_entries_and_leftovers_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let dir = folder.path();
        let others =
            ["notes.txt", "a.attachment-unfinished", "b.attachment-unfinished"].map(|it| dir.join(it));
        for (path, seconds) in others.iter().zip([9_000, 9_000, 5]) {
            fs::write(path, "text").unwrap();
            age(path, seconds);
        }
        let entries = [(0, 40), (1, 50), (2, 30), (3, 0)].map(|(fill, seconds)| {
            let (bytes, max_bytes) = ([fill; 100_000], 300_000);
            let id = AttachmentId::of(&bytes);
            store(dir, id, &bytes, max_bytes).unwrap();
            age(&entry(dir, id), seconds);
            entry(dir, id)
        });
        assert_eq!(entries.map(|it| it.exists()), [true, false, true, true]);
        assert_eq!(others.map(|it| it.exists()), [true, false, true]);
    }

    #[cfg(unix)]
    #[test]
    fn a_link_in_the_cache_is_neither_read_nor_written_through() {
        let (cache, outside) = (tempfile::tempdir().unwrap(), tempfile::NamedTempFile::new().unwrap());
        let id = AttachmentId::of(b"map");
        let path = entry(cache.path(), id);
        std::os::unix::fs::symlink(outside.path(), &path).unwrap();
        assert!(read(&path, 3).is_err());
        store(cache.path(), id, b"map", MAX_BYTES).unwrap();
        assert_eq!(
            (&read(&path, 3).unwrap()[..], &fs::read(outside.path()).unwrap()[..]),
            (&b"map"[..], &b""[..])
        );
    }
}
