//! The `help` command, which prints what clap knows of the others.

use super::command::{grammar, usage};
use super::table::table;

/// Explains the command of that name, or else lists them all.
pub fn text(name: Option<&str>) -> String {
    let grammar = grammar();
    let about = |command: &clap::Command| command.get_about().unwrap_or_default().to_string();
    match name.and_then(|name| grammar.find_subcommand(name)) {
        Some(it) => format!("{}\n{}", usage(it), it.get_long_about().map_or(about(it), ToString::to_string)),
        None => table(grammar.get_subcommands().map(|it| [usage(it), about(it)])),
    }
}
