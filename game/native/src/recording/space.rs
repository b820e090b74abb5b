//! The part of a disk that recording leaves free, for bans, settings, logs and other programs.

use std::io;
use std::path::Path;

/// The reserve is one part in this many of the disk.
const RESERVE_DIVISOR: u64 = 20;
/// Or a large disk would stop recording with room for months left.
const MAX_RESERVE_BYTES: u64 = 2_000_000_000;

/// A file system's size, and what this user may still write to it, in bytes.
#[derive(Clone, Copy, Debug)]
pub(super) struct DiskSpace {
    pub total: u64,
    pub available: u64,
}

/// Measures the file system that holds a folder.
pub(super) type SpaceSource = Box<dyn Fn(&Path) -> io::Result<DiskSpace> + Send>;

/// A write that would have used the reserve.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error(
    "the disk is nearly full; recording resumes when {:.1} MB are free",
    (*resume_at as f64 / 1e5).ceil() / 10.0
)]
pub(super) struct LowSpace {
    /// How many bytes must be available for recording to resume.
    pub resume_at: u64,
}

impl DiskSpace {
    pub fn of(dir: &Path) -> io::Result<Self> {
        fs4::statvfs(dir).map(|it| Self { total: it.total_space(), available: it.available_space() })
    }

    /// Whether `bytes` more leave the reserve free.
    pub fn check(self, bytes: u64) -> Result<(), LowSpace> {
        let reserve = (self.total / RESERVE_DIVISOR).min(MAX_RESERVE_BYTES);
        // Some network and FUSE file systems give zeros for what they do not know.
        if self.total == 0 || self.available >= reserve + bytes {
            return Ok(());
        }
        // The margin keeps a disk that hovers at the reserve from stopping and resuming over and over.
        Err(LowSpace { resume_at: reserve + reserve / 2 + bytes })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_reserve_is_a_twentieth_of_the_disk_up_to_2_gb() {
        const MB: u64 = 1_000_000;
        for (total, reserve) in [(20 * MB, MB), (10_000 * MB, 500 * MB), (4_000_000 * MB, 2_000 * MB)] {
            let space = DiskSpace { total, available: reserve + 100 };
            assert!(space.check(100).is_ok(), "{total}");
            assert_eq!(space.check(101).unwrap_err().resume_at, reserve * 3 / 2 + 101);
        }
    }

    #[test]
    fn a_file_system_that_reports_no_size_is_recorded_on() {
        assert!(DiskSpace { total: 0, available: 0 }.check(100).is_ok());
    }
}
