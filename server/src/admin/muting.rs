//! The commands `mute` and `unmute`.

use super::dispatcher::{Dispatcher, Reply};
use super::occupants::{Occupant, Occupants};
use std::time::Duration;

impl Dispatcher {
    /// With no `duration` it lasts until the server stops.
    pub fn mute(&self, target: &str, duration: Option<Duration>) -> Reply {
        let occupants = Occupants::of(self.control());
        let occupant = occupants.find(target, "")?;
        self.set_mute(occupant, Some(duration.unwrap_or(Duration::MAX)))?;
        let how_long = duration
            .map_or("until the server stops".into(), |it| format!("for {}", humantime::format_duration(it)));
        Ok(format!("muted {occupant} {how_long}"))
    }

    pub fn unmute(&self, target: &str) -> Reply {
        let occupants = Occupants::of(self.control());
        match occupants.find(target, "") {
            Ok(occupant) if self.set_mute(occupant, None)? => Ok(format!("unmuted {occupant}")),
            Ok(occupant) => Err(format!("{occupant} is not muted")),
            Err(_) if occupants.named(target).next().is_none() && self.host.unmute_named(target) => {
                Ok(format!("unmuted {target:?}, who is not here"))
            }
            Err(error) => Err(error),
        }
    }

    /// Returns whether they were muted before.
    fn set_mute(&self, occupant: &Occupant, duration: Option<Duration>) -> Result<bool, String> {
        let player = occupant.person.player;
        self.host
            .in_room(&occupant.room, move |host, stage| host.mute(stage, player, duration))
            .map_err(|it| it.to_string())
    }
}
