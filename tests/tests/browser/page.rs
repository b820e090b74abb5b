//! One tab, used as a player would.

use crate::driver::{Driver, Engine};
use crate::{NAME, until};
use base64::Engine as _;
use cinderkeep_engine::Vec2;
use serde_json::{Value, json};

/// The smallest at which a pixel of the page is one of the canvas. Software rendering is slow.
pub const WINDOW: Vec2 = Vec2::new(900.0, 600.0);

/// WebDriver's names for keys that type nothing.
pub const ENTER: &str = "\u{e006}";
pub const ESCAPE: &str = "\u{e00c}";
pub const CONTROL: &str = "\u{e009}";
pub const BACKSPACE: &str = "\u{e003}";
pub const UP: &str = "\u{e013}";
pub const DOWN: &str = "\u{e015}";

pub struct Page {
    pub driver: Driver,
    pub context: Value,
}

impl Page {
    pub fn blank(engine: Engine) -> Self {
        let mut driver = Driver::start(engine);
        let context = driver.call("browsingContext.create", json!({ "type": "tab" }))["context"].take();
        let mut page = Self { driver, context };
        page.resize(WINDOW);
        page
    }

    /// Opens the server's link with a name, and waits until the match shows.
    pub fn join(engine: Engine, link: &str) -> Self {
        let mut page = Self::blank(engine);
        page.join_at(&format!("{link}?name={NAME}&log=debug"));
        page
    }

    /// A loaded machine or a lossy link can make WebTransport's handshake time out, so it then loads the page again.
    pub fn join_at(&mut self, url: &str) {
        until("a join with no fallback", || {
            self.open(url);
            self.wait_for_log("playing on");
            !self.log().contains("WebTransport failed")
        });
    }

    /// A command about this tab.
    #[track_caller]
    pub fn call(&mut self, method: &str, mut params: Value) -> Value {
        params["context"] = self.context.clone();
        self.driver.call(method, params)
    }

    pub fn resize(&mut self, size: Vec2) {
        self.call(
            "browsingContext.setViewport",
            json!({ "viewport": { "width": size.x as u32, "height": size.y as u32 } }),
        );
    }

    /// It also clears the log.
    pub fn open(&mut self, url: &str) {
        self.log();
        self.driver.console.clear();
        self.call("browsingContext.navigate", json!({ "url": url, "wait": "interactive" }));
    }

    /// Runs `script` before the scripts of every later page.
    pub fn preload(&mut self, script: &str) {
        self.driver.call(
            "script.addPreloadScript",
            json!({ "functionDeclaration": format!("() => {{ {script} }}") }),
        );
    }

    #[track_caller]
    pub fn evaluate(&mut self, expression: &str) -> Value {
        let command =
            json!({ "expression": expression, "target": { "context": self.context }, "awaitPromise": true });
        let mut outcome = self.driver.call("script.evaluate", command);
        assert_eq!(outcome["type"], "success", "{outcome}");
        outcome["result"]["value"].take()
    }

    pub fn log(&mut self) -> &str {
        // Any reply comes after the lines that were written before it.
        self.evaluate("0");
        &self.driver.console
    }

    #[track_caller]
    pub fn wait_for_log(&mut self, text: &str) {
        until(text, || self.log().contains(text));
    }

    /// Waits until the page shows `text`, and returns all that it shows.
    #[track_caller]
    pub fn wait_for_text(&mut self, text: &str) -> String {
        let mut shown = String::new();
        until(text, || {
            shown = self.evaluate("document.body.innerText").as_str().unwrap_or_default().into();
            shown.contains(text)
        });
        shown
    }

    pub fn wait_for_title(&mut self) {
        until("the game to load", || self.evaluate("document.getElementById('cover')?.hidden") == true);
        self.wait_frames();
    }

    /// Lets the game take in what has been done so far, and show its effect.
    pub fn wait_frames(&mut self) {
        self.evaluate(
            "(async () => { for (const _ of [1, 2, 3, 4]) await new Promise(requestAnimationFrame); })()",
        );
    }

    /// Each of `actions` is `keyDown` or `keyUp`, and a key.
    pub fn keys(&mut self, actions: &[(&str, &str)]) {
        let actions: Vec<_> =
            actions.iter().map(|(kind, key)| json!({ "type": kind, "value": key })).collect();
        self.call(
            "input.performActions",
            json!({ "actions": [{ "type": "key", "id": "keys", "actions": actions }] }),
        );
    }

    /// Presses each letter's key in turn.
    pub fn type_text(&mut self, text: &str) {
        let keys = text.split_inclusive(|_| true);
        self.keys(&Vec::from_iter(keys.flat_map(|key| [("keyDown", key), ("keyUp", key)])));
        self.wait_frames();
    }

    /// `kind` is `mouse` or `touch`.
    pub fn pointer(&mut self, kind: &str, at: Vec2, then: &[&str]) {
        let moved = json!({ "type": "pointerMove", "x": at.x as u32, "y": at.y as u32 });
        let actions: Vec<_> =
            [moved].into_iter().chain(then.iter().map(|it| json!({ "type": it, "button": 0 }))).collect();
        let source = json!({ "type": "pointer", "id": kind, "parameters": { "pointerType": kind }, "actions": actions });
        self.call("input.performActions", json!({ "actions": [source] }));
    }

    pub fn click_button(&mut self, label: &str) {
        self.evaluate(&format!("[...document.querySelectorAll('button')].find((it) => it.innerText == {label:?} && it.offsetParent).click()"));
    }

    /// Saves a picture in `target/tmp/browser`, to be looked at.
    pub fn screenshot(&mut self, name: &str) -> image::RgbaImage {
        let encoded = self.call("browsingContext.captureScreenshot", json!({}))["data"].take();
        let png = base64::prelude::BASE64_STANDARD.decode(encoded.as_str().unwrap()).unwrap();
        let folder = concat!(env!("CARGO_TARGET_TMPDIR"), "/browser");
        std::fs::create_dir_all(folder)
            .and_then(|()| std::fs::write(format!("{folder}/{name}.png"), &png))
            .unwrap();
        image::load_from_memory(&png).unwrap().into_rgba8()
    }
}

/// A total from the last `network` line of a client's debug log.
pub fn network_total(log: &str, name: &str) -> Option<u64> {
    let line = log.lines().rfind(|it| it.contains("starved_frames="))?;
    line.split(' ').find_map(|it| it.strip_prefix(name)?.strip_prefix('=')?.parse().ok())
}
