//! Bans in memory.

use super::IpRange;
use cinderkeep_host::PlayerKey;
use std::collections::{BTreeMap, BTreeSet};
use std::net::IpAddr;
use std::time::{Duration, SystemTime};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ban {
    /// `None` is for ever.
    pub until: Option<SystemTime>,
    /// Who was banned, if a player was named. It is only a note: a ban holds by address and by key.
    pub player: String,
    pub reason: String,
    /// The keys of those who were banned at this address. They stay out from any other too.
    pub keys: Vec<PlayerKey>,
}

impl Ban {
    pub const MAX_REASON_BYTES: usize = 200;

    pub fn is_active(&self, now: SystemTime) -> bool {
        self.until.is_none_or(|until| now < until)
    }

    /// The end of a ban that lasts `duration`, rounded up to the whole seconds that the file stores.
    pub fn end_after(duration: Duration, now: SystemTime) -> Result<SystemTime, String> {
        let end = now.checked_add(duration).and_then(|end| end.duration_since(SystemTime::UNIX_EPOCH).ok());
        let end =
            end.and_then(|end| SystemTime::UNIX_EPOCH.checked_add(Duration::from_secs(end.as_secs() + 1)));
        end.filter(|end| *end <= super::latest_end())
            .ok_or_else(|| "that is too long: write `forever`".into())
    }

    pub(super) fn add_keys_of(&mut self, other: &Self) {
        self.keys.extend(&other.keys);
        self.keys.sort_unstable();
        self.keys.dedup();
    }

    pub fn end(&self) -> SystemTime {
        self.until.unwrap_or_else(super::latest_end)
    }

    /// "for ever", or "until" and a time.
    pub fn duration_text(&self) -> String {
        let plain = |until: String| format!("until {} UTC", until.replace('T', " ").trim_end_matches('Z'));
        self.until_as_text().map_or("for ever".into(), plain)
    }

    /// As RFC 3339 writes it.
    pub fn until_as_text(&self) -> Option<String> {
        self.until.map(|until| humantime::format_rfc3339_seconds(until).to_string())
    }

    /// What a banned player is told.
    pub fn notice(&self) -> String {
        let duration =
            if self.until.is_some() { format!(" {}", self.duration_text()) } else { String::new() };
        let colon = if self.reason.is_empty() { "" } else { ": " };
        format!("you are banned from this server{duration}{colon}{}", self.reason)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct BanList {
    bans: BTreeMap<IpRange, Ban>,
    /// A look-up tries each of these prefix lengths, so it costs the same however many bans share one.
    lengths: BTreeSet<u8>,
}

impl BanList {
    /// Of the bans that cover `address`, the one that ends last.
    pub fn find(&self, address: IpAddr, now: SystemTime) -> Option<&Ban> {
        let ranges = self.lengths.iter().filter_map(|&bits| IpRange::around(address.to_canonical(), bits));
        ranges
            .filter_map(|range| self.bans.get(&range))
            .filter(|ban| ban.is_active(now))
            .max_by_key(|it| it.end())
    }

    /// Of the bans that have `key`, the one that ends last.
    pub fn find_key(&self, key: PlayerKey, now: SystemTime) -> Option<&Ban> {
        self.iter(now).map(|(_, ban)| ban).filter(|ban| ban.keys.contains(&key)).max_by_key(|it| it.end())
    }

    /// Those that have not run out, in the order of their addresses.
    pub fn iter(&self, now: SystemTime) -> impl Iterator<Item = (IpRange, &Ban)> {
        self.bans.iter().filter(move |(_, ban)| ban.is_active(now)).map(|(range, ban)| (*range, ban))
    }

    /// The ban of just this range, even if it has run out.
    pub fn get(&self, range: IpRange) -> Option<&Ban> {
        self.bans.get(&range)
    }

    pub(super) fn set(&mut self, range: IpRange, ban: Option<Ban>) {
        match ban {
            Some(ban) => {
                self.lengths.insert(range.bits());
                self.bans.insert(range, ban)
            }
            None => self.bans.remove(&range),
        };
    }
}
