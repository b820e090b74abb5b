//! Attempts at a new connection, with exponential backoff, while the old one is lost or silent.

use super::connection::ServerConnection;
use crate::ClientTransport;
use cinderkeep_engine::Packet;
use std::time::Duration;

/// From the start of one attempt to the start of the next.
const FIRST_BACKOFF: Duration = Duration::from_millis(250);
const MAX_BACKOFF: Duration = Duration::from_secs(4);

pub(super) struct Reconnection<T> {
    /// Whether the old connection has ended. Until then it may still recover.
    pub is_lost: bool,
    pub attempt: Option<ServerConnection<T>>,
    began_at: Duration,
    window: Duration,
    next_attempt_at: Duration,
    backoff: Duration,
}

pub(super) enum ReconnectProgress<T> {
    Waiting,
    /// It is time to [start an attempt](Reconnection::start_attempt).
    AttemptDue,
    /// The server has answered on this connection, with these packets so far.
    Answered(ServerConnection<T>, Vec<(Duration, Packet)>),
    Failed(String),
}

impl<T: ClientTransport> Reconnection<T> {
    /// Tries to replace `old` for as long as `window`.
    pub fn new(old: &ServerConnection<T>, window: Duration, now: Duration) -> Self {
        let (next_attempt_at, backoff) = (old.opened_at + FIRST_BACKOFF, FIRST_BACKOFF);
        Self { is_lost: false, attempt: None, began_at: now, window, next_attempt_at, backoff }
    }

    pub fn start_attempt(&mut self, attempt: ServerConnection<T>) {
        self.next_attempt_at = attempt.opened_at + self.backoff;
        self.backoff = MAX_BACKOFF.min(2 * self.backoff);
        self.attempt = Some(attempt);
    }

    pub fn poll(&mut self, now: Duration) -> ReconnectProgress<T> {
        if let Some(mut attempt) = self.attempt.take() {
            let packets = attempt.receive(now);
            match packets.iter().map(|(_, it)| it).find(|it| !matches!(it, Packet::Datagram(_))) {
                Some(Packet::Message(_)) => return ReconnectProgress::Answered(attempt, packets),
                Some(Packet::Close(reason)) => {
                    return ReconnectProgress::Failed(format!("could not reconnect: {reason}"));
                }
                Some(_lost) => {}
                None => self.attempt = Some(attempt).filter(|it| !it.liveness.is_silent),
            }
        }
        if now >= self.began_at + self.window {
            let seconds = self.window.as_secs_f32();
            ReconnectProgress::Failed(format!(
                "the connection was lost, and the server could not be reached again in {seconds} s"
            ))
        } else if self.attempt.is_none() && now >= self.next_attempt_at {
            ReconnectProgress::AttemptDue
        } else {
            ReconnectProgress::Waiting
        }
    }
}
