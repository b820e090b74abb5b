//! The real server, on loopback.

use crate::waiting::KillOnDrop;
use crate::{Namespace, program, wait_for};
use cinderkeep_quic::address::DirectoryUrl;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use tempfile::TempDir;

/// A running `cinderkeep-server`. Dropping it kills it, and prints its log if the test is failing.
pub struct ServerProcess {
    child: KillOnDrop,
    address: SocketAddr,
    folder: TempDir,
    data_dir: PathBuf,
}

impl ServerProcess {
    /// Starts a server and waits until it listens. Unless `flags` say otherwise, it has a free
    /// loopback port and a data folder of its own. They may begin with `directory`.
    ///
    /// # Panics
    /// If the server exits instead.
    pub fn start(flags: &[&str]) -> Self {
        Self::start_as(program("cinderkeep-server"), &flags.iter().map(OsStr::new).collect::<Vec<_>>())
    }

    /// The same, in `home`, where it listens on every address.
    pub fn start_in(home: &Namespace, flags: &[&str]) -> Self {
        let flags = [flags, &["--bind", "[::]:7777", "--lan=false"]].concat();
        Self::start_as(home.program("cinderkeep-server"), &Vec::from_iter(flags.iter().map(OsStr::new)))
    }

    /// The same, with a `command` that ends up running the server, and flags that need not be UTF-8.
    pub fn start_as(mut command: Command, flags: &[&OsStr]) -> Self {
        let is_directory = flags.first() == Some(&"directory".as_ref());
        let folder = tempfile::tempdir().expect("a temporary folder");
        crate::network::confine(&mut command);
        command.args(flags);
        if !flags.contains(&"--bind".as_ref()) {
            command.args(["--bind", "127.0.0.1:0"]);
        }
        let given = flags.iter().skip_while(|flag| **flag != "--data-dir").nth(1);
        let data_dir = given.map_or_else(|| folder.path().join("data"), PathBuf::from);
        if given.is_none() {
            command.arg("--data-dir").arg(&data_dir);
        }
        // Files, since the server drops the lines of a log that is not read.
        let create = |name| File::create(folder.path().join(name)).expect("a file for output");
        command.stdout(create("stdout")).stderr(create("stderr"));
        let mut child = KillOnDrop(command.spawn().expect("the server starts"));
        let address: SocketAddr = wait_for("the server to listen", || {
            if let Some(status) = child.0.try_wait().expect("the child is ours") {
                panic!("the server ended with {status}:\n{}", read(&folder, "stderr"));
            }
            match is_directory {
                true => printed_address::<DirectoryUrl>(&folder, "directory on ")?
                    .server()
                    .to_string()
                    .parse()
                    .ok(),
                false => printed_address(&folder, "listening on "),
            }
        });
        let server = Self { child, address, folder, data_dir };
        assert!(address.ip().is_loopback() || crate::has_own_network(), "use in_own_network for {address}");
        // The log has its own thread, so the start-up lines can come after the address. This is their last.
        if !is_directory && !flags.contains(&"--log-level".as_ref()) {
            server.wait_for_log("certificate fingerprint");
        }
        server
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Where it serves its metrics, if it was started with `--metrics`.
    #[track_caller]
    pub fn metrics_address(&self) -> SocketAddr {
        wait_for("the address of the metrics", || printed_address(&self.folder, "metrics on "))
    }

    /// The link that it has printed for browsers.
    #[track_caller]
    pub fn web_url(&self) -> String {
        wait_for("the link", || printed_address(&self.folder, "web on "))
    }

    /// The URL that a directory has printed.
    pub fn directory_url(&self) -> String {
        printed_address(&self.folder, "directory on ").expect("it is a directory")
    }

    /// The link that it prints once its directory knows it.
    #[track_caller]
    pub fn invite(&self) -> String {
        wait_for("the invitation", || printed_address(&self.folder, "invite "))
    }

    /// Its process id.
    pub fn id(&self) -> u32 {
        self.child.0.id()
    }

    /// Where it keeps its files.
    pub fn data_dir(&self) -> &Path {
        &self.data_dir
    }

    /// `cinderkeep-server admin` with its data folder and these words.
    pub fn admin(&self, words: &[&str]) -> Command {
        let mut command = program("cinderkeep-server");
        command.args(["admin", "--data-dir"]).arg(&self.data_dir).args(words);
        command
    }

    /// What it has written to standard error so far.
    pub fn log(&self) -> String {
        read(&self.folder, "stderr")
    }

    /// The first line of the log that holds `text`, once there is one.
    #[track_caller]
    pub fn wait_for_log(&self, text: &str) -> String {
        wait_for(&format!("{text:?} in the server's log"), || {
            let log = self.log();
            log.split_inclusive('\n')
                .find(|line| line.contains(text) && line.ends_with('\n'))
                .map(String::from)
        })
    }

    /// Sends it the signal `name`, such as `INT` or `TERM`.
    #[cfg(unix)]
    pub fn signal(&self, name: &str) {
        // The shell's own `kill`, since small systems have no such program.
        let kill = format!("kill -s {name} {}", self.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().expect("sh runs").success());
    }

    /// Waits for it to end by itself.
    #[track_caller]
    pub fn wait(&mut self) -> ExitStatus {
        wait_for("the server to exit", || self.child.0.try_wait().expect("the child is ours"))
    }
}

impl Drop for ServerProcess {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("the server's log:\n{}", self.log());
        }
    }
}

fn printed_address<T: std::str::FromStr>(folder: &TempDir, label: &str) -> Option<T> {
    let printed = read(folder, "stdout");
    printed.split_inclusive('\n').find_map(|line| line.strip_prefix(label)?.strip_suffix('\n')?.parse().ok())
}

fn read(folder: &TempDir, name: &str) -> String {
    String::from_utf8_lossy(&fs::read(folder.path().join(name)).unwrap_or_default()).into_owned()
}
