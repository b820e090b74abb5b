//! The signals by which a terminal or a service manager asks a program to stop.

use std::io::{self, IsTerminal};
use std::sync::LazyLock;

/// Catches the signals from now on, inside a runtime. The future gives the name of the first.
#[cfg(unix)]
pub fn watch_for_stop() -> io::Result<impl Future<Output = &'static str>> {
    watch(!ignores_hang_up())
}

/// As [`watch_for_stop`], for a program that gives SIGHUP a meaning of its own unless it [has a terminal](has_terminal).
#[cfg(unix)]
pub fn watch_for_stop_as_service() -> io::Result<impl Future<Output = &'static str>> {
    watch(has_terminal() && !ignores_hang_up())
}

/// Whether a standard stream was a terminal at the first call. One that has hung up no longer looks like it.
pub fn has_terminal() -> bool {
    static HAS_TERMINAL: LazyLock<bool> = LazyLock::new(|| {
        io::stdin().is_terminal() || io::stdout().is_terminal() || io::stderr().is_terminal()
    });
    *HAS_TERMINAL
}

#[cfg(unix)]
fn watch(stops_on_hang_up: bool) -> io::Result<impl Future<Output = &'static str>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    let mut hang_up = stops_on_hang_up.then(|| signal(SignalKind::hangup())).transpose()?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => "Ctrl-C",
            _ = terminate.recv() => "SIGTERM",
            Some(()) = async { hang_up.as_mut()?.recv().await } => "SIGHUP",
        }
    })
}

/// Whether SIGHUP is ignored, as under `nohup`. Catching the signal would undo that.
#[cfg(unix)]
fn ignores_hang_up() -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:")?.chars().last()?.to_digit(16));
    // Only Linux shows the mask without `unsafe`. Elsewhere, infer it from `nohup` redirecting the output.
    mask.map_or_else(
        || !io::stdout().is_terminal() && !io::stderr().is_terminal(),
        |lowest_four| lowest_four & 1 == 1,
    )
}

/// Catches the signals from now on, inside a runtime. The future gives the name of the first.
#[cfg(windows)]
pub fn watch_for_stop() -> io::Result<impl Future<Output = &'static str>> {
    use tokio::signal::windows::{ctrl_c, ctrl_close};
    let (mut interrupt, mut close) = (ctrl_c()?, ctrl_close()?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => "Ctrl-C",
            _ = close.recv() => "the console's closing",
        }
    })
}

#[cfg(windows)]
pub use watch_for_stop as watch_for_stop_as_service;
