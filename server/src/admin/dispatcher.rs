//! Executes commands, from the console or from `admin`.

use super::command::Command;
use super::occupants::Occupants;
use super::reports::{self, Status};
use crate::bans::Bans;
use cinderkeep_engine::diagnostics::printable;
use cinderkeep_native::Host;
use cinderkeep_quic::rooms::Control;
use cinderkeep_session::SHUT_DOWN;
use cinderkeep_sim::Cinderkeep;
use std::time::{Duration, Instant, SystemTime};
use std::{path::Path, sync::Arc, thread};

/// What the operator is told.
pub type Reply = Result<String, String>;

/// Its methods wait for rooms and for the disk, so they never run on the network's thread.
pub struct Dispatcher {
    pub host: Host,
    pub bans: Arc<Bans>,
    pub started: Instant,
}

impl Dispatcher {
    /// Also logs each command that changes something, and who gave it.
    pub fn execute(&self, command: Command, by: &str) -> Reply {
        let is_read_only = command.is_read_only();
        let reply = self.dispatch(command).map_err(|cause| printable(&cause));
        if is_read_only {
            return reply;
        }
        match &reply {
            Ok(done) => tracing::info!(by, "admin: {done}"),
            Err(cause) => tracing::warn!(by, "admin: {cause}"),
        }
        reply.map(|done| printable(&done))
    }

    pub fn control(&self) -> &Control<Cinderkeep> {
        self.host.control()
    }

    fn dispatch(&self, command: Command) -> Reply {
        match command {
            Command::Help { explanation } => Ok(explanation.unwrap_or_else(super::help::overview)),
            Command::Status { json: false } => Ok(self.status().as_text()),
            Command::Status { json: true } => Ok(self.status().as_json()),
            Command::Say { room, text } => self.say(room.as_deref(), &text),
            Command::Kick { target, reason } => self.kick(&target, &reason),
            Command::Ban { target, duration, reason } => self.ban(&target, duration, reason),
            Command::Unban { target } => self.unban(&target),
            Command::Bans { json } => {
                self.bans.refresh(SystemTime::now());
                let report = if json { reports::bans_as_json } else { reports::bans_as_text };
                Ok(report(&self.bans.list(), self.bans.problem(), SystemTime::now()))
            }
            Command::Map { room, map } => {
                let room = self.room(room.as_deref())?;
                self.host.change_map(&room, Path::new(&map)).map_err(|error| error.to_string())?;
                Ok(format!("{room} changes to the map {map:?}"))
            }
            Command::Drain { limit } => self.drain(limit),
            Command::Stop { reason } => {
                self.control().stop(&with_reason(SHUT_DOWN, &reason));
                Ok(with_reason("stopping", &reason))
            }
        }
    }

    fn status(&self) -> Status {
        let occupants = Occupants::of(self.control());
        Status {
            server: self.control().status(),
            uptime: self.started.elapsed(),
            bans: self.bans.list().iter(SystemTime::now()).count(),
            problems: self.problems(&occupants),
            occupants,
        }
    }

    fn say(&self, room: Option<&str>, text: &str) -> Reply {
        let room = room.map(|room| self.room(Some(room))).transpose()?;
        self.host.say(room.as_deref(), text).map_err(|error| error.to_string())?;
        Ok(format!("said in {}: {text}", room.as_deref().unwrap_or("every room")))
    }

    fn kick(&self, target: &str, reason: &str) -> Reply {
        let occupants = Occupants::of(self.control());
        let occupant = occupants.find(target, reason)?;
        let notice = with_reason("you were kicked from this server", reason);
        self.control()
            .kick(&occupant.room, occupant.person.player, &notice)
            .map_err(|error| error.to_string())?;
        Ok(with_reason(&format!("kicked {occupant}"), reason))
    }

    fn drain(&self, limit: Option<Duration>) -> Reply {
        let mut when = String::from("when its matches end");
        if let Some(limit) = limit {
            let control = self.control().clone();
            let stop_in_time = move || {
                thread::sleep(limit);
                tracing::info!("stopping, since the drain's time is up");
                control.stop(SHUT_DOWN);
            };
            let timer = thread::Builder::new().name("drain".into()).spawn(stop_in_time);
            timer.map_err(|error| format!("cannot time the drain: {error}"))?;
            when += &format!(", or in {} at the latest", humantime::format_duration(limit));
        }
        let players: u32 = self.control().status().rooms.iter().map(|room| room.players).sum();
        self.control().drain();
        Ok(format!("draining: nobody new gets in, and the server stops {when} (players: {players})"))
    }

    /// The room of that name, or the only one.
    fn room(&self, name: Option<&str>) -> Result<String, String> {
        let rooms: Vec<String> = self.control().status().rooms.into_iter().map(|room| room.name).collect();
        match (name, rooms.as_slice()) {
            (_, []) => Err("no room is open".into()),
            (None, [only]) => Ok(only.clone()),
            (None, _) => Err(format!("name one of the rooms: {}", rooms.join(", "))),
            (Some(name), _) if rooms.iter().any(|room| room == name) => Ok(name.into()),
            (Some(name), _) => Err(format!("there is no room {name:?}; the rooms are {}", rooms.join(", "))),
        }
    }
}

pub fn with_reason(sentence: &str, reason: &str) -> String {
    if reason.is_empty() { sentence.into() } else { format!("{sentence}: {reason}") }
}
