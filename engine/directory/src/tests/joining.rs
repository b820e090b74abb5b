use super::network::NatKind::{self, PortPreserving, Symmetric};
use super::world::*;
use crate::{DirectoryLimits, Path, Refusal, RegistrationState, RendezvousError};

const DIRECT_AND_RELAYED: [(NatKind, Path); 2] =
    [(PortPreserving, Path::HolePunched), (Symmetric, Path::Relay)];

fn both_behind(kind: NatKind, seed: u64) -> World {
    World::behind(&[kind], &[kind], seed)
}

/// Registers and joins at once, has `disturb` strike after each number of steps in turn, and expects the usual path.
fn recovers_at_every_step(seconds: u32, disturb: impl Fn(&mut World)) {
    for (kind, path) in DIRECT_AND_RELAYED {
        for steps in (0..400).step_by(4) {
            let mut world = both_behind(kind, steps.into());
            // The host is registered after about 250 ms, and the client is done by 2 s.
            world.run_for(STEP * steps.min(70));
            if steps > 70 {
                world.start_client();
                world.run_for(STEP * (steps - 70));
            }
            disturb(&mut world);
            world.run_until(11 * SECOND, |it| it.client.is_none());
            assert!(
                world.has_echo_within(3 * SECOND) || world.connect_within(seconds * SECOND).is_some(),
                "{kind:?} at {steps}"
            );
            assert_eq!(world.connect_within(10 * SECOND), Some(path), "{kind:?} at {steps}");
        }
    }
}

#[test]
fn each_pair_of_nats_gets_its_best_path_with_two_round_trips_of_3_s_to_spare() {
    for (host, client, path) in [
        (&[][..], &[Symmetric][..], Path::PublicPort),
        (&[PortPreserving], &[PortPreserving], Path::HolePunched),
        (&[PortPreserving, PortPreserving], &[PortPreserving], Path::HolePunched),
        (&[Symmetric], &[], Path::HolePunched),
        (&[Symmetric], &[PortPreserving], Path::Relay),
        (&[PortPreserving], &[Symmetric], Path::Relay),
        (&[PortPreserving, Symmetric], &[PortPreserving, Symmetric], Path::Relay),
    ] {
        for seed in 0..20 {
            let mut world = World::behind(host, client, seed).registered();
            let (began, found) = (world.now, world.find().unwrap());
            assert_eq!((found.path, found.fingerprint), (path, FINGERPRINT), "{host:?} {client:?}");
            assert!(
                world.has_echo_within(SECOND)
                    && world.has_echo_within(SECOND)
                    && world.now - began < 3 * SECOND
            );
        }
    }
}

#[test]
fn the_local_network_comes_before_ipv6_and_ipv6_before_a_punched_hole() {
    for (client_home, path) in [(0, Path::LocalNetwork), (1, Path::Ipv6)] {
        for seed in 0..20 {
            let world = World::on(seed, |network| {
                let homes = ["198.51.100.1", "198.51.100.2"].map(|ip| network.add_nat(PortPreserving, ip));
                network.add_machine(&["192.168.1.5:7777", "[2001:db8:1::5]:7777"], &homes[..1]);
                network.add_machine(&["192.168.1.6:5000", "[2001:db8:2::6]:5000"], &[homes[client_home]]);
            });
            assert_eq!(world.registered().connect_within(3 * SECOND), Some(path), "seed {seed}");
        }
    }
}

#[test]
fn a_port_that_is_mapped_or_forwarded_by_hand_spares_symmetric_nats_the_relay() {
    for (port, mapped_port) in [(7778, Some(7778)), (7777, None)] {
        let mut world = both_behind(Symmetric, 1);
        world.network.nats[0].forwarded = Some((port, address("192.168.1.5:7777")));
        world.description.mapped_port = mapped_port;
        world.start_host();
        let mut world = world.registered();
        assert_eq!(world.find().map(|it| (it.path, it.address.port())), Ok((Path::PublicPort, port)));
    }
}

#[test]
fn a_host_hears_a_relayed_client_under_its_real_address() {
    let mut world = both_behind(Symmetric, 1).registered();
    assert_eq!(world.connect_within(3 * SECOND), Some(Path::Relay));
    assert_eq!(
        world.relayed.unwrap().address,
        world.network.log.iter().rfind(|it| it.machine == CLIENT).unwrap().from
    );
}

#[test]
fn losing_any_one_datagram_changes_no_path() {
    for (kind, path) in DIRECT_AND_RELAYED {
        for lost in 0..50 {
            let mut world = both_behind(kind, 1);
            world.network.lose = Some(lost);
            let mut world = world.registered();
            assert_eq!(world.find().map(|it| it.path), Ok(path), "datagram {lost}");
        }
    }
}

#[test]
fn with_a_fifth_of_all_datagrams_lost_the_first_attempt_still_joins() {
    for (kind, _) in DIRECT_AND_RELAYED {
        for seed in 0..100 {
            let mut world = both_behind(kind, seed);
            world.network.loss = 0.2;
            let mut world = world.registered();
            assert!(world.find().is_ok() && world.has_echo_within(2 * SECOND), "seed {seed}");
        }
    }
}

#[test]
fn the_directory_may_restart_at_any_step() {
    recovers_at_every_step(10, |world| world.start_directory(DirectoryLimits::default()));
}

#[test]
fn the_host_may_restart_at_any_step() {
    recovers_at_every_step(10, World::start_host);
}

#[test]
fn either_nat_may_rebind_at_any_step() {
    recovers_at_every_step(15, |world| world.network.nats[0].rebind());
    recovers_at_every_step(10, |world| world.network.nats[1].rebind());
}

#[test]
fn a_client_that_comes_just_after_a_restart_of_the_directory_waits_for_the_host() {
    let mut world = both_behind(PortPreserving, 1).registered();
    world.start_directory(DirectoryLimits::default());
    assert_eq!(world.find().map(|it| it.path), Ok(Path::HolePunched));
}

#[test]
fn without_the_directory_a_direct_path_goes_on_and_a_public_host_is_found_again() {
    for (host, is_found_again) in [(&[PortPreserving][..], false), (&[], true)] {
        let mut world = World::behind(host, &[PortPreserving], 1).registered();
        world.find().unwrap();
        world.directory = None;
        world.run_for(20 * SECOND);
        assert_eq!(world.host.as_ref().unwrap().state(), RegistrationState::Unreachable);
        assert!(world.has_echo_within(SECOND));
        assert_eq!(world.find().err(), (!is_found_again).then_some(RendezvousError::NoAnswer));
    }
}

#[test]
fn a_host_stays_for_as_long_as_it_runs_and_is_gone_within_a_minute_of_dying_or_at_once_if_it_says_so() {
    let mut world = both_behind(PortPreserving, 1).registered();
    world.network.loss = 0.1;
    assert!(!world.run_until(1300 * SECOND, |it| it.counters().servers == 0));
    assert!(world.counters().registrations >= 3, "it proves its address every ten minutes");
    (world.host, world.network.loss) = (None, 0.0);
    assert!(world.run_until(60 * SECOND, |it| it.counters().servers == 0));
    assert_eq!(world.find(), Err(RendezvousError::Refused(Refusal::UnknownCode)));

    world.start_host();
    let mut world = world.registered();
    world
        .host
        .take()
        .unwrap()
        .unregister(&mut |to, bytes| world.network.send(HOST, to.remote, bytes, world.now));
    assert!(world.run_until(SECOND / 10, |it| it.counters().servers == 0));
}

#[test]
fn a_host_with_a_dead_first_address_for_its_directory_registers_by_the_second() {
    let mut world = both_behind(PortPreserving, 1);
    let addresses = vec![address("203.0.113.9:7778"), address(DIRECTORY_ADDRESS)];
    world.host.as_mut().unwrap().set_directories(addresses, &mut |_, _| ());
    assert_eq!(world.registered().connect_within(3 * SECOND), Some(Path::HolePunched));
}

#[test]
fn after_an_outage_of_any_length_a_host_with_ipv6_is_still_punched_to_by_a_client_without_it() {
    for seconds in 1..30 {
        let mut world = both_behind(PortPreserving, seconds.into());
        let directories = [DIRECTORY_ADDRESS, "[2001:db8::1]:7778"].map(address);
        world.network.machines[DIRECTORY].addresses = directories.into();
        world.network.machines[HOST].addresses.push(address("[2001:db8:1::5]:7777"));
        world.host.as_mut().unwrap().set_directories(directories.into(), &mut |_, _| ());
        world.directory = None;
        world.run_for(seconds * SECOND);
        world.start_directory(DirectoryLimits::default());
        world.run_for(15 * SECOND);
        assert_eq!(world.connect_within(3 * SECOND), Some(Path::HolePunched), "{seconds} s");
    }
}
