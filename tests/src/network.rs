//! A network of the test's own, the only place where a test may multicast or listen beyond loopback.

use std::net::Ipv4Addr;
use std::process::Command;
use std::{env, fs};

/// This machine's address there.
pub const LAN_HOST: Ipv4Addr = Ipv4Addr::new(192, 168, 77, 2);
/// A second address on the same link, for a stand-in router.
pub const LAN_ROUTER: Ipv4Addr = Ipv4Addr::new(192, 168, 77, 1);

/// Holds the name of the namespace that was left.
const LEFT_BEHIND: &str = "CINDERKEEP_TEST_LEFT_NETWORK";

/// Runs `test` in a new network namespace, with loopback and one link that leads nowhere.
///
/// It runs the calling test again in a process of its own, so it has to be that test's whole body.
/// It needs Linux's `unshare` and `ip`.
///
/// # Panics
/// If `test` does, or if no namespace can be made.
pub fn in_own_network(test: impl FnOnce()) {
    if has_own_network() {
        return test();
    }
    assert!(env::var_os(LEFT_BEHIND).is_none(), "unshare made no namespace");
    let set_up = format!(
        "set -e; PATH=$PATH:/usr/sbin:/sbin
        ip link set dev lo up
        ip link add name lan type veth peer name far
        ip address add {LAN_HOST}/24 dev lan
        ip address add {LAN_ROUTER}/24 dev lan
        ip link set dev far up
        ip link set dev lan up
        ip route add default dev lan
        exec \"$@\""
    );
    let thread = std::thread::current();
    let name = thread.name().expect("the test's thread has its name");
    let mut again = Command::new("unshare");
    again.args(["--map-root-user", "--net", "sh", "-c", &set_up, "sh"]);
    again.arg(env::current_exe().expect("the test has a file")).args([name, "--exact", "--include-ignored"]);
    again.env(LEFT_BEHIND, namespace().expect("the system has network namespaces"));
    // No proxy can be reached from there.
    for proxy in ["http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY"] {
        again.env_remove(proxy);
    }
    let output = again.output().expect("unshare is installed");
    let [said, complaints] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    assert!(output.status.success() && said.contains(" 1 passed"), "{said}{complaints}");
}

/// Whether this is the inside of [`in_own_network`].
pub fn has_own_network() -> bool {
    env::var_os(LEFT_BEHIND).zip(namespace()).is_some_and(|(left, now)| left != now)
}

/// Keeps the programs that `command` runs from multicast, unless the test has its own network.
pub(crate) fn confine(command: &mut Command) {
    command.env(cinderkeep_native::NO_MULTICAST, if has_own_network() { "0" } else { "1" });
    // A proxy that is not there, which a program must not ask the way to its router.
    if has_own_network() {
        command.env("http_proxy", "http://127.0.0.1:9").env_remove("no_proxy").env_remove("NO_PROXY");
    }
}

fn namespace() -> Option<std::ffi::OsString> {
    fs::read_link("/proc/self/ns/net").ok().map(Into::into)
}
