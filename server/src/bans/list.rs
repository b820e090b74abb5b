//! Bans in memory.

use super::IpRange;
use std::collections::{BTreeMap, BTreeSet};
use std::{net::IpAddr, time::SystemTime};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ban {
    /// `None` is for ever.
    pub until: Option<SystemTime>,
    /// Who was banned, if a player was named. It is only a note: a ban holds by address.
    pub player: String,
    pub reason: String,
}

impl Ban {
    pub const MAX_REASON_BYTES: usize = 200;

    pub fn is_active(&self, now: SystemTime) -> bool {
        self.until.is_none_or(|until| now < until)
    }

    pub(super) fn end(&self) -> SystemTime {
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

    /// Those that have not run out, in the order of their addresses.
    pub fn iter(&self, now: SystemTime) -> impl Iterator<Item = (IpRange, &Ban)> {
        self.bans.iter().filter(move |(_, ban)| ban.is_active(now)).map(|(range, ban)| (*range, ban))
    }

    /// The ban of just this range, even if it has run out.
    pub(super) fn get(&self, range: IpRange) -> Option<&Ban> {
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
