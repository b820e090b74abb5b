//! `cinderkeep-server admin`, which sends one command to a running server.

use super::{command::Command, help, lock_file, secret};
use anyhow::{Context, anyhow, bail};
use cinderkeep_native::exit::{Failure, fail};
use cinderkeep_quic::admin::AdminSecret;
use cinderkeep_quic::rooms::RequestError;
use cinderkeep_quic::{Fingerprint, Trust};
use std::path::{Path, PathBuf};
use std::{env, ffi::OsString};

const SECRET_VARIABLE: &str = "CINDERKEEP_ADMIN_SECRET";

#[derive(clap::Args, Debug)]
#[command(after_help = format!("Commands:\n{}", help::text(None)))]
pub struct AdminClient {
    /// The server [default: the one that runs with the data folder]
    #[arg(long, value_name = "HOST[:PORT]")]
    connect: Option<String>,

    /// The server's data folder [default: the platform's]
    #[arg(long, value_name = "DIR")]
    data_dir: Option<PathBuf>,

    /// A copy of the server's admin-secret.toml, or a file with just the secret [default: with --connect, the
    /// variable CINDERKEEP_ADMIN_SECRET; otherwise the data folder's file]
    #[arg(long, value_name = "FILE")]
    secret_file: Option<PathBuf>,

    /// Prints `status` or `bans` as one JSON object
    #[arg(long)]
    json: bool,

    /// The room for `say`, `map`, `set`, `next` or `restart`
    #[arg(long, value_name = "ROOM")]
    room: Option<String>,

    /// One of the commands below, and its words
    #[arg(value_name = "COMMAND", required = true, allow_negative_numbers = true)]
    words: Vec<String>,
}

impl AdminClient {
    /// Gives the reply.
    pub fn run(&self) -> anyhow::Result<String> {
        let arguments = self.arguments();
        match Command::from_arguments(&arguments) {
            Err(cause) => fail(Failure::WrongUsage, cause),
            Ok(Command::Help { command }) => Ok(help::text(command.as_deref())),
            Ok(_) => self.send(&arguments),
        }
    }

    /// Puts `--room` and `--json` back into the command. They are declared above so that they may stand anywhere.
    fn arguments(&self) -> Vec<String> {
        let flags =
            self.room.iter().map(|room| format!("--room={room}")).chain(self.json.then(|| "--json".into()));
        let mut words = self.words.iter().cloned();
        words.next().into_iter().chain(flags).chain(words).collect()
    }

    fn send(&self, arguments: &[String]) -> anyhow::Result<String> {
        // Lazy, since an operator on another machine may have no data folder.
        let data_dir = || cinderkeep_native::data_dir(self.data_dir.clone());
        let address = match &self.connect {
            Some(address) => address.clone(),
            None => local_address(&data_dir()?)?,
        };
        let (secret, fingerprint) = self.secret(&address)?;
        let trust = match fingerprint {
            Some(fingerprint) => Trust::Only(fingerprint),
            None => Trust::Remember(data_dir()?),
        };
        match cinderkeep_quic::admin::administer(
            &address,
            &trust,
            &secret,
            &serde_json::to_string(arguments)?,
        ) {
            Err(RequestError::Refused(cause)) if self.uses_local_secret_remotely() => {
                bail!(
                    "{cause} (this used the data folder's secret: give another server's with --secret-file)"
                )
            }
            reply => Ok(reply?),
        }
    }

    /// The variable counts only with `--connect`, since it may be set for another server than the local one.
    fn secret_variable(&self) -> Option<OsString> {
        env::var_os(SECRET_VARIABLE).filter(|it| self.connect.is_some() && !it.is_empty())
    }

    fn uses_local_secret_remotely(&self) -> bool {
        self.connect.is_some() && self.secret_file.is_none() && self.secret_variable().is_none()
    }

    fn secret(&self, address: &str) -> anyhow::Result<(AdminSecret, Option<Fingerprint>)> {
        if let Some(path) = &self.secret_file {
            return secret::load(path);
        }
        if let Some(text) = self.secret_variable() {
            let secret =
                text.to_string_lossy().parse().map_err(|problem| anyhow!("{SECRET_VARIABLE}: {problem}"));
            return Ok((secret?, None));
        }
        let path = cinderkeep_native::data_dir(self.data_dir.clone())?.join(secret::FILE_NAME);
        secret::load(&path).with_context(|| {
            format!("no secret for {address} (give --secret-file, or set {SECRET_VARIABLE})")
        })
    }
}

fn local_address(data_dir: &Path) -> anyhow::Result<String> {
    let folder = data_dir.display();
    let running = lock_file::addresses(data_dir);
    let running =
        running.with_context(|| format!("cannot look into {folder}; run this as the server's user"))?;
    match running.iter().map(ToString::to_string).collect::<Vec<_>>().as_slice() {
        [] => bail!("no server is running with the data folder {folder}: give its --data-dir, or --connect"),
        [only] => Ok(only.clone()),
        several => bail!("several servers run with {folder}: choose {} with --connect", several.join(" or ")),
    }
}
