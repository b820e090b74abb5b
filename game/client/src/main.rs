//! The desktop client: a window, input, visuals and menus around the engine's `Client`.

mod app;
mod audio;
mod common;
mod input;
mod platform;
mod session;
mod settings;
mod ui;
mod world;

use app::{App, options::Options};
use cinderkeep_native::exit::{Failure, fail, fail_for};
use cinderkeep_native::flags::parse_flags;
use cinderkeep_native::log::start_log;
use platform::{background, window};

fn main() {
    let options: Options = parse_flags();
    options.check().unwrap_or_else(|error| fail(Failure::WrongUsage, error));
    let _log = start_log(&options.log);
    // Installed first, because the flags may start a match at once.
    if let Err(error) = window::signals::catch() {
        tracing::warn!("Ctrl-C will end the game without saving: {error}");
    }
    let app = App::new(options).unwrap_or_else(|error| fail_for(&*error));
    window::open(app.wants_full_screen(), async move {
        // On some platforms the event loop never returns, so the exit status has to be set here.
        let outcome = app.run().await;
        background::finish_drops();
        if let Err(error) = outcome {
            fail(Failure::Failed, error);
        }
    });
}
