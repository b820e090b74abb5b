//! Registers a server with a directory, under a link that outlasts its restarts.
//!
//! A link depends on the identity, which the servers of one data folder share, and on a number that tells them apart.
//! Each number has a file in the folder `invitations`, which its server locks, and which holds the port that it last had.

use crate::upnp::{MappingStatus, Reachability};
use cinderkeep_files::Writer;
use cinderkeep_quic::Listener;
use cinderkeep_quic::internal::{DirectoryUrl, Invitation, RegistrationOptions};
use std::fs::{self, File, TryLockError};
use std::io::{self, Seek, Write};
use std::path::Path;

const FOLDER: &str = "invitations";

/// Keeps other servers of the data folder from this server's link until it is dropped.
#[derive(Debug)]
pub struct LinkNumber {
    number: u32,
    _lock: File,
}

/// `router` is the server's port mapping, if it has asked for one.
///
/// # Errors
/// If the data folder cannot be written.
pub fn register(
    listener: &mut Listener,
    (directory, is_listed): (DirectoryUrl, bool),
    router: Option<MappingStatus>,
    data_dir: &Path,
) -> io::Result<(Invitation, LinkNumber)> {
    let folder = data_dir.join(FOLDER);
    let held = LinkNumber::take(&folder, listener.local_addr().port()).map_err(|error| {
        io::Error::other(format!("cannot keep the server's link in {}: {error}", folder.display()))
    })?;
    let mapped_port = Box::new(move || match router.as_ref()?.reach() {
        Reachability::Open(address) => Some(address.port()),
        _ => None,
    });
    Ok((
        listener.register(RegistrationOptions { directory, is_listed, number: held.number, mapped_port }),
        held,
    ))
}

impl LinkNumber {
    /// The free number that `port` had last, or else the lowest free one. So a lone server keeps its link on any port, and
    /// several keep theirs in whatever order they start.
    fn take(folder: &Path, port: u16) -> io::Result<Self> {
        let _folder_lock = Writer::lock(folder)?;
        fs::create_dir_all(folder)?;
        let (port, mut free) = (port.to_string(), Vec::new());
        for number in 0.. {
            let path = folder.join(number.to_string());
            if !free.is_empty() && !path.exists() {
                break;
            }
            let file = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
            match file.try_lock() {
                Ok(()) => {
                    free.push((number, io::read_to_string(&file).is_ok_and(|it| it.trim() == port), file))
                }
                Err(TryLockError::WouldBlock) => {}
                Err(TryLockError::Error(error)) => return Err(error),
            }
        }
        let (number, _, mut file) = free.swap_remove(free.iter().position(|it| it.1).unwrap_or(0));
        file.set_len(0).and_then(|()| file.rewind()).and_then(|()| writeln!(file, "{port}"))?;
        Ok(Self { number, _lock: file })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn servers_that_share_a_folder_keep_their_numbers_in_any_order_and_a_lone_one_on_any_port() {
        let dir = tempfile::tempdir().unwrap();
        let run_together = |ports: &[u16]| {
            let held = Vec::from_iter(
                ports.iter().map(|&port| LinkNumber::take(&dir.path().join(FOLDER), port).unwrap()),
            );
            Vec::from_iter(held.iter().map(|it| it.number))
        };
        assert_eq!(run_together(&[9000]), [0]);
        assert_eq!(run_together(&[7777]), [0]);
        assert_eq!(run_together(&[7777, 80, 7779]), [0, 1, 2]);
        assert_eq!(run_together(&[7779, 80, 7777]), [2, 1, 0]);
    }
}
