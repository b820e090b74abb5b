//! Ctrl-C and its kin as a wish to quit, for a host that has a port to release first.

use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{io, thread, time::Duration};

/// After this, a window that draws no more frames ends anyway.
const GRACE: Duration = Duration::from_secs(8);

static HAS_COME: AtomicBool = AtomicBool::new(false);

pub fn has_come() -> bool {
    HAS_COME.load(Ordering::Relaxed)
}

/// From now on such a signal no longer ends the program by itself.
pub fn catch() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let _ = thread::Builder::new().name("signals".into()).spawn(|| {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
            if runtime.and_then(|runtime| runtime.block_on(signal())).is_ok() {
                HAS_COME.store(true, Ordering::Relaxed);
                thread::sleep(GRACE);
                std::process::exit(1);
            }
        });
    });
}

#[cfg(unix)]
async fn signal() -> io::Result<()> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut terminate, mut hang_up) = (signal(SignalKind::terminate())?, signal(SignalKind::hangup())?);
    tokio::select! {
        interrupted = tokio::signal::ctrl_c() => interrupted,
        _ = terminate.recv() => Ok(()),
        _ = hang_up.recv() => Ok(()),
    }
}

#[cfg(not(unix))]
async fn signal() -> io::Result<()> {
    tokio::signal::ctrl_c().await
}
