//! Each limit binds the client or the address that breaks it, with a reason, and no other.

use crate::game::Walkers;
use crate::harness::*;
use cinderkeep_engine::{Bytes, Client, JoinRequest, Packet, Server};
use cinderkeep_session::{Limits, RefusalKind, Rooms, SandboxTransport, Transport, greeting};

fn one_room(password: Option<&str>, change: impl FnOnce(&mut Limits)) -> Harness {
    Harness::with(rooms(&["main"], &[], &config(32, password)), limits(change), 1)
}

#[test]
fn connections_are_limited_for_each_address_and_in_all_and_a_leaver_frees_a_place() {
    let mut it = one_room(None, |it| (it.connections, it.connections_per_address) = (3, 2));
    let [leaver, _] = [(); 2].map(|()| it.join(2, &ANY, "Ada"));
    assert_eq!(it.refusal(2, &ANY), "too many connections from your address (the limit is 2)");
    it.join(3, &ANY, "Bo");
    assert!(it.refusal(4, &ANY).starts_with("the server has too many connections"));
    assert_eq!(
        [RefusalKind::AddressConnections, RefusalKind::Connections].map(|kind| it.refused(kind)),
        [1, 1]
    );
    it.leave(leaver);
    it.join(2, &ANY, "Cy");
}

#[test]
fn wrong_passwords_lock_out_their_address_for_a_while_even_on_connections_opened_before() {
    let mut it =
        one_room(Some("ember"), |it| (it.wrong_passwords_per_minute, it.handshake_seconds) = (2, 60));
    let mut early = it.network.connect(ip(2));
    for _ in 0..3 {
        assert!(it.refusal(2, &ANY).contains("needs a password"), "this is no guess");
    }
    for _ in 0..2 {
        assert_eq!(it.try_join(2, &ANY, with_password("ash")).unwrap_err(), "the password is wrong");
    }
    say_hello::<Walkers>(&mut early, &ANY, with_password("ember"));
    for reason in
        [it.close_reason(&mut early, |_| {}), it.try_join(2, &ANY, with_password("ember")).unwrap_err()]
    {
        assert!(reason.starts_with("too many wrong passwords from your address; try again in"), "{reason}");
    }
    it.try_join(3, &ANY, with_password("ember")).unwrap();
    it.run(30.0);
    it.try_join(2, &ANY, with_password("ember")).unwrap();
}

#[test]
fn a_player_reconnects_from_an_address_that_is_locked_out() {
    let mut it = one_room(Some("ember"), |it| it.wrong_passwords_per_minute = 1);
    let ada = it.try_join(2, &ANY, with_password("ember")).unwrap();
    assert_eq!(it.try_join(2, &ANY, with_password("ash")).unwrap_err(), "the password is wrong");
    it.lose_connections_from(2);
    it.network.set_offline(ip(2), false);
    it.until(|it| (!it.clients[&ada].is_reconnecting()).then_some(()));
    it.assert_in_control(ada);
    assert!(
        it.try_join(2, &ANY, with_password("ember")).unwrap_err().starts_with("too many wrong passwords")
    );
}

#[test]
fn a_ban_reaches_those_who_connect_from_its_address_move_to_it_or_had_moved_to_it() {
    let mut it = one_room(None, |_| {});
    let [earlier, later] = [3, 4].map(|host| it.join(host, &ANY, "Ada"));
    it.network.move_address(ip(3), ip(2));
    it.run(2.0);
    assert_eq!(it.people("main")[0].address.unwrap().ip(), ip(2));

    it.server.access.set_bans(|address| (address == ip(2)).then(|| "you are banned: spam".into()));
    it.network.move_address(ip(4), ip(2));
    assert_eq!(
        [it.closed_for(earlier), it.closed_for(later), it.refusal(2, &ANY)],
        ["you are banned: spam"; 3]
    );
    assert_eq!(it.refused(RefusalKind::Banned), 3);
}

#[test]
fn an_address_cannot_download_the_attachment_without_end() {
    let server = Server::new(Walkers(Some(vec![7; 100_000].into())), config(4, None)).unwrap();
    let mut it = Harness::with(Rooms::from(server), limits(|it| it.download_mb_per_hour = 1), 1);
    for _ in 0..10 {
        let client = it.connect(2, &ANY, JoinRequest::new("Ada"));
        it.until(|it| it.client(client).download().filter(|it| it.received > 0));
        it.leave(client);
    }
    assert!(it.refusal(2, &ANY).starts_with("too many downloads from your address"));
    let kinds = [RefusalKind::Unfinished, RefusalKind::DownloadRate, RefusalKind::NotJoined];
    assert_eq!(kinds.map(|kind| it.refused(kind)), [10, 1, 0]);
    it.join(3, &ANY, "Bo");
}

#[test]
fn a_client_that_floods_stalls_or_skips_the_greeting_is_closed_and_costs_a_player_no_snapshot() {
    let hello = Client::<Walkers>::new(JoinRequest::new("Mallory")).poll_transmit().unwrap();
    let greeting = Packet::Message(greeting::encode(&ANY));
    let (joined, datagram) =
        (vec![greeting.clone(), hello.clone()], |size| Packet::Datagram(vec![0; size].into()));
    for (first, in_each_frame, reason, kind) in [
        (joined.clone(), vec![datagram(0); 20], "too many packets", RefusalKind::Flood),
        (joined.clone(), vec![datagram(1100); 6], "too many packets", RefusalKind::Flood),
        (vec![], vec![datagram(40); 40], "too many packets", RefusalKind::Flood),
        (joined, vec![], "the game sent nothing for 8 s", RefusalKind::Idle),
        (vec![greeting.clone()], vec![], "no hello came in time", RefusalKind::Handshake),
        (
            vec![greeting, Packet::Message(Bytes::new())],
            vec![],
            "could not understand",
            RefusalKind::NotJoined,
        ),
        (vec![hello], vec![], "the client's greeting", RefusalKind::NotJoined),
    ] {
        let mut it = one_room(None, |it| it.idle_seconds = 8);
        let ada = it.join(1, &ANY, "Ada");
        it.run(1.0);
        let progress =
            |it: &Harness| (it.network.now().as_secs_f64() * 60.0, it.client(ada).stats().snapshots as f64);
        let (before, mut transport) = (progress(&it), it.network.connect(ip(2)));
        first.into_iter().for_each(|packet| transport.send(packet));
        let misbehave =
            |transport: &mut SandboxTransport| in_each_frame.iter().for_each(|it| transport.send(it.clone()));
        let told = it.close_reason(&mut transport, misbehave);
        assert!(told.contains(reason) && it.refused(kind) == 1, "{reason}: {told}");

        it.run(3.0);
        let after = progress(&it);
        assert!((after.1 - before.1) / (after.0 - before.0) > 0.95, "{reason}: {before:?} to {after:?}");
        assert_eq!((&*it.occupancy(), it.server.access.connections()), ("main:1", 1));
    }
}

#[test]
fn an_address_that_asks_or_guesses_the_admin_secret_too_often_must_wait() {
    let it = one_room(None, |it| (it.queries_per_second, it.wrong_secrets_per_minute) = (1, 2));
    let (access, now) = (&it.server.access, it.network.now());
    assert_eq!((0..100).filter(|_| access.check_query(ip(1), now).is_ok()).count(), 10);
    access.check_query(ip(1), now + std::time::Duration::from_secs(1)).unwrap();

    let log_in = |is_right| access.check_admin_secret(ip(1), is_right, now).map_err(|it| it.kind);
    let (wrong, locked_out) = (Err(RefusalKind::WrongSecret), Err(RefusalKind::SecretRate));
    let attempts = [true, true, true, false, false, false, true];
    assert_eq!(attempts.map(log_in), [Ok(()), Ok(()), Ok(()), wrong, wrong, locked_out, locked_out]);
}

#[test]
fn datagrams_that_are_dropped_unread_count_as_a_flood_but_not_while_the_room_is_stuck() {
    let mut it = one_room(None, |_| {});
    let mut steady = it.network.connect(ip(1));
    say_hello::<Walkers>(&mut steady, &ANY, JoinRequest::new("Ada"));
    it.run(0.5);
    it.server.stuck_rooms.push("main".into());
    for _ in 0..6000 {
        steady.send(Packet::Datagram(Bytes::new()));
        it.step();
    }
    it.server.stuck_rooms.clear();
    it.run(1.0);
    assert_eq!(it.refused(RefusalKind::Flood), 0);

    let (mut transport, mut frames) = (it.network.connect(ip(2)), 0..);
    say_hello::<Walkers>(&mut transport, &ANY, JoinRequest::new("Mallory"));
    it.run(0.5);
    // Of each burst, so few are kept that those alone are within the limit.
    let bursts = |transport: &mut SandboxTransport| {
        let count = if frames.next().unwrap() % 125 == 0 { 6000 } else { 0 };
        (0..count).for_each(|_| transport.send(Packet::Datagram(Bytes::new())));
    };
    assert_eq!(it.close_reason(&mut transport, bursts), "too many packets were sent");
}
