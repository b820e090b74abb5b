//! The file's keys. Each is a flag, so the two cannot differ.

use crate::settings::{self, PoolSize, ServerSettings, VoteChoice};
use cinderkeep_engine::Netcode;
use cinderkeep_host::PlayerKey;
use cinderkeep_quic::address::DirectoryUrl;
use cinderkeep_sim::{Mode, Skill};
use clap::{Arg, ArgAction, Args, Command};
use std::{
    any::TypeId,
    net::{IpAddr, SocketAddr},
    path::PathBuf,
    sync::LazyLock,
};
use toml::{Table, Value};

/// What a key applies to, which decides the sections that it may be in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Server,
    Room,
    Pool,
}

#[derive(Clone, Copy)]
pub struct Key {
    pub flag: &'static Arg,
}

impl Key {
    /// In the order of `--help`.
    pub fn all() -> impl Iterator<Item = Self> {
        static FLAGS: LazyLock<Command> = LazyLock::new(|| PoolSize::augment_args(settings::flags()));
        FLAGS.get_arguments().map(|flag| Self { flag })
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|key| key.name() == name)
    }

    pub fn name(self) -> &'static str {
        self.flag.get_id().as_str()
    }

    pub fn heading(self) -> &'static str {
        self.flag.get_help_heading().unwrap_or_default()
    }

    pub fn scope(self) -> Scope {
        match self.heading() {
            "Match" | "Netcode" => Scope::Room,
            "Pool" => Scope::Pool,
            _ => Scope::Server,
        }
    }

    pub fn is_list(self) -> bool {
        matches!(self.flag.get_action(), ArgAction::Append)
    }

    /// Whether it is neither a number nor a switch.
    pub fn is_text(self) -> bool {
        let is_choice = !self.holds::<bool>() && !self.choices().is_empty();
        is_choice
            || self.holds::<String>()
            || self.holds::<PathBuf>()
            || self.holds::<SocketAddr>()
            || self.holds::<IpAddr>()
            || self.holds::<DirectoryUrl>()
            || self.holds::<PlayerKey>()
    }

    pub fn holds<T: 'static>(self) -> bool {
        self.flag.get_value_parser().type_id() == TypeId::of::<T>()
    }

    /// Its values if it takes only a few, or else nothing.
    pub fn choices(self) -> Vec<String> {
        match self.name() {
            "mode" => Mode::ALL.iter().map(Mode::to_string).collect(),
            "skill" => Skill::ALL.iter().map(Skill::to_string).collect(),
            "votes" => VoteChoice::words(),
            "netcode" => Netcode::ALL.iter().map(Netcode::to_string).collect(),
            _ => self.flag.get_possible_values().iter().map(|it| it.get_name().into()).collect(),
        }
    }

    /// A default that the game fills in is left to the description.
    pub fn default(self) -> Value {
        match self.flag.get_default_values() {
            [text] => self.typed(&text.to_string_lossy()),
            _ if self.is_list() => Value::Array(Vec::new()),
            _ => if self.is_text() { "" } else { "auto" }.into(),
        }
    }

    /// The value of a TOML string. A number or a switch may be in quotes too.
    pub fn typed(self, text: &str) -> Value {
        let number = text.parse().map(Value::Integer).or(text.parse().map(Value::Float));
        number.or(text.parse().map(Value::Boolean)).ok().filter(|_| !self.is_text()).unwrap_or(text.into())
    }

    /// Deserializes `value` as the only setting, and says what to write if that fails.
    pub fn check(self, value: &Value) -> Result<(), String> {
        let value = if self.is_list() { vec![value.clone()].into() } else { value.clone() };
        let table = Table::from_iter([(self.name().into(), value)]);
        let checked = table.clone().try_into::<PoolSize>().and(table.try_into::<ServerSettings>());
        checked.map(drop).map_err(|error| match self.choices() {
            choices if !choices.is_empty() => format!("write one of: {}", choices.join(", ")),
            _ if self.holds::<u64>() => "write a whole number, 0 or more".into(),
            _ if self.holds::<f32>() => "write a number".into(),
            _ => error.message().into(),
        })
    }
}
