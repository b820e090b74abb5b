//! Starts a browser on a display of its own, and sends it commands of WebDriver BiDi.

use cinderkeep_tests::{PATIENCE, has_own_network, wait_for};
use serde_json::{Value, json};
use std::fs::{self, File};
use std::net::{TcpListener, TcpStream};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use tempfile::TempDir;
use tokio_tungstenite::tungstenite::{self, Message, WebSocket};

#[derive(Clone, Copy)]
pub enum Engine {
    /// With these extra flags.
    Chromium(&'static [&'static str]),
    Firefox,
}

pub const CHROMIUM: Engine = Engine::Chromium(&[]);

pub struct Driver {
    socket: WebSocket<TcpStream>,
    last_id: u64,
    /// What the pages have written to the console.
    pub console: String,
    _processes: [ProcessGroup; 2],
    _folder: TempDir,
}

impl Driver {
    pub fn start(engine: Engine) -> Self {
        assert!(has_own_network(), "a browser runs only in a network of the test's own");
        // A new link gets its IPv6 address a moment later, and Chromium drops its requests when the addresses change.
        let settle = "PATH=$PATH:/usr/sbin:/sbin; for it in lan far; do ip link set $it addrgenmode none; ip -6 address flush $it; done";
        Command::new("sh").args(["-c", settle]).status().unwrap();
        let folder = tempfile::tempdir().unwrap();
        let (home, display_file) = (folder.path(), folder.path().join("display"));
        let xvfb = ProcessGroup::spawn(
            Command::new("Xvfb")
                .args("-displayfd 1 -noreset -nolisten tcp -nolisten unix -screen 0 1400x1000x24".split(' '))
                .stdout(File::create(&display_file).unwrap()),
        );
        let display = wait_for("Xvfb", || {
            Some(format!(":{}", fs::read_to_string(&display_file).ok()?.strip_suffix('\n')?))
        });
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let mut command =
            Command::new(if matches!(engine, Engine::Firefox) { "firefox-esr" } else { "chromedriver" });
        command
            .env_clear()
            .env("PATH", std::env::var_os("PATH").unwrap())
            .env("HOME", home)
            .env("DISPLAY", display);
        match engine {
            Engine::Chromium(_) => command.arg(format!("--port={port}")),
            Engine::Firefox => {
                // Its list of drivers refuses software OpenGL.
                fs::write(home.join("user.js"), r#"user_pref("webgl.force-enabled", true);"#).unwrap();
                command
                    .args(["--no-remote", "--remote-debugging-port", &port.to_string(), "--profile"])
                    .arg(home)
            }
        };
        let browser = ProcessGroup::spawn(command.stdout(Stdio::null()));
        let stream = wait_for("the browser", || TcpStream::connect(("127.0.0.1", port)).ok());
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        let url = match engine {
            Engine::Chromium(flags) => chromium_session(port, flags, &home.join("profile").to_string_lossy()),
            Engine::Firefox => format!("ws://127.0.0.1:{port}/session"),
        };
        let connect = || tungstenite::client(&url, TcpStream::connect(stream.peer_addr().ok()?).ok()?).ok();
        let (socket, _) = wait_for("the browser's WebSocket", connect);
        socket.get_ref().set_read_timeout(Some(PATIENCE)).unwrap();
        let mut driver =
            Self { socket, last_id: 0, console: String::new(), _processes: [browser, xvfb], _folder: folder };
        if matches!(engine, Engine::Firefox) {
            driver.call(
                "session.new",
                json!({ "capabilities": { "alwaysMatch": { "acceptInsecureCerts": true } } }),
            );
        }
        driver.call("session.subscribe", json!({ "events": ["log.entryAdded"] }));
        driver
    }

    #[track_caller]
    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.last_id += 1;
        let command = json!({ "id": self.last_id, "method": method, "params": params });
        self.socket.send(Message::text(command.to_string())).unwrap();
        loop {
            let mut reply: Value =
                serde_json::from_slice(&self.socket.read().unwrap().into_data()).unwrap_or_default();
            if reply["method"] == "log.entryAdded" {
                self.console += &format!("{}\n", reply["params"]["text"].as_str().unwrap_or_default());
            } else if reply["id"] == self.last_id {
                assert_eq!(reply["type"], "success", "{method}: {reply}");
                return reply["result"].take();
            }
        }
    }
}

impl Drop for Driver {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("the browser's console:\n{}", self.console);
        }
    }
}

/// Returns the session's WebSocket.
fn chromium_session(port: u16, flags: &[&str], profile: &str) -> String {
    // The network namespace makes this user root, as whom Chromium starts only without its sandbox.
    // It draws with Mesa, as Firefox and the desktop client do.
    let usual = ["--no-sandbox", "--use-angle=gl", "--ignore-gpu-blocklist", "--window-size=1300,950"];
    let profile = format!("--user-data-dir={profile}");
    let options = json!({
        "args": ([&usual[..], &[&profile], flags].concat()),
        // A hidden tab must be throttled as a player's is.
        "excludeSwitches": ["disable-background-timer-throttling", "disable-backgrounding-occluded-windows"],
    });
    let wanted = json!({ "webSocketUrl": true, "acceptInsecureCerts": true, "goog:chromeOptions": options });
    let body = json!({ "capabilities": { "alwaysMatch": wanted } }).to_string();
    let agent: ureq::Agent =
        ureq::Agent::config_builder().proxy(None).http_status_as_error(false).build().into();
    let reply = agent
        .post(format!("http://127.0.0.1:{port}/session"))
        .send(body)
        .unwrap()
        .body_mut()
        .read_to_string()
        .unwrap();
    let session: Value = serde_json::from_str(&reply).unwrap();
    session["value"]["capabilities"]["webSocketUrl"].as_str().expect(&reply).into()
}

/// A program and all that it starts, which end when this is dropped.
pub struct ProcessGroup(Child);

impl ProcessGroup {
    pub fn spawn(command: &mut Command) -> Self {
        Self(
            command
                .process_group(0)
                .stdin(Stdio::null())
                .stderr(Stdio::null())
                .spawn()
                .expect("it is installed"),
        )
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        let _ = Command::new("sh").args(["-c", &format!("kill -s KILL -- -{}", self.0.id())]).status();
        let _ = self.0.wait();
    }
}
