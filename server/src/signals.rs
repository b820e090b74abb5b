//! The requests to stop that a terminal or a service manager sends.

use std::io;

/// Catches the signals from now on. The future gives the name of the first.
#[cfg(unix)]
pub fn watch() -> io::Result<impl Future<Output = &'static str>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    // Caught, it makes a replay that outgrows `ulimit -f` a failed write and not the server's end.
    let _ = signal(SignalKind::from_raw(libc::SIGXFSZ))?;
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
