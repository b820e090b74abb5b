//! The grammar of the operator's commands.

use super::help;
use super::words::{self, Word, sentence};
use crate::{bans::Ban, spelling::nearest};
use std::time::Duration;

pub const MAX_LINE_BYTES: usize = 1_000;

#[derive(Debug, PartialEq)]
pub enum Command {
    Help(String),
    Status { json: bool },
    Say { room: Option<String>, text: String },
    Kick { target: String, reason: String },
    Ban { target: String, duration: Option<Duration>, reason: String },
    Unban { target: String },
    Bans { json: bool },
    Map { room: Option<String>, map: String },
    Drain { limit: Option<Duration> },
    Stop { reason: String },
}

impl Command {
    pub fn from_line(line: &str) -> Result<Self, String> {
        check_text(&[line])?;
        Self::parse(&words::split(line))
    }

    /// From a shell's arguments. A single one is a whole line.
    pub fn from_arguments(arguments: &[String]) -> Result<Self, String> {
        // A pasted address, or one from a file, may bring the end of its line along.
        let arguments: Vec<&str> = arguments.iter().map(|it| it.trim_end_matches(['\r', '\n'])).collect();
        if let [line] = arguments[..] {
            return Self::from_line(line);
        }
        check_text(&arguments)?;
        Self::parse(&arguments.into_iter().map(Word::whole).collect::<Vec<_>>())
    }

    fn parse(words: &[Word<'_>]) -> Result<Self, String> {
        let (name, words) = words.split_first().ok_or("give a command; `help` lists them")?;
        let name = name.value.to_lowercase();
        let usage = format!("write {}", find(&name)?.usage);
        let (room, words) = if name == "say" || name == "map" { room_flag(words) } else { (None, words) };
        let values: Vec<&str> = words.iter().map(|word| word.value).collect();
        let is_flag =
            |word: &&str| word.strip_prefix("--").is_some_and(|it| it.starts_with(char::is_alphabetic));
        Ok(match (name.as_str(), values.as_slice()) {
            ("status", [] | ["--json"]) => Self::Status { json: !values.is_empty() },
            ("bans", [] | ["--json"]) => Self::Bans { json: !values.is_empty() },
            // A misplaced flag must not be said aloud, or taken for a reason to stop another server.
            _ if values.iter().any(is_flag) || values.first().is_some_and(|it| it.trim().is_empty()) => {
                return Err(usage);
            }
            ("help", []) => Self::Help(help::overview()),
            ("help", [topic]) => Self::Help(find(&topic.to_lowercase())?.in_full()),
            ("say", [_, ..]) => Self::Say { room, text: sentence(words) },
            ("kick", [target, ..]) => Self::Kick { target: (*target).into(), reason: reason(&words[1..])? },
            ("ban", [target, ..]) => {
                let (duration, rest) = term(&words[1..])?;
                Self::Ban { target: (*target).into(), duration, reason: reason(rest)? }
            }
            ("unban", [_, ..]) => Self::Unban { target: sentence(words) },
            ("map", [map]) => Self::Map { room, map: (*map).into() },
            ("map", [named, map]) if room.is_none() => {
                Self::Map { room: Some((*named).into()), map: (*map).into() }
            }
            ("drain", []) => Self::Drain { limit: None },
            ("drain", [limit]) => {
                Self::Drain { limit: duration(limit).map_err(|cause| format!("{usage}: {cause}"))? }
            }
            ("stop", _) => Self::Stop { reason: reason(words)? },
            _ => return Err(usage),
        })
    }

    /// Whether it only reads.
    pub fn is_question(&self) -> bool {
        matches!(self, Self::Help(_) | Self::Status { .. } | Self::Bans { .. })
    }
}

fn check_text(parts: &[&str]) -> Result<(), String> {
    if parts.iter().map(|part| part.len()).sum::<usize>() > MAX_LINE_BYTES {
        Err(format!("a command is at most {MAX_LINE_BYTES} bytes"))
    } else if parts.iter().any(|part| part.contains(|it: char| it.is_control() && it != '\t')) {
        Err("a command cannot hold control characters".into())
    } else {
        Ok(())
    }
}

fn find(name: &str) -> Result<&'static help::Topic, String> {
    help::TOPICS.iter().find(|topic| topic.name() == name).ok_or_else(|| {
        let meant = match name {
            "exit" | "quit" | "shutdown" => Some("stop"),
            "list" | "players" | "who" => Some("status"),
            _ => nearest(name, help::TOPICS.iter().map(help::Topic::name)),
        };
        let hint = meant.map_or("`help` lists them".into(), |meant| format!("did you mean `{meant}`?"));
        format!("there is no command {name:?}; {hint}")
    })
}

fn room_flag<'a, 'b>(words: &'a [Word<'b>]) -> (Option<String>, &'a [Word<'b>]) {
    match words {
        [flag, room, rest @ ..] if flag.value == "--room" => (Some(room.value.into()), rest),
        [flag, rest @ ..] if flag.value.starts_with("--room=") => {
            (flag.value.strip_prefix("--room=").map(String::from), rest)
        }
        _ => (None, words),
    }
}

/// A word that starts like a number must be a duration, or a slip would ban for ever.
fn term<'a, 'b>(words: &'a [Word<'b>]) -> Result<(Option<Duration>, &'a [Word<'b>]), String> {
    let Some((&Word { value, .. }, rest)) = words.split_first() else { return Ok((None, words)) };
    let is_numeric = value.trim_start_matches(['-', '+', '.']).starts_with(|it: char| it.is_ascii_digit());
    match duration(value) {
        Ok(duration) => Ok((duration, rest)),
        Err(cause) if is_numeric => Err(format!("{cause}, and put a name with spaces in double quotes")),
        Err(_) => Ok((None, words)),
    }
}

/// `None` is for ever.
fn duration(word: &str) -> Result<Option<Duration>, String> {
    match humantime::parse_duration(word) {
        Ok(duration) if duration.as_secs() > 0 => Ok(Some(duration)),
        _ if word.eq_ignore_ascii_case("forever") => Ok(None),
        _ => Err(format!("{word:?} is no duration: write one such as 90s, 30m, 1h30m, 7d or forever")),
    }
}

fn reason(words: &[Word<'_>]) -> Result<String, String> {
    let reason = sentence(words).replace('\t', " ");
    match reason.len() {
        ..=Ban::MAX_REASON_BYTES => Ok(reason),
        _ => Err(format!("a reason is at most {} bytes", Ban::MAX_REASON_BYTES)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ban(target: &str, seconds: Option<u64>, reason: &str) -> Command {
        Command::Ban {
            target: target.into(),
            duration: seconds.map(Duration::from_secs),
            reason: reason.into(),
        }
    }

    #[test]
    fn a_line_is_read_as_people_type_it() {
        let say =
            |room: Option<&str>, text: &str| Command::Say { room: room.map(Into::into), text: text.into() };
        let map = |room: &str, map: &str| Command::Map { room: Some(room.into()), map: map.into() };
        for (line, command) in [
            ("  STATUS\t--json ", Command::Status { json: true }),
            (r#"say it's a "fair fight" -- 5" tall"#, say(None, r#"it's a "fair fight" -- 5" tall"#)),
            (r#"say --room duel "one more""#, say(Some("duel"), "one more")),
            (r#"say --room=duel "unclosed é"#, say(Some("duel"), "\"unclosed é")),
            (r#"ban "Ada 2" 1h30m no spam"#, ban("Ada 2", Some(5_400), "no spam")),
            ("ban 203.0.113.0/24 spam", ban("203.0.113.0/24", None, "spam")),
            ("ban main/3 forever 3 warnings", ban("main/3", None, "3 warnings")),
            (r#"map duel "C:\my maps\new.tmx""#, map("duel", r"C:\my maps\new.tmx")),
            ("map --room duel keep", map("duel", "keep")),
            ("drain 10m", Command::Drain { limit: Some(Duration::from_mins(10)) }),
            ("drain forever", Command::Drain { limit: None }),
        ] {
            assert_eq!(Command::from_line(line), Ok(command), "{line}");
        }
    }

    #[test]
    fn a_shells_arguments_stay_whole_unless_there_is_only_one() {
        let parse =
            |words: &[&str]| Command::from_arguments(&words.iter().map(|&it| it.into()).collect::<Vec<_>>());
        assert_eq!(parse(&["ban", "A \"B\" C", "2d"]), Ok(ban("A \"B\" C", Some(172_800), "")));
        assert_eq!(parse(&["ban Ada 2d"]), Ok(ban("Ada", Some(172_800), "")));
    }

    #[test]
    fn a_wrong_command_says_what_to_write() {
        for (line, hint) in [
            ("stauts", "did you mean `status`?"),
            ("help kik", "did you mean `kick`?"),
            ("quit", "did you mean `stop`?"),
            ("xyzzy", "`help` lists them"),
            ("kick", "write kick PLAYER [REASON]"),
            ("say \"\"", "write say "),
            ("say --rom duel hello", "write say "),
            ("stop --connect elsewhere", "write stop "),
            ("drain now", "write drain [DURATION]: \"now\" is no duration"),
            ("drain 5m now", "write drain"),
            ("ban Ada 10", "\"10\" is no duration"),
            ("ban Ada 0s", "no duration"),
            ("ban Ada -5m", "no duration"),
            ("ban Ada 99999999999999999999d", "no duration"),
            ("say \u{1b}[2J", "control characters"),
            (&format!("kick Ada {}", "é".repeat(101)), "at most 200 bytes"),
            (&format!("say {}", "x".repeat(1_000)), "at most 1000 bytes"),
        ] {
            let error = Command::from_line(line).unwrap_err();
            assert!(error.contains(hint), "{line}: {error}");
        }
    }
}
