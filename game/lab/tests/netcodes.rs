//! The targets of the input-only netcodes, pinned by seeded runs of the lab.

mod common;

use cinderkeep_lab::compare;
use cinderkeep_lab::sandbox_match::{self, PlayerReport};

const MIXED: &str = "--link rtt=40 --worst-link rtt=300,jitter=40,loss=5";

fn report(flags: &str) -> sandbox_match::Report {
    sandbox_match::run(&common::options(flags), &|_| ()).unwrap()
}

/// A minute of four players, with kills, no desync and every press applied once.
fn players(netcode: &str, links: &str) -> Vec<PlayerReport> {
    let report = report(&format!("--players 4 --seconds 60 --netcode {netcode} {links}"));
    assert!(report.kills > 0 && report.desyncs == 0, "{report:?}");
    assert!(
        report.players.iter().all(|it| it.presses_sent > 10 && it.presses_applied == it.presses_sent),
        "{report:?}"
    );
    report.players
}

#[track_caller]
fn assert_all(players: &[PlayerReport], target: impl Fn(f64, f64) -> bool) {
    for player in players {
        assert!(target(player.input_delay_ticks.unwrap(), player.stalled_share), "{player:?}");
    }
}

#[test]
fn lockstep_on_a_fair_link_has_a_delay_of_nine_ticks_and_hardly_stalls() {
    let players = players("lockstep", "--link rtt=80,jitter=10");
    assert_all(&players, |delay, stalled| (delay - 9.0).abs() < 0.1 && stalled < 0.005);
}

#[test]
fn under_lockstep_one_bad_link_stalls_everyone() {
    assert_all(&players("lockstep", MIXED), |_, stalled| stalled > 0.1);
}

#[test]
fn under_adaptive_the_bad_link_absorbs_its_own_delay() {
    let players = players("adaptive", MIXED);
    assert_all(&players[..3], |delay, stalled| delay <= 6.0 && stalled < 0.01);
    assert_all(&players[3..], |delay, stalled| delay <= 30.0 && stalled < 0.05);
}

#[test]
fn under_paced_the_good_players_never_stall() {
    assert_all(&players("paced", MIXED)[..3], |delay, stalled| delay <= 6.0 && stalled == 0.0);
}

#[test]
fn rollback_on_a_poor_link_shows_input_at_once_and_never_stalls() {
    assert_all(&players("rollback", "--link rtt=150,jitter=20,loss=5"), |delay, stalled| {
        delay <= 1.0 && stalled == 0.0
    });
}

#[test]
fn on_a_poor_link_every_netcode_has_goals_and_no_desyncs() {
    for netcode in ["snapshots", "lockstep", "adaptive", "paced", "rollback"] {
        let link = "rtt=150,jitter=20,loss=5";
        let report =
            report(&format!("--mode goals --players 4 --seconds 30 --netcode {netcode} --link {link}"));
        println!("{netcode}: {} goals", report.goals);
        assert!(report.goals > 0 && report.desyncs == 0, "{netcode}: {report:?}");
    }
}

#[test]
fn every_netcode_has_captures_rounds_and_instagib_kills_and_no_desyncs() {
    for netcode in ["snapshots", "lockstep", "adaptive", "paced", "rollback"] {
        let run =
            |mode, link| report(&format!("--netcode {netcode} --players 4 --mode {mode} --link {link}"));
        let [ctf, survival, instagib] =
            ["ctf --seconds 60", "survival --seconds 70", "teams --instagib --seconds 30"]
                .map(|mode| run(mode, "rtt=150,jitter=20,loss=5"));
        // With lockstep's delay on the poor link, a bot seldom gets a flag home.
        let ctf_on_fair_link = run("ctf --seconds 180", "rtt=20");
        let counts = [ctf_on_fair_link.captures, survival.rounds, instagib.kills];
        println!("{netcode}: captures, rounds and kills {counts:?}");
        assert!(counts.iter().all(|it| *it > 0), "{netcode}: {counts:?}");
        assert_eq!([ctf, ctf_on_fair_link, survival, instagib].map(|it| it.desyncs), [0; 4], "{netcode}");
    }
}

#[test]
fn sixteen_players_turns_fit_a_link_of_64_kbps() {
    for netcode in ["adaptive", "paced"] {
        let flags = "--players 16 --seconds 20 --link rtt=40 --worst-link rtt=60,kbps=64";
        let narrow = report(&format!("--netcode {netcode} {flags}")).players.pop().unwrap();
        assert!(
            narrow.max_queueing_ms < 500.0 && narrow.presses_applied == narrow.presses_sent,
            "{narrow:?}"
        );
    }
}

#[test]
fn compare_sets_the_five_netcodes_side_by_side_and_plots_them() {
    let plot = tempfile::NamedTempFile::new().unwrap();
    let options = compare::Options { plot: plot.path().into(), ..common::options("--players 2 --seconds 2") };
    let netcodes = compare::run(&options, &|_| ()).unwrap().netcodes;
    let svg = std::fs::read_to_string(plot).unwrap();
    assert_eq!(netcodes.len(), 5);
    for it in netcodes {
        assert_eq!((svg.matches(it.netcode).count(), it.desyncs), (2, 0), "{it:?}");
        assert_eq!(it.input_delay_ms == 0.0, ["snapshots", "rollback"].contains(&it.netcode), "{it:?}");
    }
}
