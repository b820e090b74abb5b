//! A server stops, and the same one or another takes its address.

use cinderkeep_engine::{Axis, JoinRequest};
use cinderkeep_quic::{ConnectOptions, Identity, Trust};
use cinderkeep_sim::{Cinderkeep, Input, PlayerCharacter};
use cinderkeep_tests::{Player, ServerProcess, own_character, refusal};
use std::{fs, path::Path};

fn start(bind: &str, data_dir: &Path) -> ServerProcess {
    ServerProcess::start(&["--bind", bind, "--data-dir", data_dir.to_str().unwrap()])
}

fn remembering(address: &str, name: &str, data_dir: &Path) -> ConnectOptions {
    ConnectOptions::new(address, JoinRequest::new(name), Trust::Remember(data_dir.into()))
}

fn fingerprint(data_dir: &Path) -> String {
    Identity::load_or_create(data_dir).unwrap().fingerprint().to_string()
}

#[test]
fn a_restarted_server_keeps_its_certificate_and_is_rejoined_without_ghosts() {
    let [server_dir, client_dir] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let first = start("127.0.0.1:0", server_dir.path());
    let (address, made) = (first.address().to_string(), fingerprint(server_dir.path()));
    assert!(first.log().contains(&made));
    let mut ada = Player::join_with(remembering(&address, "Ada", client_dir.path()));
    let _bo = Player::join(first.address(), "Bo");
    ada.see_players(&["Ada", "Bo"]);
    assert!(fs::read_to_string(client_dir.path().join("known-servers.toml")).unwrap().contains(&made));

    drop(first);
    let second = start(&address, server_dir.path());
    assert!(second.log().contains(&made));
    ada = Player::join_with(remembering(&address, "Ada", client_dir.path()));
    ada.see_players(&["Ada"]);
    let run = Input { run: Axis::new(1.0), ..Input::default() };
    let characters = ada.play_until("Ada to run", &run, |scene| {
        (own_character(scene)?.velocity.x > 1.0).then(|| scene.world().iter::<PlayerCharacter>().count())
    });
    assert_eq!(characters, 1);
}

#[test]
fn a_changed_certificate_is_refused_before_the_hello_until_its_line_is_deleted() {
    let [old_dir, new_dir, client_dir] = [(); 3].map(|()| tempfile::tempdir().unwrap());
    let old = start("127.0.0.1:0", old_dir.path());
    let address = old.address().to_string();
    Player::join_with(remembering(&address, "Ada", client_dir.path()));
    let file = client_dir.path().join("known-servers.toml");
    let known = fs::read_to_string(&file).unwrap();

    drop(old);
    let new = start(&address, new_dir.path());
    let reason = refusal::<Cinderkeep>(remembering(&address, "Ada", client_dir.path()));
    for part in [&fingerprint(old_dir.path()), &fingerprint(new_dir.path()), "delete", file.to_str().unwrap()]
    {
        assert!(reason.contains(part), "{part} is not in: {reason}");
    }
    assert_eq!(fs::read_to_string(&file).unwrap(), known);

    let others: String = known.split_inclusive('\n').filter(|line| !line.contains(&address)).collect();
    fs::write(&file, others).unwrap();
    let _bo = Player::join_with(remembering(&address, "Bo", client_dir.path()));
    new.wait_for_log("\"Bo\"");
    assert!(!new.log().contains("\"Ada\""), "the hello reached a server that was not trusted");
}

#[test]
fn a_player_whose_server_was_killed_and_restarted_joins_it_afresh_by_itself() {
    let folder = tempfile::tempdir().unwrap();
    let first = start("127.0.0.1:0", folder.path());
    let address = first.address();
    let (_bo, mut ada) = (Player::join(address, "Bo"), Player::join(address, "Ada"));
    drop(first);
    let _second = start(&address.to_string(), folder.path());
    ada.idle_until("a new welcome", |client| client.stats().places_lost == 1);
    ada.see_players(&["Ada"]);
    ada.play_until("a character", &Input::default(), |scene| own_character(scene).map(drop));
}

#[test]
fn a_reconnecting_player_says_nothing_to_another_server_at_the_same_address() {
    let [old_dir, new_dir] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let old = start("127.0.0.1:0", old_dir.path());
    let (address, mut ada) = (old.address().to_string(), Player::join(old.address(), "Ada"));
    drop(old);
    let new = start(&address, new_dir.path());
    let reason = ada.closed_for();
    assert!(
        reason.starts_with("could not reconnect") && reason.contains("not the expected server"),
        "{reason}"
    );
    assert!(!new.log().contains("\"Ada\""));
}
