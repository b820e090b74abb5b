//! Peers that forge, flood or lie.

use super::network::NatKind::Symmetric;
use super::world::*;
use crate::path::Candidate;
use crate::wire::{self, Cookie, Datagram, Message};
use crate::*;
use core::net::SocketAddr;
use std::time::Duration;

const NOW: Duration = Duration::from_secs(60);

fn message(bytes: &[u8]) -> Message {
    let Some(Datagram::Message { message, .. }) = wire::decode(bytes) else {
        panic!("not a message: {bytes:?}")
    };
    message
}

/// What the directory sends because of `datagram`.
fn answers(
    directory: &mut Directory,
    from: SocketAddr,
    datagram: &[u8],
    now: Duration,
) -> Vec<(SocketAddr, Vec<u8>)> {
    let mut sent = Vec::new();
    directory.handle(from.into(), datagram, now, &mut |to, bytes| sent.push((to.remote, bytes.into())));
    sent
}

fn challenge(directory: &mut Directory, from: SocketAddr) -> (Cookie, [u8; 32]) {
    let sent = answers(directory, from, &Message::Heartbeat(Default::default()).encode(0), NOW);
    let Message::Challenge { cookie, key } = message(&sent[0].1) else { panic!("no challenge") };
    (cookie, key)
}

/// The answer to `request`, which gets a valid cookie.
fn ask(directory: &mut Directory, from: &str, request: impl FnOnce(Cookie) -> Message) -> Message {
    let (cookie, _) = challenge(directory, address(from));
    message(&answers(directory, address(from), &request(cookie).encode(1), NOW).pop().unwrap().1)
}

/// Registers host `number`, whose id is that number too.
pub fn register(
    directory: &mut Directory,
    from: &str,
    number: u64,
    description: HostDescription,
) -> Result<Code, Refusal> {
    let (key, (cookie, directory_key)) =
        (SecretKey::derive(&[2; 32], &number.to_string()), challenge(directory, address(from)));
    let proof = key.encrypt(&directory_key, wire::proof_nonce(cookie, number), &FINGERPRINT);
    let request = Message::Register { cookie, key: key.public(), proof, description }.encode(number);
    match message(&answers(directory, address(from), &request, NOW)[0].1) {
        Message::Refused(refusal) => Err(refusal),
        _ => Ok(key.identity(FINGERPRINT).code()),
    }
}

pub fn new_directory(change: impl FnOnce(&mut DirectoryLimits)) -> Directory {
    let mut limits = DirectoryLimits::default();
    change(&mut limits);
    Directory::new(limits, [9; 32], Duration::ZERO)
}

fn browser(from: &str) -> RelayedClient {
    RelayedClient { address: address(from), kind: ClientKind::WebSocket }
}

fn relayed(id: u64, to: &str, packet: &[u8]) -> Vec<u8> {
    let mut datagram = Vec::new();
    wire::encode_relayed(
        &mut datagram,
        id,
        RelayedClient { address: address(to), kind: ClientKind::Quic },
        packet,
    );
    datagram
}

#[test]
fn no_datagram_of_a_join_or_any_part_of_it_gets_a_stranger_more_than_it_sent_or_reaches_anyone_else() {
    let mut world = World::behind(&[Symmetric], &[Symmetric], 1).registered();
    world.connect_within(3 * SECOND).unwrap();
    let (stranger, mut answered) = (address("192.0.2.66:9"), 0);
    for sent in world.network.log.iter().map(|it| &it.bytes).chain([&vec![1, 99, 0]]) {
        for datagram in (0..=sent.len()).map(|length| &sent[..length]) {
            let mut replies = answers(world.directory.as_mut().unwrap(), stranger, datagram, world.now);
            let host = world.host.as_mut().unwrap();
            assert_eq!(
                host.handle(stranger.into(), datagram, world.now, &mut |to, bytes| replies
                    .push((to.remote, bytes.into()))),
                None
            );
            assert!(
                replies.len() <= 1
                    && replies.iter().all(|(to, bytes)| *to == stranger && bytes.len() <= datagram.len())
            );
            answered += replies.len();
        }
    }
    assert!(answered > 10 && world.counters().registrations == 1);
}

#[test]
fn the_relay_sends_a_hosts_packets_only_to_a_client_that_has_asked_for_that_host_and_only_while_it_talks() {
    let (mut directory, client) = (new_directory(|_| ()), "192.0.2.3:5000");
    let [code, _] = [1, 2]
        .map(|id| register(&mut directory, &format!("192.0.2.{id}:7777"), id, Default::default()).unwrap());
    assert_eq!(
        ask(&mut directory, client, |cookie| Message::RequestRelay { cookie, code }),
        Message::Relaying
    );
    let mut reached = |host: u64, to: &str, packet: &[u8], seconds| {
        let now = NOW + SECOND * seconds;
        directory.sweep(now);
        answers(&mut directory, address(&format!("192.0.2.{host}:7777")), &relayed(host, to, packet), now)
            .len()
    };
    assert_eq!(reached(1, client, &PACKET, 0), 1);
    assert_eq!(
        [
            reached(1, "192.0.2.3:5001", &PACKET, 0),
            reached(1, "192.0.2.4:53", &PACKET, 0),
            reached(2, client, &PACKET, 0)
        ],
        [0; 3]
    );
    assert_eq!([reached(1, client, b"\0not QUIC", 0), reached(1, client, &[0x40; 1201], 0)], [0; 2]);
    assert_eq!([reached(1, client, &PACKET, 11), reached(1, client, &PACKET, 12)], [1, 0]);
}

#[test]
fn a_cookie_is_good_only_at_its_own_address_and_for_half_a_minute() {
    let (mut directory, own) = (new_directory(|_| ()), address("192.0.2.3:5000"));
    let code = register(&mut directory, "192.0.2.1:7777", 1, Default::default()).unwrap();
    let request = Message::RequestRelay { cookie: challenge(&mut directory, own).0, code }.encode(1);
    let mut is_accepted = |from, seconds| {
        message(&answers(&mut directory, from, &request, NOW + SECOND * seconds)[0].1) == Message::Relaying
    };
    assert_eq!(
        [is_accepted(address("192.0.2.3:5001"), 0), is_accepted(own, 29), is_accepted(own, 30)],
        [false, true, false]
    );
}

#[test]
fn a_code_cannot_be_registered_without_its_key() {
    let (mut directory, from) = (new_directory(|_| ()), address("192.0.2.66:9"));
    let ((cookie, directory_key), thief) = (challenge(&mut directory, from), SecretKey::derive(&[3; 32], ""));
    let proof = thief.encrypt(&directory_key, wire::proof_nonce(cookie, 1), &FINGERPRINT);
    let request =
        Message::Register { cookie, key: host_key().public(), proof, description: Default::default() };
    assert_eq!(answers(&mut directory, from, &request.encode(1), NOW), []);
    assert_eq!(directory.counters().servers, 0);
}

#[test]
fn a_directory_cannot_name_another_host_for_a_code_or_aim_a_client_at_its_own_machine() {
    let (honest, directory) = (host_key().identity(FINGERPRINT), address(DIRECTORY_ADDRESS));
    let outcome = |host| {
        let (mut client, mut probed) =
            (Rendezvous::new(honest.code(), vec![directory], &[], 1, NOW), Vec::new());
        let addresses = [
            "127.0.0.1:53",
            "224.0.0.1:9",
            "255.255.255.255:9",
            "0.0.0.0:9",
            "[::ffff:127.0.0.1]:9",
            "192.0.2.1:9",
        ];
        let candidates =
            addresses.map(|it| Candidate { address: address(it), path: Path::PublicPort }).into();
        client.handle(directory, &Message::Found { host, candidates }.encode(1), NOW, &mut |_, _| ());
        (client.poll(NOW, &mut |to, _| probed.push(to.remote)), probed)
    };
    assert_eq!(outcome(honest).1, [directory, address("192.0.2.1:9")]);
    let impostor = HostIdentity { fingerprint: [8; 32], ..honest };
    assert_eq!(outcome(impostor), (Progress::Done(Err(RendezvousError::WrongHost)), vec![]));
}

#[test]
fn a_host_takes_no_relayed_client_without_its_id_and_none_that_claims_loopback() {
    let mut host = Registration::new(host_key(), FINGERPRINT, 1);
    host.set_directories(vec![address(DIRECTORY_ADDRESS)], &mut |_, _| ());
    let mut is_taken = |id, client| {
        host.handle(address(DIRECTORY_ADDRESS).into(), &relayed(id, client, &PACKET), NOW, &mut |_, _| ())
            .is_some()
    };
    assert_eq!(
        [
            is_taken(1, "192.0.2.3:9"),
            is_taken(2, "192.0.2.3:9"),
            is_taken(1, "127.0.0.1:9"),
            is_taken(1, "[::1]:9")
        ],
        [true, false, false, false]
    );
}

#[test]
fn a_hosts_private_addresses_go_only_to_its_neighbours_and_an_unproved_ipv4_address_to_nobody() {
    let mut directory = new_directory(|_| ());
    let addresses = ["192.168.1.5:7777", "198.51.100.9:53", "[::ffff:198.51.100.9]:53"].map(address).into();
    let description = HostDescription { addresses, ..Default::default() };
    let code = register(&mut directory, "192.0.2.1:7777", 1, description).unwrap();
    for (client, count) in [("192.0.2.1:5000", 2), ("192.0.2.2:5000", 1)] {
        let found = ask(&mut directory, client, |cookie| Message::Lookup { cookie, code, addresses: vec![] });
        assert!(matches!(found, Message::Found { candidates, .. } if candidates.len() == count));
    }
}

#[test]
fn servers_and_registrations_are_limited_for_each_address_and_in_all() {
    let mut directory = new_directory(|it| {
        (it.servers, it.servers_per_address, it.registrations_per_minute_per_address) = (3, 2, 4)
    });
    let mut refusal = |from, number| register(&mut directory, from, number, Default::default()).err();
    let one_household = [
        ("[2001:db8::1]:1", 1),
        ("[2001:db8::2]:1", 2),
        ("[2001:db8::3]:1", 3),
        ("[2001:db8::4]:1", 1),
        ("[2001:db8::1]:1", 1),
    ];
    assert_eq!(
        one_household.map(|(from, number)| refusal(from, number)),
        [None, None, Some(Refusal::AddressServers), None, Some(Refusal::RegistrationRate)]
    );
    assert_eq!([refusal("192.0.2.1:1", 4), refusal("192.0.2.2:1", 5)], [None, Some(Refusal::Servers)]);

    let mut directory = new_directory(|it| it.registrations_per_second = 1);
    let accepted = (1..=9)
        .filter(|&it| register(&mut directory, &format!("192.0.2.{it}:1"), it, Default::default()).is_ok());
    assert_eq!(accepted.count(), 5);
}

#[test]
fn look_ups_and_lists_are_limited_for_each_address_and_in_all_and_a_flood_uses_up_only_its_own() {
    let mut directory = new_directory(|it| {
        (it.lookups_per_second, it.lookups_per_second_per_address) = (5, 2);
        (it.lists_per_second, it.lists_per_second_per_address) = (3, 2);
    });
    let (code, ips) = (host_key().identity(FINGERPRINT).code(), [1, 2, 3].map(|it| [192, 0, 2, it].into()));
    let guesses = ips.map(|ip| {
        (0..999).filter(|_| directory.look_up(code, ip, NOW).err() == Some(Refusal::UnknownCode)).count()
    });
    assert_eq!(guesses, [20, 20, 10]);
    assert_eq!(ips.map(|ip| (0..999).filter(|_| directory.list(ip, NOW).is_ok()).count()), [20, 10, 0]);
    let lookup = |cookie| Message::Lookup { cookie, code, addresses: vec![] };
    assert_eq!(ask(&mut directory, "192.0.2.1:1", lookup), Message::Refused(Refusal::LookupRate));
}

#[test]
fn relayed_players_are_limited_at_each_client_address_at_each_host_address_and_in_all_until_they_go() {
    let mut directory = new_directory(|it| (it.relayed_players, it.relayed_players_per_address) = (3, 2));
    let [one, other] = [1, 2]
        .map(|id| register(&mut directory, &format!("192.0.2.{id}:1"), id, Default::default()).unwrap());
    let requests = [
        ("192.0.2.7:1", one),
        ("192.0.2.8:1", one),
        ("192.0.2.9:1", one),
        ("192.0.2.7:2", other),
        ("192.0.2.8:2", other),
    ];
    let refusals = requests.map(|(from, code)| directory.open_route(code, browser(from), None, NOW).err());
    assert_eq!(
        refusals,
        [None, None, Some(Refusal::AddressRelayedPlayers), None, Some(Refusal::RelayedPlayers)]
    );
    directory.close_route(browser("192.0.2.8:1"));
    assert_eq!(
        directory.open_route(one, browser("192.0.2.7:3"), None, NOW),
        Err(Refusal::AddressRelayedPlayers)
    );
    assert!(directory.open_route(one, browser("192.0.2.8:2"), None, NOW).is_ok());
}

#[test]
fn an_address_that_fills_a_hosts_routes_or_the_whole_relay_gives_way_to_others_until_all_have_equal_shares() {
    for (in_all, newcomers_host) in [(99, 0), (8, 1)] {
        let mut directory =
            new_directory(|it| (it.relayed_players, it.relayed_players_per_address) = (in_all, 8));
        let codes = [1, 2]
            .map(|id| register(&mut directory, &format!("192.0.2.{id}:1"), id, Default::default()).unwrap());
        let mut opened = |ip: &str, code| {
            let clients = (1..=20).map(|port| browser(&format!("{ip}:{port}")));
            clients.filter(|&it| directory.open_route(code, it, None, NOW).is_ok()).count()
        };
        assert_eq!([opened("192.0.2.66", codes[0]), opened("192.0.2.7", codes[newcomers_host])], [8, 4]);
        assert_eq!(directory.counters().relayed_players, 8);
    }
}

#[test]
fn asking_again_does_not_keep_a_route_whose_host_is_silent() {
    let mut directory = new_directory(|_| ());
    let code = register(&mut directory, "192.0.2.1:1", 1, Default::default()).unwrap();
    for seconds in [0, 11] {
        directory.open_route(code, browser("192.0.2.7:1"), None, NOW + SECOND * seconds).unwrap();
    }
    directory.sweep(NOW + SECOND * 12);
    assert_eq!(directory.counters().relayed_players, 0);
}

#[test]
fn a_client_on_loopback_is_relayed_only_to_a_host_on_loopback_and_is_otherwise_told_why_not() {
    let mut directory = new_directory(|_| ());
    let refusals = [(1, "127.0.0.1:1"), (2, "192.0.2.1:1")].map(|(id, host)| {
        let code = register(&mut directory, host, id, Default::default()).unwrap();
        directory.open_route(code, browser("127.0.0.1:9"), None, NOW).err()
    });
    assert_eq!(refusals, [None, Some(Refusal::Loopback)]);
}

#[test]
fn relayed_bytes_are_limited_for_each_player_for_each_address_and_in_all() {
    let mut directory = new_directory(|it| {
        (it.relay_kb_per_second, it.relay_kb_per_second_per_address, it.relay_kb_per_second_per_player) =
            (20, 15, 10);
    });
    let code = register(&mut directory, "192.0.2.1:1", 1, Default::default()).unwrap();
    let kilobytes = ["192.0.2.7:1", "192.0.2.7:2", "192.0.2.8:1"].map(|client| {
        ask(&mut directory, client, |cookie| Message::RequestRelay { cookie, code });
        (0..99)
            .map(|_| answers(&mut directory, address(client), &[0x40; 1000 - 48], NOW).len())
            .sum::<usize>()
    });
    assert_eq!((kilobytes, directory.counters().dropped_packets), ([20, 10, 10], 3 * 99 - 40));
}
