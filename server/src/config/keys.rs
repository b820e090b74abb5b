//! The file's keys, which are made from the flags so that the two cannot differ.

use crate::settings::{PoolSize, RoomSettings, Settings};
use cinderkeep_engine::Netcode;
use cinderkeep_sim::{Mode, Skill};
use clap::{Arg, ArgAction, Args, Command};
use std::{any::TypeId, error::Error, ffi::OsString, path::PathBuf, sync::LazyLock};

/// In the order of `--help` and the default file.
pub static KEYS: LazyLock<Vec<Key>> = LazyLock::new(|| {
    let server = Key::all_of::<Settings>(Scope::Server);
    let (first, last) = server.into_iter().partition(|key| key.heading() == "Server");
    let groups =
        [first, Key::all_of::<RoomSettings>(Scope::Room), last, Key::all_of::<PoolSize>(Scope::Pool)];
    groups.into_iter().flatten().collect()
});

/// What a key is about, which decides where it may stand.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Server,
    Room,
    Pool,
}

/// How a value is written in the file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Switch,
    Number,
    Text,
    Path,
    /// A built-in map's name, or else a path.
    Map,
}

pub struct Key {
    pub name: String,
    pub scope: Scope,
    pub kind: Kind,
    pub flag: Arg,
}

impl Key {
    pub fn named(name: &str) -> Option<&'static Self> {
        KEYS.iter().find(|key| key.name == name)
    }

    fn all_of<T: Args>(scope: Scope) -> Vec<Self> {
        let key = |flag: &Arg| {
            let name = flag.get_long().expect("a setting is a long flag").replace('-', "_");
            Self { name, scope, kind: kind_of(flag), flag: flag.clone() }
        };
        command_of::<T>().get_arguments().map(key).collect()
    }

    pub fn long(&self) -> String {
        format!("--{}", self.name.replace('_', "-"))
    }

    pub fn heading(&self) -> &str {
        self.flag.get_help_heading().unwrap_or_default()
    }

    pub fn help(&self) -> String {
        self.flag.get_help().map(ToString::to_string).unwrap_or_default()
    }

    pub fn is_secret(&self) -> bool {
        self.name.ends_with("password") || self.name.ends_with("secret")
    }

    pub fn is_list(&self) -> bool {
        matches!(self.flag.get_action(), ArgAction::Append)
    }

    /// The default as `--help` states it, if it is one value and hangs on nothing else.
    pub fn default(&self) -> Option<String> {
        if let Some(value) = self.flag.get_default_values().first() {
            return Some(value.to_string_lossy().into());
        }
        let stated = self.help().strip_suffix(']')?.rsplit_once("[default: ")?.1.to_owned();
        (!stated.contains(' ')).then_some(stated)
    }

    /// The words that it takes, if it takes only a few.
    pub fn choices(&self) -> Vec<String> {
        if gives::<Mode>(&self.flag) {
            Mode::ALL.map(|it| it.to_string()).into()
        } else if gives::<Skill>(&self.flag) {
            Skill::ALL.map(|it| it.to_string()).into()
        } else if gives::<Netcode>(&self.flag) {
            Netcode::ALL.iter().map(Netcode::to_string).collect()
        } else {
            self.flag.get_possible_values().iter().map(|it| it.get_name().into()).collect()
        }
    }

    /// Tries `value` on the flag's own parser, and gives its objection.
    pub fn check(&self, value: &str) -> Result<(), String> {
        let alone = Command::new("").no_binary_name(true).arg(self.flag.clone().value_delimiter(None));
        let Err(error) = alone.try_get_matches_from([self.word(value.into())]) else { return Ok(()) };
        Err(match (self.choices(), error.source()) {
            (choices, _) if !choices.is_empty() => format!("write one of: {}", choices.join(", ")),
            (_, Some(cause)) if cause.is::<std::num::ParseIntError>() => {
                "write a whole number, 0 or more".into()
            }
            (_, Some(cause)) if cause.is::<std::num::ParseFloatError>() => "write a number".into(),
            (_, Some(cause)) => cause.to_string(),
            (_, None) => error.kind().to_string(),
        })
    }

    /// As on a command line.
    pub fn word(&self, value: OsString) -> OsString {
        [self.long().into(), "=".into(), value].into_iter().collect()
    }
}

/// The flags of `T`. A switch also takes `=false`, or it could not override the file.
pub fn command_of<T: Args>() -> Command {
    T::augment_args(Command::new("").no_binary_name(true)).mut_args(|mut flag| {
        if !gives::<bool>(&flag) {
            return flag;
        }
        if matches!(flag.get_action(), ArgAction::SetTrue) && flag.get_default_values().is_empty() {
            flag = flag.default_value("false").hide_default_value(true);
        }
        let flag = flag.action(ArgAction::Set).num_args(0..=1).require_equals(true);
        flag.default_missing_value("true").value_name("BOOL").hide_possible_values(true)
    })
}

fn kind_of(flag: &Arg) -> Kind {
    let numbers = [gives::<u8>, gives::<u16>, gives::<u32>, gives::<u64>, gives::<usize>, gives::<f32>];
    let is_map = flag.get_value_names().is_some_and(|names| names[0].starts_with("NAME|FILE"));
    if gives::<bool>(flag) {
        Kind::Switch
    } else if numbers.iter().any(|is_given_by| is_given_by(flag)) {
        Kind::Number
    } else if gives::<PathBuf>(flag) {
        if is_map { Kind::Map } else { Kind::Path }
    } else {
        Kind::Text
    }
}

fn gives<T: 'static>(flag: &Arg) -> bool {
    flag.get_value_parser().type_id() == TypeId::of::<T>()
}
