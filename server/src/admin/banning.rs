//! The commands `ban` and `unban`, and dropping those whom a ban covers.

use super::desk::{Desk, Reply, with_reason};
use super::people::People;
use crate::bans::{Ban, Range, Unsaved, latest_end};
use std::time::{Duration, SystemTime};
use unicode_normalization::UnicodeNormalization;

impl Desk {
    pub fn ban(&self, target: &str, duration: Option<Duration>, reason: String) -> Reply {
        let now = SystemTime::now();
        let until = duration.map(|duration| end_of(duration, now)).transpose()?;
        let (range, player) = resolve(&People::of(self.control()), target, &reason)?;
        let ban = Ban { until, player, reason };
        let done = with_reason(&format!("banned {range} {}", ban.term()), &ban.reason);
        let saved = self.bans.ban(range, ban, now);
        let dropped = self.drop_the_banned();
        let dropped = if dropped.is_empty() { "nobody".into() } else { dropped.join(", ") };
        conclude(format!("{done}; dropped {dropped}"), saved)
    }

    pub fn unban(&self, target: &str) -> Reply {
        let now = SystemTime::now();
        self.bans.refresh(now);
        let (asked, name, list) = (target.parse::<Range>().ok(), folded(target), self.bans.list());
        let is_meant = |(range, ban): &(Range, &Ban)| match asked {
            Some(asked) => asked == *range,
            None => folded(&ban.player) == name,
        };
        let meant: Vec<Range> = list.iter(now).filter(is_meant).map(|(range, _)| range).collect();
        let overlapping = |asked: Range| {
            some_of(list.iter(now).map(|(range, _)| range).filter(|&it| it != asked && it.overlaps(asked)))
        };
        match (meant.as_slice(), asked.and_then(overlapping)) {
            (&[range], _) => {
                let rest = overlapping(range).map(|others| format!("; still banned: {others}"));
                conclude(format!("unbanned {range}{}", rest.unwrap_or_default()), self.bans.lift(range, now))
            }
            ([], Some(others)) => Err(format!("{target:?} has no ban of its own; it overlaps {others}")),
            ([], None) => Err(format!("{target:?} is not banned; `bans` lists who is")),
            (several, _) => {
                let ranges = some_of(several.iter().copied()).unwrap_or_default();
                Err(format!("several bans have the name {target:?}; give one of {ranges}"))
            }
        }
    }

    /// Held seats and spectators too. It gives who was dropped.
    pub fn drop_the_banned(&self) -> Vec<String> {
        let (list, now) = (self.bans.list(), SystemTime::now());
        if list.iter(now).next().is_none() {
            return Vec::new();
        }
        let dropped = People::of(self.control()).guests.into_iter().filter_map(|guest| {
            let ban = list.find(guest.address?.ip(), now)?;
            self.control().kick(&guest.room, guest.player, &ban.notice()).ok()?;
            Some(guest.to_string())
        });
        dropped.collect()
    }
}

/// The range to ban, and the name to note beside it.
fn resolve(people: &People, target: &str, reason: &str) -> Result<(Range, String), String> {
    let looks_numeric = target.starts_with(|it: char| it.is_ascii_digit()) && target.contains(['.', ':']);
    match (target.parse::<Range>(), people.named(target).next()) {
        // Or a player called 0.0.0.0/0 could have the operator ban everyone.
        (Ok(range), Some(guest)) if !guest.address.is_some_and(|it| range.is_only_player_at(it.ip())) => Err(
            format!("that is also the name of {guest}, but not their address: ban or kick them by id first"),
        ),
        (Ok(range), _) => Ok((range, String::new())),
        (Err(problem), _) => {
            let guest =
                people.find(target, reason).map_err(|other| if looks_numeric { problem } else { other })?;
            let address = guest.address.ok_or_else(|| format!("the address of {guest} is not known"))?;
            let name = &guest.name[..guest.name.floor_char_boundary(Ban::MAX_REASON_BYTES)];
            Ok((Range::of_player(address.ip()), name.into()))
        }
    }
}

/// A name as it is compared: in any letter case, and however its accents are encoded.
fn folded(name: &str) -> String {
    name.to_lowercase().nfc().collect()
}

/// In whole seconds, as the file has it, and never early.
fn end_of(duration: Duration, now: SystemTime) -> Result<SystemTime, String> {
    let end = now.checked_add(duration).and_then(|end| end.duration_since(SystemTime::UNIX_EPOCH).ok());
    let end = end.and_then(|end| SystemTime::UNIX_EPOCH.checked_add(Duration::from_secs(end.as_secs() + 1)));
    end.filter(|end| *end <= latest_end()).ok_or_else(|| "that is too long: write `forever`".into())
}

fn conclude(done: String, saved: Result<(), Unsaved>) -> Reply {
    saved.map_err(|error| format!("{done}; {error}")).map(|()| done)
}

fn some_of(mut ranges: impl Iterator<Item = Range>) -> Option<String> {
    const SHOWN: usize = 5;
    let shown: Vec<String> = ranges.by_ref().take(SHOWN).map(String::from).collect();
    (!shown.is_empty()).then(|| shown.join(", ") + if ranges.next().is_some() { " and more" } else { "" })
}
