//! The short soak, and that its checks can fail.

use cinderkeep_engine::Netcode;
use cinderkeep_lab::soak::{self, Meddler, Options, Report};
use cinderkeep_sim::PlayerCharacter;
use clap::Parser;

#[derive(Parser)]
struct Line {
    #[command(flatten)]
    options: Options,
}

fn soak(flags: &str, meddle: Meddler<'_>) -> Report {
    let line = Line::parse_from("soak --hours 0.05".split(' ').chain(flags.split(' ')));
    soak::run(&line.options, &|_| {}, meddle).unwrap()
}

#[test]
fn three_minutes_of_coming_and_going_leave_no_growth_or_divergence_under_any_netcode() {
    for &netcode in Netcode::ALL {
        let report = soak(&format!("--netcode {netcode}"), &mut |_| {});
        assert_eq!(report.failure(), None, "{netcode}: {report:?}");
        let Report { joins, spectators, leaves, drops, reconnects, map_changes, .. } = report;
        assert!(
            [joins, spectators, leaves, drops, reconnects, map_changes].iter().all(|it| *it > 0),
            "{report:?}"
        );
        assert!(
            report.frames_checked > 10_000 && (netcode == Netcode::Snapshots || report.hashes_compared > 300)
        );
    }
}

#[test]
fn a_leak_of_32_bytes_a_tick_fails_the_soak() {
    let mut leaked = Vec::new();
    let report = soak("--players 2", &mut |_| leaked.push(Box::new(0_u64)));
    assert!(report.failure().unwrap().contains("heap grew"), "{report:?}");
}

#[test]
fn states_that_clients_are_told_wrongly_fail_the_soak() {
    let mut has_meddled = false;
    let report = soak("--players 3", &mut |sandbox| {
        let world = sandbox.server().world();
        let characters: Vec<_> = world.iter::<PlayerCharacter>().map(|(id, _)| id).collect();
        // The tick is recorded for the clients already, and the referee has yet to look.
        if sandbox.server().tick().0 % 100 == 0 && !std::mem::replace(&mut has_meddled, true) {
            sandbox.server_mut().edit(|context| {
                characters.iter().for_each(|id| context.get_mut(*id).unwrap().weapon.heat += 0.25);
            });
        }
        has_meddled &= sandbox.server().tick().0 % 100 == 0;
    });
    assert!(report.failure().unwrap().contains("differed"), "{report:?}");
}
