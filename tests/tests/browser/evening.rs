//! The match's menus and votes, by touch.

use crate::driver::Engine;
use crate::page::Page;
use crate::{NAME, person, start_server, until};
use cinderkeep_engine::Vec2;
use cinderkeep_tests::{in_own_network, run_to_end};
use serde_json::json;

const MENU: Vec2 = Vec2::new(44.0, 28.0);
const MATCH: Vec2 = Vec2::new(422.0, 155.0);
const NEXT_MAP_ARROW: Vec2 = Vec2::new(442.0, 111.0);
const CALL_A_VOTE: Vec2 = Vec2::new(200.0, 319.0);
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

        for place in [MENU, MATCH, NEXT_MAP_ARROW] {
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
