//! Turns Ctrl-C and other stop signals into a clean quit, so that the replay is finished, the settings are saved, and
//! the server and the router are told.

use std::sync::atomic::{AtomicBool, Ordering};
use std::{io, thread, time::Duration};

/// If the frame loop has not quit this long after a signal, the process exits anyway.
const GRACE: Duration = Duration::from_secs(8);

static QUIT_REQUESTED: AtomicBool = AtomicBool::new(false);

pub fn quit_requested() -> bool {
    QUIT_REQUESTED.load(Ordering::Relaxed)
}

/// Once this has returned, such a signal no longer ends the program by itself.
pub fn catch() -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let signal = {
        let _inside = runtime.enter();
        cinderkeep_native::signals::watch_for_stop()?
    };
    let thread = thread::Builder::new().name("signals".into()).spawn(move || {
        runtime.block_on(signal);
        QUIT_REQUESTED.store(true, Ordering::Relaxed);
        thread::sleep(GRACE);
        std::process::exit(1);
    });
    thread.map(drop)
}
