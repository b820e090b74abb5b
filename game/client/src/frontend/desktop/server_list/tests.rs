use super::poller::{MAX_QUERIES, REFRESH};
use super::*;
use cinderkeep_quic::Identity;
use cinderkeep_session::{Destination, PoolStatus, RoomStatus, ServerStatus};
use std::sync::Arc;

const LATE: Duration = Duration::from_secs(10);

pub fn room(name: &str, pool: Option<&str>, players: u32, seats: u32) -> RoomStatus {
    let mut room = RoomStatus::default();
    (room.name, room.pool, room.players, room.seats) = (name.into(), pool.map(Into::into), players, seats);
    room.labels = [("map", "keep"), ("mode", "teams")].map(|(key, value)| (key.into(), value.into())).into();
    room
}

/// At the address `name`, with an empty room and the pool "goals".
pub fn server(name: &str, ping_ms: u64, change: impl FnOnce(&mut ServerReply)) -> ServerEntry {
    let (mut status, mut pool) = (ServerStatus::default(), PoolStatus::default());
    (pool.name, pool.least, pool.most) = ("goals".into(), 2, 4);
    (status.name, status.rooms, status.pools) = (name.into(), vec![room("main", None, 0, 16)], vec![pool]);
    let (ping, fingerprint) = (Duration::from_millis(ping_ms), Identity::ephemeral().unwrap().fingerprint());
    let mut answer = ServerReply { status, ping, is_our_version: true, fingerprint, port: 7777 };
    change(&mut answer);
    reported(name, QueryState::Answered(Arc::new(answer)))
}

pub fn reported(address: &str, state: QueryState) -> ServerEntry {
    ServerEntry { addresses: vec![(address.into(), AddressSource::Lan)], state, listing: None }
}

fn with_players(name: &str, ping_ms: u64, players: u32) -> ServerEntry {
    server(name, ping_ms, |it| it.status.rooms.push(room("goals-1", Some("goals"), players, 4)))
}

/// The order in which servers are tried when all refuse, and the final message.
fn tried(pool: Option<&str>, servers: &[ServerEntry]) -> (Vec<String>, String) {
    let (mut search, mut order) = (QuickMatchSearch::new(pool.map(Into::into)), Vec::new());
    loop {
        match search.step(servers, LATE) {
            SearchStep::Join { address, .. } => order.push(address),
            SearchStep::GiveUp(reason) => return (order, reason),
            SearchStep::Wait => panic!("it waits for nothing"),
        }
        search.note_refusal("every room is full");
    }
}

#[test]
fn quick_match_prefers_a_fair_ping_then_occupied_pools_then_the_lowest_ping_and_stops_at_500() {
    let servers = [
        with_players("too far", 501, 1),
        with_players("farthest", 500, 0),
        with_players("far, waiting", 200, 1),
        with_players("empty", 30, 0),
        with_players("full", 20, 4),
        with_players("playing", 90, 3),
        with_players("waiting", 199, 1),
    ];
    let (order, reason) = tried(None, &servers);
    assert_eq!(order, ["waiting", "playing", "full", "empty", "far, waiting", "farthest"]);
    assert!(reason.contains("too far is too far away: 501 ms") && reason.ends_with("and 3 more"), "{reason}");
    assert!(reason.contains("farthest could not be joined: every room is full"), "{reason}");
}

#[test]
fn quick_match_takes_a_named_room_with_people_over_an_empty_pool_only_on_a_listed_server() {
    let mut busy = server("busy", 9, |it| it.status.rooms[0].players = 3);
    let destination =
        |server: &ServerEntry, pool: Option<&str>| match QuickMatchSearch::new(pool.map(Into::into))
            .step(std::slice::from_ref(server), LATE)
        {
            SearchStep::Join { destination, .. } => destination,
            other => panic!("{other:?}"),
        };
    let goals = Destination::QuickMatch(Some("goals".into()));
    assert_eq!(destination(&busy, None), goals);
    busy.listing = Some(Default::default());
    assert_eq!(
        [destination(&busy, None), destination(&busy, Some("goals"))],
        [Destination::Room("main".into()), goals]
    );
}

#[test]
fn quick_match_says_why_a_server_does_not_fit() {
    for (unfit, why) in [
        (server("a", 9, |it| it.is_our_version = false), "a runs another version"),
        (server("a", 9, |it| it.status.pools.clear()), "a has no quick match"),
        (server("a", 9, |it| it.status.draining = true), "a is closing"),
        (server("a", 9, |it| it.status.pools[0].needs_password = true), "a needs a password"),
        (reported("a", QueryState::NoAnswer(String::new())), "a does not answer"),
        (reported("a", QueryState::Refused("you are banned".into())), "a refuses: you are banned"),
    ] {
        assert_eq!(tried(None, &[unfit]), (vec![], format!("no known server fits: {why}")));
    }
    assert!(tried(Some("duel"), &[server("a", 9, |_| ())]).1.ends_with("a has no pool \"duel\""));
    assert!(tried(None, &[]).1.starts_with("no server is known"));
}

#[test]
fn quick_match_takes_the_named_pool_or_else_the_one_where_people_wait() {
    let servers = [server("a", 9, |it| {
        it.status.pools.push(it.status.pools[0].clone());
        it.status.pools[1].name = "duel".into();
        it.status.rooms.push(room("duel-1", Some("duel"), 1, 2));
    })];
    for (asked, pool) in [(None, "duel"), (Some("goals"), "goals")] {
        let step = QuickMatchSearch::new(asked.map(Into::into)).step(&servers, LATE);
        assert_eq!(
            step,
            SearchStep::Join { address: "a".into(), destination: Destination::QuickMatch(Some(pool.into())) }
        );
    }
}

#[test]
fn quick_match_takes_an_open_pool_beside_a_locked_room_and_a_locked_pool_where_people_wait() {
    let servers = [server("a", 9, |ServerReply { status, .. }| {
        status.pools.insert(0, status.pools[0].clone());
        (status.pools[0].name, status.pools[0].needs_password) = ("club".into(), true);
        status.rooms.push(room("club-1", Some("club"), 1, 4));
        status.needs_password = true;
    })];
    let step = QuickMatchSearch::new(None).step(&servers, LATE);
    assert_eq!(
        step,
        SearchStep::Join { address: "a".into(), destination: Destination::QuickMatch(Some("goals".into())) }
    );
}

#[test]
fn a_server_that_claims_thousands_of_rooms_and_pools_is_truncated() {
    let mut status = ServerStatus::default();
    (status.rooms, status.pools) = (vec![RoomStatus::default(); 10_000], vec![PoolStatus::default(); 10_000]);
    let status = poller::truncate_lists(status);
    assert_eq!((status.rooms.len(), status.pools.len()), (400, 64));
}

#[test]
fn quick_match_gives_slow_servers_a_while_and_a_silent_one_does_not_hold_it_up() {
    let servers = [server("a", 9, |_| ()), reported("b", QueryState::Pending)];
    let waits = |servers, seconds| {
        QuickMatchSearch::new(None).step(servers, Duration::from_secs(seconds)) == SearchStep::Wait
    };
    assert_eq!([1, 2].map(|seconds| waits(&servers[..1], seconds)), [true, false]);
    assert_eq!([2, 4].map(|seconds| waits(&servers, seconds)), [true, false]);
    assert_eq!([29, 30].map(|seconds| waits(&servers[1..], seconds)), [true, false]);
}

#[test]
fn a_server_that_is_known_in_several_ways_is_listed_once() {
    let home = server("Home", 9, |_| ());
    let second =
        server("Home", 9, |it| (it.fingerprint, it.port) = (home.answer().unwrap().fingerprint, 9000));
    let impostor = server("Home", 9, |_| ());
    let sources = [
        ("home.example", AddressSource::Favourite),
        ("Gone.example", AddressSource::Favourite),
        ("::1", AddressSource::Favourite),
        ("192.0.2.1:7777", AddressSource::Lan),
        ("192.0.2.1:9000", AddressSource::Lan),
        ("192.0.2.66:7777", AddressSource::Lan),
        ("gone.example:7777", AddressSource::Recent),
        ("[::1]:7777", AddressSource::Recent),
        ("::1:7777", AddressSource::Typed),
    ];
    let servers =
        entry::merge(&sources.map(|(address, source)| (address.into(), source)), |address| match address {
            "home.example" | "192.0.2.1:7777" => home.state.clone(),
            "192.0.2.1:9000" => second.state.clone(),
            "192.0.2.66:7777" => impostor.state.clone(),
            _ => QueryState::Pending,
        });
    let listed: Vec<_> = servers.iter().map(|it| (it.address(), it.addresses.len())).collect();
    assert_eq!(listed[..3], [("home.example", 2), ("Gone.example", 2), ("::1", 2)]);
    assert_eq!(listed[3..], [("192.0.2.1:9000", 1), ("192.0.2.66:7777", 1), ("::1:7777", 1)]);
}

#[test]
fn servers_are_asked_a_few_at_a_time_again_when_due_and_are_forgotten_when_unlisted() {
    let addresses: Vec<_> = (0..100).map(|number| number.to_string()).collect();
    let (mut poller, start) =
        (StatusPoller::new(|address| QueryState::NoAnswer(address.into())), Instant::now());
    let wanted = || addresses.iter().map(String::as_str);
    poller.update(wanted(), start);
    while !poller.in_flight.is_empty() {
        assert!(poller.in_flight.len() <= MAX_QUERIES);
        std::thread::yield_now();
        poller.update(wanted(), start + REFRESH / 2);
    }
    assert!(
        wanted().all(|address| matches!(poller.state(address), QueryState::NoAnswer(it) if it == address))
    );
    poller.update(wanted().take(3), start + 2 * REFRESH);
    assert_eq!(poller.in_flight.len(), 3);
    assert!(matches!(poller.state("50"), QueryState::Pending));
}

#[test]
fn a_server_has_one_entry_however_its_address_was_stored() {
    let spellings = ["Keep.example.", "keep.example:7777", "192.0.2.1", "[::ffff:192.0.2.1]:7777"];
    let servers =
        entry::merge(&spellings.map(|it| (it.into(), AddressSource::Favourite)), |_| QueryState::Pending);
    assert_eq!(Vec::from_iter(servers.iter().map(|it| it.addresses.len())), [2, 2]);
}
