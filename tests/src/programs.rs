//! Builds a program of the workspace on first use.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex, OnceLock};
use std::{env, fs};

/// A command that runs the workspace's binary `name`, which has lag compensation if this crate has.
///
/// Cargo builds other packages' binaries for no test, so the first call in a process builds it.
/// Outside [`in_own_network`](crate::in_own_network) the program is kept from multicast.
///
/// # Panics
/// If the package does not build.
pub fn program(name: &str) -> Command {
    static BUILT: Mutex<BTreeMap<String, Arc<OnceLock<PathBuf>>>> = Mutex::new(BTreeMap::new());
    #[cfg(unix)]
    undo_nohup();
    // A test whose program is built must not wait while another's is building.
    let path = BUILT.lock().expect("nothing panics under it").entry(name.into()).or_default().clone();
    let mut command = Command::new(path.get_or_init(|| build(name)));
    command.stdin(Stdio::null());
    crate::network::confine(&mut command);
    command
}

/// Children inherit a signal that is ignored, but not one that is caught.
#[cfg(unix)]
fn undo_nohup() {
    use tokio::signal::unix::{SignalKind, signal};
    static UNDONE: std::sync::Once = std::sync::Once::new();
    UNDONE.call_once(|| {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().expect("a runtime");
        let inside = runtime.enter();
        drop(signal(SignalKind::hangup()).expect("SIGHUP can be caught"));
        // A test may be inside a runtime, where dropping another is refused.
        drop(inside);
        runtime.shutdown_background();
    });
}

fn build(name: &str) -> PathBuf {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(env!("CARGO_MANIFEST_DIR"));
    // One package alone would get other features, and so build many dependencies again.
    cargo.args(["build", "--message-format=json-render-diagnostics", "--workspace", "--bin", name]);
    if cfg!(feature = "lag-compensation") {
        cargo.arg("--features=lag-compensation");
    }
    // Cargo describes this package to its tests. Build scripts that watch those variables, as
    // ring's does, would take them for a change and build again.
    for (variable, _) in env::vars_os() {
        if variable
            .to_str()
            .is_some_and(|it| it.starts_with("CARGO_PKG_") || it.starts_with("CARGO_MANIFEST_"))
        {
            cargo.env_remove(variable);
        }
    }
    let output = cargo.output().expect("cargo runs");
    assert!(output.status.success(), "{name} does not build:\n{}", String::from_utf8_lossy(&output.stderr));
    let built = String::from_utf8_lossy(&output.stdout)
        .lines()
        .filter_map(|line| serde_json::from_str::<serde_json::Value>(line).ok())
        .find_map(|message| message["executable"].as_str().map(PathBuf::from))
        .expect("cargo names the binary");
    set_aside(&built)
}

/// Builds with and without the feature land on one path, so each gets a folder of its own.
fn set_aside(built: &Path) -> PathBuf {
    let variant = if cfg!(feature = "lag-compensation") { "tested-with-lag-compensation" } else { "tested" };
    let folder = built.with_file_name(variant);
    fs::create_dir_all(&folder).expect("the target folder is writable");
    let staging = tempfile::tempdir_in(&folder).expect("the target folder is writable");
    let name = built.file_name().expect("a binary has a name");
    let (staged, kept) = (staging.path().join(name), folder.join(name));
    fs::hard_link(built, &staged)
        .or_else(|_| fs::copy(built, &staged).map(drop))
        .expect("the binary is there");
    fs::rename(staged, &kept).expect("the binary can be replaced");
    kept
}
