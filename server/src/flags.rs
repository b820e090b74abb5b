//! The command line.

use crate::commands::Command;
use cinderkeep_native::exit::{Failure, fail};
use cinderkeep_native::flags::fail_for_flags;
use clap::error::{ContextKind, ErrorKind};
use clap::{ArgMatches, CommandFactory, FromArgMatches};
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

    /// The flags that are settings, which are applied on top of the file.
    #[arg(skip)]
    pub settings: ArgMatches,
}

impl Flags {
    /// Parses the process's arguments, or exits.
    pub fn from_process() -> Self {
        let arguments: Vec<_> = std::env::args_os().collect();
        Self::read(&arguments).unwrap_or_else(|error| {
            if may_quote_a_secret(&error, &arguments) {
                let cause = "there is a stray word, which may be part of the password";
                fail(Failure::WrongUsage, format!("{cause}: write --password=\"the password\"; see --help"));
            }
            fail_for_flags(&error)
        })
    }

    pub fn read(arguments: &[OsString]) -> Result<Self, clap::Error> {
        let settings = crate::settings::flags();
        let matches = Self::command().args(settings.get_arguments()).try_get_matches_from(arguments)?;
        Self::from_arg_matches(&matches).map(|flags| Self { settings: matches, ..flags })
    }
}

/// Whether clap's message could quote part of a password, as when one with a space was given without quotes.
fn may_quote_a_secret(error: &clap::Error, arguments: &[OsString]) -> bool {
    let quoted = error.get(ContextKind::InvalidArg).or(error.get(ContextKind::InvalidSubcommand));
    let is_stray = quoted.is_some_and(|word| !word.to_string().starts_with("--"));
    matches!(
        error.kind(),
        ErrorKind::UnknownArgument | ErrorKind::InvalidSubcommand | ErrorKind::ArgumentConflict
    ) && is_stray
        && arguments.iter().any(|word| word.to_string_lossy().starts_with("--password"))
}
