//! Bans, by command and by editing their file.

use super::{assert_fails, join, json, options, reply};
use cinderkeep_sim::Cinderkeep;
use cinderkeep_tests::{PATIENCE, Player, ServerProcess, program, refusal, wait_for};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::{fs, net::UdpSocket, time::Duration};

#[test]
fn a_ban_drops_everyone_at_the_address_and_outlasts_a_restart_until_it_is_lifted() {
    let dir = tempfile::tempdir().unwrap();
    let start = || ServerProcess::start(&["--data-dir", dir.path().to_str().unwrap()]);
    let server = start();
    let clients = [join(&server, "main", "Ada"), Player::spectate(server.address(), "Bob")];
    let done = reply(&mut server.admin(&["ban", "Ada", "2h", "blocked", "the", "goal"]));
    assert!(done.starts_with("banned 127.0.0.1 until ") && done.contains("\"Bob\""), "{done}");
    let notices = clients.map(|mut client| client.closed_for());
    assert!(notices[0].starts_with("you are banned") && notices[0].ends_with("UTC: blocked the goal"));
    assert_eq!(notices[0], notices[1]);

    drop(server);
    let server = start();
    assert!(refusal::<Cinderkeep>(options(server.address(), "Eve")).contains(&notices[0]));
    assert_eq!(json(&server, "bans")["bans"][0]["player"], "Ada");
    assert_fails(&mut server.admin(&["unban", "127.0.0.0/8"]), 1, "it overlaps 127.0.0.1");
    assert_eq!(reply(&mut server.admin(&["unban", "ada"])), "unbanned 127.0.0.1\n");
    join(&server, "main", "Ada");
}

#[test]
fn a_ban_frees_a_seat_that_is_held_for_the_address() {
    let server = ServerProcess::start(&[]);
    let (relay, is_cut) = (UdpSocket::bind("127.0.0.1:0").unwrap(), AtomicBool::new(false));
    let (relay_address, server_address) = (relay.local_addr().unwrap(), server.address());
    relay.set_read_timeout(Some(PATIENCE)).unwrap();
    let _ada = std::thread::scope(|scope| {
        scope.spawn(|| {
            let (mut bytes, mut client) = ([0; 2_048], relay_address);
            while !is_cut.load(Relaxed)
                && let Ok((length, from)) = relay.recv_from(&mut bytes)
            {
                client = if from == server_address { client } else { from };
                let _ = relay.send_to(&bytes[..length], if from == client { server_address } else { client });
            }
        });
        let ada = Player::join(relay_address, "Ada");
        is_cut.store(true, Relaxed);
        ada
    });
    wait_for("the seat to be held", || {
        std::thread::sleep(Duration::from_millis(500));
        (json(&server, "status")["people"][0]["state"] == "away").then_some(())
    });
    assert!(reply(&mut server.admin(&["ban", "127.0.0.0/8"])).ends_with("dropped \"Ada\" (main/1)\n"));
    assert_eq!(json(&server, "status")["rooms"][0]["players"], 0);
}

#[test]
fn an_edit_of_the_bans_takes_hold_and_a_damaged_file_is_reported_and_kept() {
    let mut server = ServerProcess::start(&[]);
    let (mut ada, path) = (join(&server, "main", "Ada"), server.data_dir().join("bans.toml"));
    fs::write(&path, "version = 1\r\n[[ban]]\r\naddress = '127.0.0.0/8'\r\nreason = 'by hand'\r\n").unwrap();
    assert_eq!(ada.closed_for(), "you are banned from this server: by hand");

    fs::write(&path, "[[ban").unwrap();
    assert_fails(&mut server.admin(&["ban", "192.0.2.1"]), 1, "holds for now");
    assert_eq!(json(&server, "status")["bans"], 2);
    assert!(reply(&mut server.admin(&["status"])).contains("bans.toml is damaged"));
    assert_eq!(reply(&mut server.admin(&["stop"])), "stopping\n");
    assert!(server.wait().success());
    let mut again = program("cinderkeep-server");
    assert_fails(again.args(["--bind", "127.0.0.1:0", "--data-dir"]).arg(server.data_dir()), 1, "bans.toml");
    assert_eq!(fs::read_to_string(path).unwrap(), "[[ban");
}

#[test]
fn a_ban_past_the_limit_names_it_and_still_keeps_the_player_out() {
    let dir = tempfile::tempdir().unwrap();
    let entry = |number: u32| format!("[[ban]]\naddress = '2001:db8::{number:x}'\n");
    let full = format!("version = 1\n{}", (0..10_000).map(entry).collect::<String>());
    fs::write(dir.path().join("bans.toml"), &full).unwrap();
    let server = ServerProcess::start(&["--data-dir", dir.path().to_str().unwrap()]);
    let mut ada = join(&server, "main", "Ada");
    assert_fails(&mut server.admin(&["ban", "Ada"]), 1, "the limit is 10000");
    assert_eq!(ada.closed_for(), "you are banned from this server");
    assert!(refusal::<Cinderkeep>(options(server.address(), "Ada")).contains("you are banned"));
    assert!(fs::read_to_string(dir.path().join("bans.toml")).unwrap() == full);
}

#[test]
fn unban_finds_a_name_however_its_accents_are_encoded() {
    let server = ServerProcess::start(&[]);
    let text = "version = 1\n[[ban]]\naddress = '192.0.2.1'\nplayer = 'Zoe\u{308}'\n";
    fs::write(server.data_dir().join("bans.toml"), text).unwrap();
    assert_eq!(reply(&mut server.admin(&["unban", "zo\u{eb}"])), "unbanned 192.0.2.1\n");
}
