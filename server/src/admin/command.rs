//! The operator's commands. clap parses them, whether they are typed into the server or given to `admin`.

use crate::{bans::Ban, spelling::nearest};
use clap::Subcommand;
use std::time::Duration;

pub const FOREVER: &str = "forever";

/// `None` is for ever. The alias keeps clap from taking it for an optional argument.
type TimeLimit = Option<Duration>;

#[derive(Clone, Debug, PartialEq)]
pub enum DrainAction {
    Begin(TimeLimit),
    Cancel,
}

#[derive(Subcommand, Debug, PartialEq)]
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
        #[arg(value_parser = |name: &str| find(name).map(|it| it.get_name().to_owned()))]
        command: Option<String>,
    },
}

impl Command {
    pub fn is_read_only(&self) -> bool {
        matches!(self, Self::Help { .. } | Self::Status { .. } | Self::Bans { .. })
    }
}

pub fn grammar() -> clap::Command {
    let root =
        clap::Command::new("").no_binary_name(true).disable_help_flag(true).disable_help_subcommand(true);
    Command::augment_subcommands(root)
}

/// The command of that name in any letter case, or else an error that suggests one.
pub fn find(name: &str) -> Result<clap::Command, String> {
    let (grammar, name) = (grammar(), name.to_lowercase());
    grammar.find_subcommand(&name).cloned().ok_or_else(|| {
        let meant = match &*name {
            "exit" | "quit" | "shutdown" => Some("stop"),
            "list" | "players" | "who" => Some("status"),
            _ => nearest(&name, grammar.get_subcommands().map(clap::Command::get_name)),
        };
        let hint = meant.map_or("`help` lists them".into(), |meant| format!("did you mean `{meant}`?"));
        format!("there is no command {name:?}; {hint}")
    })
}

pub fn usage(command: &clap::Command) -> String {
    command.get_overridden_usage().unwrap_or_default().to_string()
}

pub fn parse_duration(text: &str) -> Result<TimeLimit, String> {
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
