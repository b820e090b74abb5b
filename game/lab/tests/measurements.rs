//! The netcode's targets, pinned by seeded runs of the lab.

use cinderkeep_engine::LAG_COMPENSATION;
use cinderkeep_lab::{hits, sandbox_match};

const POOR: &str = "rtt=150,jitter=20,loss=5";

fn play(link: &str, seconds: u32, seed: u64) -> sandbox_match::Report {
    let (map, link) = ("keep".into(), link.parse().unwrap());
    sandbox_match::run(
        &sandbox_match::Options { map, players: 8, seconds, seed, link, worst_link: None },
        &|_| (),
    )
    .unwrap()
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
    assert!(if LAG_COMPENSATION { report.agreed >= 1_980 } else { report.agreed < 1_600 }, "{report:?}");
}

#[test]
fn a_match_on_a_poor_link_has_kills_and_no_desyncs_and_applies_every_press() {
    let report = play(POOR, 30, 1);
    assert!(report.kills > 0 && report.desyncs == 0, "{report:?}");
    for player in &report.players {
        assert!(player.presses_sent > 10 && player.presses_applied == player.presses_sent, "{player:?}");
    }
}

#[test]
fn a_seed_decides_the_whole_match() {
    assert_eq!(play(POOR, 5, 7).final_hash, play(POOR, 5, 7).final_hash);
    assert_ne!(play(POOR, 5, 7).final_hash, play(POOR, 5, 8).final_hash);
}
