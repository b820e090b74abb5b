//! The browser client in real Chromium and Firefox, each test in a network of its own. Run `game/web/build` first.
//!
//! Every step is repeated until its effect is seen, so a loaded machine only makes it slower. Screenshots are
//! left in `target/tmp/browser`.

#![cfg(target_os = "linux")]

mod bad_link;
mod connecting;
#[allow(dead_code, reason = "the window tests use the rest")]
#[path = "../window/desktop.rs"]
mod desktop;
mod driver;
mod evening;
mod invitations;
#[allow(dead_code, reason = "the window tests use the rest")]
#[path = "../window/observer.rs"]
mod observer;
mod page;
mod playing;
mod problems;
mod relay;
#[path = "../../../engine/quic/examples/starter/rules.rs"]
mod starter;
mod static_host;

use cinderkeep_tests::{ServerProcess, run_to_end};
use serde_json::Value;
use std::path::Path;
use std::time::{Duration, Instant};

const NAME: &str = "Browsing";
const BUNDLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../target/web");
const TIMEOUT: Duration = Duration::from_secs(180);

/// A server with the bundle, whose match never moves the players by ending.
fn start_server(flags: &[&str]) -> ServerProcess {
    assert!(Path::new(BUNDLE).is_dir(), "run game/web/build first");
    ServerProcess::start(
        &[
            &[
                "--web",
                BUNDLE,
                "--warm-up",
                "0",
                "--time-limit",
                "0",
                "--inactive-seconds",
                "0",
                "--lan=false",
            ],
            flags,
        ]
        .concat(),
    )
}

/// What `status --json` says of the browser's player.
fn person(server: &ServerProcess) -> Value {
    let status: Value =
        serde_json::from_slice(&run_to_end(&mut server.admin(&["status", "--json"])).stdout).unwrap();
    status["people"].as_array().unwrap().iter().find(|it| it["name"] == NAME).cloned().unwrap_or_default()
}

#[track_caller]
fn until(what: &str, mut attempt: impl FnMut() -> bool) {
    let start = Instant::now();
    while !attempt() {
        assert!(start.elapsed() < TIMEOUT, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(50));
    }
}
