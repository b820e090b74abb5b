//! The programs that need no window.
//!
//! These tests mostly wait, and share one binary so that they can do so side by side.

mod directory;
mod lab;
mod raw_client;
#[cfg(unix)]
mod replays;
mod server;
