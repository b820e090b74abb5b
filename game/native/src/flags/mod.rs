//! The flags that the programs share, and how they read their command lines.

mod netcode;
mod rules;
mod values;

pub use netcode::NetcodeFlags;
pub use rules::MatchFlags;
pub use values::{InRange, deserialize_text};

use crate::exit::{Failure, fail};

/// Reads the command line, or else [ends the program](fail_for_flags).
pub fn parse_flags<Flags: clap::Parser>() -> Flags {
    Flags::try_parse().unwrap_or_else(|error| fail_for_flags(&error))
}

/// Exits after `--help` or `--version`, or else with clap's error and tips joined into one line.
pub fn fail_for_flags(error: &clap::Error) -> ! {
    if !error.use_stderr() {
        error.exit();
    }
    let text = error.to_string();
    let lines = text.trim_start_matches("error: ").lines().map(str::trim);
    let cause =
        lines.take_while(|line| !line.starts_with("Usage:") && !line.starts_with("For more information"));
    let parts: Vec<&str> = cause.filter(|line| !line.is_empty()).collect();
    fail(Failure::WrongUsage, format!("{}; see --help", parts.join("; ")))
}
