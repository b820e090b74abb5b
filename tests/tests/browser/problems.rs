//! Each failure is a sentence on the page.

use crate::driver::{CHROMIUM, Engine};
use crate::page::{ENTER, Page};
use crate::static_host::StaticHost;
use crate::{BUNDLE, NAME, start_server};
use cinderkeep_quic::{Identity, Listener, WebOptions};
use cinderkeep_session::EmptyGame;
use cinderkeep_tests::{Player, in_own_network};

#[test]
#[ignore = "needs browsers and the bundle"]
fn a_full_server_offers_spectating_and_a_stopped_one_says_why() {
    in_own_network(|| {
        let (server, mut page) = (start_server(&["--max-players", "1"]), Page::blank(CHROMIUM));
        let _seated = Player::join(server.address(), "Ada");
        page.open(&format!("{}?name={NAME}", server.web_url()));
        assert!(page.wait_for_text("The server is full").contains("Try again in a moment"));
        page.screenshot("full");
        page.click_button("Spectate");
        page.wait_for_log("spectating on");
        server.signal("INT");
        page.wait_for_text("Disconnected");
        page.click_button("Try again");
        page.wait_for_text("The server does not answer");
    });
}

#[test]
#[ignore = "needs browsers and the bundle"]
fn another_version_a_stale_page_and_a_panic_each_say_to_reload() {
    in_own_network(|| {
        let mut listener =
            Listener::bind("127.0.0.1:0".parse().unwrap(), &Identity::ephemeral().unwrap()).unwrap();
        listener.enable_web(WebOptions::new(BUNDLE)).unwrap();
        let (url, mut page) = (listener.web_url().unwrap(), Page::blank(CHROMIUM));
        let _hosted = listener.spawn(EmptyGame::server(Default::default())).unwrap();
        page.open(&format!("{url}?name={NAME}"));
        assert!(page.wait_for_text("another version").contains("reload the page"));

        let host = StaticHost::start();
        page.open(&format!("{}stale.html", host.url));
        assert!(page.wait_for_text("it has been updated").contains("Reload the page"));

        // The game expects numbers, and panics when it starts a match.
        page.preload("crypto.getRandomValues = () => ['no', 'numbers']");
        page.open(&host.url);
        page.wait_for_title();
        page.type_text(ENTER);
        let shown = page.wait_for_text("The game has crashed");
        assert!(shown.contains("Reload the page") && shown.contains("panicked at"), "{shown}");
        page.screenshot("panic");
    });
}

#[test]
#[ignore = "needs browsers and the bundle"]
fn a_browser_without_webgl_is_told_what_to_turn_on() {
    in_own_network(|| {
        let mut page = Page::blank(Engine::Chromium(&["--disable-3d-apis"]));
        page.open(&StaticHost::start().url);
        assert!(page.wait_for_text("needs WebGL").contains("hardware acceleration"));
    });
}
