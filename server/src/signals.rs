//! Signals that would stop the server unasked.

use std::io;

/// A background job that reads its terminal is stopped, players and all. With this the read fails instead.
/// Call it before any thread starts, since threads inherit it.
pub fn survive_the_background() {
    // Blocked, since a signal that is caught restarts the read without end. Only a wrong argument fails.
    #[cfg(unix)]
    let _ = nix::sys::signal::SigSet::from(nix::sys::signal::SIGTTIN).thread_block();
}

/// Makes a replay that outgrows `ulimit -f` a failed write and not the server's end. Call it inside a runtime.
pub fn survive_a_full_file() -> io::Result<()> {
    #[cfg(unix)]
    let _ = tokio::signal::unix::signal(nix::libc::SIGXFSZ.into())?;
    Ok(())
}
