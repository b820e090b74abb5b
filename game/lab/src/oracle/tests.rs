//! Faults that are planted in a match, each of which the oracle must find.

use super::*;
use crate::joining::join_players_with;
use cinderkeep_engine::{Context, Networked, Ref, ServerConfig};
use cinderkeep_sim::{Firebomb, Input, MatchState, Pickup, Prop};

type Match = Sandbox<Cinderkeep>;

/// Two idle players, the second of whom is judged.
fn checked_match(netcode: Netcode) -> (Match, Oracle) {
    let server = Server::new(Cinderkeep::on_built_in("court").unwrap(), ServerConfig::new(netcode)).unwrap();
    let (mut oracle, links) = (Oracle::default(), ["rtt=40".parse().unwrap(); 2]);
    (join_players_with(server, 1, &links, |sandbox| oracle.advance(sandbox)).unwrap(), oracle)
}

/// Plays a second, and counts the wrong states. `fault_hook` runs after each step of the clock.
fn play(sandbox: &mut Match, oracle: &mut Oracle, mut fault_hook: impl FnMut(&mut Match)) -> u64 {
    let frame = |_| {
        oracle.advance_with(sandbox, &mut fault_hook);
        (0..2).for_each(|client| _ = sandbox.frame(client, &Input::default()));
        oracle.wrong_states(sandbox.client(1))
    };
    (0..60).map(frame).sum()
}

/// Puts a prop, a pickup and the first player's bomb beside the second player.
fn place_objects(context: &mut Context<'_, Cinderkeep>) {
    let mut characters: Vec<_> =
        context.world().iter::<PlayerCharacter>().map(|(_, it)| it.clone()).collect();
    characters.sort_by_key(|it| it.owner);
    let (first, near) = (&characters[0], characters[1].position - Vec2::Y * 4.0);
    context.for_each_mut(|_, prop: &mut Prop| prop.motion.position = near + Vec2::X * 3.0);
    context.for_each_mut(|_, pickup: &mut Pickup| pickup.position = near);
    let bomb = Firebomb::launch(context.game().map(), (first.owner, first.team), context.tick(), near, near);
    // It waits where it is until its launch.
    context.spawn(Firebomb { launched: context.after(60.0), ..bomb });
}

fn first_pickup(world: &World) -> (Ref<Pickup>, Pickup) {
    world.iter::<Pickup>().map(|(id, it)| (id, *it)).next().unwrap()
}

/// Changes every `T` once its tick is recorded for the clients, and before the oracle looks.
fn is_found<T: Networked>(change: fn(&mut T)) -> bool {
    let (mut sandbox, mut oracle) = checked_match(Netcode::Snapshots);
    // Edited after the oracle has seen the tick, these are part of the next one for all.
    sandbox.server_mut().edit(place_objects);
    assert_eq!(play(&mut sandbox, &mut oracle, |_| {}), 0, "{}", T::NAME);
    let mut due = Some(sandbox.server().tick() + 10);
    let fault_hook = |sandbox: &mut Match| {
        if due.take_if(|due| *due == sandbox.server().tick()).is_some() {
            sandbox.server_mut().edit(|context| context.for_each_mut(|_, object| change(object)));
        }
    };
    play(&mut sandbox, &mut oracle, fault_hook) > 0
}

#[test]
fn a_state_that_the_server_never_had_is_found_in_every_replicated_type() {
    assert!(is_found(|match_state: &mut MatchState| match_state.scores[0] += 1));
    assert!(is_found(|session: &mut PlayerSession| session.deaths += 1));
    assert!(is_found(|character: &mut PlayerCharacter| character.health -= 1));
    assert!(is_found(|pickup: &mut Pickup| pickup.position.x += 0.5));
    assert!(is_found(|prop: &mut Prop| prop.motion.position.x += 0.5));
    assert!(is_found(|bomb: &mut Firebomb| bomb.origin.x += 0.5));
}

#[test]
fn a_tick_that_the_oracle_lacks_counts_as_a_desync() {
    for netcode in [Netcode::Snapshots, Netcode::Paced] {
        let (mut sandbox, mut oracle) = checked_match(netcode);
        assert_eq!(play(&mut sandbox, &mut oracle, |_| {}), 0);
        let mut aim = Vec2::X * 100.0;
        sandbox.run(Duration::from_secs(1), |_, _| {
            aim = Angle::from_turns(0.01).direction().rotate(aim);
            Input { aim, ..Input::default() }
        });
        assert!(oracle.wrong_states(sandbox.client(1)) > 0, "{netcode}");
    }
}

#[test]
fn an_object_that_stays_outdated_missing_or_left_over_is_found() {
    let faults: [fn(&mut Context<'_, Cinderkeep>); 3] = [
        |context| context.for_each_mut(|_, match_state: &mut MatchState| match_state.scores[0] += 1),
        |context| _ = context.spawn(first_pickup(context.world()).1),
        |context| context.despawn(first_pickup(context.world()).0),
    ];
    for (index, fault) in faults.into_iter().enumerate() {
        // The same match twice, and the fault in only one.
        let [(clean, _), (faulty, oracle)] = [|_: &mut Context<'_, Cinderkeep>| {}, fault].map(|edit| {
            let (mut sandbox, mut oracle) = checked_match(Netcode::Snapshots);
            sandbox.server_mut().edit(place_objects);
            sandbox.server_mut().edit(edit);
            (0..4).for_each(|_| _ = play(&mut sandbox, &mut oracle, |_| {}));
            (sandbox, oracle)
        });
        assert_eq!(oracle.stale_objects(faulty.client(1), faulty.server()), 0, "fault {index}");
        assert_eq!(oracle.stale_objects(clean.client(1), faulty.server()), 1, "fault {index}");
    }
}
