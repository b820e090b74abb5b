//! The operator's commands, from standard input and from `cinderkeep-server admin`.

mod banning;
mod client;
mod command;
mod console;
mod dispatcher;
mod drain_timer;
mod draining;
mod help;
mod lock_file;
mod muting;
mod occupants;
mod parser;
mod problems;
mod reports;
mod secret;
mod set;
mod table;
mod tokens;

pub use client::AdminClient;
pub use dispatcher::Dispatcher;

use crate::bans::Ban;
use anyhow::Context;
use cinderkeep_files::FileError;
use cinderkeep_quic::{Fingerprint, Listener};
use command::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, SystemTime};
use std::{io, path::Path, thread};

/// How soon an edit of `bans.toml` takes effect.
const BAN_WATCH_PERIOD: Duration = Duration::from_secs(2);

/// Until it is dropped, `admin` finds this server from its data folder.
pub struct Administration {
    dispatcher: Arc<Dispatcher>,
    has_unsaved_bans: Arc<AtomicBool>,
    _lock_file: Option<lock_file::LockFile>,
}

impl Administration {
    /// Puts the bans in force and opens the admin channel.
    pub fn start(
        dispatcher: Dispatcher,
        listener: &Listener,
        (data_dir, fingerprint): (&Path, Fingerprint),
        allow_remote: bool,
    ) -> anyhow::Result<Self> {
        let (access, bans, dispatcher) = (listener.access(), dispatcher.bans.clone(), Arc::new(dispatcher));
        access.set_bans(move |address| bans.list().find(address, SystemTime::now()).map(Ban::notice));

        match secret::load_or_create(data_dir, fingerprint) {
            Ok(secret) => {
                let dispatcher = dispatcher.clone();
                listener.admin().open(secret, allow_remote, move |line, from| {
                    dispatcher.execute(decode(line)?, &from.to_string())
                });
            }
            // A read-only data folder that has an identity is enough to serve players.
            Err(error) if !allow_remote && matches!(error.downcast_ref(), Some(FileError::Write { .. })) => {
                tracing::warn!("`cinderkeep-server admin` cannot reach this server: {error}");
            }
            Err(error) => return Err(error),
        }
        if allow_remote {
            tracing::info!("remote administration is on, for whoever has {}", secret::FILE_NAME);
        }
        let lock = lock_file::LockFile::create(data_dir, listener.local_addr());
        let lock =
            lock.inspect_err(|error| tracing::warn!("`cinderkeep-server admin` needs --connect: {error}"));
        let has_unsaved_bans = Arc::<AtomicBool>::default();
        watch_bans(dispatcher.clone(), has_unsaved_bans.clone()).context("cannot watch the bans")?;
        Ok(Self { dispatcher, has_unsaved_bans, _lock_file: lock.ok() })
    }

    /// Set while the bans' file cannot be written or read. Unlike `Bans::problem`, it never waits for the disk.
    pub fn has_unsaved_bans(&self) -> Arc<AtomicBool> {
        self.has_unsaved_bans.clone()
    }

    /// Call it inside a runtime.
    pub fn reload_on_hang_up(&self) -> io::Result<()> {
        let dispatcher = self.dispatcher.clone();
        crate::signals::reload_on_hang_up(move || _ = dispatcher.execute(Command::Reload, "SIGHUP"))
    }

    /// Call this after printing the lines that scripts wait for, since replies go to standard output too.
    pub fn read_console(&self) -> anyhow::Result<()> {
        let dispatcher = self.dispatcher.clone();
        console::start(move |line| dispatcher.execute(Command::from_line(line)?, "console"))
            .context("cannot read commands")
    }
}

/// `admin` sends its arguments as a JSON list, so that none needs quoting.
fn decode(line: &str) -> Result<Command, String> {
    match serde_json::from_str::<Vec<String>>(line) {
        Ok(arguments) => Command::from_arguments(&arguments),
        Err(_) => Command::from_line(line),
    }
}

/// Reloads the bans and enforces them. That also catches a client that was still connecting when it was banned.
fn watch_bans(dispatcher: Arc<Dispatcher>, has_unsaved_bans: Arc<AtomicBool>) -> io::Result<()> {
    let watch = move || {
        while !dispatcher.control().has_stopped() {
            dispatcher.bans.refresh(SystemTime::now());
            let has_problem = dispatcher.bans.problem().is_some();
            if has_unsaved_bans.swap(has_problem, Relaxed) && !has_problem {
                tracing::info!("the bans in force are saved again");
            }
            for occupant in dispatcher.kick_banned() {
                tracing::info!("dropped {occupant}, who is banned");
            }
            thread::sleep(BAN_WATCH_PERIOD);
        }
    };
    thread::Builder::new().name("bans".into()).spawn(watch).map(drop)
}
