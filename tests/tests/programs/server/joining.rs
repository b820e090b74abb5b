//! Players come and go, or are told why they cannot.

use cinderkeep_engine::{Axis, Game, JoinRequest, Server, ServerConfig};
use cinderkeep_quic::{ConnectOptions, Identity, Listener, Trust};
use cinderkeep_sim::{Cinderkeep, Input, PlayerCharacter};
use cinderkeep_tests::{OtherBuild, Player, ServerProcess, own_character, refusal};
use std::net::UdpSocket;
use std::time::Duration;

fn options(address: impl ToString, name: &str) -> ConnectOptions {
    ConnectOptions::new(address.to_string(), JoinRequest::new(name), Trust::Any)
}

#[test]
fn two_players_see_each_other_come_run_and_go() {
    let server = ServerProcess::start(&[]);
    let mut ada = Player::join(server.address(), "Ada");
    let mut bo = Player::join(server.address(), "Bo");
    ada.see_players(&["Ada", "Bo"]);
    bo.see_players(&["Ada", "Bo"]);
    assert!(server.wait_for_log("\"Bo\"").contains("joined"));

    let runner = bo.play_until("Bo's id", &Input::default(), |scene| scene.local_player());
    let run = Input { run: Axis::new(1.0), ..Input::default() };
    bo.play_until("Ada to see Bo run", &run, |_| {
        ada.play_until("a frame", &Input::default(), |scene| {
            let mut characters = scene.world().iter::<PlayerCharacter>();
            Some(characters.any(|(_, it)| it.owner == runner && it.velocity.x > 1.0).then_some(()))
        })
    });

    drop(bo);
    ada.see_players(&["Ada"]);
    assert!(!server.wait_for_log("left").contains("lost"), "Bo timed out instead of saying goodbye");
}

#[test]
fn a_simulated_link_delays_a_real_connection() {
    let server = ServerProcess::start(&["--bots", "1"]);
    let mut far_off = options(server.address(), "Ada");
    far_off.link = Some("rtt=200,loss=5".parse().unwrap());
    let mut ada = Player::join_with(far_off);
    let first = ada.play_until("a frame", &Input::default(), |scene| Some(scene.tick()));
    ada.play_until("two seconds of play", &Input::default(), |scene| {
        (scene.tick() > first + 120).then_some(())
    });
    let round_trip = ada.remote().client().stats().round_trip;
    assert!(round_trip > Duration::from_millis(150), "{round_trip:?}");
}

#[test]
fn a_full_server_says_so_until_a_seat_is_free() {
    let server = ServerProcess::start(&["--max-players", "1"]);
    let ada = Player::join(server.address(), "Ada");
    let reason = refusal::<Cinderkeep>(options(server.address(), "Bo"));
    assert!(reason.contains("full"), "{reason}");
    assert!(server.wait_for_log("refused").contains("full"));

    drop(ada);
    server.wait_for_log("left");
    Player::join(server.address(), "Bo").see_players(&["Bo"]);
}

#[test]
fn only_the_right_password_gets_in_and_none_is_logged() {
    let server = ServerProcess::start(&["--password", "open sesame"]);
    let with = |password: Option<&str>| {
        let request = JoinRequest::new("Ada").with_password(password.map(String::from));
        ConnectOptions::new(server.address().to_string(), request, Trust::Any)
    };
    for wrong in [None, Some("shut sesame")] {
        let reason = refusal::<Cinderkeep>(with(wrong));
        assert!(reason.contains("password"), "{reason}");
    }
    let _ada = Player::join_with(with(Some("open sesame")));
    server.wait_for_log("joined");
    assert!(!server.log().contains("sesame"));
}

#[test]
fn another_version_or_schema_is_refused_with_the_reason() {
    let server = ServerProcess::start(&[]);
    let version = refusal::<OtherBuild<false>>(options(server.address(), "Ada"));
    assert!(version.contains(Cinderkeep::NAME), "{version}");
    let schema = refusal::<OtherBuild<true>>(options(server.address(), "Ada"));
    assert!(schema.contains("networked types differ"), "{schema}");
}

#[test]
fn a_silent_address_is_named_as_not_answering() {
    let silent = UdpSocket::bind("127.0.0.1:0").unwrap();
    let address = silent.local_addr().unwrap();
    let reason = refusal::<Cinderkeep>(options(address, "Ada"));
    assert!(reason.starts_with(&format!("no answer from {address}")), "{reason}");
}

#[test]
fn a_mistyped_address_is_explained() {
    let reason = refusal::<Cinderkeep>(options("127.0.0.1:77777", "Ada"));
    assert!(reason.contains("127.0.0.1:77777") && reason.contains("port"), "{reason}");
}

#[test]
fn a_server_is_found_by_name_and_over_ipv6() {
    let server = ServerProcess::start(&[]);
    Player::join_with(options(format!("localhost:{}", server.address().port()), "Ada"));
    // Some containers have no IPv6.
    if UdpSocket::bind("[::1]:0").is_ok() {
        let server = ServerProcess::start(&["--bind", "[::1]:0"]);
        Player::join(server.address(), "Ada");
    }
}

#[test]
fn a_host_that_leaves_tells_its_guests_and_frees_the_port() {
    let identity = Identity::ephemeral().unwrap();
    let server = Server::new(Cinderkeep::on_built_in("keep").unwrap(), ServerConfig::default()).unwrap();
    let listener = Listener::bind("127.0.0.1:0".parse().unwrap(), &identity).unwrap();
    let (address, trust) = (listener.local_addr(), Trust::Only(identity.fingerprint()));
    let hosted = listener.spawn(server).unwrap();
    let mut ada = Player::join_with(ConnectOptions::new(address.to_string(), JoinRequest::new("Ada"), trust));
    ada.play_until("firm ground", &Input::default(), |scene| own_character(scene)?.grounded.then_some(()));

    drop(hosted);
    Listener::bind(address, &identity).unwrap();
    assert_eq!(ada.closed_for(), "the host ended the match");
}
