//! The bundle on a host that knows nothing of the game.

use crate::BUNDLE;
use crate::driver::CHROMIUM;
use crate::page::{DOWN, ENTER, ESCAPE, Page, UP};
use crate::until;
use cinderkeep_tests::in_own_network;
use serde_json::json;
use std::io::{self, BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::{fs, path::Path, thread};

const PATH: &str = "/some/games/keep/";
const REPLAY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../game/native/tests/fixtures/format-1.ckreplay");

/// It serves until the test's process ends. `stale.html` is the page of a bundle that has since been replaced.
pub struct StaticHost {
    pub url: String,
}

impl StaticHost {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}{PATH}", listener.local_addr().unwrap());
        // Not tiny_http, whose pool of threads can leave one of several new connections unserved.
        thread::spawn(move || {
            listener.incoming().flatten().for_each(|it| _ = thread::spawn(move || answer(&it)))
        });
        Self { url }
    }
}

fn answer(mut stream: &TcpStream) -> io::Result<()> {
    let head: Vec<_> =
        BufReader::new(stream).lines().map_while(Result::ok).take_while(|it| !it.is_empty()).collect();
    match head.first().and_then(|line| read(line.split([' ', '?']).nth(1)?.strip_prefix(PATH)?)) {
        Some((kind, bytes)) => {
            write!(stream, "HTTP/1.0 200 OK\r\nContent-Type: {kind}\r\n\r\n").and(stream.write_all(&bytes))
        }
        None => stream.write_all(b"HTTP/1.0 404 Not Found\r\n\r\n"),
    }
}

fn read(name: &str) -> Option<(&'static str, Vec<u8>)> {
    let index = || fs::read_to_string(Path::new(BUNDLE).join("index.html")).ok();
    let bytes = match name {
        "" => index()?.into(),
        "stale.html" => index()?.replace("v-", "v-0").into(),
        name => fs::read(Path::new(BUNDLE).join(name)).ok()?,
    };
    let kind = match name.rsplit('.').next() {
        Some("" | "html") => "text/html",
        Some("js") => "text/javascript",
        Some("css") => "text/css",
        _ => "application/octet-stream",
    };
    Some((kind, bytes))
}

#[test]
#[ignore = "needs browsers and the bundle"]
fn the_bundle_is_at_most_4_mb_compressed() {
    fn compressed_bytes(path: &Path) -> u64 {
        match fs::read_dir(path) {
            Ok(entries) => entries.map(|it| compressed_bytes(&it.unwrap().path())).sum(),
            Err(_) if Path::new(&format!("{}.gz", path.display())).exists() => 0,
            Err(_) => path.metadata().unwrap().len(),
        }
    }
    let bytes = compressed_bytes(BUNDLE.as_ref());
    assert!(bytes <= 4_000_000, "{bytes} bytes");
}

#[test]
#[ignore = "needs browsers and the bundle"]
fn whoever_can_read_the_bundles_folder_can_read_the_folders_in_it() {
    let permissions = |path: &Path| path.metadata().unwrap().permissions();
    let entries = fs::read_dir(BUNDLE).unwrap().map(|it| it.unwrap().path());
    let folders = Vec::from_iter(entries.filter(|it| it.is_dir()).map(|it| permissions(&it)));
    assert_eq!(folders, [permissions(BUNDLE.as_ref())]);
}

#[test]
#[ignore = "needs browsers and the bundle"]
fn under_any_path_it_plays_bots_with_sound_keeps_settings_and_opens_a_replay() {
    const SPY_ON_SOUND: &str = "const { start } = AudioBufferSourceNode.prototype;
        AudioBufferSourceNode.prototype.start = function (at) {
            window.loudest = Math.max(window.loudest ?? 0, ...this.buffer.getChannelData(0));
            start.call(this, at);
        };";
    in_own_network(|| {
        let (host, mut page) = (StaticHost::start(), Page::blank(CHROMIUM));
        page.preload(SPY_ON_SOUND);
        page.open(&host.url);
        page.wait_for_title();
        page.screenshot("title");
        assert!(page.evaluate("window.loudest").is_null(), "sound before any key");

        // Play, then up to Mode, which Enter changes.
        page.type_text(&format!("{DOWN}{ENTER}"));
        for key in [UP; 6].into_iter().chain([ENTER, ENTER]) {
            page.type_text(key);
        }
        page.screenshot("play");
        page.open(&host.url);
        page.wait_for_title();
        page.type_text(ENTER);
        page.wait_for_log("playing on \"court\"");
        until("sound", || page.evaluate("window.loudest").as_f64() > Some(0.01));
        page.type_text("\u{e033}");
        page.screenshot("solo");

        // Settings in the pause menu, and up past its two buttons and Record to Full screen.
        for key in [ESCAPE, DOWN, DOWN, DOWN, ENTER, UP, UP, UP, UP, ENTER] {
            page.type_text(key);
        }
        until("full screen", || page.evaluate("document.fullscreenElement != null") == true);
        page.screenshot("settings");
        page.evaluate("document.exitFullscreen()");
        let saved = "localStorage.getItem('cinderkeep/settings.toml').includes('full_screen = false')";
        until("the setting to follow", || page.evaluate(saved) == true);

        page.open(&host.url);
        page.wait_for_title();
        page.evaluate("document.getElementById('replay-file').click = () => (window.isPicking = true)");
        page.type_text(&format!("{DOWN}{DOWN}{DOWN}{ENTER}"));
        until("the file picker", || page.evaluate("window.isPicking") == true);
        let picker = page.call(
            "browsingContext.locateNodes",
            json!({ "locator": { "type": "css", "value": "#replay-file" } }),
        );
        let choose = |file: &Path| json!({ "element": { "sharedId": picker["nodes"][0]["sharedId"] }, "files": [file.canonicalize().unwrap()] });
        page.call("input.setFiles", choose(&Path::new(BUNDLE).join("index.html")));
        page.wait_for_text("It is not a replay");
        page.call("input.setFiles", choose(REPLAY.as_ref()));
        page.wait_for_log("replaying");
        page.wait_frames();
        page.screenshot("replay");
    });
}

#[test]
#[ignore = "needs browsers and the bundle"]
fn a_gamepad_starts_a_match_from_the_title() {
    in_own_network(|| {
        let mut page = Page::blank(CHROMIUM);
        page.preload(
            "window.pad = { index: 0, mapping: 'standard', id: 'Pad (Vendor: 054c Product: 09cc)', axes: [0, 0, 0, 0], buttons: [{ pressed: false }] };
            navigator.getGamepads = () => [pad, null];",
        );
        page.open(&StaticHost::start().url);
        page.wait_for_title();
        page.evaluate("pad.buttons[0].pressed = true");
        page.wait_for_log("playing on");
        page.screenshot("gamepad");
    });
}
