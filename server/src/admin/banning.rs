//! The commands `ban` and `unban`, and dropping those whom a ban covers.

use super::dispatcher::{Dispatcher, Reply, with_reason};
use super::occupants::Occupants;
use crate::bans::{Ban, IpRange, SaveError, latest_end};
use std::time::{Duration, SystemTime};
use unicode_normalization::UnicodeNormalization;

impl Dispatcher {
    pub fn ban(&self, target: &str, duration: Option<Duration>, reason: String) -> Reply {
        let now = SystemTime::now();
        let until = duration.map(|duration| end_of(duration, now)).transpose()?;
        let (range, player) = resolve(&Occupants::of(self.control()), target, &reason)?;
        let ban = Ban { until, player, reason };
        let done = with_reason(&format!("banned {range} {}", ban.duration_text()), &ban.reason);
        let saved = self.bans.ban(range, ban, now);
        let dropped = self.kick_banned();
        let dropped = if dropped.is_empty() { "nobody".into() } else { dropped.join(", ") };
        with_save_error(format!("{done}; dropped {dropped}"), saved)
    }

    pub fn unban(&self, target: &str) -> Reply {
        let now = SystemTime::now();
        self.bans.refresh(now);
        let (asked, name, list) = (target.parse::<IpRange>().ok(), normalized(target), self.bans.list());
        let is_meant = |(range, ban): &(IpRange, &Ban)| match asked {
            Some(asked) => asked == *range,
            None => normalized(&ban.player) == name,
        };
        let meant: Vec<IpRange> = list.iter(now).filter(is_meant).map(|(range, _)| range).collect();
        let overlapping = |asked: IpRange| {
            list_first_few(
                list.iter(now).map(|(range, _)| range).filter(|&it| it != asked && it.overlaps(asked)),
            )
        };
        match (meant.as_slice(), asked.and_then(overlapping)) {
            (&[range], _) => {
                let rest = overlapping(range).map(|others| format!("; still banned: {others}"));
                with_save_error(
                    format!("unbanned {range}{}", rest.unwrap_or_default()),
                    self.bans.lift(range, now),
                )
            }
            ([], Some(others)) => Err(format!("{target:?} has no ban of its own; it overlaps {others}")),
            ([], None) => Err(format!("{target:?} is not banned; `bans` lists who is")),
            (several, _) => {
                let ranges = list_first_few(several.iter().copied()).unwrap_or_default();
                Err(format!("several bans have the name {target:?}; give one of {ranges}"))
            }
        }
    }

    /// Kicks every player, spectator and held seat that a ban covers, and gives their names.
    pub fn kick_banned(&self) -> Vec<String> {
        let (list, now) = (self.bans.list(), SystemTime::now());
        if list.iter(now).next().is_none() {
            return Vec::new();
        }
        let dropped = Occupants::of(self.control()).all.into_iter().filter_map(|occupant| {
            let ban = list.find(occupant.person.address?.ip(), now)?;
            self.control().kick(&occupant.room, occupant.person.player, &ban.notice()).ok()?;
            Some(occupant.to_string())
        });
        dropped.collect()
    }
}

/// The range to ban, and the name to note beside it.
fn resolve(occupants: &Occupants, target: &str, reason: &str) -> Result<(IpRange, String), String> {
    let looks_numeric = target.starts_with(|it: char| it.is_ascii_digit()) && target.contains(['.', ':']);
    match (target.parse::<IpRange>(), occupants.named(target).next()) {
        // Otherwise a player named 0.0.0.0/0 could trick the operator into banning everyone.
        (Ok(range), Some(occupant))
            if !occupant.person.address.is_some_and(|it| range.is_only_player_at(it.ip())) =>
        {
            Err(format!(
                "that is also the name of {occupant}, but not their address: ban or kick them by id first"
            ))
        }
        (Ok(range), _) => Ok((range, String::new())),
        (Err(problem), _) => {
            let occupant = occupants
                .find(target, reason)
                .map_err(|other| if looks_numeric { problem } else { other })?;
            let address =
                occupant.person.address.ok_or_else(|| format!("the address of {occupant} is not known"))?;
            let name =
                &occupant.person.name[..occupant.person.name.floor_char_boundary(Ban::MAX_REASON_BYTES)];
            Ok((IpRange::of_player(address.ip()), name.into()))
        }
    }
}

/// A name as it is compared: in any letter case, and however its accents are encoded.
fn normalized(name: &str) -> String {
    name.to_lowercase().nfc().collect()
}

/// The ban's end, rounded up to the whole seconds that the file stores.
fn end_of(duration: Duration, now: SystemTime) -> Result<SystemTime, String> {
    let end = now.checked_add(duration).and_then(|end| end.duration_since(SystemTime::UNIX_EPOCH).ok());
    let end = end.and_then(|end| SystemTime::UNIX_EPOCH.checked_add(Duration::from_secs(end.as_secs() + 1)));
    end.filter(|end| *end <= latest_end()).ok_or_else(|| "that is too long: write `forever`".into())
}

fn with_save_error(done: String, saved: Result<(), SaveError>) -> Reply {
    saved.map_err(|error| format!("{done}; {error}")).map(|()| done)
}

fn list_first_few(mut ranges: impl Iterator<Item = IpRange>) -> Option<String> {
    const SHOWN: usize = 5;
    let shown: Vec<String> = ranges.by_ref().take(SHOWN).map(String::from).collect();
    (!shown.is_empty()).then(|| shown.join(", ") + if ranges.next().is_some() { " and more" } else { "" })
}
