//! File names that sort by time and are safe on every system.

use std::time::SystemTime;
use time::{Duration, OffsetDateTime};

/// What a replay's file name ends in, after a dot.
pub const EXTENSION: &str = "ckreplay";
/// How a name begins, with a zero for any digit.
const TIMESTAMP_PATTERN: &str = "0000-00-00_00-00-00-000_";
const MAX_MAP_CHARACTERS: usize = 40;

pub(super) fn milliseconds(time: SystemTime) -> u64 {
    time.duration_since(SystemTime::UNIX_EPOCH).map_or(0, |it| it.as_millis().try_into().unwrap_or(u64::MAX))
}

/// The date, and the hour, minute, second and millisecond, in UTC.
fn calendar(milliseconds: u64) -> (String, (u8, u8, u8, u16)) {
    let epoch = OffsetDateTime::UNIX_EPOCH;
    let since = Duration::milliseconds(milliseconds.try_into().unwrap_or(i64::MAX));
    let time = epoch.checked_add(since).unwrap_or(epoch);
    (format!("{:04}-{:02}-{:02}", time.year(), u8::from(time.month()), time.day()), time.to_hms_milli())
}

pub(super) fn file_name(milliseconds: u64, map: &str) -> String {
    let (date, (hour, minute, second, thousandths)) = calendar(milliseconds);
    let safe = |it: char| if it.is_alphanumeric() { it } else { '-' };
    let map: String = map.chars().take(MAX_MAP_CHARACTERS).map(safe).collect();
    format!("{date}_{hour:02}-{minute:02}-{second:02}-{thousandths:03}_{map}.{EXTENSION}")
}

/// Whether [`file_name`] could have made it. A replay that a user has renamed is never deleted.
pub(super) fn is_generated(name: &str) -> bool {
    let fits = |(found, stamp): (u8, u8)| if stamp == b'0' { found.is_ascii_digit() } else { found == stamp };
    let map =
        name.get(TIMESTAMP_PATTERN.len()..).and_then(|it| it.strip_suffix(EXTENSION)?.strip_suffix('.'));
    name.bytes().zip(TIMESTAMP_PATTERN.bytes()).all(fits)
        && map.is_some_and(|map| map.chars().all(|it| it.is_alphanumeric() || it == '-'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_gives_the_time_in_utc_and_leads_to_no_other_folder() {
        let name = file_name(1_709_251_199_007, "../Höhle: a\\b\n");
        assert_eq!(name, "2024-02-29_23-59-59-007_---Höhle--a-b-.ckreplay");
        assert!(is_generated(&name));
        for other in ["best.ckreplay", "2024-02-29_23-59-59-007_keep (copy).ckreplay", "2024-02-29", ""] {
            assert!(!is_generated(other), "{other}");
        }
    }
}
