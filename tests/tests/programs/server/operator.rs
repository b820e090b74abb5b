//! What the tests of an operator's work share.

use cinderkeep_engine::JoinRequest;
use cinderkeep_quic::{ConnectOptions, Trust};
use cinderkeep_tests::{ServerProcess, run_to_end};
use serde_json::Value;
use std::{fs, net::SocketAddr, process::Command};
use tempfile::TempDir;

/// The status, standard output and standard error.
pub fn outcome(command: &mut Command) -> (i32, String, String) {
    let output = run_to_end(command);
    let [out, error] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (output.status.code().unwrap(), out, error)
}

/// What a command that succeeds prints.
#[track_caller]
pub fn reply(command: &mut Command) -> String {
    let (status, out, error) = outcome(command);
    assert_eq!(status, 0, "{error}");
    out
}

/// Gives the one line that the command prints.
#[track_caller]
pub fn assert_fails(command: &mut Command, status: i32, cause: &str) -> String {
    let (found, out, error) = outcome(command);
    assert!(error.contains(cause), "{command:?}: {error}");
    assert_eq!((found, error.lines().count(), &*out), (status, 1, ""), "{command:?}: {error}");
    error
}

/// The reply to the admin command `status` or `bans`.
#[track_caller]
pub fn json(server: &ServerProcess, command: &str) -> Value {
    serde_json::from_str(&reply(&mut server.admin(&[command, "--json"]))).unwrap()
}

pub fn options(address: SocketAddr, name: &str) -> ConnectOptions {
    ConnectOptions::new(address.to_string(), JoinRequest::new(name), Trust::Any)
}

/// A new folder, and the path of the one file in it.
pub fn folder_with(name: &str, contents: impl AsRef<[u8]>) -> (TempDir, String) {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join(name);
    fs::write(&file, contents).unwrap();
    (folder, file.to_str().unwrap().into())
}
