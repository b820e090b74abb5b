//! An X server of the test's own, with the real client on it.

use cinderkeep_engine::Vec2;
use cinderkeep_tests::{program, run_to_end, wait_for};
use std::fs::{self, File};
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use tempfile::TempDir;

/// The client's window, which fills the screen. With no window manager, keys go where the pointer is.
pub const WINDOW: Vec2 = Vec2::new(1280.0, 720.0);

pub struct Desktop {
    // Fields drop in this order, so that the client does not see its display die.
    client: ChildProcess,
    _xvfb: ChildProcess,
    display: String,
    /// Holds the client's data folder, `data`, and the screen, `Xvfb_screen0`.
    pub folder: TempDir,
}

/// The environment that the client starts in.
pub struct DesktopConfig<'a> {
    /// The window opens in its top left corner.
    pub screen: Vec2,
    /// ALSA's whole configuration, so that the machine's own devices stay untouched.
    pub alsa: &'a str,
    /// Programs to run on the display before the client starts, such as `setxkbmap`.
    pub before: &'a [&'a [&'a str]],
    /// What `settings.toml` holds at the start, if anything.
    pub settings: Option<&'a str>,
    /// A file or a pipe with a gamepad's events. Real pads are never read.
    pub gamepad: &'a Path,
}

/// The default has a null sound device.
impl Default for DesktopConfig<'_> {
    fn default() -> Self {
        let (alsa, gamepad) = ("pcm.default { type null }", Path::new("/dev/null"));
        Self { screen: WINDOW, alsa, before: &[], settings: None, gamepad }
    }
}

impl Desktop {
    pub fn start(flags: &[&str]) -> Self {
        Self::start_on(&DesktopConfig::default(), flags)
    }

    pub fn start_with_alsa(flags: &[&str], alsa: &str) -> Self {
        Self::start_on(&DesktopConfig { alsa, ..DesktopConfig::default() }, flags)
    }

    pub fn start_on(config: &DesktopConfig<'_>, flags: &[&str]) -> Self {
        let mut client = program("cinderkeep");
        let folder = tempfile::tempdir().unwrap();
        let create = |name| File::create(folder.path().join(name)).unwrap();
        let mut xvfb = Command::new("Xvfb");
        // Without -noreset it restarts whenever its last client leaves, as xdotool does at once.
        xvfb.args(["-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0"]);
        xvfb.arg(format!("{}x{}x24", config.screen.x, config.screen.y))
            .stdout(create("display"))
            .stderr(create("xvfb"));
        // In a private network namespace the display number may be in use outside it, so create no socket file.
        if cinderkeep_tests::has_own_network() {
            xvfb.args(["-nolisten", "unix"]);
        }
        xvfb.arg("-fbdir").arg(folder.path());
        let mut xvfb = ChildProcess(xvfb.spawn().expect("Xvfb is installed"));
        let display = wait_for("Xvfb to start", || {
            assert!(xvfb.0.try_wait().unwrap().is_none(), "Xvfb ended:\n{}", read(&folder, "xvfb"));
            Some(format!(":{}", read(&folder, "display").strip_suffix('\n')?))
        });
        config.before.iter().for_each(|words| _ = run_on(&display, words));
        if let Some(settings) = config.settings {
            fs::create_dir(folder.path().join("data")).unwrap();
            fs::write(folder.path().join("data/settings.toml"), settings).unwrap();
        }
        client.args(flags).arg("--data-dir").arg(folder.path().join("data"));
        fs::write(folder.path().join("alsa"), config.alsa).unwrap();
        client.env("ALSA_CONFIG_PATH", folder.path().join("alsa"));
        client.env("CINDERKEEP_GAMEPAD_EVENTS", config.gamepad).env("LC_ALL", "C.UTF-8");
        client.env("DISPLAY", &display).stderr(create("client"));
        Self { client: ChildProcess(client.spawn().unwrap()), _xvfb: xvfb, display, folder }
    }

    pub fn xdotool(&self, commands: &str) {
        self.run(&Vec::from_iter(["xdotool"].into_iter().chain(commands.split(' '))));
    }

    /// Runs a program on the display, and returns what it printed.
    pub fn run(&self, words: &[&str]) -> String {
        run_on(&self.display, words)
    }

    /// Starts another program on the display. It writes to the file of its name in the [`folder`](Self::folder).
    pub fn spawn(&self, words: &[&str]) -> ChildProcess {
        let output = File::create(self.folder.path().join(words[0])).unwrap();
        let mut command = Command::new(words[0]);
        command.args(&words[1..]).env("DISPLAY", &self.display).stderr(output.try_clone().unwrap());
        ChildProcess(command.stdout(output).spawn().unwrap())
    }

    /// What a program that was [spawned](Self::spawn) has written so far.
    pub fn output_of(&self, program: &str) -> String {
        read(&self.folder, program)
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

fn run_on(display: &str, words: &[&str]) -> String {
    let mut command = Command::new(words[0]);
    let output = run_to_end(command.args(&words[1..]).env("DISPLAY", display).env("LC_ALL", "C.UTF-8"));
    assert!(output.status.success(), "{words:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into()
}

fn read(folder: &TempDir, name: &str) -> String {
    fs::read_to_string(folder.path().join(name)).unwrap_or_default()
}

pub struct ChildProcess(Child);

impl ChildProcess {
    /// Returns whether the signal was sent.
    pub fn signal(&self, name: &str) -> bool {
        let kill = format!("kill -s {name} {}", self.0.id());
        Command::new("sh").args(["-c", &kill]).status().is_ok_and(|status| status.success())
    }
}

impl Drop for ChildProcess {
    fn drop(&mut self) {
        // SIGTERM instead of SIGKILL, so that Xvfb removes its socket.
        if let Ok(None) = self.0.try_wait() {
            self.signal("TERM");
            self.signal("CONT");
            let _ = self.0.wait();
        }
    }
}
