//! The command `drain`.

use super::dispatcher::{Dispatcher, Reply};
use cinderkeep_session::SHUT_DOWN;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::{thread, time::Duration};

impl Dispatcher {
    pub fn drain(&self, limit: Option<Duration>) -> Reply {
        let mut when = String::from("when its matches end");
        if let Some(limit) = limit {
            let (control, (cancel, cancelled)) = (self.control().clone(), mpsc::channel());
            let stop_in_time = move || {
                if cancelled.recv_timeout(limit) == Err(RecvTimeoutError::Timeout) {
                    tracing::info!("stopping, since the drain's time is up");
                    control.stop(SHUT_DOWN);
                }
            };
            let timer = thread::Builder::new().name("drain".into()).spawn(stop_in_time);
            timer.map_err(|error| format!("cannot time the drain: {error}"))?;
            self.drain_timers.lock().push(cancel);
            when += &format!(", or in {} at the latest", humantime::format_duration(limit));
        }
        let players: u32 = self.control().status().rooms.iter().map(|room| room.players).sum();
        self.control().drain();
        Ok(format!("draining: nobody new gets in, and the server stops {when} (players: {players})"))
    }

    pub fn cancel_drain(&self) -> Reply {
        self.drain_timers.lock().clear();
        match self.control().cancel_drain() {
            true => Ok("the drain is cancelled, and newcomers get in again".into()),
            false => Err("the server is not draining".into()),
        }
    }
}
