//! What Cinderkeep's programs do alike: reading flags, failing and logging.

use crate::HostError;
use cinderkeep_sim::MapError;
use std::error::Error;
use std::fmt::Display;
use std::io::{self, Write};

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

fn complain(cause: impl Display) {
    let _ = writeln!(io::stderr(), "error: {}", cause.to_string().replace(char::is_control, " "));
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

/// Reads the command line. It exits after `--help` and `--version`, and after wrong usage with
/// clap's cause and tips on one line.
pub fn parse_flags<Flags: clap::Parser>() -> Flags {
    Flags::try_parse().unwrap_or_else(|error| {
        if !error.use_stderr() {
            error.exit();
        }
        let text = error.to_string();
        let lines = text.trim_start_matches("error: ").lines().map(str::trim);
        let cause =
            lines.take_while(|line| !line.starts_with("Usage:") && !line.starts_with("For more information"));
        let parts: Vec<&str> = cause.filter(|line| !line.is_empty()).collect();
        fail(Failure::WrongUsage, format!("{}; see --help", parts.join("; ")))
    })
}

/// Logs to standard error from a thread of its own, until the result is dropped. Lines that nobody
/// reads are lost, so that a full pipe or a paused terminal cannot stop a match.
#[must_use]
pub fn start_log() -> impl Sized {
    const MAX_UNREAD_LINES: usize = 4_096;
    let queue =
        tracing_appender::non_blocking::NonBlockingBuilder::default().buffered_lines_limit(MAX_UNREAD_LINES);
    let (writer, flush_on_drop) = queue.finish(io::stderr());
    tracing_subscriber::fmt().with_writer(writer).with_target(false).log_internal_errors(false).init();
    flush_on_drop
}
