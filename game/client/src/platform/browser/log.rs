//! Sends the log to the browser's console, and a panic to the page.

use super::page::{self, Request};
use std::io;
use tracing::level_filters::LevelFilter;

/// The URL's `log` parameter names the level.
pub fn start() {
    let level =
        cinderkeep_web::url_parameter("log").and_then(|it| it.parse().ok()).unwrap_or(LevelFilter::INFO);
    tracing_subscriber::fmt()
        .without_time()
        .with_target(false)
        .with_max_level(level)
        .with_writer(|| Console)
        .init();
    report_panics();
}

pub(super) fn report_panics() {
    std::panic::set_hook(Box::new(|panic| page::tell(&Request::Panic { message: &panic.to_string() })));
}

/// The subscriber writes each line whole.
struct Console;

impl io::Write for Console {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        page::tell(&Request::Log { line: String::from_utf8_lossy(line).trim() });
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
