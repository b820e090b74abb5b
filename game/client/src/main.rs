//! The client, for desktops and browsers: a window, input, visuals and menus around the engine's `Client`.

#![cfg_attr(
    target_family = "wasm",
    allow(dead_code, unused_imports, reason = "only the desktop hosts and has the sandbox")
)]

mod app;
mod audio;
mod common;
mod frontend;
mod input;
mod platform;
mod session;
mod settings;
mod ui;
mod world;

fn main() {
    frontend::main();
}
