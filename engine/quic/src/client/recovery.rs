//! Attempts at a new connection, when the old one is lost or silent.

use super::line::Line;
use cinderkeep_engine::Packet;
use std::collections::VecDeque;
use std::time::{Duration, Instant};

/// From the start of one attempt to that of the next, doubling. One that gets no answer takes longer anyway.
const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(4);

pub(super) struct Recovery {
    /// Whether the old connection has ended. Until then it may yet be heard again.
    pub is_lost: bool,
    pub attempt: Option<Line>,
    since: Instant,
    window: Duration,
    next_at: Instant,
    pause: Duration,
}

pub(super) enum Progress {
    Waiting,
    /// It is time for an [attempt](Recovery::begin).
    Due,
    /// The server has answered on this line, with these packets so far.
    Answered(Line, VecDeque<(Duration, Packet)>),
    /// For this reason.
    Failed(String),
}

impl Recovery {
    /// Tries to replace `old` for `window`.
    pub fn new(old: &Line, window: Duration) -> Self {
        let (since, next_at) = (Instant::now(), old.opened_at + FIRST_PAUSE);
        Self { is_lost: false, attempt: None, since, window, next_at, pause: FIRST_PAUSE }
    }

    pub fn begin(&mut self, attempt: Line) {
        (self.next_at, self.pause) = (attempt.opened_at + self.pause, LONGEST_PAUSE.min(2 * self.pause));
        self.attempt = Some(attempt);
    }

    pub fn poll(&mut self) -> Progress {
        if let Some(attempt) = self.attempt.take() {
            let mut packets = attempt.inbox.take();
            match packets
                .iter()
                .position(|(_, it)| !matches!(it, Packet::Datagram(_)))
                .map(|at| &packets[at].1)
            {
                Some(Packet::Message(_)) => return Progress::Answered(attempt, std::mem::take(&mut packets)),
                Some(Packet::Close(reason)) => {
                    return Progress::Failed(format!("could not reconnect: {reason}"));
                }
                Some(_) => {}
                None => self.attempt = Some(attempt).filter(|it| !it.is_silent()),
            }
        }
        if self.since.elapsed() >= self.window {
            let seconds = self.window.as_secs_f32();
            Progress::Failed(format!(
                "the connection was lost, and the server could not be reached again in {seconds} s"
            ))
        } else if self.attempt.is_none() && Instant::now() >= self.next_at {
            Progress::Due
        } else {
            Progress::Waiting
        }
    }
}
