//! A newcomer's request, while the host decides on it.

use crate::JoinRequest;
use std::any::Any;
use std::marker::PhantomData;
use std::sync::mpsc::{self, Receiver, SyncSender};

pub(in crate::server) type AnyAccount = Box<dyn Any + Send>;
/// An error is the reason to give.
pub(in crate::server) type LoginAnswer = Result<AnyAccount, String>;

/// A newcomer who waits for the [host](super::Host::log_in)'s answer, which makes them an account of type `A`.
///
/// It can go to any thread. Dropping it refuses the client, and so do 15 s without an answer.
#[must_use = "dropping it refuses the client"]
pub struct Login<A> {
    request: JoinRequest,
    answer: SyncSender<LoginAnswer>,
    account: PhantomData<fn(A)>,
}

impl<A: Send + 'static> Login<A> {
    pub(super) fn new(request: JoinRequest) -> (Self, Receiver<LoginAnswer>) {
        let (answer, receiver) = mpsc::sync_channel(1);
        (Self { request, answer, account: PhantomData }, receiver)
    }

    /// The name that they asked for, unchecked.
    pub fn name(&self) -> &str {
        &self.request.name
    }

    /// What the client gave to [`JoinRequest::with_credentials`], unchecked. It is empty if they gave nothing.
    pub fn credentials(&self) -> &[u8] {
        &self.request.credentials
    }

    /// Whether they want to watch. A spectator can take a seat later without another login.
    pub fn is_spectator(&self) -> bool {
        self.request.is_spectator
    }

    /// Lets them in, if they are still there and the match has a place.
    pub fn accept(self, account: A) {
        let _ = self.answer.send(Ok(Box::new(account)));
    }

    /// Ends the connection, and tells them `reason`.
    pub fn refuse(self, reason: &str) {
        let _ = self.answer.send(Err(reason.to_owned()));
    }
}
