use crate::arena::*;
use cinderkeep_engine::*;
use std::collections::BTreeMap;

/// Like a solver's contacts, it carries something from each tick into the next that no object holds.
#[derive(Clone, Default)]
struct Momentum(BTreeMap<PlayerId, f32>);

struct Drift;

impl Behaviour<Drifting> for Drift {
    type Object = Pawn;

    fn tick(&self, context: &mut Context<'_, Drifting>, this: &mut Pawn) {
        context.with_peer_state(|context, momentum: &mut Momentum| {
            let speed = momentum.0.entry(this.owner).or_default();
            *speed = *speed * 0.99 + context.input(this.owner).run.value() * 0.01;
            this.position.y += *speed;
        });
    }
}

game!(Drifting, |schema| { declare(schema) }, schedule().at(1, Drift));

fn weave(sandbox: &mut Sandbox<Drifting>, duration: f64, random: &mut Random) {
    sandbox.run(seconds(duration), |_, _| running(random.range(-0.5..1.0)));
}

#[test]
fn it_lasts_from_tick_to_tick_passes_the_sync_test_and_starts_afresh_with_each_world() {
    let with_runner = || {
        let (mut server, mut bot) = (Server::new(Drifting, ServerConfig::default()).unwrap(), None);
        server.set_director(move |stage: &mut Stage<'_, Drifting>| {
            let bot = *bot.get_or_insert_with(|| stage.add_bot("bot"));
            stage.set_input(bot, running(1.0));
        });
        server
    };
    assert_eq!(with_runner().sync_test(300), Ok(()));

    let mut sandbox = Sandbox::new(with_runner(), 1);
    let speed = |sandbox: &mut Sandbox<Drifting>| {
        let mut speed = 0.0;
        sandbox
            .server_mut()
            .edit(|it| speed = it.with_peer_state(|_, it: &mut Momentum| it.0.values().sum()));
        speed
    };
    sandbox.advance(seconds(5.0));
    assert!(speed(&mut sandbox) > 0.9);
    sandbox.server_mut().load(Drifting).unwrap();
    assert_eq!(speed(&mut sandbox), 0.0);
}

#[test]
fn no_peer_diverges_through_rollbacks_or_when_another_joins_without_it() {
    for &netcode in Netcode::ALL.iter().filter(|it| **it != Netcode::Snapshots) {
        let (mut sandbox, random) = (
            started(Drifting, ServerConfig::new(netcode), &["rtt=100,jitter=20,loss=5"; 2]),
            &mut Random::new(1),
        );
        weave(&mut sandbox, 3.0, random);
        sandbox.join(JoinRequest::new("late"), link("rtt=100"));
        weave(&mut sandbox, 5.0, random);
        for stats in [0, 1, 2].map(|client| sandbox.client(client).stats()) {
            assert!(stats.desyncs == 0 && stats.hashes_compared > 10, "{netcode:?} {stats:?}");
        }
    }
}

#[test]
fn a_predicting_client_restores_it_so_that_one_correction_causes_no_more() {
    let (mut sandbox, random) =
        (started(Drifting, ServerConfig::default(), &["rtt=200"]), &mut Random::new(1));
    weave(&mut sandbox, 2.0, random);
    let before = sandbox.client(0).stats().corrections;
    edit_pawn(&mut sandbox, 0, |it| it.position.x += 1.0);
    weave(&mut sandbox, 2.0, random);
    assert_eq!(sandbox.client(0).stats().corrections - before, 1);
}
