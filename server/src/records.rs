//! Writes moderators' bans and the match log on a thread of their own, so that no room waits for the disk.

use crate::bans::{Ban, Bans, IpRange};
use anyhow::Context;
use cinderkeep_host::{Identifiers, MatchRecord, PlayerKey, ServerRecords};
use serde_json::json;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::time::{Duration, SystemTime};

const MAX_WAITING: usize = 1_024;
/// How long the end of the program waits for a disk that is stuck.
const SHUTDOWN_TIMEOUT: Duration = Duration::from_secs(5);

type Job = Box<dyn FnOnce() + Send>;

#[derive(Debug)]
pub struct Records {
    bans: Arc<Bans>,
    match_log: Option<PathBuf>,
    jobs: mpsc::SyncSender<Job>,
}

/// Dropping it waits for what is still to be written.
pub struct RecordsWriter(mpsc::SyncSender<Job>);

impl Records {
    /// Fails if the match log cannot be written.
    pub fn start(bans: Arc<Bans>, match_log: Option<PathBuf>) -> anyhow::Result<(Self, RecordsWriter)> {
        if let Some(path) = &match_log {
            open(path).with_context(|| format!("cannot write the match log {}", path.display()))?;
        }
        let (jobs, waiting) = mpsc::sync_channel::<Job>(MAX_WAITING);
        let thread = std::thread::Builder::new().name("records".into());
        thread.spawn(move || waiting.into_iter().for_each(|job| job())).context("cannot start a thread")?;
        Ok((Self { bans, match_log, jobs: jobs.clone() }, RecordsWriter(jobs)))
    }

    fn queue(&self, what: &str, job: impl FnOnce() + Send + 'static) {
        if self.jobs.try_send(Box::new(job)).is_err() {
            tracing::error!("{what} is lost, since the disk does not answer");
        }
    }
}

impl Drop for RecordsWriter {
    fn drop(&mut self) {
        let (done, wait) = mpsc::channel::<()>();
        let _ = self.0.try_send(Box::new(move || drop(done)));
        let _ = wait.recv_timeout(SHUTDOWN_TIMEOUT);
    }
}

impl ServerRecords for Records {
    fn ban_notice(&self, key: PlayerKey) -> Option<String> {
        self.bans.list().find_key(key, SystemTime::now()).map(Ban::notice)
    }

    fn add_ban(&self, identifiers: Identifiers, duration: Duration, reason: String) {
        let (bans, now) = (self.bans.clone(), SystemTime::now());
        let Some(range) = identifiers.address.map(IpRange::of_player) else { return };
        let until = Ban::end_after(duration, now).ok();
        let ban = Ban { until, player: identifiers.name, reason, keys: Vec::from_iter(identifiers.key) };
        self.queue("a moderator's ban", move || {
            // A moderator must not shorten what the operator has set. `Bans` logs a failure to save.
            let longer = bans.list().get(range).filter(|old| old.end() > ban.end()).cloned();
            let keys = ban.keys.clone();
            let _ = bans.ban(range, Ban { keys, ..longer.unwrap_or(ban) }, now);
        });
    }

    fn add_match(&self, record: MatchRecord) {
        let Some(path) = self.match_log.clone() else { return };
        let mut line = json!(record);
        line["ended"] = humantime::format_rfc3339_seconds(SystemTime::now()).to_string().into();
        self.queue("a line of the match log", move || {
            // It is opened for each line, so that it can be rotated by renaming.
            if let Err(error) =
                open(&path).and_then(|mut file| file.write_all(format!("{line}\n").as_bytes()))
            {
                tracing::error!(path = path.display().to_string(), "cannot write the match log: {error}");
            }
        });
    }
}

fn open(path: &Path) -> io::Result<File> {
    File::options().create(true).append(true).open(path)
}
