//! Byte counts, which depend on the seed and not on the machine.

mod common;

use cinderkeep_lab::{fan_out, replication, rollback, traffic};
use common::options;

fn replicate(flags: &str) -> replication::Report {
    // Long enough for the slowest object's whole swing.
    replication::run(&options(&format!("--seconds 13 {flags}")), &|_| ()).unwrap()
}

fn five_hundred_objects_take_at_most(link: &str, kilobytes_per_s: [f64; 3]) {
    for (workload, most) in ["move-y", "all-axis", "wander"].into_iter().zip(kilobytes_per_s) {
        let report = replicate(&format!("--workload {workload} --link {link}"));
        assert_eq!((report.mismatches, report.missed_states), (0, 0), "{workload}: {report:?}");
        assert!(report.kilobytes_per_s <= most, "{workload}: {report:?}");
    }
}

#[test]
fn five_hundred_objects_arrive_exactly_in_7_20_and_28_kilobytes_a_second() {
    five_hundred_objects_take_at_most("rtt=0", [7.0, 20.0, 28.0]);
}

#[test]
fn at_100_ms_five_hundred_objects_arrive_exactly_in_10_32_and_48_kilobytes_a_second() {
    five_hundred_objects_take_at_most("rtt=100", [10.0, 32.0, 48.0]);
}

#[test]
fn a_bad_link_misses_states_but_decodes_none_wrongly() {
    let report = replicate("--workload wander --link rtt=150,jitter=60,loss=20,duplicate=10");
    assert!(report.mismatches == 0 && (1..report.exact_states).contains(&report.missed_states), "{report:?}");
}

#[test]
fn clients_with_acknowledgements_of_every_age_decode_exactly_with_and_without_loss() {
    let run = |link| {
        let flags = format!("--objects 50 --clients 18 --ticks 40 --repeats 1 --link {link}");
        fan_out::run(&options(&flags), &|_| ()).unwrap()
    };
    let (clean, lossy) = (run("loss=0"), run("loss=5"));
    assert_eq!((clean.mismatches, clean.exact_share, lossy.mismatches), (0, 1.0, 0));
    assert!((0.85..1.0).contains(&lossy.exact_share), "{lossy:?}");
}

#[test]
fn the_rollback_benchmark_finds_frames_that_go_back_twelve_ticks() {
    let report = rollback::run(&options("--players 4 --seconds 1"), &|_| ()).unwrap();
    assert!(report.rollbacks >= 30, "{report:?}");
}

/// The limits are a little above the counts, so that a loss shows long before a target is missed. They hold for the
/// median, since one seed differs from the next by up to a tenth.
#[test]
fn scripted_players_get_every_snapshot_and_character_in_few_bytes() {
    for (flags, snapshots_per_s, in_view, most_bytes_per_s) in [
        ("--seconds 10", 50.0, 13.0, 1_650.0),
        ("--seconds 10 --snapshot-rate 25", 25.0, 13.0, 1_270.0),
        ("--seconds 10 --link rtt=100", 50.0, 13.0, 3_400.0),
        ("--seconds 3 --snapshot-rate 25 --players 64 --map benchmarks/cells.tmx", 25.0, 62.0, 3_430.0),
    ] {
        let run = |seed| traffic::run(&options(&format!("{flags} --seed {seed}")), &|_| ()).unwrap();
        let mut reports = [1, 2, 3, 4, 5, 6, 7].map(run);
        for report in &reports {
            let is_whole =
                report.snapshots_per_s > 0.99 * snapshots_per_s && report.characters_in_view >= in_view;
            assert!(is_whole, "{flags}: {report:?}");
        }
        reports.sort_by(|first, second| first.down_bytes_per_s.total_cmp(&second.down_bytes_per_s));
        assert!(reports[3].down_bytes_per_s <= most_bytes_per_s, "{flags}: {:?}", reports[3]);
    }
}
