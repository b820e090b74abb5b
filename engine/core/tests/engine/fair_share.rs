use crate::arena::*;
use cinderkeep_engine::host::ServerEvent;
use cinderkeep_engine::internal::AddressGroup;
use cinderkeep_engine::*;

const PARTY: u128 = 1;
const THIS_MACHINE: u128 = 127;

fn serve(netcode: Netcode, change: impl FnOnce(&mut ServerConfig)) -> Sandbox<Arena> {
    let mut sandbox = started(Arena, config_for(netcode, change), &[]);
    sandbox.server_mut().issue_tickets([1; 32]);
    sandbox
}

fn connect(sandbox: &mut Sandbox<Arena>, key: u128, request: JoinRequest) -> usize {
    let address = AddressGroup { key, is_exempt: key == THIS_MACHINE };
    let client = sandbox.join_from(request.with_password(Some("ember".into())), link("rtt=20"), address);
    idle(sandbox, 0.1);
    client
}

fn join(sandbox: &mut Sandbox<Arena>, address: u128, count: usize) -> Vec<usize> {
    (0..count).map(|_| connect(sandbox, address, JoinRequest::new("player"))).collect()
}

fn spectate(sandbox: &mut Sandbox<Arena>, address: u128, count: usize) -> Vec<usize> {
    (0..count).map(|_| connect(sandbox, address, JoinRequest::new("spectator").spectating(true))).collect()
}

/// The seats and the spectators' places that an address holds.
fn places(sandbox: &Sandbox<Arena>, key: u128) -> [usize; 2] {
    let own = || sandbox.server().people().filter(|it| it.charged_address.is_some_and(|it| it.key == key));
    [false, true].map(|is_spectator| own().filter(|it| it.is_spectator == is_spectator).count())
}

#[test]
fn a_party_may_fill_the_match_and_its_newest_player_then_watches_a_newcomer_play() {
    for &netcode in Netcode::ALL {
        let mut sandbox = serve(netcode, |_| {});
        let party = join(&mut sandbox, PARTY, 17);
        assert!(close_reason(&sandbox, party[16]).starts_with("the server is full"), "{netcode}");
        let newcomer = join(&mut sandbox, 2, 1)[0];
        idle(&mut sandbox, 2.0);

        assert_eq!((places(&sandbox, PARTY), places(&sandbox, 2)), ([15, 1], [1, 0]), "{netcode}");
        let (displaced, newcomer) = (sandbox.client(party[15]), sandbox.client(newcomer));
        assert!(displaced.is_spectating() && displaced.scene().is_some(), "{netcode}");
        assert!(displaced.seat_loss().unwrap().contains("from your address"), "{netcode}");
        let world = newcomer.scene().unwrap().world();
        assert!(world.owned_by::<Pawn>(newcomer.player().unwrap()).is_some(), "{netcode}");
        assert_eq!(world.iter::<Session>().count(), 16, "{netcode}");
    }
}

#[test]
fn held_seats_yield_before_anyone_who_is_playing_and_their_owners_are_told_why() {
    let mut sandbox = serve(Netcode::Snapshots, |_| {});
    let party = join(&mut sandbox, PARTY, 16);
    sandbox.lose_connection(party[2]);
    join(&mut sandbox, 2, 1);
    assert_eq!((places(&sandbox, PARTY), places(&sandbox, 2)), ([15, 0], [1, 0]));
    sandbox.reconnect(party[2]);
    idle(&mut sandbox, 0.5);
    assert!(close_reason(&sandbox, party[2]).contains("went to a newcomer"));
}

#[test]
fn one_dropped_players_held_seat_stays_theirs() {
    let mut sandbox = serve(Netcode::Snapshots, |_| {});
    let dropped = join(&mut sandbox, 2, 1)[0];
    join(&mut sandbox, PARTY, 15);
    sandbox.lose_connection(dropped);
    (10..30).for_each(|address| _ = join(&mut sandbox, address, 1));
    assert_eq!(places(&sandbox, PARTY)[0], 4);
    sandbox.reconnect(dropped);
    idle(&mut sandbox, 1.0);
    assert_eq!(
        (sandbox.client(dropped).player(), sandbox.client(dropped).stats().places_lost),
        (Some(player(0)), 0)
    );
}

#[test]
fn two_parties_end_up_with_half_each_and_then_displace_nobody() {
    let mut sandbox = serve(Netcode::Snapshots, |_| {});
    let first = join(&mut sandbox, PARTY, 16);
    join(&mut sandbox, 2, 12);
    sandbox.client_mut(first[15]).take_seat();
    idle(&mut sandbox, 0.1);
    assert_eq!((places(&sandbox, PARTY), places(&sandbox, 2)), ([8, 8], [8, 0]));
    assert_eq!(sandbox.client_mut(first[15]).poll_seat_refusal().unwrap(), "every seat is taken");
}

#[test]
fn a_small_match_cannot_be_locked_either() {
    for (seats, kept) in [(1, 1), (2, 1), (4, 2), (8, 4)] {
        let mut sandbox = serve(Netcode::Snapshots, |it| it.max_players = seats);
        join(&mut sandbox, PARTY, seats as usize);
        (10..20).for_each(|address| _ = join(&mut sandbox, address, 1));
        assert_eq!(places(&sandbox, PARTY)[0], kept, "{seats} seats");
    }
}

#[test]
fn nobody_is_displaced_behind_a_password_or_on_this_machine_or_for_a_client_that_is_refused() {
    let mut locked = serve(Netcode::Snapshots, |it| it.password = Some("ember".into()));
    let (mut local, mut draining) = (serve(Netcode::Snapshots, |_| {}), serve(Netcode::Snapshots, |_| {}));
    join(&mut draining, PARTY, 16);
    draining.server_mut().refuse_newcomers("the server is full of itself");
    for (sandbox, address) in [(&mut locked, PARTY), (&mut local, THIS_MACHINE), (&mut draining, PARTY)] {
        join(sandbox, address, 16);
        let newcomer = join(sandbox, 2, 1)[0];
        assert!(close_reason(sandbox, newcomer).starts_with("the server is full"));
        assert_eq!(places(sandbox, address), [16, 0]);
    }
}

#[test]
fn spectators_places_are_shared_too_and_a_displaced_player_who_cannot_watch_is_told_why() {
    let mut sandbox = serve(Netcode::Snapshots, |_| {});
    let (players, spectators) = (join(&mut sandbox, PARTY, 16), spectate(&mut sandbox, PARTY, 16));
    spectate(&mut sandbox, 2, 1);
    join(&mut sandbox, 3, 1);
    assert_eq!([PARTY, 2, 3].map(|it| places(&sandbox, it)), [[15, 15], [0, 1], [1, 0]]);
    assert!(close_reason(&sandbox, spectators[15]).contains("many spectators are from your address"));
    assert!(close_reason(&sandbox, players[15]).contains("many players are from your address"));
}

#[test]
fn a_spectator_from_another_address_is_offered_a_seat_and_swaps_with_the_newest_player() {
    let mut sandbox = serve(Netcode::Snapshots, |it| it.max_spectators = 2);
    join(&mut sandbox, PARTY, 16);
    let [own, other] = [PARTY, 2].map(|address| spectate(&mut sandbox, address, 1)[0]);
    idle(&mut sandbox, 1.5);
    assert_eq!([own, other].map(|it| sandbox.client(it).free_seats()), [0, 1]);
    events(&mut sandbox);
    sandbox.client_mut(other).take_seat();
    idle(&mut sandbox, 0.1);
    let log = events(&mut sandbox);
    assert!(matches!(log[..], [_, ServerEvent::Spectating { .. }, ServerEvent::Joined { .. }]), "{log:?}");
    assert_eq!((places(&sandbox, PARTY), places(&sandbox, 2)), ([15, 2], [1, 0]));
}

#[test]
fn whatever_others_do_a_new_address_gets_a_seat_while_one_holds_more_than_four() {
    for seed in 0..8 {
        let (mut random, mut sandbox) = (Random::new(seed), serve(Netcode::Snapshots, |_| {}));
        let mut clients = join(&mut sandbox, PARTY, 16);
        for newcomer in 100..106 {
            for _ in 0..6 {
                let (address, client) =
                    (random.below(3).into(), clients[random.below(clients.len() as u32) as usize]);
                match random.below(6) {
                    0 => sandbox.lose_connection(client),
                    1 => sandbox.client_mut(client).take_seat(),
                    2 => clients.extend(spectate(&mut sandbox, address, 2)),
                    _ => clients.extend(join(&mut sandbox, address, 1)),
                }
            }
            idle(&mut sandbox, 0.1);
            let before = [0, 1, 2].map(|it| places(&sandbox, it)[0]);
            let is_owed = before.iter().any(|seats| *seats > 4) || sandbox.server().free_seats() > 0;
            join(&mut sandbox, newcomer, 1);
            assert_eq!(places(&sandbox, newcomer)[0], usize::from(is_owed), "seed {seed}");
            assert!((0..3).all(|it| places(&sandbox, it as u128)[0] >= before[it].min(4)), "seed {seed}");
            let count = |kind| sandbox.server().people().filter(|it| it.is_spectator == kind).count();
            assert!(count(false) <= 16 && count(true) <= 16, "seed {seed}");
        }
    }
}
