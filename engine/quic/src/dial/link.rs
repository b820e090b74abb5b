//! From a link to a connection with its host, by the best path.

use super::handshake::{AttemptError, Dialled, handshake};
use super::{error::DialError, socket};
use crate::address::InviteLink;
use crate::wire::{self, Purpose, settings::HANDSHAKE_TIMEOUT};
use crate::{Fingerprint, Trust, clock, random};
use cinderkeep_directory::{FoundHost, FourTuple, Progress, Rendezvous, RendezvousError};
use quinn::AsyncUdpSocket;
use std::net::{SocketAddr, UdpSocket};
use std::{io, sync::Arc};
use tokio::time::timeout;

/// The link says which certificate to accept, so none is remembered.
pub(super) async fn dial(
    purpose: Purpose,
    link: &InviteLink,
    trust: &Trust,
    previous: Option<FoundHost>,
) -> Result<Dialled, DialError> {
    let directory = link.directory.server();
    let resolved =
        timeout(HANDSHAKE_TIMEOUT, link.directory.resolve()).await.unwrap_or_else(|it| Err(it.into()));
    let directories = resolved.map_err(|error| DialError::Resolve(directory.clone(), error))?;
    let (socket, found) = find_host(link, directories, previous)
        .await
        .map_err(|it| DialError::Failed(directory.clone(), it.to_string()))?;
    let found = found.map_err(|error| DialError::Directory(directory.clone(), error))?;

    let shown = Fingerprint(found.fingerprint);
    let pinned = if let Trust::Only(fingerprint) = trust { Some(*fingerprint) } else { None };
    if let Some(expected) = link.fingerprint.into_iter().chain(pinned).find(|it| *it != shown) {
        return Err(DialError::Impostor { expected, shown });
    }
    let socket = socket::wrap(socket).map_err(|error| DialError::HostFailed(error.to_string()))?;
    Ok(Dialled { found: Some(found), ..connect_to_host(socket, purpose, found.address, shown).await? })
}

pub(crate) async fn connect_to_host(
    socket: Arc<dyn AsyncUdpSocket>,
    purpose: Purpose,
    address: SocketAddr,
    fingerprint: Fingerprint,
) -> Result<Dialled, DialError> {
    let attempt = timeout(HANDSHAKE_TIMEOUT, handshake(socket, purpose, address, Some(fingerprint))).await;
    attempt.unwrap_or(Err(AttemptError::NoAnswer)).map_err(|failure| match failure {
        AttemptError::OtherCertificate { expected, shown } => DialError::Impostor { expected, shown },
        AttemptError::Handshake(cause) | AttemptError::Local(cause) => DialError::HostFailed(cause),
        AttemptError::NoAnswer => DialError::HostSilent,
    })
}

/// QUIC must go on from the same socket, since the punched hole and the relay's route are for that one.
async fn find_host(
    link: &InviteLink,
    directories: Vec<SocketAddr>,
    previous: Option<FoundHost>,
) -> io::Result<(UdpSocket, Result<FoundHost, RendezvousError>)> {
    let udp = socket::toward_hosts(*directories.first().ok_or(io::ErrorKind::NotFound)?)?;
    udp.set_nonblocking(true)?;
    let (local, reader) = (udp.local_addr()?, tokio::net::UdpSocket::from_std(udp.try_clone()?)?);
    let mut rendezvous =
        Rendezvous::new(link.code, directories, &wire::own_addresses(local), random::id(), clock::now());
    previous.into_iter().for_each(|it| rendezvous.try_previous(it));
    // Some candidates have no route from here.
    let mut send =
        |to: FourTuple, datagram: &[u8]| _ = udp.send_to(datagram, wire::in_family_of(local, to.remote));
    let mut buffer = [0; 1500];
    loop {
        let deadline = match rendezvous.poll(clock::now(), &mut send) {
            Progress::Waiting(deadline) => deadline,
            Progress::Done(found) => return Ok((udp, found)),
        };
        tokio::select! {
            received = reader.recv_from(&mut buffer) => match received {
                Ok((length, from)) => rendezvous.handle(wire::canonical(from), &buffer[..length], clock::now(), &mut send),
                Err(error) if wire::is_about_one_peer(&error) => {}
                Err(error) => return Err(error),
            },
            () = clock::sleep_until(Some(deadline)) => {}
        }
    }
}
