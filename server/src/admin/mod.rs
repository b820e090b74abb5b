//! The operator's commands, from standard input and from `cinderkeep-server admin`.

mod banning;
mod client;
mod command;
mod console;
mod desk;
mod help;
mod people;
mod problems;
mod reports;
mod running;
mod secret;
mod table;
mod words;

pub use client::AdminCommand;

use crate::bans::{Ban, Bans};
use anyhow::Context;
use cinderkeep_host::Host;
use cinderkeep_quic::internal::files::FileError;
use cinderkeep_quic::{Fingerprint, Listener};
use command::Command;
use desk::Desk;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant, SystemTime};
use std::{io, path::Path, thread};

/// How soon an edit of the bans takes hold.
const BAN_WATCH_PERIOD: Duration = Duration::from_secs(2);

/// Until it is dropped, `admin` finds this server from its data folder.
pub struct Administration {
    desk: Arc<Desk>,
    has_unsaved_bans: Arc<AtomicBool>,
    _mark: Option<running::Mark>,
}

impl Administration {
    /// Puts the bans in force and opens the admin channel.
    pub fn start(
        host: &Host,
        listener: &Listener,
        (data_dir, fingerprint): (&Path, Fingerprint),
        allow_remote: bool,
    ) -> anyhow::Result<Self> {
        let (gate, bans) = (listener.gate(), Arc::new(Bans::load(data_dir, SystemTime::now())?));
        let desk = Arc::new(Desk { host: host.clone(), bans: bans.clone(), started: Instant::now() });
        gate.set_bans(move |address| bans.list().find(address, SystemTime::now()).map(Ban::notice));

        match secret::load_or_create(data_dir, fingerprint) {
            Ok(secret) => {
                let desk = desk.clone();
                gate.allow_remote_admin(allow_remote);
                gate.set_admin(secret, move |line, from| desk.obey(decode(line)?, &from.to_string()));
            }
            // A read-only folder with an identity in it is enough to play.
            Err(error) if !allow_remote && matches!(error.downcast_ref(), Some(FileError::Write { .. })) => {
                tracing::warn!("`cinderkeep-server admin` cannot reach this server: {error}");
            }
            Err(error) => return Err(error),
        }
        if allow_remote {
            tracing::info!("remote administration is on, for whoever has {}", secret::FILE_NAME);
        }
        let mark = running::Mark::set(data_dir, listener.local_addr());
        let mark =
            mark.inspect_err(|error| tracing::warn!("`cinderkeep-server admin` needs --connect: {error}"));
        let has_unsaved_bans = Arc::<AtomicBool>::default();
        watch_bans(desk.clone(), has_unsaved_bans.clone()).context("cannot watch the bans")?;
        Ok(Self { desk, has_unsaved_bans, _mark: mark.ok() })
    }

    /// Set while the bans' file cannot be written or read. Unlike [`Bans::problem`], it never waits for the disk.
    pub fn has_unsaved_bans(&self) -> Arc<AtomicBool> {
        self.has_unsaved_bans.clone()
    }

    /// Replies go to standard output, so this comes after the lines that scripts wait for there.
    pub fn read_console(&self) -> anyhow::Result<()> {
        let desk = self.desk.clone();
        console::start(move |line| desk.obey(Command::from_line(line)?, "console"))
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

/// This also catches whoever had passed the gate, but had no seat yet, when they were banned.
fn watch_bans(desk: Arc<Desk>, has_unsaved_bans: Arc<AtomicBool>) -> io::Result<()> {
    let watch = move || {
        while !desk.control().has_stopped() {
            desk.bans.refresh(SystemTime::now());
            let has_problem = desk.bans.problem().is_some();
            if has_unsaved_bans.swap(has_problem, Relaxed) && !has_problem {
                tracing::info!("the bans in force are saved again");
            }
            for guest in desk.drop_the_banned() {
                tracing::info!("dropped {guest}, whose address is banned");
            }
            thread::sleep(BAN_WATCH_PERIOD);
        }
    };
    thread::Builder::new().name("bans".into()).spawn(watch).map(drop)
}
