//! Registers a server with a directory, under a link that outlasts its restarts.
//!
//! A link depends on the identity, which the servers of one data folder share, and on the port that the server asked for.
//! Servers that run at once and asked for the same, such as 0, are numbered by the lock files in the folder `invitations`.

use crate::upnp::{MappingStatus, Reachability};
use cinderkeep_quic::Listener;
use cinderkeep_quic::address::DirectoryUrl;
use cinderkeep_quic::directory::{Invitation, RegistrationOptions};
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::Path;

const FOLDER: &str = "invitations";

/// Keeps other servers of the data folder from this server's link until it is dropped.
#[derive(Debug)]
pub struct LinkLock {
    instance: String,
    _file: File,
}

/// `router` is the server's port mapping, if it has asked for one.
///
/// # Errors
/// If the data folder cannot be written.
pub fn register(
    (listener, asked_port): (&mut Listener, u16),
    (directory, is_listed): (DirectoryUrl, bool),
    router: Option<MappingStatus>,
    data_dir: &Path,
) -> io::Result<(Invitation, LinkLock)> {
    let folder = data_dir.join(FOLDER);
    let lock = LinkLock::take(&folder, asked_port).map_err(|error| {
        io::Error::other(format!("cannot keep the server's link in {}: {error}", folder.display()))
    })?;
    let mapped_port = Box::new(move || match router.as_ref()?.reach() {
        Reachability::Open(address) => Some(address.port()),
        _ => None,
    });
    let instance = lock.instance.clone();
    Ok((listener.register(RegistrationOptions { directory, is_listed, instance, mapped_port }), lock))
}

impl LinkLock {
    /// Takes the lowest number that is free for `port`.
    fn take(folder: &Path, port: u16) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        let mut number = 0;
        loop {
            let instance = format!("{port}-{number}");
            let file =
                File::options().write(true).create(true).truncate(false).open(folder.join(&instance))?;
            match file.try_lock() {
                Ok(()) => return Ok(Self { instance, _file: file }),
                Err(TryLockError::WouldBlock) => number += 1,
                Err(TryLockError::Error(error)) => return Err(error),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn servers_that_share_a_folder_never_share_a_link_or_take_that_of_another_port() {
        let dir = tempfile::tempdir().unwrap();
        let run_together = |ports: &[u16]| {
            let held = Vec::from_iter(ports.iter().map(|&port| LinkLock::take(dir.path(), port).unwrap()));
            Vec::from_iter(held.iter().map(|it| it.instance.clone()))
        };
        assert_eq!(run_together(&[7777]), ["7777-0"]);
        assert_eq!(run_together(&[7800, 7777, 0, 0]), ["7800-0", "7777-0", "0-0", "0-1"]);
    }
}
