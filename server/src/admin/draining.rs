//! The command `drain`.

use super::dispatcher::{Dispatcher, Reply};
use super::drain_timer::DrainTimer;
use std::time::Duration;

impl Dispatcher {
    pub fn drain(&self, limit: Option<Duration>) -> Reply {
        let mut timer = self.drain_timer.lock();
        let mut left = timer.as_ref().map(DrainTimer::time_left);
        if let Some(limit) = limit.filter(|limit| left.is_none_or(|left| *limit < left)) {
            let started = DrainTimer::start(self.control().clone(), limit);
            *timer = Some(started.map_err(|error| format!("cannot time the drain: {error}"))?);
            left = Some(limit);
        }
        let deadline = left.map_or(String::new(), |left| {
            format!(", or in {} at the latest", humantime::format_duration(left))
        });
        let players: u32 = self.control().status().rooms.iter().map(|room| room.players).sum();
        self.control().drain();
        Ok(format!(
            "draining: nobody new gets in, and the server stops when its matches end{deadline} (players: {players})"
        ))
    }

    pub fn cancel_drain(&self) -> Reply {
        *self.drain_timer.lock() = None;
        match self.control().cancel_drain() {
            true => Ok("the drain is cancelled, and newcomers get in again".into()),
            false => Err("the server is not draining".into()),
        }
    }
}
