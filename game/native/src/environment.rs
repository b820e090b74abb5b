//! What a host takes from the machine that it runs on.

use crate::HostError;
use directories::ProjectDirs;
use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;

/// The folder in `flag`, or else the platform's usual one. It may not exist yet.
///
/// Both programs use it, so a machine has one identity whichever of them hosts.
///
/// # Errors
/// If there is no flag and the user has no home folder.
pub fn data_dir(flag: Option<PathBuf>) -> Result<PathBuf, HostError> {
    let usual = || Some(ProjectDirs::from("", "", "Cinderkeep")?.data_local_dir().to_owned());
    flag.or_else(usual).ok_or(HostError::NoDataDir)
}

/// A seed that differs on every call. Not for secrets.
pub fn fresh_seed() -> u64 {
    // The standard library keys each `RandomState` from the system's randomness.
    RandomState::new().hash_one(())
}

/// The environment variable that keeps a program from all multicast: no LAN servers, and no UPnP.
pub const NO_MULTICAST: &str = "CINDERKEEP_NO_MULTICAST";

pub(crate) fn may_multicast() -> bool {
    std::env::var_os(NO_MULTICAST).is_none_or(|value| value.is_empty() || value == "0")
}
