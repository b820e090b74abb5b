//! Turns what the operator has typed into the arguments that clap expects.

use super::command::{Command, FOREVER, find, grammar, parse_duration, usage};
use super::tokens::{self, Token, free_text};
use clap::FromArgMatches;
use std::error::Error;

pub const MAX_LINE_BYTES: usize = 1_000;

impl Command {
    pub fn from_line(line: &str) -> Result<Self, String> {
        check_text(&[line])?;
        Self::parse(&tokens::split(line))
    }

    /// From a shell's arguments. A single one is a whole line.
    pub fn from_arguments(arguments: &[String]) -> Result<Self, String> {
        // An address that is pasted, or read from a file, may still have its line ending.
        let arguments: Vec<&str> = arguments.iter().map(|it| it.trim_end_matches(['\r', '\n'])).collect();
        if let [line] = arguments[..] {
            return Self::from_line(line);
        }
        check_text(&arguments)?;
        Self::parse(&arguments.into_iter().map(Token::whole).collect::<Vec<_>>())
    }

    fn parse(tokens: &[Token<'_>]) -> Result<Self, String> {
        let (name, tokens) = tokens.split_first().ok_or("give a command; `help` lists them")?;
        let name = name.value.to_lowercase();
        let usage = format!("write {}", usage(&find(&name)?));
        let (flags, words) = tokens.split_at(match tokens {
            [flag, _, ..] if flag.value == "--room" => 2,
            [flag, ..] if is_flag(flag) => 1,
            _ => 0,
        });
        // A misplaced flag must not end up in the chat, or become the reason for stopping the wrong server.
        if words.iter().any(is_flag) || words.first().is_some_and(|it| it.value.trim().is_empty()) {
            return Err(usage);
        }
        // clap gets free text as one argument, and after `--` it takes no name or text for a flag.
        let (fixed, text) = match (&*name, words) {
            ("say" | "unban" | "unmute" | "stop", text) => (vec!["--"], text),
            ("kick", [target, text @ ..]) => (vec!["--", target.value], text),
            ("ban", [target, time, text @ ..]) if is_meant_as_duration(time.value) => {
                (vec!["--", target.value, time.value], text)
            }
            ("ban", [target, text @ ..]) => (vec!["--", target.value, FOREVER], text),
            ("map", [room, map]) => (vec!["--room", room.value, "--", map.value], &[][..]),
            ("next" | "restart", [room]) => (vec!["--room", room.value], &[][..]),
            _ => (["--"].into_iter().chain(words.iter().map(|it| it.value)).collect(), &[][..]),
        };
        let text = (!text.is_empty()).then(|| free_text(text));
        let start = [&*name].into_iter().chain(flags.iter().map(|it| it.value));
        let matches = grammar().try_get_matches_from(start.chain(fixed).chain(text.as_deref()));
        let command = matches.and_then(|matches| Self::from_arg_matches(&matches));
        command.map_err(|error| error.source().map_or(usage.clone(), |cause| format!("{usage}: {cause}")))
    }
}

fn is_flag(token: &Token<'_>) -> bool {
    token.value.strip_prefix("--").is_some_and(|it| it.starts_with(char::is_alphabetic))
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

/// Any word that starts like a number counts, or a mistyped duration would become the reason for a permanent ban.
fn is_meant_as_duration(text: &str) -> bool {
    parse_duration(text).is_ok()
        || text.trim_start_matches(['-', '+', '.']).starts_with(|it: char| it.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::admin::command::DrainAction;
    use std::time::Duration;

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
            ("say -- hi", say(None, "-- hi")),
            (r#"say --room duel "one more""#, say(Some("duel"), "one more")),
            (r#"say --room=duel "unclosed é"#, say(Some("duel"), "\"unclosed é")),
            (r#"ban "Ada 2" 1h30m no spam"#, ban("Ada 2", Some(5_400), "no spam")),
            ("ban 203.0.113.0/24 spam", ban("203.0.113.0/24", None, "spam")),
            ("ban main/3 forever 3 warnings", ban("main/3", None, "3 warnings")),
            (r#"map duel "C:\my maps\new.tmx""#, map("duel", r"C:\my maps\new.tmx")),
            ("map --room duel keep", map("duel", "keep")),
            ("kick -Ada- -_- bye", Command::Kick { target: "-Ada-".into(), reason: "-_- bye".into() }),
            ("stop", Command::Stop { reason: String::new() }),
            ("drain 10m", Command::Drain { action: DrainAction::Begin(Some(Duration::from_mins(10))) }),
            ("drain forever", Command::Drain { action: DrainAction::Begin(None) }),
            ("drain cancel", Command::Drain { action: DrainAction::Cancel }),
            ("next duel", Command::Next { room: Some("duel".into()) }),
            ("restart --room duel", Command::Restart { room: Some("duel".into()) }),
            ("set bots -1", Command::Set { room: None, key: "bots".into(), value: "-1".into() }),
            ("mute Ada 5m", Command::Mute { target: "Ada".into(), duration: Some(Duration::from_mins(5)) }),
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
            ("say hello --room duel", "write say "),
            ("map --room duel east keep", "write map "),
            ("drain now", "write drain [DURATION|cancel]: \"now\" is no duration"),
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
