//! The addresses and player keys that may not join, kept in the data folder.

mod file;
mod list;
mod range;
#[cfg(test)]
mod tests;

pub use list::{Ban, BanList};
pub use range::IpRange;

use cinderkeep_files::{FileError, Writer};
use file::BanFile;
use parking_lot::{Mutex, RwLock};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

const FILE_NAME: &str = "bans.toml";
pub const MAX_BANS: usize = 10_000;

/// The last second of the year 9999, which is the last that TOML can write.
pub fn latest_end() -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::from_secs(253_402_300_799)
}

/// The file is the source of truth, so operators and other servers may change it too. Changes that could not be saved
/// are kept on top of it until they can be.
#[derive(Debug)]
pub struct Bans {
    path: PathBuf,
    /// Separate from `disk`, so that a look-up never waits for a write.
    current: RwLock<Arc<BanList>>,
    disk: Mutex<Disk>,
}

#[derive(Debug)]
struct Disk {
    /// The file as it was when it could last be read.
    stored: BanList,
    stamp: Option<FileStamp>,
    /// `None` lifts a ban.
    unsaved: BTreeMap<IpRange, Option<Ban>>,
    /// What was last wrong with the file.
    problem: Option<String>,
}

type FileStamp = (SystemTime, u64);

/// A change that is in force, but not in the file.
#[derive(Debug, thiserror::Error)]
#[error("that holds for now, but a restart would undo it: {0}. The server keeps trying to save it")]
pub struct SaveError(FileError);

impl Bans {
    /// Fails for a damaged file: to start without it would let the banned back in.
    pub fn load(data_dir: &Path, now: SystemTime) -> Result<Self, FileError> {
        let path = data_dir.join(FILE_NAME);
        let (stamp, stored) = (stamp(&path), BanFile::read(&path)?.list(now)?);
        let current = RwLock::new(Arc::new(stored.clone()));
        Ok(Self {
            path,
            current,
            disk: Mutex::new(Disk { stored, stamp, unsaved: BTreeMap::new(), problem: None }),
        })
    }

    pub fn list(&self) -> Arc<BanList> {
        self.current.read().clone()
    }

    /// Why the file and the bans in force may differ.
    pub fn problem(&self) -> Option<String> {
        self.disk.lock().problem.clone()
    }

    /// Replaces any ban of just this range, and keeps that one's keys. It is in force even if the file is full.
    pub fn ban(&self, range: IpRange, mut ban: Ban, now: SystemTime) -> Result<(), SaveError> {
        self.list()
            .get(range)
            .filter(|old| old.is_active(now))
            .into_iter()
            .for_each(|old| ban.add_keys_of(old));
        self.change(range, Some(ban), now)
    }

    pub fn lift(&self, range: IpRange, now: SystemTime) -> Result<(), SaveError> {
        self.change(range, None, now)
    }

    fn change(&self, range: IpRange, ban: Option<Ban>, now: SystemTime) -> Result<(), SaveError> {
        let mut disk = self.disk.lock();
        disk.unsaved.insert(range, ban);
        self.reconcile(&mut disk, now).map_err(SaveError)
    }

    /// Reads what others wrote, and tries again to save. It logs a problem once.
    pub fn refresh(&self, now: SystemTime) {
        let mut disk = self.disk.lock();
        if disk.stamp == stamp(&self.path) && disk.problem.is_none() {
            return;
        }
        let (before, had_problem) = (self.list(), disk.problem.is_some());
        let is_in_sync = self.reconcile(&mut disk, now).is_ok();
        let after = self.list();
        if is_in_sync && (had_problem || !before.iter(now).eq(after.iter(now))) {
            tracing::info!(bans = after.iter(now).count(), "read {FILE_NAME} again");
        }
    }

    fn reconcile(&self, disk: &mut Disk, now: SystemTime) -> Result<(), FileError> {
        let outcome = self.read_and_write(disk, now);
        let list = Arc::new(disk.in_force());
        *self.current.write() = list;
        if let (Err(error), None) = (&outcome, &disk.problem) {
            tracing::error!("{error}; the bans that the server knows stay in force");
        }
        disk.problem = outcome.as_ref().err().map(ToString::to_string);
        outcome
    }

    fn read_and_write(&self, disk: &mut Disk, now: SystemTime) -> Result<(), FileError> {
        // A folder that cannot be locked can still be read.
        let writer = (!disk.unsaved.is_empty()).then(|| Writer::lock(&self.path));
        disk.stamp = stamp(&self.path);
        let file = BanFile::read(&self.path)?;
        disk.stored = file.list(now)?;
        let Some(writer) = writer.transpose()? else { return Ok(()) };
        let list = disk.in_force();
        file.check_limit("would have", &list, now)?;
        file.write(&writer, &disk.unsaved, now)?;
        (disk.stored, disk.unsaved) = (list, BTreeMap::new());
        Ok(())
    }
}

impl Disk {
    fn in_force(&self) -> BanList {
        let mut list = self.stored.clone();
        self.unsaved.iter().for_each(|(range, ban)| list.set(*range, ban.clone()));
        list
    }
}

fn stamp(path: &Path) -> Option<FileStamp> {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}
