//! The subcommands, which run instead of a server.

use crate::admin::AdminClient;
use crate::config::{self, Config};
use crate::directory::DirectoryCommand;
use crate::map_commands;
use cinderkeep_engine::diagnostics::printable;
use cinderkeep_native::exit::{Failure, fail};
use clap::ArgMatches;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Gives a command to a running server, such as status, kick or ban
    Admin(AdminClient),
    /// Runs a directory, through which players find hosts behind any router, and which lists servers
    Directory(Box<DirectoryCommand>),
    /// Prints a config file with every setting at its default, commented out
    DefaultConfig,
    /// Lists what is wrong with a config file and its maps, and exits 0 only if a server can use it
    CheckConfig {
        /// The file, as --config takes it
        file: PathBuf,
    },
    /// Lists all that keeps a Tiled map from being played, and exits 0 only if it can be
    CheckMap {
        /// A map that Tiled saved, as TMX or JSON
        file: PathBuf,

        /// Prints one JSON object
        #[arg(long)]
        json: bool,

        /// Draws the collision, the objects and what cannot be reached into this PNG file
        #[arg(long, value_name = "FILE")]
        picture: Option<PathBuf>,
    },
    /// Writes a map to start from, and its tileset, into a folder. It overwrites nothing
    NewMap {
        /// The folder, which is made if it is missing
        dir: PathBuf,
    },
}

impl Command {
    pub fn run(&self, flags: &ArgMatches) {
        let done = match self {
            Self::Admin(command) => command.run().and_then(|reply| print(&(reply + "\n"))),
            Self::Directory(command) => command.run(),
            Self::DefaultConfig => print(&config::template()),
            Self::CheckConfig { file } => check_config(file, flags),
            Self::CheckMap { file, json, picture } => map_commands::check(file, *json, picture.as_deref()),
            Self::NewMap { dir } => map_commands::write_template(dir),
        };
        done.unwrap_or_else(|error| fail(Failure::Failed, format!("{error:#}")));
    }
}

fn check_config(file: &Path, flags: &ArgMatches) -> anyhow::Result<()> {
    let config = Config::load(Some(file), flags, Failure::Failed);
    for warning in config.map_warnings.iter().chain(&config.warnings()) {
        let _ = writeln!(io::stderr(), "warning: {}", printable(warning));
    }
    config.summary().iter().try_for_each(|line| print(&(printable(line) + "\n")))
}

fn print(text: &str) -> anyhow::Result<()> {
    match io::stdout().write_all(text.as_bytes()) {
        // A pager or `head` has closed the pipe.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => Ok(written?),
    }
}
