//! What a directory, its hosts and its clients decode.

use super::Target;
use crate::parts::{self, Part, PartKind};
use crate::view::assert_printable;
use cinderkeep_directory::*;
use cinderkeep_quic::address::JoinTarget;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::time::Duration;

pub(super) const DIRECTORY: Target = Target {
    name: "directory",
    focus: &[PartKind::Datagram, PartKind::Datagram, PartKind::Status, PartKind::Raw, PartKind::Message],
    run,
    seeds,
};

/// A datagram's first byte is its sender's index here, times four, plus its recipient's.
const ADDRESSES: [SocketAddr; 4] = [address(1), address(2), address(3), address(4)];
const AT_DIRECTORY: usize = 0;
const AT_HOST: usize = 1;
const AT_CLIENT: usize = 2;
/// It is never given a cookie of its own.
const STRANGER: usize = 3;
const FINGERPRINT: [u8; 32] = [7; 32];
const WAIT: Duration = Duration::from_millis(200);

const fn address(host: u8) -> SocketAddr {
    SocketAddr::new(IpAddr::V4(Ipv4Addr::new(192, 0, 2, host)), 7777)
}

fn host_key() -> SecretKey {
    SecretKey::derive(&[1; 32], "")
}

/// Their secrets are fixed, so the recorded cookies and proofs hold.
struct Peers {
    directory: Directory,
    host: Registration,
    client: Rendezvous,
    now: Duration,
    found: Option<FoundHost>,
    has_relayed: bool,
    /// As parts.
    sent: Vec<Part>,
}

impl Peers {
    fn new() -> Self {
        let (now, mut host) = (Duration::ZERO, Registration::new(host_key(), FINGERPRINT, 11));
        let listing =
            Listing { name: "Höhle".into(), modes: vec!["teams".into()], seats: 4, ..Default::default() };
        let addresses = vec!["[2001:db8::2]:7777".parse().expect("an address")];
        host.set_directories(ADDRESSES[..1].into(), &mut |_, _| ());
        host.describe(HostDescription {
            addresses: addresses.clone(),
            mapped_port: Some(9),
            is_listed: true,
            listing,
        });
        let client = Rendezvous::new(host.code(), ADDRESSES[..1].into(), &addresses, 12, now);
        let directory = Directory::new(DirectoryLimits::default(), [2; 32], now);
        Self { directory, host, client, now, found: None, has_relayed: false, sent: Vec::new() }
    }

    fn feed(&mut self, part: &Part) {
        match (part.kind, &part.bytes[..]) {
            (PartKind::Datagram, [ends, datagram @ ..]) => {
                self.deliver(usize::from(ends / 4 % 4), usize::from(ends % 4), datagram)
            }
            (PartKind::Wait, length) => {
                self.now += WAIT * length.first().map_or(1, |&it| it.into());
                self.directory.sweep(self.now);
                self.host.poll(self.now, &mut sender(AT_HOST, &mut self.sent));
                if let Progress::Done(found) =
                    self.client.poll(self.now, &mut sender(AT_CLIENT, &mut self.sent))
                {
                    self.found = found.ok();
                }
            }
            _ => {}
        }
    }

    fn deliver(&mut self, from: usize, to: usize, datagram: &[u8]) {
        let before = self.sent.len();
        self.handle(ADDRESSES[from], to, datagram);
        let answered: usize = self.sent[before..].iter().map(|it| it.bytes.len() - 1).sum();
        let is_amplified = from == STRANGER && to != AT_CLIENT && answered > datagram.len();
        assert!(!is_amplified, "an unproved address was amplified");
    }

    fn handle(&mut self, source: SocketAddr, to: usize, datagram: &[u8]) {
        let (now, send) = (self.now, &mut sender(to, &mut self.sent));
        match to {
            AT_DIRECTORY => _ = self.directory.handle(source.into(), datagram, now, send),
            AT_HOST => {
                if let Some((client, packet)) = self.host.handle(source.into(), datagram, now, send) {
                    self.host.relay(client, packet, send);
                    self.has_relayed = true;
                }
            }
            AT_CLIENT => self.client.handle(source, datagram, now, send),
            _ => {}
        }
    }
}

fn sender(from: usize, sent: &mut Vec<Part>) -> impl FnMut(FourTuple, &[u8]) {
    move |to, datagram| {
        let to = ADDRESSES.iter().position(|it| *it == to.remote).unwrap_or(STRANGER);
        sent.push(PartKind::Datagram.with([&[(4 * from + to) as u8], datagram].concat()));
    }
}

fn run(parts: Vec<Part>) -> bool {
    let mut peers = Peers::new();
    parts.iter().for_each(|part| peers.feed(part));
    let text = String::from_utf8_lossy(parts::first(&parts, PartKind::Raw).unwrap_or_default());
    if let Ok(target) = text.parse::<JoinTarget>() {
        assert_printable(&target.to_string());
    }
    let query = ListQuery::parse(text.split_once('?').map_or("", |it| it.1)).unwrap_or_default();
    let listed =
        peers.directory.list(Ipv4Addr::LOCALHOST.into(), peers.now).map(|servers| query.run(&servers, ""));
    let read = ListPage::from_json(parts::first(&parts, PartKind::Status).unwrap_or_default());
    for entry in
        listed.into_iter().chain(read.inspect_err(|it| assert_printable(it))).flat_map(|it| it.servers)
    {
        let Listing { name, build, map, room, modes, .. } = entry.listing;
        [name, build, map, room].iter().chain(&modes).for_each(|text| assert_printable(text));
    }
    host_key().unseal(parts::first(&parts, PartKind::Message).unwrap_or_default());
    peers.found.is_some() && peers.has_relayed
}

/// One join on which the probes arrive, and one on which they do not.
fn seeds() -> Vec<Vec<u8>> {
    let record = |is_direct: bool| {
        let (mut peers, mut parts) = (Peers::new(), Vec::new());
        let code = peers.host.code();
        let route = RelayedClient { address: ADDRESSES[AT_CLIENT], kind: ClientKind::Quic };
        for step in 0..30 {
            let mut due = vec![PartKind::Wait.with([])];
            if step == 29 {
                // The direct join has no route, so its relayed packet is made by hand.
                let _ = peers.directory.open_route(code, route, None, peers.now);
                due.push(PartKind::Datagram.with([(4 * AT_CLIENT + AT_DIRECTORY) as u8, 0x40, 1, 2]));
            }
            while !due.is_empty() {
                due.iter().for_each(|part| peers.feed(part));
                parts.append(&mut due);
                let is_probe = |part: &Part| usize::from(part.bytes[0]) == 4 * AT_CLIENT + AT_HOST;
                due.extend(peers.sent.drain(..).filter(|it| is_direct || !is_probe(it)));
            }
        }
        let page = peers
            .directory
            .list(Ipv4Addr::LOCALHOST.into(), peers.now)
            .map(|it| ListQuery::default().run(&it, ""));
        parts.push(PartKind::Status.with(page.expect("loopback is exempt").to_json()));
        parts.push(
            PartKind::Raw
                .with(format!("https://keep.example/{code}?room=a&search=h&sort=name&limit=5&full=true")),
        );
        parts.push(PartKind::Message.with(seal(b"hello", &host_key().public(), &[3; 32])));
        parts::join(&parts)
    };
    vec![record(true), record(false)]
}
