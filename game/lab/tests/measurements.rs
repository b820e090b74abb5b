//! The netcode's targets, pinned by seeded runs of the lab.

mod common;

use cinderkeep_engine::LAG_COMPENSATION;
use cinderkeep_lab::hits;
use cinderkeep_lab::sandbox_match::{self, Options, PlayerReport};

const POOR: &str = "rtt=150,jitter=20,loss=5";

fn options(link: &str) -> Options {
    common::options(&format!("--players 8 --seconds 30 --seed 1 --link {link}"))
}

/// Plays a match, which must have kills and no desyncs, and holds every player to `target`.
fn every_player(options: Options, target: impl Fn(&PlayerReport) -> bool) {
    let report = sandbox_match::run(&options, &|_| ()).unwrap();
    assert!(report.kills > 0 && report.desyncs == 0, "{report:?}");
    for player in &report.players {
        assert!(player.presses_sent > 10 && target(player), "{player:?}");
    }
}

#[test]
fn the_server_agrees_with_shooters_on_a_poor_link_only_with_lag_compensation() {
    let report =
        hits::run(&hits::Options { link: POOR.parse().unwrap(), shots: 2_000, seed: 1 }, &|_| ()).unwrap();
    assert_eq!((report.shots, report.lag_compensation), (2_000, LAG_COMPENSATION));
    assert!(
        (900..1_400).contains(&report.seen_to_hit),
        "about half of the shots are near misses: {report:?}"
    );
    assert!(if LAG_COMPENSATION { report.agreed >= 1_998 } else { report.agreed < 1_600 }, "{report:?}");
}

#[test]
fn own_input_shows_on_the_next_frame_up_to_300_ms() {
    for link in ["rtt=0", "rtt=300"] {
        every_player(options(link), |it| {
            it.input_delay_ticks.is_some_and(|ticks| ticks <= 1.0) && it.stalled_share == 0.0
        });
    }
}

#[test]
fn a_poor_link_rarely_starves_with_buffers_of_at_most_80_ms() {
    every_player(options(POOR), |it| {
        let buffers_are_short = it.interpolation_delay_ms <= 80.0 && it.input_buffer_ms <= 80.0;
        buffers_are_short && it.starved_share <= 0.005 && it.presses_applied == it.presses_sent
    });
}

#[test]
fn on_a_terrible_link_every_press_applies_once_and_clients_converge_within_a_second() {
    let terrible = options("rtt=200,jitter=50,loss=25,duplicate=10");
    every_player(terrible, |it| it.presses_applied == it.presses_sent && it.converged_ms <= 1_000.0);
}

#[test]
fn at_64_kbps_32_players_queue_little_and_near_ones_update_more_often_than_far_ones() {
    every_player(Options { players: 32, seconds: 20, ..options("kbps=64") }, |it| {
        it.far_updates_per_s > 0.0
            && it.max_queueing_ms < 100.0
            && it.near_updates_per_s > it.far_updates_per_s
            && it.max_update_gap_ms <= 500.0
    });
}

#[test]
fn control_is_back_within_a_second_of_a_five_second_outage() {
    for (seed, seconds) in [(1, 30), (3, 20)] {
        every_player(Options { outage: 5, seed, seconds, ..options(POOR) }, |it| {
            it.control_back_ms.is_some_and(|ms| ms <= 1_000.0)
        });
    }
}

#[test]
fn a_seed_decides_the_whole_match() {
    let hash = |seed| {
        sandbox_match::run(&Options { seconds: 3, seed, ..options(POOR) }, &|_| ()).unwrap().final_hash
    };
    assert_eq!(hash(7), hash(7));
    assert_ne!(hash(7), hash(8));
}
