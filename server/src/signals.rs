//! Disarms the signals that would stop the server by accident, and turns SIGHUP into a reload.

use std::io;

/// SIGTTIN suspends a background job that reads its terminal, which would freeze every match. With this the read fails
/// instead. Call it before any thread starts, since threads inherit the mask.
pub fn block_sigttin() {
    // Block it, since catching it would restart the read for ever. Only an invalid argument can fail.
    #[cfg(unix)]
    let _ = nix::sys::signal::SigSet::from(nix::sys::signal::SIGTTIN).thread_block();
}

/// Makes a replay that outgrows `ulimit -f` fail its write instead of killing the server. Call it inside a runtime.
pub fn catch_sigxfsz() -> io::Result<()> {
    #[cfg(unix)]
    let _ = tokio::signal::unix::signal(nix::libc::SIGXFSZ.into())?;
    Ok(())
}

/// Calls `reload` on another thread after each SIGHUP, unless the server has a terminal, where that signal means that
/// the terminal has closed. Call it inside a runtime.
pub fn reload_on_hang_up(reload: impl Fn() + Clone + Send + 'static) -> io::Result<()> {
    #[cfg(unix)]
    if !cinderkeep_native::signals::has_terminal() {
        let mut hang_ups = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::hangup())?;
        tokio::spawn(async move {
            while hang_ups.recv().await.is_some() {
                let _ = tokio::task::spawn_blocking(reload.clone()).await;
            }
        });
    }
    #[cfg(not(unix))]
    drop(reload);
    Ok(())
}
