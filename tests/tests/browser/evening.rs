//! The match's menus and votes by touch, and a guest's recording.

use crate::driver::{CHROMIUM, Engine};
use crate::page::Page;
use crate::{NAME, person, start_server, until};
use cinderkeep_engine::Vec2;
use cinderkeep_native::recording::open_replay;
use cinderkeep_sim::PlayerSession;
use cinderkeep_tests::{in_own_network, run_to_end};
use serde_json::json;

const MENU: Vec2 = Vec2::new(44.0, 28.0);
const MATCH: Vec2 = Vec2::new(422.0, 155.0);
const NEXT_MAP_ARROW: Vec2 = Vec2::new(442.0, 101.0);
const CALL_A_VOTE: Vec2 = Vec2::new(200.0, 329.0);
/// The last of the result's four choices.
const DEPTHS: Vec2 = Vec2::new(760.0, 195.0);

fn tap(page: &mut Page, at: Vec2) {
    page.pointer("touch", at, &["pointerDown", "pointerUp"]);
    page.wait_frames();
}

#[test]
#[ignore = "needs browsers and the bundle"]
fn on_a_phone_a_player_with_a_key_votes_for_a_map_in_the_menu_and_for_another_at_the_result() {
    in_own_network(|| {
        let server = start_server(&["--mode", "teams"]);
        let mut page =
            Page::blank(Engine::Chromium(&["--blink-settings=primaryPointerType=2,availablePointerTypes=2"]));
        let phone = json!({ "viewport": { "width": 844, "height": 390 }, "devicePixelRatio": 2 });
        page.call("browsingContext.setViewport", phone);
        page.open(&format!("{}?name={NAME}", server.web_url()));
        page.wait_for_log("playing on");
        assert_eq!(person(&server)["key"].as_str().map(str::len), Some(32));

        for place in [MENU, MATCH, NEXT_MAP_ARROW, NEXT_MAP_ARROW] {
            tap(&mut page, place);
        }
        page.screenshot("phone-match");
        tap(&mut page, CALL_A_VOTE);
        page.wait_for_log("playing on \"spire\"");

        run_to_end(&mut server.admin(&["set", "time_limit", "2"]));
        // The rotation never leads there.
        until("the chosen map", || {
            tap(&mut page, DEPTHS);
            page.log().contains("playing on \"depths\"")
        });
        page.wait_frames();
        page.screenshot("phone-minimap");
    });
}

#[test]
#[ignore = "needs browsers and the bundle"]
fn a_guests_recording_is_offered_when_the_match_ends_and_has_the_player_in_it() {
    // Keeps the first download's bytes, in place of saving them.
    const SETUP: &str = "localStorage.setItem('cinderkeep/settings.toml', 'version = 2\\nrecord = true');
        HTMLAnchorElement.prototype.click = function () { window.savedAs ??= this.download; };
        const { createObjectURL } = URL;
        URL.createObjectURL = (blob) => { window.saved ??= blob; return createObjectURL(blob); };";
    in_own_network(|| {
        let (server, mut page) = (start_server(&["--bots", "2"]), Page::blank(CHROMIUM));
        page.preload(SETUP);
        page.join_at(&format!("{}?name={NAME}", server.web_url()));
        until("three seconds of play", || person(&server)["idle_s"].as_u64() >= Some(3));
        page.wait_frames();
        run_to_end(&mut server.admin(&["next"]));
        until("the download", || page.evaluate("window.savedAs") == "keep.ckreplay");

        let bytes =
            page.evaluate("saved.arrayBuffer().then((it) => JSON.stringify([...new Uint8Array(it)]))");
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, serde_json::from_str::<Vec<u8>>(bytes.as_str().unwrap()).unwrap()).unwrap();
        let mut replay = open_replay(file.path()).unwrap();
        let sessions = replay.seek_to_final_scores().world().iter::<PlayerSession>();
        let people =
            Vec::from_iter(sessions.filter(|(_, it)| !it.is_bot).map(|(_, it)| it.nickname.to_string()));
        assert_eq!(people, [NAME]);
    });
}
