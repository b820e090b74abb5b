//! Ctrl-C and its kin as a wish to quit, so that the replay is finished, the settings are saved, and
//! the server and the router are told.

use std::sync::atomic::{AtomicBool, Ordering};
use std::{io, thread, time::Duration};

/// After this, a window that draws no more frames ends anyway.
const GRACE: Duration = Duration::from_secs(8);

static HAS_COME: AtomicBool = AtomicBool::new(false);

pub fn has_come() -> bool {
    HAS_COME.load(Ordering::Relaxed)
}

/// Once this has returned, such a signal no longer ends the program by itself.
pub fn catch() -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let signal = {
        let _inside = runtime.enter();
        cinderkeep_host::program::watch_for_stop()?
    };
    let watcher = thread::Builder::new().name("signals".into()).spawn(move || {
        runtime.block_on(signal);
        HAS_COME.store(true, Ordering::Relaxed);
        thread::sleep(GRACE);
        std::process::exit(1);
    });
    watcher.map(drop)
}
