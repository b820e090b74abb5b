//! Waiting that always ends.

use std::io::{Read, Seek};
use std::process::{Child, Command, Output};
use std::time::{Duration, Instant};

/// How long any wait lasts. It only stops a broken test, and says nothing of speed.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// Calls `check` about 200 times a second until it gives something.
///
/// # Panics
/// After [`PATIENCE`], naming `what`.
#[track_caller]
pub fn wait_for<T>(what: &str, mut check: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = check() {
            return found;
        }
        assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// Like [`Command::output`], for a program that should end by itself.
///
/// # Panics
/// If it runs longer than [`PATIENCE`], after killing it.
#[track_caller]
pub fn run_to_end(command: &mut Command) -> Output {
    let files = [(); 2].map(|()| tempfile::tempfile().expect("a temporary file"));
    let [stdout, stderr] = files.each_ref().map(|file| file.try_clone().expect("a second handle"));
    let mut child = KillOnDrop(command.stdout(stdout).stderr(stderr).spawn().expect("the program starts"));
    let status = wait_for("the program to end", || child.0.try_wait().expect("the child is ours"));
    let [stdout, stderr] = files.map(|mut file| {
        let mut bytes = Vec::new();
        file.rewind().and_then(|()| file.read_to_end(&mut bytes)).expect("the output is readable");
        bytes
    });
    Output { status, stdout, stderr }
}

/// A child process that cannot outlive its test.
pub struct KillOnDrop(pub Child);

impl Drop for KillOnDrop {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
