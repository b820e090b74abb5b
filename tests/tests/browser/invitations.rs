//! A directory's links and its list.

use crate::connecting::plays_on;
use crate::driver::{CHROMIUM, Engine};
use crate::page::{DOWN, ENTER, Page};
use crate::relay::Relay;
use crate::{BUNDLE, NAME, person, start_server, until};
use cinderkeep_engine::{LinkProfile, Vec2};
use cinderkeep_tests::{Internet, LAN_HOST, NatKind, PUBLIC_IP, ServerProcess, in_own_network, run_to_end};
use serde_json::json;
use std::{io, thread, time::Duration};
use tokio_tungstenite::tungstenite::{WebSocket, protocol::Role};

fn start_directory(address: &str) -> ServerProcess {
    ServerProcess::start(&["directory", "--bind", address, "--web", BUNDLE])
}

fn with_query(link: &str, query: &str) -> String {
    link.replace('#', &format!("?name={NAME}&log=debug&{query}#"))
}

fn shown_names(page: &mut Page) -> String {
    let names =
        "[...document.querySelectorAll('#server-rows a')].map((it) => it.firstChild.textContent).join()";
    page.evaluate(names).as_str().unwrap().into()
}

/// All that the page has said on its WebSockets, unmasked.
fn websocket_uploads(relay: &Relay) -> String {
    let mut said = String::new();
    for upload in relay.tcp_uploads() {
        let Some(upgrade) = upload.windows(14).position(|it| it == b"/play HTTP/1.1") else { continue };
        let frames = upgrade + upload[upgrade..].windows(4).position(|it| it == b"\r\n\r\n").unwrap() + 4;
        let mut socket =
            WebSocket::from_partially_read(io::empty(), upload[frames..].into(), Role::Server, None);
        while let Ok(message) = socket.read() {
            said += &String::from_utf8_lossy(&message.into_data());
        }
    }
    said
}

#[test]
#[ignore = "needs browsers, the bundle, nsenter and nft"]
fn both_browsers_join_a_host_behind_two_nats_by_either_transport_and_are_told_why_they_are_kicked() {
    in_own_network(|| {
        let (mut internet, _directory) = (Internet::default(), start_directory("[::]:7778"));
        let home = internet.add_home(&[NatKind::Symmetric, NatKind::PortPreserving], false);
        let host = ServerProcess::start_in(&home, &["--directory", &format!("https://{PUBLIC_IP}:7778")]);
        let admin = |words: &[&str]| {
            let mut command = home.program("cinderkeep-server");
            let output = run_to_end(command.args(["admin", "--data-dir"]).arg(host.data_dir()).args(words));
            assert!(output.status.success(), "{output:?}");
            String::from_utf8(output.stdout).unwrap()
        };
        for engine in [CHROMIUM, Engine::Firefox] {
            let mut page = Page::blank(engine);
            for transport in ["webtransport", "websocket"] {
                page.join_at(&with_query(&host.invite(), &format!("transport={transport}")));
                plays_on(&mut page);
                let people = admin(&["status", "--json"]);
                assert!(people.contains(PUBLIC_IP) && people.contains(transport), "{people}");
                page.screenshot("behind-nat");
                admin(&["kick", NAME, "<i>enough</i>"]);
                page.wait_for_text("<i>enough</i>");
            }
        }
    });
}

#[test]
#[ignore = "needs browsers and the bundle"]
fn a_page_keeps_its_seat_through_a_restart_of_the_directory_and_leaves_at_once_when_closed() {
    in_own_network(|| {
        let mut directory = start_directory("127.0.0.1:7778");
        let host = start_server(&["--directory", &directory.directory_url()]);
        let mut page = Page::blank(CHROMIUM);
        page.join_at(&with_query(&host.invite(), ""));
        for signal in ["TERM", "KILL"] {
            let before = person(&host);
            directory.signal(signal);
            directory.wait();
            directory = start_directory("127.0.0.1:7778");
            until("a new connection", || {
                let now = person(&host);
                now["state"] == "playing" && now["address"] != before["address"]
            });
            plays_on(&mut page);
            assert_eq!(person(&host)["id"], before["id"]);
        }
        page.call("browsingContext.close", json!({}));
        host.wait_for_log("the page was closed");
    });
}

#[test]
#[ignore = "needs browsers and the bundle"]
fn chromium_still_gets_snapshots_after_a_pause_that_brings_keep_alives() {
    in_own_network(|| {
        let directory = start_directory("127.0.0.1:0");
        let host = start_server(&["--directory", &directory.directory_url()]);
        let mut page = Page::blank(CHROMIUM);
        page.join_at(&with_query(&host.invite(), ""));
        host.signal("STOP");
        thread::sleep(Duration::from_secs(1));
        host.signal("CONT");
        plays_on(&mut page);
        assert!(!page.log().contains("reconnecting"));
    });
}

#[test]
#[ignore = "needs browsers and the bundle"]
fn a_password_that_a_server_would_be_sent_in_the_clear_reaches_a_directory_sealed() {
    in_own_network(|| {
        let directory = start_directory("127.0.0.1:0");
        let host = start_server(&["--directory", &directory.directory_url(), "--password", "sesame"]);
        let code = host.invite().replace(&directory.directory_url(), "");
        let mut page = Page::blank(CHROMIUM);
        for (server, path, is_readable) in [(&host, "#", true), (&directory, &code, false)] {
            let relay = Relay::to(server.address(), LinkProfile::default());
            page.open(&with_query(&(relay.url() + path), "transport=websocket"));
            page.wait_for_text("Password");
            page.type_text(&format!("sesame{ENTER}"));
            page.wait_for_log("playing on");
            let said = websocket_uploads(&relay);
            assert!(!said.is_empty() && said.contains("sesame") == is_readable);
        }
    });
}

#[test]
#[ignore = "needs browsers and the bundle"]
fn a_link_whose_host_is_gone_or_whose_fingerprint_is_anothers_says_so() {
    in_own_network(|| {
        let directory = start_directory("127.0.0.1:0");
        let host = start_server(&["--directory", &directory.directory_url()]);
        let (link, mut page) = (with_query(&host.invite(), ""), Page::blank(CHROMIUM));
        page.open(&format!("{}#{}", link.split_once('#').unwrap().0, "0".repeat(64)));
        page.wait_for_text("is not the host's");
        assert!(!host.log().contains("joined"));

        host.signal("TERM");
        until("the directory to have started", || {
            page.open("about:blank");
            page.open(&link);
            page.wait_for_text("The directory").contains("knows no host with this code")
        });
        page.screenshot("dead-link");
    });
}

#[test]
#[ignore = "needs browsers and the bundle"]
fn the_list_shows_names_as_text_searches_filters_and_joins_by_a_click_or_by_quick_match() {
    in_own_network(|| {
        let directory = start_directory(&format!("{LAN_HOST}:7778"));
        let url = directory.directory_url();
        let listed = |flags: &[&str]| start_server(&[&["--directory", &url, "--listed"], flags].concat());
        let locked = listed(&["--name", "Attic", "--password", "sesame"]);
        let marked = listed(&["--name", "<img src=x> & Zoë", "--mode", "teams"]);
        let hidden = start_server(&["--directory", &url, "--name", "Hidden"]);
        for host in [&locked, &marked, &hidden] {
            host.invite();
        }
        let mut page = Page::blank(CHROMIUM);
        let open_list = |page: &mut Page| {
            page.open(&format!("{url}?name={NAME}"));
            page.wait_for_title();
            page.type_text(&[DOWN, DOWN, ENTER].concat());
            until("the list", || shown_names(page) == "<img src=x> & Zoë,Attic (password)");
        };
        open_list(&mut page);
        page.screenshot("list");
        page.type_text("att");
        until("the search", || shown_names(&mut page) == "Attic (password)");
        page.evaluate("document.querySelector('[name=empty]').click()");
        page.wait_for_text("No listed server matches");
        page.click_button("Quick match");
        marked.wait_for_log("joined");

        page.resize(Vec2::new(844.0, 390.0));
        open_list(&mut page);
        page.screenshot("list-phone");
        page.evaluate(
            "[...document.querySelectorAll('#server-rows a')].find((it) => it.text.includes('Zoë')).click()",
        );
        until("another join", || marked.log().matches("joined").count() == 2);
    });
}
