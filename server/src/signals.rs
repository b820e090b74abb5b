//! The signals that a terminal or a service manager sends.

use std::io;

/// A background job that reads its terminal is stopped, players and all. With this the read fails instead.
/// Call it before any thread starts, since threads inherit it.
pub fn survive_the_background() {
    // Blocked, since a signal that is caught restarts the read without end. Only a wrong argument fails.
    #[cfg(unix)]
    let _ = nix::sys::signal::SigSet::from(nix::sys::signal::SIGTTIN).thread_block();
}

/// Catches the signals from now on. The future gives the name of the first.
#[cfg(unix)]
pub fn watch() -> io::Result<impl Future<Output = &'static str>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    // Caught, it makes a replay that outgrows `ulimit -f` a failed write and not the server's end.
    let _ = signal(SignalKind::from_raw(nix::libc::SIGXFSZ))?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => "Ctrl-C",
            _ = terminate.recv() => "SIGTERM",
        }
    })
}

/// Catches the signals from now on. The future gives the name of the first.
#[cfg(windows)]
pub fn watch() -> io::Result<impl Future<Output = &'static str>> {
    use tokio::signal::windows::{ctrl_c, ctrl_close};
    let (mut interrupt, mut close) = (ctrl_c()?, ctrl_close()?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => "Ctrl-C",
            _ = close.recv() => "the console's closing",
        }
    })
}
