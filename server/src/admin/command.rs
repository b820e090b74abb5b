//! The operator's commands. clap parses them, whether they are typed into the server or given to `admin`.

use super::help;
use super::tokens::{self, Token, free_text};
use crate::bans::Ban;
use clap::FromArgMatches;
use std::{error::Error, time::Duration};

pub const MAX_LINE_BYTES: usize = 1_000;
const FOREVER: &str = "forever";

/// `None` is for ever. The alias keeps clap from taking it for an optional argument.
type TimeLimit = Option<Duration>;

#[derive(Clone, Debug, PartialEq)]
pub enum DrainAction {
    Begin(TimeLimit),
    Cancel,
}

#[derive(clap::Subcommand, Debug, PartialEq)]
pub enum Command {
    /// Lists the rooms, who is in them, and any problems
    #[command(override_usage = "status [--json]")]
    Status {
        #[arg(long)]
        json: bool,
    },
    /// Writes in the chat of every room, or of one
    #[command(override_usage = "say [--room ROOM] TEXT")]
    Say {
        #[arg(long, allow_hyphen_values = true)]
        room: Option<String>,
        text: String,
    },
    /// Drops a player, who may come back
    ///
    /// PLAYER is an id from `status`, such as main/3, or a name that only one player has.
    /// Put a name with spaces in double quotes.
    #[command(override_usage = "kick PLAYER [REASON]", verbatim_doc_comment)]
    Kick {
        target: String,
        #[arg(value_parser = parse_reason, default_value = "")]
        reason: String,
    },
    /// Keeps a player's chat, emotes and pings from everyone
    ///
    /// It holds if they come back with the same key or address, until the DURATION is over or the server
    /// stops. For PLAYER, see `help kick`, and for DURATION, `help ban`.
    #[command(override_usage = "mute PLAYER [DURATION]", verbatim_doc_comment)]
    Mute {
        target: String,
        #[arg(value_parser = parse_ban_duration, default_value = FOREVER)]
        duration: TimeLimit,
    },
    /// Lifts a mute
    #[command(override_usage = "unmute PLAYER")]
    Unmute { target: String },
    /// Drops everyone at the address, and keeps them out
    ///
    /// A PLAYER's key is banned too, and their name works for 15 minutes after they have left.
    /// A RANGE is like 203.0.113.0/24. A DURATION is like 90s, 30m, 1h30m or 7d, or `forever`, which is
    /// the default. For PLAYER, see `help kick`.
    #[command(override_usage = "ban PLAYER|ADDRESS|RANGE [DURATION] [REASON]", verbatim_doc_comment)]
    Ban {
        target: String,
        #[arg(value_parser = parse_ban_duration)]
        duration: TimeLimit,
        #[arg(value_parser = parse_reason, default_value = "")]
        reason: String,
    },
    /// Lifts a ban
    ///
    /// Give its address, its range or its player as `bans` lists them.
    #[command(override_usage = "unban ADDRESS|RANGE|NAME")]
    Unban { target: String },
    /// Lists the bans
    #[command(override_usage = "bans [--json]")]
    Bans {
        #[arg(long)]
        json: bool,
    },
    /// Starts a match on another map at once
    ///
    /// ROOM is needed if there are several. The server reads FILE, from its own working folder, and
    /// that version replaces the one in every rotation. NAME is a built-in map, or one from a file.
    #[command(override_usage = "map [ROOM] NAME|FILE", verbatim_doc_comment)]
    Map {
        #[arg(long, allow_hyphen_values = true)]
        room: Option<String>,
        map: String,
    },
    /// Changes a room's setting at once, with everyone staying
    ///
    /// KEY is map, mode, sides, people_against_bots, instagib, score_limit, time_limit, warm_up, bots or skill, with
    /// the values of the config. All but the last two begin a new match. The config file stays as it is.
    #[command(override_usage = "set [--room ROOM] KEY VALUE", verbatim_doc_comment)]
    Set {
        #[arg(long, allow_hyphen_values = true)]
        room: Option<String>,
        key: String,
        value: String,
    },
    /// Goes on to the next map at once
    #[command(override_usage = "next [ROOM]")]
    Next {
        #[arg(long, allow_hyphen_values = true)]
        room: Option<String>,
    },
    /// Begins the match again on the same map
    #[command(override_usage = "restart [ROOM]")]
    Restart {
        #[arg(long, allow_hyphen_values = true)]
        room: Option<String>,
    },
    /// Reads the config and its maps again, and drops nobody
    ///
    /// It names the changes that need a restart. After any fault nothing has changed.
    #[command(override_usage = "reload")]
    Reload,
    /// Lets nobody new in, and stops once the matches have ended
    ///
    /// With a DURATION, such as 10m, it stops then at the latest. Another `drain` cannot put that off,
    /// but `drain cancel` ends the drain.
    #[command(override_usage = "drain [DURATION|cancel]", verbatim_doc_comment)]
    Drain {
        #[arg(value_parser = parse_drain, default_value = FOREVER)]
        action: DrainAction,
    },
    /// Tells the players, finishes the replays and exits
    #[command(override_usage = "stop [REASON]")]
    Stop {
        #[arg(value_parser = parse_reason, default_value = "")]
        reason: String,
    },
    /// Lists the commands, or explains one
    #[command(override_usage = "help [COMMAND]")]
    Help {
        #[arg(value_parser = help::explain)]
        explanation: Option<String>,
    },
}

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

    pub fn is_read_only(&self) -> bool {
        matches!(self, Self::Help { .. } | Self::Status { .. } | Self::Bans { .. })
    }

    fn parse(tokens: &[Token<'_>]) -> Result<Self, String> {
        let (name, tokens) = tokens.split_first().ok_or("give a command; `help` lists them")?;
        let name = name.value.to_lowercase();
        let usage = format!("write {}", help::usage(&help::find(&name)?));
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
        let matches = help::grammar().try_get_matches_from(start.chain(fixed).chain(text.as_deref()));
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

fn parse_duration(text: &str) -> Result<TimeLimit, String> {
    match humantime::parse_duration(text) {
        Ok(duration) if duration.as_secs() > 0 => Ok(Some(duration)),
        _ if text.eq_ignore_ascii_case(FOREVER) => Ok(None),
        _ => Err(format!("{text:?} is no duration: write one such as 90s, 30m, 1h30m, 7d or forever")),
    }
}

fn parse_drain(text: &str) -> Result<DrainAction, String> {
    if text.eq_ignore_ascii_case("cancel") {
        Ok(DrainAction::Cancel)
    } else {
        parse_duration(text).map(DrainAction::Begin)
    }
}

fn parse_ban_duration(text: &str) -> Result<TimeLimit, String> {
    parse_duration(text).map_err(|cause| cause + ", and put a name with spaces in double quotes")
}

fn parse_reason(text: &str) -> Result<String, String> {
    let reason = (text.len() <= Ban::MAX_REASON_BYTES).then(|| text.replace('\t', " "));
    reason.ok_or(format!("a reason is at most {} bytes", Ban::MAX_REASON_BYTES))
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
