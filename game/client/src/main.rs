//! The desktop client: a window, input, visuals and menus around the engine's `Client`.

mod activity;
mod app;
mod armoury;
mod audio;
mod background;
mod connection;
mod ending;
mod frame;
mod hud;
mod input;
mod launch;
mod map_key;
mod menu;
mod netview;
mod options;
mod paint;
mod platform;
mod play;
mod prop_tracks;
mod recording_notice;
mod replay;
mod roster;
mod scenery;
mod screen;
mod servers;
mod settings;
mod shelf;
mod showcase;
#[cfg(test)]
mod staging;
mod typeface;
mod view;
mod watcher;
mod window;
mod wording;

use app::App;
use cinderkeep_host::program::{Failure, fail, fail_for, parse_flags, start_log};
use options::Options;

fn main() {
    let options: Options = parse_flags();
    options.check().unwrap_or_else(|error| fail(Failure::WrongUsage, error));
    let _log = start_log(&options.log);
    // Before a match starts, since flags may start one at once.
    if let Err(error) = window::interruption::catch() {
        tracing::warn!("Ctrl-C will end the game without saving: {error}");
    }
    let app = App::new(options).unwrap_or_else(|error| fail_for(&*error));
    window::open(app.wants_full_screen(), async move {
        // Not every platform's event loop returns, so the status cannot wait for the end of `main`.
        let outcome = app.run().await;
        background::finish_drops();
        if let Err(error) = outcome {
            fail(Failure::Failed, error);
        }
    });
}
