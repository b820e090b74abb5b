//! Rooms behind one simulated uplink, on the virtual clock.

use super::*;
use crate::EmptyGame;
use cinderkeep_engine::transport::Link;
use cinderkeep_engine::{Client, ConnectionId, JoinRequest, Packet, Random, Server};

const STEP: Duration = Duration::from_millis(1);
const MEGABIT: f64 = 125_000.0;

struct Peer {
    room: usize,
    connection: ConnectionId,
    client: Client<EmptyGame>,
    up: Link,
    down: Link,
}

struct SharedUplink {
    rooms: Vec<Server<EmptyGame>>,
    peers: Vec<Peer>,
    /// `None` for a server whose downloads share no rate.
    shared: Option<DownloadRate>,
    uplink_bytes_per_second: f64,
    /// What waits for the uplink, with its peer and the time at which it leaves.
    queue: VecDeque<(Duration, usize, Packet)>,
    /// How long each snapshot waited there.
    waits: Vec<Duration>,
    now: Duration,
}

impl SharedUplink {
    /// A room for each size of map.
    fn new(megabits: f64, map_sizes: &[usize]) -> Self {
        let start = |size: &usize| EmptyGame::server(vec![7; *size].into());
        Self {
            rooms: map_sizes.iter().map(start).collect(),
            peers: Vec::new(),
            shared: Some(DownloadRate::default()),
            uplink_bytes_per_second: megabits * MEGABIT,
            queue: VecDeque::new(),
            waits: Vec::new(),
            now: Duration::ZERO,
        }
    }

    fn join(&mut self, room: usize, link: &str) -> usize {
        let seed = 2 * self.peers.len() as u64;
        let [up, down] = [seed, seed + 1].map(|seed| Link::new(link.parse().unwrap(), seed));
        let connection = self.rooms[room].connect_from(self.now, address(seed.into()).unwrap(), None);
        let client = Client::new(JoinRequest::new("Ada"));
        self.peers.push(Peer { room, connection, client, up, down });
        self.peers.len() - 1
    }

    /// Starts a player in the first room, and lets their clock settle.
    fn with_player(mut self, link: &str) -> Self {
        self.join(0, link);
        (0..3_000).for_each(|_| self.step());
        self.waits.clear();
        self
    }

    fn step(&mut self) {
        self.now += STEP;
        let now = self.now;
        for (index, peer) in self.peers.iter_mut().enumerate() {
            while let Some((at, packet)) = peer.down.receive(now) {
                peer.client.handle(at, packet);
            }
            if (now.as_millis() + 5 * index as u128).is_multiple_of(16) {
                peer.client.frame(now, &());
            }
            std::iter::from_fn(|| peer.client.poll_transmit()).for_each(|it| peer.up.send(now, it));
            while let Some((_, packet)) = peer.up.receive(now) {
                self.rooms[peer.room].handle(now, peer.connection, packet);
            }
        }
        for (room, server) in self.rooms.iter_mut().enumerate() {
            // Rooms do not tick in step.
            if now >= server.deadline() && now > STEP * 7 * room as u32 {
                server.advance(now);
                if let Some(shared) = &mut self.shared {
                    let loads = server.client_traffic(now).collect();
                    shared.update(&room.to_string(), loads, PacketCounts::default(), now);
                    server.limit_downloads(|address| shared.rate_for(address));
                }
            } else if now.as_millis().is_multiple_of(4) {
                server.send_downloads(now);
            }
            while let Some((connection, packet)) = server.poll_transmit() {
                let peer = self.peers.iter().position(|it| (it.room, it.connection) == (room, connection));
                let begins = self.queue.back().map_or(now, |(leaves, ..)| now.max(*leaves));
                self.waits.extend(matches!(packet, Packet::Datagram(_)).then(|| begins - now));
                let bytes = packet.size() + Packet::HEADER_BYTES * packet.size().div_ceil(1_150);
                let takes = Duration::from_secs_f64(bytes as f64 / self.uplink_bytes_per_second);
                self.queue.push_back((begins + takes, peer.unwrap(), packet));
            }
        }
        while let Some((at, peer, packet)) = self.queue.pop_front_if(|(at, ..)| *at <= now) {
            self.peers[peer].down.send(at, packet);
        }
    }

    /// The seconds until `peer` has its map.
    fn download(&mut self, peer: usize) -> f64 {
        let start = self.now;
        while self.peers[peer].client.game().is_none() {
            self.step();
            assert!(self.now < Duration::from_secs(200), "{:?}", self.peers[peer].client.status());
        }
        (self.now - start).as_secs_f64()
    }

    /// The wait for the uplink that this share of the snapshots stayed within, in milliseconds.
    fn wait_ms(&mut self, share: f64) -> f64 {
        self.waits.sort_unstable();
        self.waits[(self.waits.len() as f64 * share) as usize].as_secs_f64() * 1e3
    }
}

#[test]
fn a_download_of_15_mb_on_a_10_mbit_uplink_delays_another_room_by_under_20_ms() {
    for link in ["rtt=2", "rtt=40", "rtt=80,jitter=3,loss=1"] {
        let mut host = SharedUplink::new(10.0, &[1, 15_000_000]).with_player(link);
        let joiner = host.join(1, "rtt=20");
        let seconds = host.download(joiner);
        let [median, p95] = [0.5, 0.95].map(|it| host.wait_ms(it));
        println!("{link}: 15 MB in {seconds:.1} s; snapshots waited {median:.1} ms, p95 {p95:.1} ms");
        assert!(p95 < 20.0 && seconds < 20.0, "{link}: {p95} ms, {seconds} s");
    }
}

#[test]
fn without_the_shared_rate_the_same_download_delays_them_by_over_50_ms() {
    let mut host =
        SharedUplink { shared: None, ..SharedUplink::new(10.0, &[1, 4_000_000]) }.with_player("rtt=2");
    let joiner = host.join(1, "rtt=20");
    host.download(joiner);
    assert!(host.wait_ms(0.5) > 50.0, "{} ms", host.wait_ms(0.5));
}

#[test]
fn downloads_in_several_rooms_share_the_uplink_evenly() {
    let mut host = SharedUplink::new(10.0, &[1, 2_000_000, 2_000_000]).with_player("rtt=30");
    let joiners = [1, 1, 1, 2].map(|room| host.join(room, "rtt=40"));
    let [first, rest @ ..] = joiners.map(|it| host.download(it));
    let (rest, p95): (f64, _) = (rest.iter().sum(), host.wait_ms(0.95));
    assert!((6.4..12.0).contains(&first) && rest < 1.0 && p95 < 20.0, "{first} s, {rest} s, {p95} ms");
}

#[test]
fn a_slow_download_does_not_hold_up_a_fast_one() {
    let mut host = SharedUplink::new(100.0, &[1, 8_000_000]).with_player("rtt=30");
    let [_slow, fast] = ["rtt=100,kbps=128", "rtt=20"].map(|link| host.join(1, link));
    let seconds = host.download(fast);
    assert!(seconds < 6.0, "{seconds} s");
}

#[test]
fn a_player_on_a_bad_link_does_not_starve_a_download() {
    let mut host = SharedUplink::new(100.0, &[1, 4_000_000]).with_player("rtt=150,jitter=20,loss=5");
    let joiner = host.join(1, "rtt=20");
    let seconds = host.download(joiner);
    assert!(seconds < 8.0, "{seconds} s");
}

/// A minute of one download over a link that has no queue, carries `megabits`, and loses `background` anyway.
/// Gives the shares of the link that were used and of the packets that were lost, after the first ten seconds.
fn through_a_policer(megabits: f64, background: f32) -> (f64, f64) {
    let (mut shared, mut random) = (DownloadRate::default(), Random::new(1));
    let (capacity, mut rate, mut total) = (megabits * MEGABIT, START_RATE, PacketCounts::default());
    // Losses are known five ticks later.
    let mut unreported = VecDeque::from([PacketCounts::default(); 5]);
    for tick in 0..3_600 {
        let sent = (rate / 60.0 / 1_200.0 + f64::from(random.range(0.0..1.0))) as u64;
        let chance = background + (1.0 - capacity / rate).max(0.0) as f32;
        let lost = (0..sent).filter(|_| random.chance(chance)).count() as u64;
        if tick >= 600 {
            total = PacketCounts { sent: total.sent + sent, lost: total.lost + lost };
        }
        unreported.push_back(PacketCounts { sent, lost });
        let loads = vec![(None, ClientTraffic::Downloading(rate.min(capacity)))];
        shared.update("main", loads, unreported.pop_front().unwrap(), Duration::from_secs(tick) / 60);
        rate = shared.rate_for(None);
    }
    ((total.sent - total.lost) as f64 * 1_200.0 / 50.0 / capacity, total.lost as f64 / total.sent as f64)
}

#[test]
fn downloads_back_off_on_a_link_that_drops_instead_of_queueing() {
    for megabits in [2.0, 10.0, 100.0] {
        let (used, lost) = through_a_policer(megabits, 0.0);
        println!("{megabits} Mbit/s: {used:.2} used, {lost:.3} lost");
        assert!(used > 0.7 && lost < 0.02, "{megabits} Mbit/s: {used} used, {lost} lost");
    }
}

#[test]
fn loss_that_a_link_has_at_any_rate_does_not_starve_a_download() {
    let (used, lost) = through_a_policer(10.0, 0.05);
    println!("{used:.2} used, {lost:.3} lost");
    assert!(used > 0.5 && lost < 0.08, "{used} used, {lost} lost");
}

fn address(key: u128) -> Address {
    Some(AddressGroup { key, is_exempt: false })
}

/// The rate of a download to address 0 after 8 s on an uplink without limit, beside these other clients.
fn rate_beside(others: impl Iterator<Item = (u128, ClientTraffic)>) -> f64 {
    let mut shared = DownloadRate::default();
    let others: Vec<_> = others.map(|(key, load)| (address(key), load)).collect();
    for tick in 0..480 {
        let own = (address(0), ClientTraffic::Downloading(shared.rate_for(address(0))));
        shared.update(
            "main",
            [&others[..], &[own]].concat(),
            PacketCounts::default(),
            Duration::from_secs(tick) / 60,
        );
    }
    shared.rate_for(address(0))
}

#[test]
fn one_address_has_one_vote_and_one_part_however_many_clients_it_has() {
    let calm = || (2..6).map(|key| (key, ClientTraffic::Playing { is_delayed: false }));
    let party = |load| std::iter::repeat_n((1, load), 100);
    let alone = rate_beside(calm());
    assert_eq!(rate_beside(calm().chain(party(ClientTraffic::Playing { is_delayed: true }))), alone);
    assert!(rate_beside(calm().chain(party(ClientTraffic::Downloading(0.0)))) >= 0.49 * alone);
}

#[test]
fn a_player_whose_own_link_always_queues_does_not_keep_downloads_at_the_floor() {
    let rate = rate_beside(std::iter::once((1, ClientTraffic::Playing { is_delayed: true })));
    assert!(rate > 10.0 * FLOOR_RATE, "{rate}");
}
