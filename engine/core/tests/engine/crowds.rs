//! What keeps a match with very many players cheap: update limits, phases, workers and shedding.

use crate::arena::*;
use crate::interest::{Grove, Tree, plant};
use cinderkeep_engine::internal::{OverloadMeasures, Workers};
use cinderkeep_engine::*;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Networked)]
struct Score {
    #[net(owner)]
    player: PlayerId,
    name: Text<32>,
    points: u32,
    weight: u8,
    is_retired: bool,
}

game!(
    League,
    |schema| {
        declare(schema);
        schema.object::<Score>().limit_updates(40, |score| score.weight.into(), |score| score.is_retired);
    },
    schedule()
);

/// The first score is the client's own, and the second has a weight of 100.
fn league(scores: u32, link: &str) -> Sandbox<League> {
    let mut sandbox = started(League, ServerConfig::default(), &[link]);
    sandbox.server_mut().edit(|context| {
        for index in 0..scores {
            let (name, weight) =
                (Text::truncated(&format!("a long name, number {index}")), 100 * u8::from(index == 1));
            context.spawn(Score { player: PlayerId(1 + index), name, points: 0, weight, is_retired: false });
        }
    });
    idle(&mut sandbox, 8.0);
    sandbox
}

/// Raises every score ten times a second. Gives the bytes received.
fn score(sandbox: &mut Sandbox<League>, tenths: u32) -> u64 {
    let before = sandbox.client(0).stats().bytes_received;
    for _ in 0..tenths {
        sandbox.server_mut().edit(|context| context.for_each_mut(|_, it: &mut Score| it.points += 1));
        idle(sandbox, 0.1);
    }
    sandbox.client(0).stats().bytes_received - before
}

fn points_seen(sandbox: &Sandbox<League>) -> Vec<u32> {
    sandbox.client(0).scene().unwrap().world().iter::<Score>().map(|(_, it)| it.points).collect()
}

#[test]
fn limited_updates_cost_no_more_for_a_thousand_objects_than_for_two_hundred() {
    let [few, many] = [200, 1_000].map(|count| {
        let mut sandbox = league(count, "rtt=60");
        score(&mut sandbox, 100);
        score(&mut sandbox, 200)
    });
    assert!(many < few * 5 / 4, "{few} and {many} bytes");
}

#[test]
fn under_an_update_limit_own_and_weighty_objects_stay_fresh_and_all_catch_up_through_loss() {
    let mut sandbox = league(600, "rtt=100,jitter=20,loss=10");
    score(&mut sandbox, 100);
    let seen = points_seen(&sandbox);
    assert!(seen[0] >= 96 && seen[1] >= 90, "{:?}", &seen[..2]);
    assert!(seen.iter().filter(|points| **points < 90).count() > 500);
    idle(&mut sandbox, 17.0);
    assert_eq!(points_seen(&sandbox), [100; 600]);
}

#[test]
fn an_urgent_change_passes_the_queue_and_no_weight_keeps_another_object_waiting_long() {
    let mut sandbox = league(400, "rtt=0");
    sandbox.server_mut().edit(|context| {
        context.for_each_mut(|_, it: &mut Score| it.weight = 255 * u8::from(it.player.0 < 300))
    });
    score(&mut sandbox, 300);
    assert!(points_seen(&sandbox).iter().all(|points| *points >= 140));
    sandbox
        .server_mut()
        .edit(|context| context.for_each_mut(|_, it: &mut Score| it.is_retired = it.player.0 > 390));
    score(&mut sandbox, 2);
    assert_eq!(
        sandbox.client(0).scene().unwrap().world().iter::<Score>().filter(|(_, it)| it.is_retired).count(),
        10
    );
}

#[test]
fn an_update_limit_does_not_apply_to_64_objects() {
    let mut sandbox = league(64, "rtt=0");
    score(&mut sandbox, 30);
    assert_eq!(points_seen(&sandbox), [30; 64]);
}

/// Swaying trees from the viewers to beyond their view, and clients that join a few at a time.
fn crowded_grove(clients: usize, config: ServerConfig, measures: OverloadMeasures) -> Sandbox<Grove> {
    let mut server = Server::new(Grove, config).unwrap();
    (0..12).for_each(|it| _ = plant(&mut server, Tree { sways: true, ..Tree::at(it as f32 * 2.0) }));
    server.set_overload_measures(measures);
    let mut sandbox = Sandbox::new(server, 1);
    (0..clients).for_each(|_| _ = sandbox.join(JoinRequest::new("one of many"), link("rtt=40")));
    idle(&mut sandbox, 4.0);
    sandbox
}

struct ThreeThreads;

impl Workers for ThreeThreads {
    fn threads(&self) -> usize {
        3
    }

    fn run(&self, job: &(dyn Fn() + Sync)) {
        std::thread::scope(|scope| (0..3).for_each(|_| _ = scope.spawn(job)));
    }
}

#[test]
fn workers_change_nothing_that_a_client_receives() {
    let [alone, helped] = [None, Some(Arc::new(ThreeThreads) as _)].map(|workers| {
        let sandbox = crowded_grove(
            40,
            config(|it| it.max_players = 40),
            OverloadMeasures { workers, ..OverloadMeasures::default() },
        );
        let seen = |client| {
            let client = sandbox.client(client);
            (client.stats().bytes_received, client.scene().unwrap().world().hash())
        };
        Vec::from_iter((0..40).map(seen))
    });
    assert_eq!(alone, helped);
}

#[test]
fn a_crowds_snapshots_are_spread_over_the_ticks_and_each_client_gets_its_full_rate() {
    let mut sandbox = crowded_grove(
        130,
        config(|it| (it.max_players, it.snapshot_rate) = (130, Some(30))),
        OverloadMeasures::default(),
    );
    let snapshots =
        |sandbox: &Sandbox<Grove>| Vec::from_iter((0..130).map(|it| sandbox.client(it).stats().snapshots));
    let before = snapshots(&sandbox);
    idle(&mut sandbox, 2.0);
    assert!(
        snapshots(&sandbox).iter().zip(before).all(|(after, before)| (59..=61).contains(&(after - before)))
    );
    let server = sandbox.server_mut();
    for _ in 0..4 {
        server.advance(server.deadline());
        assert_eq!(std::iter::from_fn(|| server.poll_transmit()).count(), 65);
    }
}

#[test]
fn a_crowds_shed_snapshots_are_spread_over_the_ticks() {
    let config = config(|it| (it.max_players, it.snapshot_rate) = (400, Some(30)));
    let mut sandbox =
        crowded_grove(400, config, OverloadMeasures { shedding: 3, ..OverloadMeasures::default() });
    let server = sandbox.server_mut();
    for _ in 0..8 {
        server.advance(server.deadline());
        let sent = std::iter::from_fn(|| server.poll_transmit()).count();
        assert!((80..=120).contains(&sent), "{sent} of a phase's 200");
    }
}

/// How many times a second a client gets a snapshot, a new state of the tree beside it, and one of a far tree.
fn updates_while_shedding(shedding: u32) -> [u64; 3] {
    let mut sandbox = crowded_grove(
        1,
        ServerConfig::default(),
        OverloadMeasures { shedding, ..OverloadMeasures::default() },
    );
    let (before, mut leans) = (sandbox.client(0).stats().snapshots, Vec::new());
    sandbox.run(seconds(4.0), |_, client| {
        leans.push(Vec::from_iter(client.scene().unwrap().world().iter::<Tree>().map(|(_, it)| it.lean)));
        Input::default()
    });
    let changes = |tree: usize| leans.windows(2).filter(|pair| pair[0][tree] != pair[1][tree]).count() as u64;
    [sandbox.client(0).stats().snapshots - before, changes(0), changes(10)].map(|count| (count + 2) / 4)
}

#[test]
fn shedding_thins_far_objects_first_and_then_whole_snapshots() {
    let [none, some, more, most] = [0, 1, 2, OverloadMeasures::MAX_SHEDDING].map(updates_while_shedding);
    assert!(none[0] == 60 && none[1] >= 55 && none[2] >= 55, "{none:?}");
    assert!(some[0] == 60 && some[1] >= 55 && some[2] == 30, "{some:?}");
    assert!(more[0] == 60 && more[1] >= 55 && more[2] == 15, "{more:?}");
    assert!(most[..2] == [12, 12] && most[2] == 3, "{most:?}");
}
