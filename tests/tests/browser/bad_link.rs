//! A browser on WebTransport through a relay at 150 ms with jitter and loss, and the desktop client through the same.

use crate::desktop::Desktop;
use crate::driver::{CHROMIUM, Engine};
use crate::page::{Page, network_total};
use crate::relay::Relay;
use crate::{NAME, person, start_server, until};
use cinderkeep_tests::{ServerProcess, in_own_network};
use std::time::{Duration, Instant};

fn server_behind_relay() -> (ServerProcess, Relay) {
    let server = start_server(&["--bots", "3", "--score-limit", "0"]);
    let relay = Relay::to(server.address(), "rtt=150,jitter=20,loss=5".parse().unwrap());
    (server, relay)
}

#[test]
#[ignore = "needs browsers and the bundle"]
fn on_a_bad_link_a_browser_stays_on_webtransport_and_has_no_input_delay() {
    in_own_network(|| {
        let (server, relay) = server_behind_relay();
        let mut page = Page::join(CHROMIUM, &relay.url());
        until("300 snapshots", || network_total(page.log(), "snapshots") > Some(300));
        assert_eq!(network_total(page.log(), "input_delay_ticks"), Some(0));
        assert!(network_total(page.log(), "round_trip_ms") > Some(140));
        assert_eq!(person(&server)["transport"], "webtransport");
    });
}

/// Runs and jumps for 90 s after a warm-up. `step` presses or releases a key, and returns the client's log.
fn measure(mut step: impl FnMut(&str, bool) -> String) -> [f64; 3] {
    let mut play_for = |seconds| {
        let (start, mut log) = (Instant::now(), String::new());
        for key in
            ["a", "w", "d", "w"].into_iter().cycle().take_while(|_| start.elapsed().as_secs() < seconds)
        {
            step(key, true);
            std::thread::sleep(Duration::from_millis(500));
            log = step(key, false);
        }
        ["snapshots", "frames", "starved_frames", "corrections"]
            .map(|name| network_total(&log, name).unwrap_or(0) as f64)
    };
    let (before, after) = (play_for(8), play_for(90));
    let [snapshots, frames, starved, corrections] = std::array::from_fn(|index| after[index] - before[index]);
    [frames / snapshots, 100.0 * starved / frames, 1000.0 * corrections / snapshots]
}

/// A benchmark, which CI skips. The clients take turns, since each needs the machine for its software rendering.
#[test]
#[ignore = "needs browsers and the bundle"]
fn benchmark_corrections_and_starved_frames_beside_the_desktop_client() {
    in_own_network(|| {
        let run = |engine: Option<Engine>| {
            let (_server, relay) = server_behind_relay();
            let Some(engine) = engine else {
                let desktop = Desktop::start(&[
                    "--connect",
                    &relay.address.to_string(),
                    "--name",
                    NAME,
                    "--log-level",
                    "debug",
                ]);
                until("the match", || desktop.log().contains("playing on"));
                desktop.point_at(crate::page::WINDOW / 2.0);
                return measure(|key, is_down| {
                    desktop.xdotool(&format!("{} {key}", if is_down { "keydown" } else { "keyup" }));
                    desktop.log()
                });
            };
            let mut page = Page::join(engine, &relay.url());
            measure(|key, is_down| {
                page.keys(&[(if is_down { "keyDown" } else { "keyUp" }, key)]);
                page.log().into()
            })
        };
        let mut report =
            String::from("client: frames a snapshot, % of frames starved, corrections in 1,000 snapshots\n");
        for (name, engine) in
            [("desktop", None), ("Chromium", Some(CHROMIUM)), ("Firefox", Some(Engine::Firefox))]
        {
            let runs = [(); 3].map(|()| run(engine));
            let medians = [0, 1, 2].map(|figure| {
                let mut values = runs.map(|it| it[figure]);
                values.sort_by(f64::total_cmp);
                values[1]
            });
            report += &format!("{name}: {medians:.2?}, the medians of {runs:.2?}\n");
        }
        std::fs::write(concat!(env!("CARGO_TARGET_TMPDIR"), "/browser-benchmark.txt"), report).unwrap();
    });
}
