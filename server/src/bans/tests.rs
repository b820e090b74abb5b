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

fn range(text: &str) -> IpRange {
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
    for contents in [VERSION_1.into(), windows.into_bytes(), utf_16, VERSION_1.replace('\n', "\r").into()] {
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
        assert_eq!(
            bans.list().get(range("::1")).unwrap().duration_text(),
            "until 2131-05-04 00:00:00 UTC",
            "{until}"
        );
    }
}

#[test]
fn a_ban_outlasts_a_restart_and_then_runs_out_and_leaves_the_file() {
    let dir = tempfile::tempdir().unwrap();
    let end = today() + Duration::from_hours(1);
    let ban =
        Ban { until: Some(end), player: "\"'''\\".into(), reason: "]] # = 火".into(), keys: Vec::new() };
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
        ("reason = ", "reason\u{a0}= ", "a no-break or other special space"),
        ("\"spam\"", "“spam”", "curled the quotes"),
        ("version = 1", "version = 3", "format version 3"),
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
    assert!(bans.ban(range("192.0.2.1"), Ban::default(), today()).is_err());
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
fn a_file_in_another_encoding_is_refused_with_the_line_and_the_fix_and_kept() {
    let dir = folder_with(VERSION_1);
    let (bans, path) = (load(&dir), dir.path().join(FILE_NAME));
    let windows_1252: Vec<u8> = VERSION_1.chars().map(|it| it as u8).collect();
    fs::write(&path, &windows_1252).unwrap();
    let running = bans.ban(range("192.0.2.1"), Ban::default(), today()).unwrap_err().to_string();
    for error in [running, Bans::load(dir.path(), today()).err().unwrap().to_string()] {
        assert!(error.contains("line 10: this is not UTF-8 text: save the file as UTF-8"), "{error}");
    }
    assert_eq!(fs::read(path).unwrap(), windows_1252);
}

/// The file after .1 is banned anew, .2 is lifted and .5 is banned.
fn edited(text: &str) -> String {
    let dir = folder_with(text);
    let bans = load(&dir);
    bans.ban(range("192.0.2.1"), Ban { reason: "again".into(), ..Ban::default() }, today()).unwrap();
    bans.lift(range("192.0.2.2"), today()).unwrap();
    bans.ban(range("192.0.2.5"), Ban::default(), today()).unwrap();
    assert_eq!(ranges(&load(&dir)), ["192.0.2.1", "192.0.2.4", "192.0.2.5"]);
    fs::read_to_string(dir.path().join(FILE_NAME)).unwrap()
}

#[test]
fn a_write_keeps_every_comment_also_of_bans_that_are_replaced_lifted_or_run_out() {
    let before = "# Ask Bo first.\nversion = 1\n\n\
        # Replaced.\n[[ban]]\naddress = '192.0.2.1' # Ada\nuntil = 2131-01-01 # a while\nreason = 'once' # ticket 7\n\n\
        # Lifted.\n[[ban]] # header\naddress = '192.0.2.2' # Eve\n\n\
        # Kept.\n[[ban]]\naddress  =  '192.0.2.4:5000' # as logged\n\n\
        [[ban]]\naddress = '192.0.2.2/32'\n\n\
        # Run out.\n[[ban]]\naddress = '192.0.2.3'\nuntil = 2020-01-01 # long ago\n# The end.\n";
    let after = "# Ask Bo first.\nversion = 1\n\n\
        # Replaced.\n[[ban]]\naddress = '192.0.2.1' # Ada\n\n# a while\n\nreason = \"again\" # ticket 7\n\n\
        # Lifted.\n# header\n# Eve\n\n\
        # Kept.\n[[ban]]\naddress  =  '192.0.2.4:5000' # as logged\n\n\
        # Run out.\n# long ago\n# The end.\n\n\
        [[ban]]\naddress = \"192.0.2.5\"\n";
    assert_eq!(edited(before), after);
}

#[test]
fn a_list_with_a_ban_a_line_keeps_its_form_and_its_comments() {
    let before = "version = 1\nban = [\n  { address = '192.0.2.1' }, # Ada\n  { address = '192.0.2.2' }, # Eve\n  \
        # Kept.\n  {address='192.0.2.4'}, # Bo\n]\n";
    let after = "version = 1\nban = [\n    { address = \"192.0.2.1\", reason = \"again\" }, # Ada\n    # Eve\n\n    \
        # Kept.\n    {address='192.0.2.4'}, # Bo\n    { address = \"192.0.2.5\" },\n]\n";
    assert_eq!(edited(before), after);
}

#[test]
fn a_write_corrects_the_heading_that_said_that_comments_are_lost() {
    let dir = folder_with(VERSION_1);
    load(&dir).lift(range("192.0.2.1"), today()).unwrap();
    let text = fs::read_to_string(dir.path().join(FILE_NAME)).unwrap();
    assert_eq!(text, VERSION_1.replace(" Comments are lost when it writes.", ""));
}

fn nth(number: usize) -> IpRange {
    IpRange::of_player(Ipv4Addr::from_bits(number as u32).into())
}

#[test]
fn the_most_bans_with_the_longest_reasons_are_read_back_and_one_more_holds_until_there_is_room() {
    let dir = tempfile::tempdir().unwrap();
    let reason = "\"'\\".repeat(Ban::MAX_REASON_BYTES / 3);
    let ban = Ban { until: Some(latest_end()), player: reason[..32].into(), reason, keys: Vec::new() };
    let path = dir.path().join(FILE_NAME);
    let most = (0..MAX_BANS).map(|number| (nth(number), Some(ban.clone()))).collect();
    BanFile::read(&path).unwrap().write(&Writer::lock(&path).unwrap(), &most, today()).unwrap();

    let bans = load(&dir);
    assert!(bans.list().iter(today()).eq((0..MAX_BANS).map(|number| (nth(number), &ban))));
    bans.ban(nth(0), Ban::default(), today()).unwrap();
    let error = bans.ban(nth(MAX_BANS), Ban::default(), today()).unwrap_err().to_string();
    assert!(error.contains("holds for now") && error.contains("the limit is 10000"), "{error}");
    assert!(bans.list().get(nth(MAX_BANS)).is_some());
    bans.lift(nth(1), today()).unwrap();
    assert!(load(&dir).list().get(nth(MAX_BANS)).is_some());
}

#[test]
fn a_file_with_too_many_bans_is_told_the_limit_and_not_called_damaged() {
    let entries: String = (0..=MAX_BANS).map(|it| format!("[[ban]]\naddress = '{}'\n", nth(it))).collect();
    let dir = folder_with(format!("version = 1\n{entries}"));
    let error = Bans::load(dir.path(), today()).err().unwrap().to_string();
    let expected = "bans.toml has 10001 bans, and the limit is 10000: lift some, or merge them into ranges";
    assert!(error.ends_with(expected), "{error}");
}

#[test]
fn a_file_of_version_1_keeps_its_bans_and_comments_when_it_gains_a_key() {
    let dir = folder_with(VERSION_1);
    let (bans, [first, second]) = (load(&dir), ["1", "2"].map(|digit| digit.repeat(32).parse().unwrap()));
    let before = bans.list();
    for key in [first, second] {
        bans.ban(range("192.0.2.200"), Ban { keys: vec![key], ..Ban::default() }, today()).unwrap();
    }

    let (after, text) = (load(&dir).list(), fs::read_to_string(dir.path().join(FILE_NAME)).unwrap());
    assert!(text.starts_with("# Who may not join.") && text.contains("\nversion = 2\n"), "{text}");
    assert!(
        before.iter(today()).count() > 0 && before.iter(today()).all(|(at, ban)| after.get(at) == Some(ban))
    );
    assert!([first, second].iter().all(|key| after.find_key(*key, today()).is_some()));
    bans.lift(range("192.0.2.200"), today()).unwrap();
    assert_eq!(bans.list().find_key(first, today()), None);
}
