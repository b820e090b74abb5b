//! What may come between a page and its server.

use crate::desktop::Desktop;
use crate::driver::{CHROMIUM, Engine, ProcessGroup};
use crate::page::{Page, network_total};
use crate::relay::Relay;
use crate::{BUNDLE, NAME, person, start_server, starter, until};
use cinderkeep_engine::LinkProfile;
use cinderkeep_host::{HostSettings, MatchSettings};
use cinderkeep_native::Host;
use cinderkeep_quic::{Identity, Listener, WebOptions};
use cinderkeep_tests::{LAN_HOST, in_own_network, wait_for};
use serde_json::json;
use std::{fs, net::TcpStream, process::Command, thread, time::Duration};

/// Waits for frames with new snapshots.
pub fn plays_on(page: &mut Page) {
    for _ in 0..2 {
        let before = network_total(page.log(), "snapshots");
        until("snapshots", || network_total(page.log(), "snapshots") > before);
    }
}

#[test]
#[ignore = "needs browsers and the bundle"]
fn a_tab_that_is_hidden_for_30_s_keeps_its_seat_and_holds_nobody_up() {
    in_own_network(|| {
        // Lockstep sends away a player whose inputs stop.
        let server = start_server(&["--netcode", "lockstep"]);
        let mut page = Page::join(CHROMIUM, &server.web_url());
        let seat = person(&server)["id"].take();
        page.driver.call("browsingContext.create", json!({ "type": "tab" }));
        until("the tab to hide", || page.evaluate("document.hidden") == true);
        thread::sleep(Duration::from_secs(30));
        assert_eq!([&person(&server)["id"], &person(&server)["state"]], [&seat, &json!("playing")]);
        page.call("browsingContext.activate", json!({}));
        until("the tab to show", || page.evaluate("document.hidden") == false);
        plays_on(&mut page);
        assert!(!page.log().contains("reconnecting") && person(&server)["id"] == seat);
    });
}

#[test]
#[ignore = "needs browsers and the bundle"]
fn a_match_outlasts_its_certificate_and_a_reconnection_takes_the_new_one() {
    in_own_network(|| {
        let (rooms, host) = Host::start(&HostSettings::single("Rotating", MatchSettings::default())).unwrap();
        let mut listener =
            Listener::bind("127.0.0.1:0".parse().unwrap(), &Identity::ephemeral().unwrap()).unwrap();
        let mut options = WebOptions::new(BUNDLE);
        options.rotation_period = Duration::from_secs(5);
        listener.enable_web(options).unwrap();
        let relay = Relay::to(listener.local_addr(), LinkProfile::default());
        let _hosted = listener.spawn_rooms(rooms).unwrap();
        let mut page = Page::join(CHROMIUM, &relay.url());
        let people = || {
            Vec::from_iter(
                host.control()
                    .people("main")
                    .unwrap()
                    .into_iter()
                    .map(|it| (it.player, it.transport, it.address)),
            )
        };
        let [(player, transport, address)] = people()[..] else { panic!("one player") };

        let hash = |index| {
            format!(
                "fetch('server.json').then((it) => it.json()).then((it) => it.certificate_hashes[{index}])"
            )
        };
        let published = [0, 1].map(|index| page.evaluate(&hash(index)));
        until("both certificates to be replaced", || {
            thread::sleep(Duration::from_millis(500));
            !published.contains(&page.evaluate(&hash(0)))
        });
        plays_on(&mut page);
        assert!(!page.log().contains("reconnecting"));

        relay.cut_udp_flows();
        until("a new connection", || people().first().is_some_and(|it| it.2 != address));
        plays_on(&mut page);
        assert!(matches!(people()[..], [now] if (now.0, now.1) == (player, transport)), "{:?}", people());
        assert_eq!(transport.unwrap().name(), "webtransport");
    });
}

#[test]
#[ignore = "needs browsers and the bundle"]
fn with_udp_blocked_from_the_start_or_in_mid_match_it_plays_over_websocket_and_says_so() {
    in_own_network(|| {
        let server = start_server(&[]);
        let relay = Relay::to(server.address(), LinkProfile::default());
        let mut page = Page::join(CHROMIUM, &relay.url());
        let before = person(&server);
        relay.block_udp(true);
        page.wait_for_text("UDP seems to be blocked");
        plays_on(&mut page);
        let after = person(&server);
        assert_eq!(
            [&before["transport"], &after["transport"], &after["id"]],
            [&json!("webtransport"), &json!("websocket"), &before["id"]]
        );

        page.open(&format!("{}?name={NAME}", relay.url()));
        page.wait_for_text("UDP seems to be blocked");
        page.wait_for_log("playing on");
        page.screenshot("no-udp");
    });
}

#[test]
#[ignore = "needs browsers and the bundle"]
fn behind_nginx_with_https_both_transports_join_from_the_players_own_address() {
    in_own_network(|| {
        let server = start_server(&["--bind", "0.0.0.0:7777", "--web-proxy", "127.0.0.1"]);
        let folder = tempfile::tempdir().unwrap();
        let made = rcgen::generate_simple_self_signed([LAN_HOST.to_string()]).unwrap();
        // The proxy's settings are those that the docs give.
        let docs = include_str!("../../../docs/browser.md");
        let location = docs.split_once("```nginx\n").unwrap().1.split_once("```").unwrap().0;
        let temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
            .map(|it| format!("{it}_temp_path .;"))
            .concat();
        let config = format!(
            "daemon off; master_process off; user root; pid pid; events {{}} http {{ access_log off; {temporary}
            server {{ listen 443 ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem; {location} }} }}"
        );
        for (name, text) in [
            ("nginx.conf", config),
            ("cert.pem", made.cert.pem()),
            ("key.pem", made.signing_key.serialize_pem()),
        ] {
            fs::write(folder.path().join(name), text).unwrap();
        }
        let _nginx = ProcessGroup::spawn(
            Command::new("/usr/sbin/nginx")
                .args(["-e", "stderr", "-c", "nginx.conf", "-p"])
                .arg(folder.path()),
        );
        wait_for("nginx", || TcpStream::connect((LAN_HOST, 443)).ok());

        let mut page = Page::blank(CHROMIUM);
        for transport in ["webtransport", "websocket"] {
            page.join_at(&format!("https://{LAN_HOST}/cinderkeep/?name={NAME}&transport={transport}"));
            until(transport, || person(&server)["transport"] == transport);
            assert!(person(&server)["address"].as_str().unwrap().starts_with(&LAN_HOST.to_string()));
        }
    });
}

#[test]
#[ignore = "needs browsers and the bundle"]
fn firefox_joins_over_the_servers_own_https_and_is_told_why_it_is_kicked() {
    in_own_network(|| {
        let server = start_server(&["--bind", &format!("{LAN_HOST}:7777")]);
        let mut page = Page::blank(Engine::Firefox);
        for transport in ["webtransport", "websocket"] {
            page.join_at(&format!("https://{LAN_HOST}:7777/?name={NAME}&transport={transport}"));
            assert_eq!(person(&server)["transport"], transport);
            assert!(server.admin(&["kick", NAME, "<i>enough</i>"]).output().unwrap().status.success());
            page.wait_for_text("<i>enough</i>");
        }
    });
}

#[test]
#[ignore = "needs browsers and the bundle"]
fn a_desktop_host_on_a_home_network_gives_a_link_that_needs_no_setting() {
    in_own_network(|| {
        let host = Desktop::start(&["--host", "--web", BUNDLE]);
        let link =
            wait_for("the link", || Some(host.log().split_once("web on ")?.1.split_once('\n')?.0.to_owned()));
        assert_eq!(link, format!("http://{LAN_HOST}:7777/"));
        let mut page = Page::join(CHROMIUM, &link);
        host.signal("INT");
        page.wait_for_text("The host ended the match");
    });
}

#[test]
#[ignore = "needs browsers and the bundle"]
fn the_tutorials_starter_joins_its_host_from_a_browser() {
    in_own_network(|| {
        let bundle = concat!(env!("CARGO_MANIFEST_DIR"), "/../target/web-starter");
        let mut listener =
            Listener::bind("127.0.0.1:0".parse().unwrap(), &Identity::ephemeral().unwrap()).unwrap();
        listener.enable_web(WebOptions::new(bundle)).expect(".ci/check-wasm has built it");
        let url = listener.web_url().unwrap();
        let rooms = cinderkeep_engine::Server::new(starter::Starter, Default::default()).unwrap().into();
        let control = cinderkeep_quic::rooms::Control::new(&rooms);
        let _hosted = listener.spawn_rooms(rooms).unwrap();
        let mut page = Page::blank(CHROMIUM);
        page.open(&format!("{url}?name={NAME}"));
        let place = || {
            let of_fighter = |server: &mut cinderkeep_engine::Server<_>| {
                Some(server.world().iter::<starter::Fighter>().next()?.1.position)
            };
            control.with_server("main", of_fighter).unwrap()
        };
        let start = wait_for("a fighter", place);
        assert_eq!(control.people("main").unwrap()[0].name, NAME);
        until("it to move", || {
            page.keys(&[("keyDown", "s"), ("keyDown", "d")]);
            place().is_some_and(|it| it.distance(start) > 1.0)
        });
        page.screenshot("starter");
    });
}
