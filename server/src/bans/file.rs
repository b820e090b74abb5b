//! `bans.toml`, which people may edit.

use super::{Ban, BanList, IpRange, MAX_BANS};
use cinderkeep_files::{self as files, FileError, ListEdit, Writer};
use cinderkeep_host::PlayerKey;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use toml::value::{Datetime, Offset};

/// Version 2 added keys. A file stays at version 1 until it has one, so that an earlier release can still read it.
const VERSION: u32 = 2;
const COMMENT: &str = "Who may not join. A running server notices edits.";
/// What followed that comment in the files of version 0.1.0, and is no longer true.
const OUTDATED_COMMENT: &str = " Comments are lost when it writes.";

/// An unknown key is refused, since it is probably a misspelt one.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct BansFile {
    /// Required, so that a file that was emptied by accident lifts no ban.
    #[serde(rename = "version")]
    _version: u32,
    #[serde(default)]
    ban: Vec<BanEntry>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct BanEntry {
    address: IpRange,
    #[serde(skip_serializing_if = "Option::is_none")]
    until: Option<Timestamp>,
    #[serde(default, skip_serializing_if = "String::is_empty", deserialize_with = "short_text")]
    player: String,
    #[serde(default, skip_serializing_if = "String::is_empty", deserialize_with = "short_text")]
    reason: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    keys: Vec<PlayerKey>,
}

impl BanEntry {
    fn new(address: IpRange, ban: &Ban) -> Self {
        let Ban { until, player, reason, keys } = ban.clone();
        Self { address, until: until.map(Timestamp), player, reason, keys }
    }
}

/// The file as it was read.
pub(super) struct BanFile {
    path: PathBuf,
    text: String,
    /// In the file's order.
    entries: Vec<(IpRange, Ban)>,
}

impl BanFile {
    /// No file is no bans.
    pub fn read(path: &Path) -> Result<Self, FileError> {
        let text = files::read_text(path)?.unwrap_or_else(|| format!("# {COMMENT}\nversion = 1\n"));
        let entries = files::parse::<BansFile>(path, &text, VERSION)?.ban.into_iter().map(|entry| {
            let BanEntry { address, until, player, reason, keys } = entry;
            (address, Ban { until: until.map(|it| it.0), player, reason, keys })
        });
        Ok(Self { path: path.into(), entries: entries.collect(), text })
    }

    /// Of several entries for one range, the longest counts, with the keys of all that are in force.
    pub fn list(&self, now: SystemTime) -> Result<BanList, FileError> {
        let mut list = BanList::default();
        for (range, ban) in &self.entries {
            let earlier = list.get(*range).filter(|it| it.is_active(now));
            let mut longest = earlier.filter(|it| it.end() >= ban.end()).unwrap_or(ban).clone();
            earlier.into_iter().for_each(|it| longest.add_keys_of(it));
            if ban.is_active(now) {
                longest.add_keys_of(ban);
            }
            list.set(*range, Some(longest));
        }
        self.check_limit("has", &list, now).map(|()| list)
    }

    /// `verb` says whether the file has these bans, or would have.
    pub fn check_limit(&self, verb: &str, list: &BanList, now: SystemTime) -> Result<(), FileError> {
        let count = list.iter(now).count();
        if count <= MAX_BANS {
            return Ok(());
        }
        let problem =
            format!("{verb} {count} bans, and the limit is {MAX_BANS}: lift some, or merge them into ranges");
        Err(FileError::OverLimit { path: self.path.clone(), problem })
    }

    /// Applies `changes`, in which `None` lifts a ban, and leaves out the bans that have run out. All else
    /// stays as it was written.
    pub fn write(
        &self,
        writer: &Writer<'_>,
        changes: &BTreeMap<IpRange, Option<Ban>>,
        now: SystemTime,
    ) -> Result<(), FileError> {
        let bans = changes.iter().filter_map(|(range, ban)| Some((*range, ban.as_ref()?)));
        let mut unwritten: BTreeMap<_, _> = bans.filter(|(_, ban)| ban.is_active(now)).collect();
        let edits = self.entries.iter().map(|(range, old)| match unwritten.remove(range) {
            Some(ban) => ListEdit::Replace(BanEntry::new(*range, ban)),
            None if changes.contains_key(range) || !old.is_active(now) => ListEdit::Remove,
            None => ListEdit::Keep,
        });
        let edits: Vec<_> = edits.collect();
        let added = unwritten.into_iter().map(|(range, ban)| BanEntry::new(range, ban));
        let text = self.text.replacen(&format!("{COMMENT}{OUTDATED_COMMENT}"), COMMENT, 1);
        writer.write_edited(&text, |document| {
            if changes.values().flatten().any(|ban| !ban.keys.is_empty()) {
                document.set_version(VERSION);
            }
            document.edit_list("ban", edits, added)
        })
    }
}

fn short_text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    let text = String::deserialize(deserializer)?;
    if text.len() > Ban::MAX_REASON_BYTES {
        return Err(de::Error::custom(format!("the text is longer than {} bytes", Ban::MAX_REASON_BYTES)));
    }
    Ok(text.replace(char::is_control, " "))
}

/// TOML's date and time, quoted or not. Without an offset it is in UTC, and a date alone is its midnight.
struct Timestamp(SystemTime);

impl Serialize for Timestamp {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let text = humantime::format_rfc3339_seconds(self.0).to_string();
        text.parse::<Datetime>().map_err(ser::Error::custom)?.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Timestamp {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let written = match toml::Value::deserialize(deserializer)? {
            toml::Value::Datetime(written) => Some(written),
            toml::Value::String(text) => text.trim().parse().ok(),
            _ => None,
        };
        // An offset can carry a time out of the years that can be written.
        let is_writable = |time: &SystemTime| (SystemTime::UNIX_EPOCH..=super::latest_end()).contains(time);
        let time = written.and_then(to_system_time).filter(is_writable);
        let hint = "write a time such as 2031-05-04T18:00:00Z or a date, or leave `until` out for ever";
        time.map(Self).ok_or_else(|| de::Error::custom(hint))
    }
}

fn to_system_time(written: Datetime) -> Option<SystemTime> {
    let time = written.time.map_or("00:00:00".into(), |time| time.to_string());
    let local = humantime::parse_rfc3339_weak(&format!("{} {time}", written.date?)).ok()?;
    let Some(Offset::Custom { minutes }) = written.offset else { return Some(local) };
    let offset = Duration::from_mins(minutes.unsigned_abs().into());
    if minutes < 0 { local.checked_add(offset) } else { local.checked_sub(offset) }
}
