//! The data folder, random seeds and environment variables.

use directories::ProjectDirs;
use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;

/// The platform names no folder for a program's data.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no home folder to keep data in: name a folder with --data-dir")]
pub struct NoDataDir;

/// The folder in `flag`, or else the platform's default one. It may not exist yet.
///
/// Both programs use it, so a machine has one identity whichever of them hosts.
pub fn data_dir(flag: Option<PathBuf>) -> Result<PathBuf, NoDataDir> {
    let default = || Some(ProjectDirs::from("", "", "Cinderkeep")?.data_local_dir().to_owned());
    flag.or_else(default).ok_or(NoDataDir)
}

/// A seed that differs on every call. Not for secrets.
pub fn random_seed() -> u64 {
    // The standard library keys each `RandomState` from the system's randomness.
    RandomState::new().hash_one(())
}

/// The environment variable that keeps a program from all multicast: no LAN servers, and no UPnP.
pub const NO_MULTICAST: &str = "CINDERKEEP_NO_MULTICAST";

pub(crate) fn may_multicast() -> bool {
    std::env::var_os(NO_MULTICAST).is_none_or(|value| value.is_empty() || value == "0")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_named_data_folder_is_used_as_given() {
        assert_eq!(data_dir(Some("saves".into())), Ok("saves".into()));
    }

    #[test]
    fn random_seeds_differ() {
        assert_ne!(random_seed(), random_seed());
    }
}
