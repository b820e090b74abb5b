//! One match and its clients. It never waits for any of them.

use super::control::Person;
use super::counters::Counters;
use super::directory::{Directory, REPORT_INTERVAL};
use super::matches::Match;
use super::orders::{Answer, Applicant, Arrival, IfFull, Line};
use super::peers::Peers;
use crate::internal::RoomStatus;
use crate::server::status::Occupant;
use crate::wire::greeting;
use cinderkeep_engine::{Game, Packet, Server};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::sync::mpsc;

/// Messages waiting for the match. When it is full, its clients' tasks wait their turn.
const MAX_QUEUED_ARRIVALS: usize = 4096;

pub(super) const DRAINING: &str = "the server is closing down, and takes nobody new";
const DRAINED: &str = "the match is over, and the server is closing down";
pub(super) const FAILED: &str = "the match ended through a fault in the server; you can join again";

/// A panic has ended the match, and its clients have been told.
pub(super) struct Failed;

pub(super) struct Room<G: Game> {
    pub name: String,
    pool: Option<String>,
    the_match: Match<G>,
    peers: Peers,
    pub arrivals: mpsc::Receiver<Arrival>,
    arrivals_sender: mpsc::Sender<Arrival>,
    /// As of the last tick.
    pub has_downloads: bool,
    /// Empty between calls.
    datagrams: Vec<Arrival>,
    directory: Arc<Directory<G>>,
    /// Since the last report.
    counted: Counters,
    next_count: Instant,
    /// When the engine's time began, had it never stood still. `None` while the room sleeps.
    origin: Option<Instant>,
    now: Duration,
}

impl<G: Game> Room<G> {
    pub fn new(
        name: String,
        pool: Option<String>,
        mut the_match: Match<G>,
        directory: Arc<Directory<G>>,
    ) -> Self {
        the_match.server.issue_tickets(ticket_secret());
        if pool.is_some() {
            the_match.server.allow_whole_share();
        }
        let (arrivals_sender, arrivals) = mpsc::channel(MAX_QUEUED_ARRIVALS);
        let (peers, datagrams, counted, origin, now) = Default::default();
        let next_count = Instant::now();
        Self {
            name,
            pool,
            the_match,
            peers,
            arrivals,
            arrivals_sender,
            has_downloads: false,
            datagrams,
            directory,
            counted,
            next_count,
            origin,
            now,
        }
    }

    pub fn server(&mut self) -> &mut Server<G> {
        &mut self.the_match.server
    }

    /// Everything that runs the game's code goes through here.
    pub fn guard<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Result<T, Failed> {
        // After a panic the match is only dropped, so nothing sees what it left half done.
        catch_unwind(AssertUnwindSafe(|| work(self))).map_err(|panic| {
            let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
            tracing::error!(room = %self.name, cause = ?cause.unwrap_or("unknown"), "the room failed");
            self.directory.report_failure(&self.name);
            self.peers.close_all(FAILED);
            Failed
        })
    }

    pub fn has_people(&self) -> bool {
        !self.the_match.server.is_empty()
    }

    pub fn people(&self) -> Vec<Person> {
        self.the_match.server.people().map(|attendee| self.peers.describe(attendee)).collect()
    }

    pub fn is_always_on(&self) -> bool {
        self.the_match.is_always_on && self.pool.is_none()
    }

    /// The engine's time goes on from where it stopped, so there is nothing to catch up on.
    pub fn wake(&mut self) {
        let now = Instant::now();
        self.origin = Some(now.checked_sub(self.now).unwrap_or(now));
        self.the_match.server.advance(self.now);
        self.flush();
        self.report();
    }

    pub fn sleep(&mut self) {
        self.origin = None;
        self.report();
    }

    /// When the next tick is due.
    pub fn deadline(&self) -> Instant {
        self.origin.map_or_else(Instant::now, |origin| origin + self.the_match.server.deadline())
    }

    /// The engine's time, which never runs back, even for a packet that waited across a tick.
    fn time(&mut self, at: Instant) -> Duration {
        self.now = self.origin.map_or(self.now, |origin| self.now.max(at.saturating_duration_since(origin)));
        self.now
    }

    /// Reads the socket. Returns whether a task has a message or a close to pass on.
    pub fn gather(&self) -> bool {
        self.peers.gather()
    }

    /// This comes before whatever else moves the engine's time on, so that each keeps its time of arrival.
    fn take_datagrams(&mut self) {
        let mut datagrams = std::mem::take(&mut self.datagrams);
        self.peers.take_datagrams(&mut datagrams);
        for Arrival { connection, at, packet } in datagrams.drain(..) {
            let now = self.time(at);
            self.server().handle(now, connection, packet);
        }
        self.datagrams = datagrams;
    }

    pub fn tick(&mut self) {
        self.take_datagrams();
        for _ in 0..self.arrivals.len() {
            let Ok(arrival) = self.arrivals.try_recv() else { break };
            self.handle(arrival);
        }
        let began = Instant::now();
        let (now, Match { server, is_over, .. }) = (self.time(began), &mut self.the_match);
        let due = server.deadline();
        server.advance(now);
        let ticks =
            server.deadline().saturating_sub(due).as_secs_f64() * f64::from(server.info().tick_rate.hz());
        if self.directory.is_draining() && is_over(server) {
            server.shut_down(DRAINED);
        }
        self.has_downloads = self.peers.share_download_rate(server, &self.name, (now, began));
        self.flush();
        let (ticks, ended) = (ticks.round() as u64, Instant::now());
        self.counted.tick_time.observe(ended - began);
        self.counted.ticks += ticks;
        self.counted.late_ticks += ticks.saturating_sub(u64::from(ended < self.deadline()));
        if began >= self.next_count {
            self.next_count = began + REPORT_INTERVAL;
            self.peers.count(&mut self.counted);
            self.report();
        }
    }

    pub fn send_downloads(&mut self) {
        self.take_datagrams();
        let now = self.time(Instant::now());
        self.server().send_downloads(now);
        self.flush();
    }

    pub fn take(&mut self, arrival: Arrival) {
        self.take_datagrams();
        self.handle(arrival);
    }

    fn handle(&mut self, Arrival { connection, at, packet }: Arrival) {
        let (now, is_last) = (self.time(at), packet.is_last());
        self.server().handle(now, connection, packet);
        self.flush();
        if is_last {
            self.peers.remove(connection, &mut self.counted);
        }
    }

    pub fn admit(&mut self, applicant: &Applicant) -> Answer {
        self.take_datagrams();
        let (now, server) = (self.time(Instant::now()), &mut self.the_match.server);
        let address = applicant.sender.address_group();
        let (is_passed_on, displaces) = match applicant.if_full {
            IfFull::PassOn => (server.free_seats() == 0, None),
            IfFull::DisplaceOrPassOn(from) => (!server.has_seat_for(address, from), from),
            IfFull::DisplaceOrRefuse => (false, None),
        };
        let is_new = !server.is_returning(&applicant.hello);
        if self.directory.is_draining() {
            server.refuse_newcomers(DRAINING);
        } else if is_passed_on && !applicant.is_spectator && is_new {
            return Answer::TryAnother;
        }
        // A ticket is no guess, so a neighbour's wrong passwords cost nobody their seat.
        if is_new && server.config().password.is_some() && applicant.sender.refuse_if_locked_out() {
            return Answer::Refused;
        }
        let reservation = is_new.then(|| applicant.sender.reserve());
        if let Some(None) = reservation {
            return Answer::Refused;
        }
        let connection = server.connect_from(now, address, displaces);
        self.peers.add(connection, applicant.sender.clone());
        server.handle(now, connection, Packet::Message(applicant.hello.clone()));
        let Some(player) = server.player_of(connection) else {
            self.flush();
            return Answer::Refused;
        };
        reservation.flatten().into_iter().for_each(|it| self.peers.keep_reservation(player, it));
        if applicant.has_greeted {
            applicant.sender.queue(Packet::Message(greeting::placed_in(&self.name)));
        }
        self.flush();
        self.report();
        Answer::Admitted(Line { connection, arrivals: self.arrivals_sender.clone() })
    }

    pub fn flush(&mut self) {
        if self.peers.flush(&mut self.the_match.server, &self.name, &mut self.counted) {
            self.report();
        }
    }

    pub fn report(&mut self) {
        self.directory.report(self.status(), &std::mem::take(&mut self.counted));
    }

    pub fn status(&self) -> RoomStatus {
        let Match { server, labels, .. } = &self.the_match;
        let count = |spectators| server.people().filter(|it| it.is_spectator == spectators).count() as u32;
        let occupants = server.people().filter_map(|it| {
            Some(Occupant {
                address: it.address?,
                is_spectator: it.is_spectator,
                is_held: it.connection.is_none(),
            })
        });
        RoomStatus {
            name: self.name.clone(),
            pool: self.pool.clone(),
            players: count(false),
            bots: server.bots(),
            spectators: count(true),
            seats: server.config().max_players,
            needs_password: server.config().password.is_some(),
            netcode: server.info().netcode.name().into(),
            lag_compensation: server.info().lag_compensation(),
            asleep: self.origin.is_none(),
            labels: labels(server),
            // Only quick match asks.
            occupants: occupants.filter(|_| self.pool.is_some()).collect(),
        }
    }
}

fn ticket_secret() -> [u8; 32] {
    let secret = ring::rand::generate(&ring::rand::SystemRandom::new());
    secret.expect("the system has randomness, or no identity could have been used").expose()
}
