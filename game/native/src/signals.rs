//! The signals by which a terminal or a service manager asks a program to stop.

use std::io;

/// Catches the signals from now on, inside a runtime. The future gives the name of the first.
#[cfg(unix)]
pub fn watch_for_stop() -> io::Result<impl Future<Output = &'static str>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    let mut hang_up = (!ignores_hang_up()).then(|| signal(SignalKind::hangup())).transpose()?;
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
    use std::io::IsTerminal;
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
