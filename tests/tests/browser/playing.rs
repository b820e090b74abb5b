//! A browser beside a client on QUIC.

use crate::driver::{CHROMIUM, Engine};
use crate::observer::Observer;
use crate::page::{BACKSPACE, CONTROL, ENTER, Page, WINDOW, network_total};
use crate::{NAME, person, start_server, until};
use cinderkeep_engine::Vec2;
use cinderkeep_sim::Hook;
use cinderkeep_tests::{LAN_HOST, ServerProcess, in_own_network};
use serde_json::json;
use std::time::{Duration, Instant};

fn runs_and_kills(engine: Engine, server: &ServerProcess, transport: &str, picture: &str) {
    let mut page = Page::join(engine, &server.web_url());
    let mut observer = Observer::join(server.address(), NAME);
    assert_eq!(person(server)["transport"], transport);
    let mut has_run = [false; 2];
    // By turns, since it may start at a wall.
    until("a run each way", || {
        for (has_run, (key, direction)) in has_run.iter_mut().zip([("a", -1.0), ("d", 1.0)]) {
            let start = observer.subject().map(|it| it.position.x);
            page.keys(&[("keyDown", key)]);
            observer.watch_for(0.4);
            page.keys(&[("keyUp", key)]);
            observer.watch_for(0.6);
            *has_run |= start
                .zip(observer.subject())
                .is_some_and(|(start, it)| (it.position.x - start) * direction > 0.5);
        }
        has_run == [true; 2]
    });
    assert_eq!(observer.seen.shots, 0, "shots before any click");
    observer.approach();
    let mut cursor = WINDOW / 2.0;
    until("a kill", || {
        let error = observer.aim_error();
        cursor = (cursor + error.unwrap_or_default() * 100.0).clamp(Vec2::ONE, WINDOW - 2.0);
        let is_on_target = error.is_some_and(|error| error.length() < 0.1);
        page.pointer("mouse", cursor, if is_on_target { &["pointerDown", "pointerUp"] } else { &[] });
        observer.watch_for(0.25);
        observer.seen.kills > 0
    });
    page.screenshot(picture);

    page.call("browsingContext.close", json!({}));
    until("the player to leave", || person(server).is_null());
    assert!(server.log().contains("the page was closed"), "it was only timed out");
}

#[test]
#[ignore = "needs browsers and the bundle"]
fn chromium_runs_kills_and_leaves_over_webtransport() {
    in_own_network(|| runs_and_kills(CHROMIUM, &start_server(&[]), "webtransport", "chromium"));
}

#[test]
#[ignore = "needs browsers and the bundle"]
fn chromium_runs_kills_and_leaves_over_websocket_on_a_home_network() {
    in_own_network(|| {
        let server = start_server(&["--bind", &format!("{LAN_HOST}:7777")]);
        assert_eq!(server.web_url(), format!("http://{LAN_HOST}:7777/"));
        runs_and_kills(CHROMIUM, &server, "websocket", "chromium-websocket");
    });
}

#[test]
#[ignore = "needs browsers and the bundle"]
fn firefox_runs_kills_and_leaves_over_webtransport() {
    in_own_network(|| runs_and_kills(Engine::Firefox, &start_server(&[]), "webtransport", "firefox"));
}

#[test]
#[ignore = "needs browsers and the bundle"]
fn the_right_button_holds_the_hook_in_both_browsers() {
    in_own_network(|| {
        for (engine, picture) in [(CHROMIUM, "chromium-hook"), (Engine::Firefox, "firefox-hook")] {
            let server = start_server(&["--map", "foundry"]);
            let mut page = Page::join(engine, &server.web_url());
            let mut observer = Observer::join(server.address(), NAME);
            let mut is_caught_after = |page: &mut Page, action: &str| {
                let actions = json!([{ "type": action, "button": 2 }]);
                page.call(
                    "input.performActions",
                    json!({ "actions": [{ "type": "pointer", "id": "mouse", "actions": actions }] }),
                );
                observer.watch_for(0.4);
                observer.subject().is_some_and(|it| matches!(it.hook, Hook::OnStone { .. }))
            };
            let mut corners =
                [Vec2::new(0.5, 0.01), Vec2::new(0.01, 0.3), Vec2::new(0.99, 0.3), Vec2::new(0.5, 0.99)]
                    .into_iter()
                    .cycle();
            until("a catch", || {
                page.pointer("mouse", WINDOW * corners.next().unwrap(), &[]);
                is_caught_after(&mut page, "pointerUp");
                is_caught_after(&mut page, "pointerDown")
            });
            page.screenshot(picture);
            until("the release", || !is_caught_after(&mut page, "pointerUp"));
        }
    });
}

#[test]
#[ignore = "needs browsers and the bundle"]
fn under_rollback_neither_browser_diverges_in_a_minute() {
    in_own_network(|| {
        let server = start_server(&["--netcode", "rollback", "--bots", "2", "--score-limit", "0"]);
        let mut pages = [CHROMIUM, Engine::Firefox].map(|engine| Page::join(engine, &server.web_url()));
        let (start, mut keys) = (Instant::now(), ["a", " ", "d"].into_iter().cycle());
        pages.iter_mut().for_each(|page| page.pointer("mouse", WINDOW / 3.0, &["pointerDown"]));
        until("a minute with 100 hashes compared in each", || {
            let key = keys.next().unwrap();
            pages.iter_mut().for_each(|page| page.keys(&[("keyDown", key)]));
            std::thread::sleep(Duration::from_millis(500));
            pages.iter_mut().for_each(|page| page.keys(&[("keyUp", key)]));
            let has_compared = |page: &mut Page| network_total(page.log(), "hashes_compared") >= Some(100);
            start.elapsed().as_secs() >= 60 && pages.iter_mut().all(has_compared)
        });
        assert_eq!(pages.each_mut().map(|page| network_total(page.log(), "desyncs")), [Some(0); 2]);
        assert!(!server.log().contains("diverged"));
    });
}

#[test]
#[ignore = "needs browsers and the bundle"]
fn a_new_player_gives_a_name_and_the_password_gets_a_custom_map_and_chats_with_a_paste() {
    in_own_network(|| {
        let server = start_server(&[
            "--map",
            concat!(env!("CARGO_MANIFEST_DIR"), "/maps/yard.tmx"),
            "--name",
            "<b>Keep</b>",
            "--password",
            "sesame",
        ]);
        let mut page = Page::blank(CHROMIUM);
        page.open(&server.web_url());
        assert!(page.wait_for_text("Your name").contains("<b>Keep</b>"));
        page.type_text(&format!("{NAME}\u{e004}guess"));
        page.screenshot("name");
        page.type_text(ENTER);
        page.wait_for_text("The password is wrong");
        page.type_text(&format!("sesame{ENTER}"));
        page.wait_for_log("playing on \"yard\"");

        let mut observer = Observer::join_with_password(server.address(), NAME, Some("sesame"));
        until("the player", || {
            observer.watch_for(0.1);
            observer.subject().is_some()
        });
        page.type_text(ENTER);
        page.type_text(&format!("<é>x{BACKSPACE}"));
        for key in ["a", "c"] {
            page.keys(&[("keyDown", CONTROL), ("keyDown", key), ("keyUp", key), ("keyUp", CONTROL)]);
            page.wait_frames();
        }
        page.type_text("\u{e010} ");
        page.keys(&[("keyDown", CONTROL), ("keyDown", "v"), ("keyUp", "v"), ("keyUp", CONTROL)]);
        page.wait_frames();
        page.type_text(ENTER);
        until("the chat", || {
            observer.watch_for(0.1);
            !observer.seen.said.is_empty()
        });
        assert_eq!(observer.seen.said, ["<é> <é>"]);

        page.open(&format!("{}?spectate", server.web_url()));
        page.wait_for_text("Password");
        assert_eq!(page.evaluate("document.getElementById('name').value"), NAME);
        page.type_text(&format!("sesame{ENTER}"));
        page.wait_for_log("spectating on");
    });
}

#[test]
#[ignore = "needs browsers and the bundle"]
fn on_a_phone_two_thumbs_run_and_fire_and_the_chat_takes_the_on_screen_keyboard() {
    const PHONE: Vec2 = Vec2::new(844.0, 390.0);
    const TAP: &[&str] = &["pointerDown", "pointerUp"];
    in_own_network(|| {
        let server = start_server(&[]);
        let mut page =
            Page::blank(Engine::Chromium(&["--blink-settings=primaryPointerType=2,availablePointerTypes=2"]));
        page.resize(PHONE);
        page.open(&format!("{}?name={NAME}", server.web_url()));
        page.wait_for_log("playing on");
        let mut observer = Observer::join(server.address(), NAME);
        let thumb = |id: &str, x: i32, push: i32| {
            let to = |x| json!({ "type": "pointerMove", "x": x, "y": 250 });
            let actions = [to(x), json!({ "type": "pointerDown", "button": 0 }), to(x + push)];
            json!({ "type": "pointer", "id": id, "parameters": { "pointerType": "touch" }, "actions": actions })
        };
        until("the player", || {
            observer.watch_for(0.1);
            observer.subject().is_some()
        });
        // Both ways by turns, since it may start at a wall.
        let mut pushes = [50, -50].into_iter().cycle();
        until("a run and shots", || {
            let (start, push) = (observer.subject().map(|it| it.position.x), pushes.next().unwrap());
            page.call("input.releaseActions", json!({}));
            page.call(
                "input.performActions",
                json!({ "actions": [thumb("left", 100, push), thumb("right", 600, 50)] }),
            );
            observer.watch_for(0.8);
            let run = start
                .zip(observer.subject())
                .map(|(start, it)| (it.position.x - start) * push.signum() as f32);
            observer.seen.shots > 1 && run > Some(0.5)
        });
        page.screenshot("phone");
        page.call("input.releaseActions", json!({}));

        page.pointer("touch", Vec2::new(122.0, 28.0), TAP);
        until("the keyboard", || page.evaluate("document.activeElement.id") == "text-entry");
        // As an on-screen keyboard does, with no key events, and with an autocorrection.
        for edit in ["'insertText', false, 'helo'", "'delete'", "'insertText', false, 'lo'"] {
            page.evaluate(&format!("document.execCommand({edit})"));
        }
        page.wait_frames();
        page.screenshot("phone-chat");
        page.type_text(ENTER);
        until("the chat", || {
            observer.watch_for(0.1);
            observer.seen.said == ["hello"]
        });
        page.pointer("touch", Vec2::new(44.0, 28.0), TAP);
        page.wait_frames();
        page.screenshot("phone-menu");
        page.resize(Vec2::new(PHONE.y, PHONE.x));
        page.wait_for_text("Turn the screen");
        page.screenshot("phone-upright");
    });
}
