//! `bans.toml`, which people may edit.

use super::{Ban, BanList, MAX_BANS, Range};
use cinderkeep_quic::internal::files::{self, FileError, Writer};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};
use std::path::Path;
use std::time::{Duration, SystemTime};
use toml::value::{Datetime, Offset};

const VERSION: u32 = 1;
const COMMENT: &str = "Who may not join. A running server notices edits. Comments are lost when it writes.";

/// An unknown key is refused, since the next write would lose it.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    /// Required, so that a file that was emptied by accident lifts no ban.
    version: u32,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    ban: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    address: Range,
    #[serde(skip_serializing_if = "Option::is_none")]
    until: Option<Moment>,
    #[serde(default, skip_serializing_if = "String::is_empty", deserialize_with = "short_text")]
    player: String,
    #[serde(default, skip_serializing_if = "String::is_empty", deserialize_with = "short_text")]
    reason: String,
}

/// No file is no bans.
pub(super) fn read(path: &Path, now: SystemTime) -> Result<BanList, FileError> {
    let entries = files::read::<Stored>(path, VERSION)?.map(|stored| stored.ban).unwrap_or_default();
    let mut list = BanList::default();
    for Entry { address, until, player, reason } in entries {
        let ban = Ban { until: until.map(|it| it.0), player, reason };
        if list.get(address).is_none_or(|earlier| earlier.end() < ban.end()) {
            list.set(address, Some(ban));
        }
    }
    match list.iter(now).count() {
        ..=MAX_BANS => Ok(list),
        count => Err(FileError::damaged(path, format!("it has {count} bans, and the most is {MAX_BANS}"))),
    }
}

/// Leaves out the bans that have run out.
pub(super) fn write(writer: &Writer<'_>, list: &BanList, now: SystemTime) -> Result<(), FileError> {
    let entries = list.iter(now).map(|(address, ban)| {
        let Ban { until, player, reason } = ban.clone();
        Entry { address, until: until.map(Moment), player, reason }
    });
    writer.write(COMMENT, &Stored { version: VERSION, ban: entries.collect() })
}

fn short_text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    let text = String::deserialize(deserializer)?;
    if text.len() > Ban::MAX_REASON_BYTES {
        return Err(de::Error::custom(format!("the text is longer than {} bytes", Ban::MAX_REASON_BYTES)));
    }
    Ok(text.replace(char::is_control, " "))
}

/// TOML's date and time, quoted or not. Without an offset it is in UTC, and a date alone is its midnight.
struct Moment(SystemTime);

impl Serialize for Moment {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let text = humantime::format_rfc3339_seconds(self.0).to_string();
        text.parse::<Datetime>().map_err(ser::Error::custom)?.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Moment {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let written = match toml::Value::deserialize(deserializer)? {
            toml::Value::Datetime(written) => Some(written),
            toml::Value::String(text) => text.trim().parse().ok(),
            _ => None,
        };
        // An offset can carry a time out of the years that can be written.
        let is_writable =
            |moment: &SystemTime| (SystemTime::UNIX_EPOCH..=super::latest_end()).contains(moment);
        let moment = written.and_then(moment_of).filter(is_writable);
        let hint = "write a time such as 2031-05-04T18:00:00Z or a date, or leave `until` out for ever";
        moment.map(Self).ok_or_else(|| de::Error::custom(hint))
    }
}

fn moment_of(written: Datetime) -> Option<SystemTime> {
    let time = written.time.map_or("00:00:00".into(), |time| time.to_string());
    let local = humantime::parse_rfc3339_weak(&format!("{} {time}", written.date?)).ok()?;
    let Some(Offset::Custom { minutes }) = written.offset else { return Some(local) };
    let offset = Duration::from_mins(minutes.unsigned_abs().into());
    if minutes < 0 { local.checked_add(offset) } else { local.checked_sub(offset) }
}
