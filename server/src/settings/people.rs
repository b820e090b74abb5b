//! What a room's people are told, and what they may do.

use cinderkeep_host::{MatchSettings, PlayerKey};
use cinderkeep_native::flags::deserialize_text;
use cinderkeep_sim::{ChatLine, Say, control::VoteKind};
use serde::{Deserialize, Deserializer};
use std::str::FromStr;

#[derive(clap::Args, Debug, Deserialize)]
#[serde(default = "super::defaults")]
pub struct PeopleSettings {
    /// The message of the day: a line of chat for each newcomer
    #[arg(long, value_name = "TEXT", value_parser = parse_motd)]
    #[serde(deserialize_with = "motd")]
    motd: Option<String>,

    /// What players may vote on: all, none, or some of map, mode, bots, limits, restart, kick and rematch
    #[arg(long, value_name = "KIND,...", value_delimiter = ',', default_value = "all")]
    votes: Vec<VoteChoice>,

    /// The keys of players who may change the match, kick, ban and mute; `admin status` shows keys
    #[arg(long, value_name = "KEY,...", value_delimiter = ',')]
    moderators: Vec<PlayerKey>,

    /// The keys of players who get a seat even in a full room, as moderators do
    #[arg(long, value_name = "KEY,...", value_delimiter = ',')]
    reserved: Vec<PlayerKey>,
}

impl PeopleSettings {
    pub fn apply_to(&self, settings: MatchSettings) -> MatchSettings {
        let is_allowed = |kind: &VoteKind| self.votes.iter().any(|it| it.0.contains(kind));
        MatchSettings {
            motd: self.motd.clone(),
            votes: VoteKind::ALL.into_iter().filter(is_allowed).collect(),
            moderators: self.moderators.clone(),
            reserved: self.reserved.clone(),
            ..settings
        }
    }
}

/// The kinds of vote that one word of `--votes` stands for.
#[derive(Clone, Debug)]
pub struct VoteChoice(Vec<VoteKind>);

impl VoteChoice {
    pub fn words() -> Vec<String> {
        ["all".into(), "none".into()].into_iter().chain(VoteKind::ALL.map(|it| it.to_string())).collect()
    }
}

impl FromStr for VoteChoice {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match &*text.trim().to_lowercase() {
            "all" => Ok(Self(VoteKind::ALL.into())),
            "none" => Ok(Self(Vec::new())),
            kind => kind
                .parse()
                .map(|it| Self(vec![it]))
                .map_err(|_| format!("write one of: {}", Self::words().join(", "))),
        }
    }
}

impl<'de> Deserialize<'de> for VoteChoice {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        deserialize_text(input, str::parse)
    }
}

fn motd<'de, D: Deserializer<'de>>(input: D) -> Result<Option<String>, D::Error> {
    deserialize_text(input, parse_motd).map(Some)
}

fn parse_motd(text: &str) -> Result<String, String> {
    ChatLine::from_server(text)
        .map(|line| line.text)
        .ok_or(format!("write from 1 to {} characters", Say::MAX_CHARACTERS))
}
