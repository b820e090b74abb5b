//! A newcomer's request, while the host decides on it.

use crate::JoinRequest;
use core::net::IpAddr;
use std::any::Any;
use std::marker::PhantomData;
use std::sync::mpsc::{self, Receiver, SyncSender};

pub(in crate::server) type AnyAccount = Box<dyn Any + Send>;
/// An error is the reason to give.
pub(in crate::server) type LoginAnswer = Result<Acceptance, String>;

pub(in crate::server) struct Acceptance {
    pub account: AnyAccount,
    pub has_reservation: bool,
}

/// A client's [answer](JoinRequest::with_proof) to a challenge that was made for its connection alone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proof {
    /// Random, and never used again.
    pub challenge: [u8; 32],
    /// Whatever the client chose to send, such as a public key and its signature of the challenge.
    pub response: Vec<u8>,
}

/// What the transport knows of a connection.
#[derive(Clone, Default)]
pub(in crate::server) struct Peer {
    pub address: Option<IpAddr>,
    pub proof: Option<Proof>,
}

/// A newcomer who waits for the [host](super::Host::log_in)'s answer, which makes them an account of type `A`.
///
/// It can go to any thread. Dropping it refuses the client, and so do 15 s without an answer.
#[must_use = "dropping it refuses the client"]
pub struct Login<A> {
    request: JoinRequest,
    peer: Peer,
    answer: SyncSender<LoginAnswer>,
    account: PhantomData<fn(A)>,
}

impl<A: Send + 'static> Login<A> {
    pub(super) fn new(request: JoinRequest, peer: Peer) -> (Self, Receiver<LoginAnswer>) {
        let (answer, receiver) = mpsc::sync_channel(1);
        (Self { request, peer, answer, account: PhantomData }, receiver)
    }

    /// The name that they asked for, unchecked.
    pub fn name(&self) -> &str {
        &self.request.name
    }

    /// What the client gave to [`JoinRequest::with_credentials`], unchecked. It is empty if they gave nothing.
    pub fn credentials(&self) -> &[u8] {
        &self.request.credentials
    }

    /// Their proof, unchecked, if they [offered one](JoinRequest::with_proof).
    pub fn proof(&self) -> Option<&Proof> {
        self.peer.proof.as_ref()
    }

    /// Where they connect from. It is `None` in a [`Sandbox`](crate::Sandbox), which has no addresses.
    pub fn address(&self) -> Option<IpAddr> {
        self.peer.address
    }

    /// Whether they want to watch. A spectator can take a seat later without another login.
    pub fn is_spectator(&self) -> bool {
        self.request.is_spectator
    }

    /// Lets them in, if they are still there and the match has a place.
    pub fn accept(self, account: A) {
        let _ = self.answer.send(Ok(Acceptance { account: Box::new(account), has_reservation: false }));
    }

    /// As [`Self::accept`], but in a full match they get the seat of the newest player who was not accepted this way.
    /// That player goes on as a spectator if there is a place.
    pub fn accept_with_reserved_seat(self, account: A) {
        let _ = self.answer.send(Ok(Acceptance { account: Box::new(account), has_reservation: true }));
    }

    /// Ends the connection, and tells them `reason`.
    pub fn refuse(self, reason: &str) {
        let _ = self.answer.send(Err(reason.to_owned()));
    }
}
