//! The desktop client: a window, input, visuals and menus around the engine's `Client`.

mod app;
mod connection;
mod hud;
mod input;
mod menu;
mod netview;
mod options;
mod paint;
mod play;
mod sandbox;
mod scenery;
mod view;
mod window;

use app::App;
use options::Options;
use std::fmt::Display;

fn main() {
    let options = Options::from_command_line();
    tracing_subscriber::fmt().with_writer(std::io::stderr).with_target(false).without_time().init();
    let app = App::new(options).unwrap_or_else(|error| fail(error));
    window::open(async move {
        // Not every platform's event loop returns, so the status cannot wait for the end of `main`.
        if let Err(error) = app.run().await {
            fail(error);
        }
    });
}

/// Ends the program with one line and status 1.
fn fail(reason: impl Display) -> ! {
    eprintln!("error: {reason}");
    std::process::exit(1)
}
