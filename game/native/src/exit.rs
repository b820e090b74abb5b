//! Ending a program with an error message.

use cinderkeep_engine::diagnostics::printable;
use cinderkeep_host::HostError;
use cinderkeep_sim::MapError;
use std::error::Error;
use std::fmt::Display;
use std::io::{self, Write};

/// Why a program ends early, which is its exit status.
#[derive(Clone, Copy, Debug)]
pub enum Failure {
    Failed = 1,
    WrongUsage = 2,
}

/// Ends the program with one line on standard error.
pub fn fail(failure: Failure, cause: impl Display) -> ! {
    print_error(cause);
    std::process::exit(failure as i32)
}

/// Prints an error without exiting, for a program that has several to report.
pub fn print_error(cause: impl Display) {
    let _ = writeln!(io::stderr(), "error: {}", printable(&cause.to_string()));
}

/// Exits with `error`. Invalid match settings count as wrong usage, and an unplayable map gets a line for each
/// problem.
pub fn fail_for(error: &(dyn Error + 'static)) -> ! {
    match error.downcast_ref() {
        Some(HostError::Map(MapError::Unknown { .. }) | HostError::Config(_))
        | Some(HostError::UnfitMap { .. } | HostError::OtherNetcode { .. }) => {
            fail(Failure::WrongUsage, error)
        }
        Some(HostError::Map(MapError::Unplayable { name, problems })) if problems.len() > 1 => {
            for problem in problems {
                print_error(format_args!("the map {name:?} cannot be played: {problem}"));
            }
            std::process::exit(Failure::Failed as i32)
        }
        _ => fail(Failure::Failed, error),
    }
}
