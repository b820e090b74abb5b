//! Parses a command's flags.

use clap::{Args, Command, FromArgMatches};

pub fn options<T: Args + FromArgMatches>(flags: &str) -> T {
    let command = T::augment_args(Command::new("lab").no_binary_name(true));
    T::from_arg_matches(&command.get_matches_from(flags.split(' '))).unwrap()
}
