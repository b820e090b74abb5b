//! Accounts and the saved world, in SQLite.

use crate::state::{Dungeon, Progress};
use rusqlite::{Connection, OptionalExtension, Result};
use sha2::{Digest, Sha256};
use std::path::Path;
use std::sync::mpsc::{self, Sender};
use std::thread::{self, JoinHandle};

pub struct Database(Connection);

impl Database {
    pub fn open(path: &Path) -> Result<Self> {
        let connection = Connection::open(path)?;
        connection.execute_batch(
            "CREATE TABLE IF NOT EXISTS accounts (name TEXT PRIMARY KEY, token_hash BLOB, gold INTEGER, wins INTEGER);
             CREATE TABLE IF NOT EXISTS world (id INTEGER PRIMARY KEY, level INTEGER, saved BLOB);",
        )?;
        Ok(Self(connection))
    }

    /// `None` for a wrong token. The first to use a name gets it. A password that people choose would need a slow hash.
    pub fn log_in(&self, name: &str, token: &[u8]) -> Result<Option<Progress>> {
        let hash = Sha256::digest(token);
        self.0.execute("INSERT OR IGNORE INTO accounts VALUES (?1, ?2, 0, 0)", (name, &hash[..]))?;
        let query = "SELECT gold, wins FROM accounts WHERE name = ?1 AND token_hash = ?2";
        self.0
            .query_row(query, (name, &hash[..]), |row| Ok(Progress { gold: row.get(0)?, wins: row.get(1)? }))
            .optional()
    }

    pub fn save_progress(&self, name: &str, Progress { gold, wins }: Progress) -> Result<()> {
        self.0
            .execute("UPDATE accounts SET gold = ?2, wins = ?3 WHERE name = ?1", (name, gold, wins))
            .map(drop)
    }

    /// With `None`, the level starts afresh.
    pub fn save_world(&self, game: Dungeon, saved: Option<Vec<u8>>) -> Result<()> {
        self.0.execute("INSERT OR REPLACE INTO world VALUES (1, ?1, ?2)", (game.level, saved)).map(drop)
    }

    pub fn saved_world(&self) -> Result<(Dungeon, Option<Vec<u8>>)> {
        let read = |row: &rusqlite::Row<'_>| Ok((Dungeon { level: row.get(0)? }, row.get(1)?));
        self.0.query_row("SELECT level, saved FROM world", (), read).optional().map(Option::unwrap_or_default)
    }
}

type Job = Box<dyn FnOnce(&Database) -> Result<()> + Send>;

/// Runs jobs in order on a thread of its own, so that no tick waits for the disk. Dropping it finishes them.
pub struct DatabaseThread(Option<(Sender<Job>, JoinHandle<()>)>);

impl DatabaseThread {
    pub fn start(database: Database) -> Self {
        let (jobs, queue) = mpsc::channel::<Job>();
        let thread = thread::spawn(move || {
            queue
                .iter()
                .filter_map(|job| job(&database).err())
                .for_each(|error| eprintln!("the database failed: {error}"));
        });
        Self(Some((jobs, thread)))
    }

    pub fn run(&self, job: impl FnOnce(&Database) -> Result<()> + Send + 'static) {
        if let Some((jobs, _)) = &self.0 {
            let _ = jobs.send(Box::new(job));
        }
    }
}

impl Drop for DatabaseThread {
    fn drop(&mut self) {
        if let Some((jobs, thread)) = self.0.take() {
            drop(jobs);
            let _ = thread.join();
        }
    }
}
