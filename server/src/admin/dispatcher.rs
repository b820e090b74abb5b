//! Executes commands, from the console or from `admin`.

use super::command::{Command, DrainAction};
use super::drain_timer::DrainTimer;
use super::occupants::Occupants;
use super::reports::{self, Status};
use super::{help, set};
use crate::{bans::Bans, config::ConfigSource};
use cinderkeep_engine::diagnostics::printable;
use cinderkeep_native::Host;
use cinderkeep_quic::rooms::Control;
use cinderkeep_session::SHUT_DOWN;
use cinderkeep_sim::Cinderkeep;
use cinderkeep_sim::control::{ChangeTiming, MatchCommand, Setting};
use parking_lot::Mutex;
use std::path::Path;
use std::sync::Arc;
use std::time::{Instant, SystemTime};

/// What the operator is told.
pub type Reply = Result<String, String>;

/// Its methods wait for rooms and for the disk, so they never run on the network's thread.
pub struct Dispatcher {
    pub host: Host,
    pub bans: Arc<Bans>,
    config: ConfigSource,
    started: Instant,
    pub drain_timer: Mutex<Option<DrainTimer>>,
}

impl Dispatcher {
    pub fn new(host: Host, bans: Arc<Bans>, config: ConfigSource) -> Self {
        Self { host, bans, config, started: Instant::now(), drain_timer: Mutex::default() }
    }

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
            Command::Help { command } => Ok(help::text(command.as_deref())),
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
            Command::Mute { target, duration } => self.mute(&target, duration),
            Command::Unmute { target } => self.unmute(&target),
            Command::Map { room, map } => self.change_map(room.as_deref(), &map),
            Command::Set { room, key, value } => match set::parse(&key, &value)? {
                // Unlike players, the operator may name a file.
                Setting::Map(map) => self.change_map(room.as_deref(), &map),
                setting => self
                    .match_command(room.as_deref(), MatchCommand::Change(vec![setting], ChangeTiming::Now)),
            },
            Command::Next { room } => self.match_command(room.as_deref(), MatchCommand::Next),
            Command::Restart { room } => self.match_command(room.as_deref(), MatchCommand::Restart),
            Command::Reload => self.reload(),
            Command::Drain { action: DrainAction::Begin(limit) } => self.drain(limit),
            Command::Drain { action: DrainAction::Cancel } => self.cancel_drain(),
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

    fn match_command(&self, room: Option<&str>, command: MatchCommand) -> Reply {
        let room = self.room(room)?;
        let done = self.host.command(&room, command).map_err(|error| error.to_string())?;
        Ok(format!("{room}: {done}"))
    }

    fn change_map(&self, room: Option<&str>, map: &str) -> Reply {
        let room = self.room(room)?;
        self.host.change_map(&room, Path::new(map)).map_err(|error| error.to_string())?;
        Ok(format!("{room} changes to the map {map:?}"))
    }

    fn reload(&self) -> Reply {
        let unchanged = |cause: String| format!("nothing has changed: {cause}");
        let (config, needs_restart) = self.config.read_again().map_err(unchanged)?;
        let waiting = self.host.reload(&config.host).map_err(|error| unchanged(error.to_string()))?;
        let mut parts = vec!["reloaded".to_owned()];
        parts.extend(
            waiting.iter().map(|(room, it)| format!("from the next match in {room}: {}", Setting::list(it))),
        );
        parts.extend(
            (!needs_restart.is_empty()).then(|| format!("needs a restart: {}", needs_restart.join(", "))),
        );
        parts.extend(config.warnings().into_iter().map(|it| format!("warning: {it}")));
        Ok(parts.join("; "))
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
