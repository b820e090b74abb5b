//! The answers to `status` and `bans`, for people and for scripts.

use super::occupants::{Occupant, Occupants};
use super::table::table;
use crate::bans::{Ban, BanList, IpRange};
use cinderkeep_session::{RoomStatus, ServerStatus, TransportKind};
use serde_json::{Value, json};
use std::iter;
use std::time::{Duration, SystemTime};

pub struct Problem {
    /// `None` if it is the whole server's.
    pub room: Option<String>,
    /// It names the room too.
    pub text: String,
}

impl Problem {
    pub fn in_room(room: &str, predicate: &str) -> Self {
        Self { room: Some(room.into()), text: format!("the room {room} {predicate}") }
    }
}

pub struct Status {
    pub server: ServerStatus,
    pub occupants: Occupants,
    pub uptime: Duration,
    pub bans: usize,
    pub problems: Vec<Problem>,
}

impl Status {
    pub fn as_text(&self) -> String {
        let title = format!(
            "{}: version {}, up {}, bans: {}{}",
            self.server.name,
            env!("CARGO_PKG_VERSION"),
            humantime::format_duration(Duration::from_secs(self.uptime.as_secs())),
            self.bans,
            if self.server.draining { ", draining" } else { "" },
        );
        let warnings = self.problems.iter().map(|problem| format!("warning: {}", problem.text));
        let rooms = self.server.rooms.iter().map(|room| {
            let (name, netcode) = (room.name.clone(), room.netcode.clone());
            let [map, mode, phase] =
                ["map", "mode", "phase"].map(|key| label(room, key).unwrap_or("-").into());
            let (phase, players) = (if room.asleep { "asleep".into() } else { phase }, room.players);
            let [bots, spectators] = [room.bots, room.spectators].map(|count| count.to_string());
            let left = self
                .occupants
                .time_left
                .get(&name)
                .map_or("-".into(), |it| format!("{}:{:02}", it / 60, it % 60));
            [name, map, mode, netcode, phase, format!("{players}/{}", room.seats), bots, spectators, left]
        });
        // The name is last, where neither its width nor its direction can move another column.
        let occupants = self.occupants.all.iter().map(|occupant| {
            let address = or_dash(occupant.person.address);
            let ping = occupant.person.round_trip.map_or("-".into(), |it| format!("{} ms", it.as_millis()));
            let state = format!("{}{}", state(occupant), if occupant.is_muted { ", muted" } else { "" });
            let (score, idle) = (or_dash(occupant.score), format!("{} s", occupant.person.idle.as_secs()));
            [
                occupant.id(),
                address,
                ping,
                state,
                score,
                idle,
                or_dash(occupant.key),
                occupant.person.name.clone(),
            ]
        });
        let parts = [
            table(iter::once(title).chain(warnings).map(|line| [line])),
            listing(
                ["ROOM", "MAP", "MODE", "NETCODE", "PHASE", "PLAYERS", "BOTS", "SPECTATORS", "LEFT"],
                rooms,
                "no rooms",
            ),
            listing(
                ["ID", "ADDRESS", "PING", "STATE", "SCORE", "IDLE", "KEY", "NAME"],
                occupants,
                "nobody is here",
            ),
        ];
        parts.join("\n\n")
    }

    pub fn as_json(&self) -> String {
        let rooms = self.server.rooms.iter().map(|room| {
            let problems = self.problems.iter().filter(|it| it.room.as_ref() == Some(&room.name));
            json!({
                "name": room.name, "pool": room.pool, "map": label(room, "map"), "mode": label(room, "mode"),
                "netcode": room.netcode, "phase": label(room, "phase"), "asleep": room.asleep,
                "seats": room.seats, "players": room.players, "bots": room.bots, "spectators": room.spectators,
                "time_left_s": self.occupants.time_left.get(&room.name),
                "problems": problems.map(|it| &*it.text).collect::<Value>(),
            })
        });
        let occupants = self.occupants.all.iter().map(|occupant| {
            json!({
                "id": occupant.id(), "room": occupant.room, "name": occupant.person.name, "state": state(occupant),
                "address": occupant.person.address, "ping_ms": occupant.person.round_trip.map(|it| it.as_millis() as u64),
                "transport": occupant.person.transport.map(TransportKind::name),
                "score": occupant.score, "key": occupant.key, "idle_s": occupant.person.idle.as_secs(), "muted": occupant.is_muted,
            })
        });
        ascii(&json!({
            "name": self.server.name, "version": env!("CARGO_PKG_VERSION"), "uptime_s": self.uptime.as_secs(),
            "draining": self.server.draining, "bans": self.bans,
            "problems": self.problems.iter().map(|it| &*it.text).collect::<Value>(),
            "rooms": rooms.collect::<Value>(), "people": occupants.collect::<Value>(),
        }))
    }
}

pub fn bans_as_text(list: &BanList, problem: Option<String>, now: SystemTime) -> String {
    let row = |(range, ban): (IpRange, &Ban)| {
        [range.to_string(), ban.duration_text(), ban.player.clone(), ban.reason.clone()]
    };
    let warning = problem.map(|problem| table([[format!("warning: {problem}")]]) + "\n").unwrap_or_default();
    warning + &listing(["ADDRESS", "BANNED", "PLAYER", "REASON"], list.iter(now).map(row), "nobody is banned")
}

pub fn bans_as_json(list: &BanList, problem: Option<String>, now: SystemTime) -> String {
    let bans = list.iter(now).map(|(range, ban)| {
        let until = ban.until_as_text();
        json!({ "address": range, "until": until, "player": ban.player, "reason": ban.reason, "keys": ban.keys })
    });
    ascii(&json!({ "bans": bans.collect::<Value>(), "problems": Vec::from_iter(problem) }))
}

fn listing<const N: usize>(
    titles: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
    if_none: &str,
) -> String {
    let mut rows = rows.peekable();
    if rows.peek().is_none() {
        if_none.into()
    } else {
        table(iter::once(titles.map(String::from)).chain(rows))
    }
}

fn or_dash(value: Option<impl ToString>) -> String {
    value.map_or("-".into(), |it| it.to_string())
}

fn label<'a>(room: &'a RoomStatus, key: &str) -> Option<&'a str> {
    room.labels.get(key).map(String::as_str)
}

fn state(occupant: &Occupant) -> &'static str {
    match (occupant.person.round_trip, occupant.person.is_spectator) {
        (None, _) => "away",
        _ if occupant.person.is_downloading => "downloading",
        (_, true) => "watching",
        (_, false) => "playing",
    }
}

/// Escapes all but printable ASCII. JSON allows raw C1 controls and direction marks, which a terminal would act on.
fn ascii(value: &Value) -> String {
    let mut text = String::new();
    for unit in value.to_string().encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte @ ..0x7f) => text.push(byte.into()),
            _ => text += &format!("\\u{unit:04x}"),
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn json_is_printable_ascii_and_means_the_same() {
        let value = json!({ "name": "Zoë 🔥\n\u{1b}\u{7f}\u{9b}\u{202e}\\u0041" });
        let text = ascii(&value);
        assert!(text.bytes().all(|byte| (b' '..=b'~').contains(&byte)), "{text}");
        assert_eq!(serde_json::from_str::<Value>(&text).unwrap(), value);
    }
}
