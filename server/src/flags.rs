//! The command line.

use crate::commands::Command;
use crate::config::{Given, KEYS, Scope};
use cinderkeep_host::program::{Failure, fail, fail_for_flags};
use clap::error::{ContextKind, ErrorKind};
use clap::{CommandFactory, FromArgMatches, parser::ValueSource};
use std::{ffi::OsString, path::PathBuf};

/// Runs Cinderkeep matches without a window. Ctrl-C tells the players and stops it.
#[derive(clap::Parser)]
#[command(version, allow_negative_numbers = true, args_conflicts_with_subcommands = true)]
pub struct Flags {
    #[command(subcommand)]
    pub command: Option<Command>,

    /// A TOML file of the settings below, which flags override; `default-config` prints one
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,

    /// The settings that have been given as flags.
    #[arg(skip)]
    pub settings: Vec<Given>,
}

impl Flags {
    /// Reads the program's own, or else ends it.
    pub fn of_this_process() -> Self {
        let words: Vec<_> = std::env::args_os().collect();
        Self::read(&words).unwrap_or_else(|error| {
            if may_quote_a_secret(&error, &words) {
                let cause = "there is a stray word, which may be part of the password";
                fail(Failure::WrongUsage, format!("{cause}: write --password=\"the password\"; see --help"));
            }
            fail_for_flags(&error)
        })
    }

    pub fn read(words: &[OsString]) -> Result<Self, clap::Error> {
        let keys = || KEYS.iter().filter(|key| key.scope != Scope::Pool);
        let matches = Self::command().args(keys().map(|key| key.flag.clone())).try_get_matches_from(words)?;
        let given = keys().filter_map(|key| {
            let id = key.flag.get_id().as_str();
            let values = matches.get_raw(id)?.map(OsString::from).collect();
            (matches.value_source(id) == Some(ValueSource::CommandLine)).then_some(Given {
                key,
                values,
                line: None,
            })
        });
        Ok(Self { settings: given.collect(), ..Self::from_arg_matches(&matches)? })
    }
}

/// As when a password with a space or a leading dash has no quotes.
fn may_quote_a_secret(error: &clap::Error, words: &[OsString]) -> bool {
    let quoted = error.get(ContextKind::InvalidArg).or(error.get(ContextKind::InvalidSubcommand));
    let is_stray = quoted.is_some_and(|word| !word.to_string().starts_with("--"));
    let mut secrets = KEYS.iter().filter(|key| key.is_secret()).map(|key| key.long());
    matches!(
        error.kind(),
        ErrorKind::UnknownArgument | ErrorKind::InvalidSubcommand | ErrorKind::ArgumentConflict
    ) && is_stray
        && secrets.any(|flag| words.iter().any(|word| word.to_string_lossy().starts_with(&flag)))
}
