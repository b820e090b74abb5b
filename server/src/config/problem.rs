//! What is wrong with the settings, and how the operator is told.

use cinderkeep_host::HostError;
use cinderkeep_host::program::{Failure, complain, fail, fail_for};
use cinderkeep_quic::internal::files::FileError;
use std::path::PathBuf;

pub const MAX_SHOWN: usize = 20;
const MAX_QUOTED_CHARACTERS: usize = 60;

/// One fault and its cure. The text never holds a secret.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Problem {
    /// `None` if a flag is at fault.
    pub line: Option<usize>,
    pub text: String,
}

#[derive(Debug)]
pub enum ConfigError {
    Missing(PathBuf),
    Unreadable(FileError),
    /// The flags alone ask for a match that cannot be.
    Flags(HostError),
    Problems(PathBuf, Vec<Problem>),
}

impl ConfigError {
    /// Prints a line for each problem. The status is `for_problems` if the file could be read.
    pub fn end_program(self, for_problems: Failure) -> ! {
        match self {
            Self::Missing(file) => {
                let cure = "`cinderkeep-server default-config` prints one to start from";
                fail(Failure::Failed, format!("there is no file {}: {cure}", file.display()))
            }
            Self::Unreadable(error) => fail(Failure::Failed, error),
            Self::Flags(error) => fail_for(&error),
            Self::Problems(file, problems) => {
                for Problem { line, text } in problems.iter().take(MAX_SHOWN) {
                    match line {
                        Some(line) => complain(format_args!("{}, line {line}: {text}", file.display())),
                        None => complain(text),
                    }
                }
                if problems.len() > MAX_SHOWN {
                    complain("there are more problems than these");
                }
                std::process::exit(for_problems as i32)
            }
        }
    }
}

/// The start of what was written, to quote back. Later lines could be another key's, in an unclosed string.
pub fn excerpt(written: &str) -> String {
    let start: String = written.chars().take_while(|it| *it != '\n').take(MAX_QUOTED_CHARACTERS).collect();
    if start.len() < written.len() { start + "…" } else { start }
}
