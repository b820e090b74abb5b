//! The commands `ban` and `unban`, and dropping those whom a ban covers.

use super::dispatcher::{Dispatcher, Reply, with_reason};
use super::occupants::{Occupant, Occupants};
use crate::bans::{Ban, IpRange, SaveError};
use cinderkeep_host::Identifiers;
use std::time::{Duration, SystemTime};
use unicode_normalization::UnicodeNormalization;

impl Dispatcher {
    pub fn ban(&self, target: &str, duration: Option<Duration>, reason: String) -> Reply {
        let now = SystemTime::now();
        let until = duration.map(|duration| Ban::end_after(duration, now)).transpose()?;
        let (occupants, leavers) = (Occupants::of(self.control()), self.host.leavers_named(target));
        let (range, Identifiers { name, key, .. }) = resolve(&occupants, &leavers, target, &reason)?;
        let player = name[..name.floor_char_boundary(Ban::MAX_REASON_BYTES)].into();
        let ban = Ban { until, player, reason, keys: Vec::from_iter(key) };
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
            let by_address = occupant.person.address.and_then(|it| list.find(it.ip(), now));
            let ban = by_address.or_else(|| list.find_key(occupant.key?, now))?;
            self.control().kick(&occupant.room, occupant.person.player, &ban.notice()).ok()?;
            Some(occupant.to_string())
        });
        dropped.collect()
    }
}

/// The range to ban, and the player whom the operator has named, if any.
fn resolve(
    occupants: &Occupants,
    leavers: &[Identifiers],
    target: &str,
    reason: &str,
) -> Result<(IpRange, Identifiers), String> {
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
        (Ok(range), _) => Ok((range, Identifiers::default())),
        (Err(problem), namesake) => {
            let identifiers = match (occupants.find(target, reason), leavers) {
                (Ok(Occupant { person, key, .. }), _) => Identifiers {
                    name: person.name.clone(),
                    key: *key,
                    address: person.address.map(|it| it.ip()),
                },
                (Err(_), [.., last])
                    if namesake.is_none() && occupants.with_longer_name(target, reason).is_empty() =>
                {
                    if leavers.iter().any(|it| it.address != last.address) {
                        let addresses = leavers.iter().filter_map(|it| it.address.map(IpRange::of_player));
                        let addresses = list_first_few(addresses).unwrap_or_default();
                        return Err(format!(
                            "several who were called {target:?} have left; give one of {addresses}"
                        ));
                    }
                    last.clone()
                }
                (Err(other), _) => return Err(if looks_numeric { problem } else { other }),
            };
            let address =
                identifiers.address.ok_or_else(|| format!("the address of {target:?} is not known"))?;
            Ok((IpRange::of_player(address), identifiers))
        }
    }
}

/// A name as it is compared: in any letter case, and however its accents are encoded.
fn normalized(name: &str) -> String {
    name.to_lowercase().nfc().collect()
}

fn with_save_error(done: String, saved: Result<(), SaveError>) -> Reply {
    saved.map_err(|error| format!("{done}; {error}")).map(|()| done)
}

fn list_first_few(mut ranges: impl Iterator<Item = IpRange>) -> Option<String> {
    const SHOWN: usize = 5;
    let shown: Vec<String> = ranges.by_ref().take(SHOWN).map(String::from).collect();
    (!shown.is_empty()).then(|| shown.join(", ") + if ranges.next().is_some() { " and more" } else { "" })
}
