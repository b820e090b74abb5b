//! What the commands say of themselves.

use super::table::table;

pub struct Topic {
    pub usage: &'static str,
    summary: &'static str,
    details: &'static str,
}

const PLAYER: &str = "PLAYER is an id from `status`, such as main/3, or a name that only one player has.\n\
                      Put a name with spaces in double quotes.";

pub const TOPICS: [Topic; 10] = [
    Topic {
        usage: "status [--json]",
        summary: "Lists the rooms, who is in them, and any problems",
        details: "",
    },
    Topic {
        usage: "say [--room ROOM] TEXT",
        summary: "Writes in the chat of every room, or of one",
        details: "",
    },
    Topic { usage: "kick PLAYER [REASON]", summary: "Drops a player, who may come back", details: PLAYER },
    Topic {
        usage: "ban PLAYER|ADDRESS|RANGE [DURATION] [REASON]",
        summary: "Drops everyone at the address, and keeps them out",
        details: "A RANGE is like 203.0.113.0/24. A DURATION is like 90s, 30m, 1h30m or 7d, or `forever`, which is\n\
                  the default. For PLAYER, see `help kick`.",
    },
    Topic {
        usage: "unban ADDRESS|RANGE|NAME",
        summary: "Lifts a ban",
        details: "Give its address, its range or its player as `bans` lists them.",
    },
    Topic { usage: "bans [--json]", summary: "Lists the bans", details: "" },
    Topic {
        usage: "map [ROOM] NAME|FILE",
        summary: "Starts a match on another map at once",
        details: "ROOM is needed if there are several. The server reads FILE, from its own working folder, and\n\
                  that version replaces the one in every rotation. NAME is a built-in map, or one from a file.",
    },
    Topic {
        usage: "drain [DURATION]",
        summary: "Lets nobody new in, and stops once the matches have ended",
        details: "With a DURATION, such as 10m, it stops then at the latest. Another `drain` cannot put that off.",
    },
    Topic {
        usage: "stop [REASON]",
        summary: "Tells the players, finishes the replays and exits",
        details: "",
    },
    Topic { usage: "help [COMMAND]", summary: "Lists the commands, or explains one", details: "" },
];

impl Topic {
    pub fn name(&self) -> &'static str {
        self.usage.split_once(' ').map_or(self.usage, |(name, _)| name)
    }

    pub fn in_full(&self) -> String {
        format!("{}\n{}.\n{}", self.usage, self.summary, self.details).trim_end().to_owned()
    }
}

pub fn overview() -> String {
    table(TOPICS.iter().map(|topic| [topic.usage.into(), topic.summary.into()]))
}
