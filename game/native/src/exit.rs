//! What Cinderkeep's programs do alike: reading flags, failing, logging and stopping.

mod log;
mod signals;
mod text;

pub use log::{LogFlags, lost_log_lines, start_log};
pub use signals::watch_for_stop;
pub use text::printable;

use crate::HostError;
use cinderkeep_sim::MapError;
use std::error::Error;
use std::fmt::Display;
use std::io::{self, Write};
use std::{ops::RangeInclusive, str::FromStr};

/// Why a program ends early, which is its exit status.
#[derive(Clone, Copy, Debug)]
pub enum Failure {
    /// It could not do its job.
    Failed = 1,
    /// Its flags are wrong.
    WrongUsage = 2,
}

/// Ends the program with one line on standard error.
pub fn fail(failure: Failure, cause: impl Display) -> ! {
    complain(cause);
    std::process::exit(failure as i32)
}

/// One line on standard error, for a program that has more to say before it [fails](fail).
pub fn complain(cause: impl Display) {
    let _ = writeln!(io::stderr(), "error: {}", cause.to_string().replace(text::is_unprintable, " "));
}

/// Ends the program for `error`. A match's wrong settings are wrong usage, and a map's file
/// has a line for each of its problems.
pub fn fail_for(error: &(dyn Error + 'static)) -> ! {
    match error.downcast_ref() {
        Some(HostError::Map(MapError::Unknown { .. }) | HostError::Config(_))
        | Some(HostError::NoGoals(_) | HostError::OtherNetcode { .. }) => fail(Failure::WrongUsage, error),
        Some(HostError::Map(MapError::Unplayable { name, problems })) if problems.len() > 1 => {
            for problem in problems {
                complain(format_args!("the map {name:?} cannot be played: {problem}"));
            }
            std::process::exit(Failure::Failed as i32)
        }
        _ => fail(Failure::Failed, error),
    }
}

/// Reads the command line, or else [ends the program](fail_for_flags).
pub fn parse_flags<Flags: clap::Parser>() -> Flags {
    Flags::try_parse().unwrap_or_else(|error| fail_for_flags(&error))
}

/// Ends the program after `--help` and `--version`, and after wrong usage with clap's cause and
/// tips on one line.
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

/// Reads a flag's whole number, and answers any other text with the range.
pub fn within<T>(range: RangeInclusive<T>) -> impl Fn(&str) -> Result<T, String> + Clone
where
    T: FromStr + PartialOrd + Display + Clone,
{
    move |text| {
        let number = text.parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| format!("write a whole number from {} to {}", range.start(), range.end()))
    }
}
