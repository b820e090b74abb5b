//! An X server of the test's own, with the real client on it.

use cinderkeep_engine::Vec2;
use cinderkeep_tests::{program, run_to_end, wait_for};
use std::fs::{self, File};
use std::process::{Child, Command, ExitStatus};
use tempfile::TempDir;

/// The client's window, which fills the screen. With no window manager, keys go where the pointer is.
pub const WINDOW: Vec2 = Vec2::new(1280.0, 720.0);

pub struct Desktop {
    // In this order, so that the client does not see its display die.
    client: Running,
    _xvfb: Running,
    display: String,
    /// Holds the client's data folder, `data`, and the screen, `Xvfb_screen0`.
    pub folder: TempDir,
}

impl Desktop {
    /// With a sound device that plays to nobody.
    pub fn start(flags: &[&str]) -> Self {
        Self::start_with_alsa(flags, "pcm.default { type null }")
    }

    /// `configuration` is all that ALSA knows, so the machine's own devices stay untouched.
    pub fn start_with_alsa(flags: &[&str], configuration: &str) -> Self {
        let mut client = program("cinderkeep");
        let folder = tempfile::tempdir().unwrap();
        let create = |name| File::create(folder.path().join(name)).unwrap();
        let mut xvfb = Command::new("Xvfb");
        // Without -noreset it restarts whenever its last client leaves, as xdotool does at once.
        xvfb.args(["-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0"]);
        xvfb.arg(format!("{}x{}x24", WINDOW.x, WINDOW.y)).stdout(create("display")).stderr(create("xvfb"));
        // Its number is free only in this network, and the socket's file could be another display's.
        if cinderkeep_tests::has_own_network() {
            xvfb.args(["-nolisten", "unix"]);
        }
        xvfb.arg("-fbdir").arg(folder.path());
        let mut xvfb = Running(xvfb.spawn().expect("Xvfb is installed"));
        let display = wait_for("Xvfb to start", || {
            assert!(xvfb.0.try_wait().unwrap().is_none(), "Xvfb ended:\n{}", read(&folder, "xvfb"));
            Some(format!(":{}", read(&folder, "display").strip_suffix('\n')?))
        });
        client.args(flags).arg("--data-dir").arg(folder.path().join("data"));
        fs::write(folder.path().join("alsa"), configuration).unwrap();
        client.env("ALSA_CONFIG_PATH", folder.path().join("alsa"));
        client.env("DISPLAY", &display).stderr(create("client"));
        Self { client: Running(client.spawn().unwrap()), _xvfb: xvfb, display, folder }
    }

    pub fn xdotool(&self, commands: &str) {
        let output =
            run_to_end(Command::new("xdotool").args(commands.split(' ')).env("DISPLAY", &self.display));
        assert!(output.status.success(), "xdotool {commands}: {}", String::from_utf8_lossy(&output.stderr));
    }

    pub fn point_at(&self, pixel: Vec2) {
        self.xdotool(&format!("mousemove {:.0} {:.0}", pixel.x, pixel.y));
    }

    /// What the client has written to standard error so far.
    pub fn log(&self) -> String {
        read(&self.folder, "client")
    }

    /// Sends the client the signal `name`, such as `INT` or `TERM`.
    pub fn signal(&self, name: &str) {
        assert!(self.client.signal(name), "the client is running");
    }

    pub fn exit_status(&mut self) -> Option<ExitStatus> {
        self.client.0.try_wait().unwrap()
    }
}

impl Drop for Desktop {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("the client's log:\n{}", self.log());
        }
    }
}

fn read(folder: &TempDir, name: &str) -> String {
    fs::read_to_string(folder.path().join(name)).unwrap_or_default()
}

struct Running(Child);

impl Running {
    /// Whether it was sent.
    fn signal(&self, name: &str) -> bool {
        let kill = format!("kill -s {name} {}", self.0.id());
        Command::new("sh").args(["-c", &kill]).status().is_ok_and(|status| status.success())
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        // Asked rather than killed, so that Xvfb removes its socket.
        if let Ok(None) = self.0.try_wait() {
            self.signal("TERM");
            let _ = self.0.wait();
        }
    }
}
