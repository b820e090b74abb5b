//! Homes behind real NATs, in network namespaces. It needs `nft` and `nsenter`.

use crate::{KillOnDrop, has_own_network, program, run_to_end, wait_for};
use std::fs;
use std::process::{Command, Stdio};

/// The test's own address on its internet.
pub const PUBLIC_IP: &str = "203.0.113.1";

/// How a router chooses its outer ports.
#[derive(Clone, Copy, Debug)]
pub enum NatKind {
    /// It keeps the inner port, so holes can be punched.
    PortPreserving,
    /// It takes a random one for each destination.
    Symmetric,
}

/// A network namespace, which ends with the test's process.
pub struct Namespace(KillOnDrop);

/// Makes the test's own namespace the internet, to which homes are added.
#[derive(Default)]
pub struct Internet {
    homes: u8,
    /// Each home's, from the outside in.
    pub routers: Vec<Namespace>,
}

impl Namespace {
    fn new() -> Self {
        let holder = Command::new("unshare").args(["--net", "cat"]).stdin(Stdio::piped()).spawn();
        let namespace = Self(KillOnDrop(holder.expect("unshare is installed")));
        let name_of = |process: &str| fs::read_link(format!("/proc/{process}/ns/net")).expect("it runs");
        wait_for("a namespace", || (name_of(&namespace.pid()) != name_of("self")).then_some(()));
        // Duplicate address detection would hold IPv6 up for seconds.
        namespace.run("ip link set lo up; echo 0 >/proc/sys/net/ipv6/conf/default/accept_dad");
        namespace
    }

    fn pid(&self) -> String {
        self.0.0.id().to_string()
    }

    /// A command that runs the workspace's binary `name` in it.
    pub fn program(&self, name: &str) -> Command {
        let mut command = self.enter();
        command.arg(program(name).get_program()).stdin(Stdio::null());
        command
    }

    /// Runs a shell script in it.
    #[track_caller]
    pub fn run(&self, script: &str) {
        run_script(self.enter().arg("sh"), script);
    }

    fn enter(&self) -> Command {
        let mut command = Command::new("nsenter");
        command.args(["--net", "--target", &self.pid()]);
        command
    }
}

impl Internet {
    /// Adds a machine behind these NATs, from the outside in. Home number N, from 1, is `198.51.N.2` on the internet.
    /// With `has_ipv6` the machine has a global address too, behind the router's firewall.
    pub fn add_home(&mut self, nats: &[NatKind], has_ipv6: bool) -> Namespace {
        assert!(has_own_network(), "use in_own_network");
        self.homes += 1;
        let home = self.homes;
        let forward = "echo 1 >/proc/sys/net/ipv4/ip_forward; echo 1 >/proc/sys/net/ipv6/conf/all/forwarding";
        let run_outside = |outside: Option<&Namespace>, script: &str| match outside {
            Some(router) => router.run(script),
            None => run_script(&mut Command::new("sh"), script),
        };
        run_outside(
            None,
            &format!(
                "ip address replace {PUBLIC_IP}/32 dev lo; echo 0 >/proc/sys/net/ipv6/conf/default/accept_dad; {forward}"
            ),
        );
        let mut chain = Vec::from_iter((0..=nats.len()).map(|_| Namespace::new()));
        for (layer, inside) in chain.iter().enumerate() {
            let (outside, link) = (layer.checked_sub(1).map(|it| &chain[it]), format!("home{home}"));
            let subnet = match layer {
                0 => format!("198.51.{home}"),
                _ if layer == nats.len() => "192.168.1".into(),
                _ => "100.64.0".into(),
            };
            let prefix = format!("2001:db8:{home}:{layer}");
            run_outside(
                outside,
                &format!(
                    "ip link add {link} type veth peer name wan netns {}; ip address add {subnet}.1/24 dev {link}; ip link set {link} up",
                    inside.pid()
                ),
            );
            inside.run(&format!("ip address add {subnet}.2/24 dev wan; ip link set wan up; ip route add default via {subnet}.1"));
            if layer == 0 {
                // The test's own clients then have one address, for homes and for the directory.
                run_outside(None, &format!("ip route replace {subnet}.0/24 dev {link} src {PUBLIC_IP}"));
            }
            if has_ipv6 {
                run_outside(
                    outside,
                    &format!(
                        "ip address add {prefix}::1/64 dev {link}; ip route add 2001:db8:{home}::/48 via {prefix}::2"
                    ),
                );
                inside.run(&format!(
                    "ip address add {prefix}::2/64 dev wan; ip route add default via {prefix}::1"
                ));
            }
            if let Some(kind) = nats.get(layer) {
                inside.run(&format!("{forward}; nft '{}'", router_rules(*kind)));
            }
        }
        let machine = chain.pop().expect("there is one more than the NATs");
        self.routers.append(&mut chain);
        machine
    }
}

/// As a home router's: nothing comes in unasked. One that accepted it would let an early packet take the mapping.
fn router_rules(kind: NatKind) -> String {
    let ports = if matches!(kind, NatKind::Symmetric) { "fully-random" } else { "persistent" };
    let firewall = "iifname wan meta l4proto { udp, tcp } ct state new drop";
    format!(
        "table inet router {{
            chain outward {{ type nat hook postrouting priority 100; oifname wan meta nfproto ipv4 masquerade {ports}; }}
            chain own {{ type filter hook input priority 0; {firewall}; }}
            chain through {{ type filter hook forward priority 0; {firewall}; }}
        }}"
    )
}

#[track_caller]
fn run_script(shell: &mut Command, script: &str) {
    let output = run_to_end(shell.args(["-ec", &format!("PATH=$PATH:/usr/sbin:/sbin; {script}")]));
    assert!(output.status.success(), "{script}: {}", String::from_utf8_lossy(&output.stderr));
}
