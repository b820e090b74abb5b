//! The short soak, and that its checks can fail.

mod common;

use cinderkeep_engine::Netcode;
use cinderkeep_lab::soak::{self, FaultHook, Report};
use cinderkeep_sim::PlayerCharacter;

fn soak(flags: &str, fault_hook: FaultHook<'_>) -> Report {
    soak::run(&common::options(flags), &|_| {}, fault_hook).unwrap()
}

#[test]
fn half_an_hour_of_coming_and_going_leave_no_growth_or_divergence_under_any_netcode() {
    for &netcode in Netcode::ALL {
        let report = soak(&format!("--hours 0.5 --netcode {netcode}"), &mut |_| {});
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
    let report = soak("--hours 0.5 --players 2", &mut |_| leaked.push(Box::new(0_u64)));
    assert!(report.failure().unwrap().contains("heap grew"), "{report:?}");
}

#[test]
fn states_that_clients_are_told_wrongly_fail_the_soak() {
    let mut has_injected = false;
    let report = soak("--hours 0.05 --players 3", &mut |sandbox| {
        // The tick is recorded for the clients already, and the oracle has yet to look.
        if sandbox.server().tick().0 % 100 == 0 && !std::mem::replace(&mut has_injected, true) {
            let heat = |_, it: &mut PlayerCharacter| it.weapon.heat += 0.25;
            sandbox.server_mut().edit(|context| context.for_each_mut(heat));
        }
        has_injected &= sandbox.server().tick().0 % 100 == 0;
    });
    assert!(report.failure().unwrap().contains("differed"), "{report:?}");
}
