use super::*;
use std::fs;
use std::net::Ipv4Addr;
use tempfile::TempDir;

/// Never change it: every release must read it.
const VERSION_1: &str = include_str!("../../tests/fixtures/bans-1.toml");

fn today() -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::from_secs(1_900_000_000)
}

fn folder_with(contents: impl AsRef<[u8]>) -> TempDir {
    let dir = tempfile::tempdir().unwrap();
    fs::write(dir.path().join(FILE_NAME), contents).unwrap();
    dir
}

fn load(dir: &TempDir) -> Bans {
    Bans::load(dir.path(), today()).unwrap()
}

fn range(text: &str) -> Range {
    text.parse().unwrap()
}

fn ranges(bans: &Bans) -> Vec<String> {
    bans.list().iter(today()).map(|(range, _)| range.to_string()).collect()
}

fn notice(bans: &Bans, address: &str, now: SystemTime) -> Option<String> {
    bans.list().find(address.parse().unwrap(), now).map(Ban::notice)
}

#[test]
fn version_1_is_read_however_an_editor_saved_it() {
    let windows = format!("\u{feff}{}", VERSION_1.replace('\n', "\r\n"));
    let utf_16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let ansi: Vec<u8> = VERSION_1.chars().map(|it| it as u8).collect();
    for contents in [VERSION_1.into(), windows.into_bytes(), utf_16, ansi] {
        let bans = load(&folder_with(contents));
        assert_eq!(ranges(&bans), ["198.51.100.0/24", "203.0.113.7", "2001:db8:1:2::/64"]);
        assert_eq!(bans.list().get(range("203.0.113.7")).unwrap().player, "Zoë");
        assert_eq!(
            notice(&bans, "::ffff:203.0.113.7", today()).unwrap(),
            "you are banned from this server until 2131-05-04 18:00:00 UTC: blocked the goal"
        );
        assert_eq!(notice(&bans, "198.51.100.255", today()).unwrap(), "you are banned from this server");
        assert_eq!(
            notice(&bans, "2001:db8:1:2:9::9", today()).unwrap(),
            "you are banned from this server: spam"
        );
        for free in ["198.51.101.0", "203.0.113.8", "2001:db8:1:3::"] {
            assert_eq!(notice(&bans, free, today()), None);
        }
    }
}

#[test]
fn a_time_is_read_as_people_write_it() {
    for until in [
        "2131-05-04",
        "'2131-05-04'",
        "2131-05-04 00:00:00",
        "2131-05-03T22:30-01:30",
        "2131-05-04T02:00:00+02:00",
        "'2131-05-04T00:00:00Z'",
    ] {
        let bans = load(&folder_with(format!("version = 1\n[[ban]]\naddress = '::1'\nuntil = {until}")));
        assert_eq!(bans.list().get(range("::1")).unwrap().term(), "until 2131-05-04 00:00:00 UTC", "{until}");
    }
}

#[test]
fn a_ban_outlasts_a_restart_and_then_runs_out_and_leaves_the_file() {
    let dir = tempfile::tempdir().unwrap();
    let end = today() + Duration::from_hours(1);
    let ban = Ban { until: Some(end), player: "\"'''\\".into(), reason: "]] # = 火".into() };
    load(&dir).ban(range("203.0.113.7"), ban.clone(), today()).unwrap();
    let bans = load(&dir);
    let address = "203.0.113.7".parse().unwrap();
    assert_eq!(bans.list().find(address, end - Duration::from_secs(1)), Some(&ban));
    assert_eq!(bans.list().find(address, end), None);
    bans.ban(range("::1"), Ban::default(), end).unwrap();
    assert_eq!(ranges(&load(&dir)), ["::1"]);
}

#[test]
fn of_several_bans_of_an_address_the_longest_counts() {
    let entry = |address, more| format!("[[ban]]\naddress = '{address}'\n{more}\n");
    let entries = [
        entry("203.0.113.0/24", "reason = 'longest'"),
        entry("203.0.113.9/24", "until = 2131-01-01"),
        entry("203.0.113.7", "until = 2132-01-01"),
    ];
    let bans = load(&folder_with(format!("version = 1\n{}", entries.concat())));
    assert!(notice(&bans, "203.0.113.7", today()).unwrap().ends_with("longest"));
}

#[test]
fn a_write_keeps_what_a_person_or_another_server_wrote_meanwhile() {
    let dir = tempfile::tempdir().unwrap();
    let (one, other) = (load(&dir), load(&dir));
    fs::write(dir.path().join(FILE_NAME), VERSION_1).unwrap();
    one.lift(range("203.0.113.7"), today()).unwrap();
    other.ban(range("192.0.2.1"), Ban::default(), today()).unwrap();
    one.refresh(today());
    assert_eq!(ranges(&one), ["192.0.2.1", "198.51.100.0/24", "2001:db8:1:2::/64"]);
}

#[test]
fn a_damaged_file_is_refused_with_its_line() {
    for (from, to, problem) in [
        ("203.0.113.7", "203.0.113", "line 8: \"203.0.113\" is no address"),
        ("until", "untill", "line 9: unknown field `untill`"),
        ("2131-05-04T18:00:00Z", "'tomorrow'", "line 9: write a time"),
        ("2131-05-04T18:00:00Z", "9999-12-31T23:00:00-05:00", "line 9: write a time"),
        ("spam", &"x".repeat(201), "line 15: the text is longer than 200 bytes"),
        ("version = 1", "version = 2", "format version 2"),
        (VERSION_1, "", "missing field `version`"),
    ] {
        let error =
            Bans::load(folder_with(VERSION_1.replace(from, to)).path(), today()).err().unwrap().to_string();
        assert!(error.contains(problem) && error.contains(FILE_NAME), "{error}");
    }
}

#[test]
fn while_the_file_is_damaged_it_is_left_alone_and_old_and_new_bans_hold() {
    let dir = folder_with(VERSION_1);
    let (bans, path) = (load(&dir), dir.path().join(FILE_NAME));
    fs::write(&path, "[[ban").unwrap();
    assert!(matches!(bans.ban(range("192.0.2.1"), Ban::default(), today()), Err(BanError::Unsaved(_))));
    assert_eq!(fs::read_to_string(&path).unwrap(), "[[ban");
    assert_eq!(ranges(&bans).len(), 4);
    assert!(bans.problem().unwrap().contains("damaged"));

    fs::write(&path, "version = 1\n[[ban]]\naddress = '::1'").unwrap();
    bans.refresh(today());
    assert_eq!(ranges(&load(&dir)), ["192.0.2.1", "::1"]);
    assert_eq!(bans.problem(), None);
}

#[test]
fn a_ban_that_cannot_be_written_holds_and_is_written_later() {
    let dir = tempfile::tempdir().unwrap();
    let (bans, obstacle) = (load(&dir), dir.path().join("bans.lock"));
    fs::create_dir(&obstacle).unwrap();
    let error = bans.ban(range("192.0.2.1"), Ban::default(), today()).unwrap_err().to_string();
    assert!(error.contains("holds for now") && error.contains("cannot write"), "{error}");
    assert_eq!(ranges(&bans), ["192.0.2.1"]);

    fs::remove_dir(obstacle).unwrap();
    bans.refresh(today());
    assert_eq!(ranges(&load(&dir)), ["192.0.2.1"]);
}

#[test]
fn the_most_bans_with_the_longest_reasons_are_read_back_and_one_more_is_refused() {
    let dir = tempfile::tempdir().unwrap();
    let nth = |number: usize| Range::of_player(Ipv4Addr::from_bits(number as u32).into());
    let reason = "\"'\\".repeat(Ban::MAX_REASON_BYTES / 3);
    let ban = Ban { until: Some(latest_end()), player: reason[..32].into(), reason };
    let mut list = BanList::default();
    (0..MAX_BANS).for_each(|number| list.set(nth(number), Some(ban.clone())));
    file::write(&Writer::lock(&dir.path().join(FILE_NAME)).unwrap(), &list, today()).unwrap();

    let bans = load(&dir);
    assert!(*bans.list() == list);
    assert!(matches!(bans.ban(nth(MAX_BANS), Ban::default(), today()), Err(BanError::Full)));
    bans.ban(nth(0), Ban::default(), today()).unwrap();
}
