//! The `help` command, which prints what clap knows of the others.

use super::{command::Command, table::table};
use crate::spelling::nearest;
use clap::Subcommand;

pub fn grammar() -> clap::Command {
    let root =
        clap::Command::new("").no_binary_name(true).disable_help_flag(true).disable_help_subcommand(true);
    Command::augment_subcommands(root)
}

/// The command of that name in any letter case, or else an error that suggests one.
pub fn find(name: &str) -> Result<clap::Command, String> {
    let (grammar, name) = (grammar(), name.to_lowercase());
    grammar.find_subcommand(&name).cloned().ok_or_else(|| {
        let meant = match &*name {
            "exit" | "quit" | "shutdown" => Some("stop"),
            "list" | "players" | "who" => Some("status"),
            _ => nearest(&name, grammar.get_subcommands().map(clap::Command::get_name)),
        };
        let hint = meant.map_or("`help` lists them".into(), |meant| format!("did you mean `{meant}`?"));
        format!("there is no command {name:?}; {hint}")
    })
}

pub fn usage(command: &clap::Command) -> String {
    command.get_overridden_usage().unwrap_or_default().to_string()
}

pub fn overview() -> String {
    table(grammar().get_subcommands().map(|it| [usage(it), it.get_about().unwrap_or_default().to_string()]))
}

pub fn explain(name: &str) -> Result<String, String> {
    let command = find(name)?;
    Ok(format!(
        "{}\n{}",
        usage(&command),
        command.get_long_about().or(command.get_about()).unwrap_or_default()
    ))
}
