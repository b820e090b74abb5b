//! The lab as scripts use it.

use cinderkeep_tests::{ServerProcess, YARD, program, run_to_end};
use serde_json::Value;

/// The exit status, the JSON report and standard error.
fn lab(flags: &str) -> (Option<i32>, Value, String) {
    let output = run_to_end(program("cinderkeep-lab").args(flags.split(' ')).arg("--json"));
    let report = serde_json::from_slice(&output.stdout).unwrap_or_default();
    (output.status.code(), report, String::from_utf8(output.stderr).unwrap())
}

/// Plays ever longer swarms, each on a new server, until the report's `field` reaches `least`. A swarm runs in
/// real time, so a slow machine needs longer for as much play. Returns that report and the server's log.
fn swarm_until(server_flags: &[&str], players: u32, field: &str, least: u64) -> (Value, String) {
    let play = |seconds| {
        let server = ServerProcess::start(server_flags);
        let flags = format!("swarm --connect {} --players {players} --seconds {seconds}", server.address());
        let (status, report, _) = lab(&flags);
        assert_eq!(status, Some(0), "{server_flags:?}: {report}");
        (report[field].as_u64() >= Some(least)).then(|| (report, server.log()))
    };
    let reached = [3, 10, 40].into_iter().find_map(play);
    reached.unwrap_or_else(|| panic!("{server_flags:?}: fewer than {least} {field}"))
}

#[test]
fn a_swarm_of_sixteen_stays_connected_and_kills() {
    // On so small a map, random shots soon kill.
    let folder = tempfile::tempdir().unwrap();
    let map = folder.path().join("yard.tmx");
    std::fs::write(&map, YARD).unwrap();
    let (report, _) = swarm_until(&["--map", map.to_str().unwrap()], 16, "kills", 1);
    assert_eq!([&report["joined"], &report["connected_at_end"]], [16, 16]);
    for field in ["shots", "snapshots_per_s", "characters_in_view"] {
        assert!(report[field].as_f64().unwrap() > 0.0, "{report}");
    }
    let names: std::collections::BTreeSet<_> =
        report["names"].as_array().unwrap().iter().map(Value::as_str).collect();
    assert_eq!(names.len(), 16);
}

#[test]
fn a_swarm_that_does_not_fit_exits_1_and_says_why() {
    let server = ServerProcess::start(&["--max-players", "2"]);
    let (status, report, line) =
        lab(&format!("swarm --connect {} --players 3 --seconds 1", server.address()));
    assert_eq!((status, report["joined"].as_u64()), (Some(1), Some(2)));
    assert!(report["errors"][0].as_str().unwrap().contains("full") && line.contains("full"), "{report}");
}

#[test]
fn match_and_hits_print_the_fields_that_scripts_rely_on() {
    let has = |report: &Value, fields: &str| {
        fields.split_whitespace().for_each(|it| assert!(!report[it].is_null(), "no {it} in {report}"))
    };
    let (_, report, _) = lab("match --players 2 --seconds 5 --seed 1 --link rtt=50");
    has(&report, "final_hash desyncs kills goals");
    has(
        &report["players"][1],
        "input_delay_ticks interpolation_delay_ms input_buffer_ms stalled_share starved_share",
    );
    has(&report["players"][1], "corrections presses_sent presses_applied down_bytes_per_s");
    has(&lab("hits --link rtt=50 --shots 10 --seed 1").1, "lag_compensation shots agreed");
}

#[test]
fn wrong_usage_is_one_line_and_exits_2() {
    for (flags, cause) in [
        ("match --playrs 2", "--players"),
        ("match --map atlantis", "atlantis"),
        ("hits --link lag=5", "\"lag\""),
    ] {
        let (status, _, line) = lab(flags);
        assert!(status == Some(2) && line.lines().count() == 1 && line.contains(cause), "{line}");
    }
}

#[test]
fn a_swarm_plays_on_the_real_server_under_each_input_only_netcode_and_nobody_diverges() {
    for netcode in ["lockstep", "adaptive", "paced", "rollback"] {
        // Three players take about two seconds of play to fire so often, which passes the end of the warm-up.
        let (_, log) = swarm_until(&["--netcode", netcode, "--bots", "2", "--warm-up", "1"], 3, "shots", 15);
        assert!(log.contains(&format!("netcode={netcode}")) && !log.contains("diverged"), "{log}");
    }
}

#[test]
fn compare_prints_five_netcodes_and_refuses_a_plot_that_it_cannot_write() {
    let (status, report, _) = lab("compare --players 2 --seconds 1 --no-plot");
    assert_eq!((status, report["netcodes"].as_array().unwrap().len()), (Some(0), 5));
    let folder = tempfile::tempdir().unwrap();
    let (status, _, line) = lab(&format!("compare --plot {}/missing/plot.svg", folder.path().display()));
    assert!(status == Some(1) && line.contains("cannot write the plot"), "{line}");
}
