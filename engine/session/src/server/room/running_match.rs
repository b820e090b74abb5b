//! One match and its clients. It never waits for any of them.

use super::clients::RoomClients;
use super::load_control::{LoadControl, OverloadStep, TimedTick};
use crate::RoomStatus;
use crate::server::command::{IfFull, Person, ServerWork};
use crate::server::counters::Counters;
use crate::server::download_rate::DownloadRate;
use crate::server::joining::JoiningClient;
use crate::server::matches::{Match, catch_panic};
use crate::server::registry::{REPORT_INTERVAL, RoomRegistry};
use cinderkeep_engine::internal::{OverloadMeasures, Workers};
use cinderkeep_engine::{Game, Packet};
use parking_lot::Mutex;
use std::sync::Arc;
use std::time::Duration;

pub(in crate::server) const DRAINING: &str = "the server is closing down, and takes nobody new";
const DRAINED: &str = "the match is over, and the server is closing down";
pub(in crate::server) const FAILED: &str =
    "the match ended through a fault in the server; you can join again";

/// What all of a server's rooms share.
pub(in crate::server) struct RoomServices<G: Game> {
    pub registry: Arc<RoomRegistry<G>>,
    pub download_rate: Mutex<DownloadRate>,
    pub random_secret: Box<dyn Fn() -> [u8; 32] + Send + Sync>,
}

/// A panic has ended the match, and its clients have been told.
pub(in crate::server) struct Panicked;

pub(in crate::server) struct Room<G: Game> {
    pub name: String,
    pool: Option<String>,
    the_match: Match<G>,
    clients: RoomClients,
    services: Arc<RoomServices<G>>,
    clock: MatchClock,
    load: LoadControl,
    /// The driver's. They are used only when ticks take long.
    workers: Option<Arc<dyn Workers>>,
    /// As of the last tick.
    pub has_downloads: bool,
    /// A game may refuse newcomers too, which the end of a drain must not undo.
    refuses_for_drain: bool,
    /// Since the last report.
    counted: Counters,
    next_report_at: Duration,
}

/// The engine's time, which stands still while the room sleeps, so that there is nothing to catch up on.
#[derive(Default)]
struct MatchClock {
    /// The session's time minus the engine's. `None` while the room sleeps.
    origin: Option<Duration>,
    time: Duration,
}

impl MatchClock {
    /// The result never goes back, even for a packet that waited across a tick.
    fn advance_to(&mut self, session_time: Duration) -> Duration {
        self.time =
            self.origin.map_or(self.time, |origin| self.time.max(session_time.saturating_sub(origin)));
        self.time
    }
}

impl<G: Game> Room<G> {
    pub fn new(
        name: &str,
        pool: Option<&str>,
        mut the_match: Match<G>,
        services: &Arc<RoomServices<G>>,
    ) -> Box<Self> {
        the_match.server.issue_tickets((services.random_secret)());
        if pool.is_some() {
            the_match.server.use_max_fair_share();
        }
        Box::new(Self {
            name: name.into(),
            pool: pool.map(String::from),
            the_match,
            clients: RoomClients::default(),
            services: services.clone(),
            clock: MatchClock::default(),
            load: LoadControl::default(),
            workers: None,
            has_downloads: false,
            refuses_for_drain: false,
            counted: Counters::default(),
            next_report_at: Duration::ZERO,
        })
    }

    /// Everything that runs the game's code goes through here.
    pub fn catch_panic<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Result<T, Panicked> {
        catch_panic(|| work(self)).map_err(|cause| {
            tracing::error!(room = %self.name, cause, "the room failed");
            self.services.registry.report_failure(&self.name);
            self.clients.close_all(FAILED);
            Panicked
        })
    }

    pub fn has_people(&self) -> bool {
        !self.the_match.server.is_empty()
    }

    pub fn has_connections(&self) -> bool {
        self.clients.count_connected() > 0
    }

    pub fn people(&self) -> Vec<Person> {
        self.the_match.server.people().map(|participant| self.clients.describe(participant)).collect()
    }

    pub fn is_always_on(&self) -> bool {
        self.the_match.is_always_on && self.pool.is_none()
    }

    pub fn status(&self) -> RoomStatus {
        let asleep = self.clock.origin.is_none();
        RoomStatus { asleep, ..self.the_match.status(&self.name, self.pool.as_deref()) }
    }

    /// When the next tick is due, or `None` while the room sleeps.
    pub fn next_tick_at(&self) -> Option<Duration> {
        Some(self.clock.origin? + self.the_match.server.deadline())
    }

    pub fn wake(&mut self, now: Duration) {
        self.clock.origin = Some(now.saturating_sub(self.clock.time));
        self.the_match.server.advance(self.clock.time);
        self.transmit(now);
        self.report(now);
    }

    pub fn sleep(&mut self, now: Duration) {
        (self.clock.origin, self.load) = Default::default();
        self.apply_overload_measures();
        self.report(now);
    }

    /// Runs the ticks that are due, and sends their packets. It reads `clock` before and after, for the counters.
    pub fn tick(&mut self, clock: impl Fn() -> Duration) {
        let woke = clock();
        self.receive(woke);
        let began = clock();
        let (match_time, Match { server, is_over, .. }) = (self.clock.advance_to(began), &mut self.the_match);
        let first_due = server.deadline();
        server.advance(match_time);
        let ticks = server.deadline().saturating_sub(first_due).as_secs_f64()
            * f64::from(server.info().tick_rate.hz());
        if self.services.registry.is_draining() && is_over(server) {
            server.kick_everyone(DRAINED);
        }
        self.share_download_rate(match_time, began);
        self.transmit(began);

        let (ticks, ended) = (ticks.round() as u64, clock());
        let is_last_on_time = self.next_tick_at().is_some_and(|next| ended < next);
        self.counted.tick_time.observe(ended - began);
        self.counted.ticks += ticks;
        self.counted.shed_ticks += if self.load.step.shedding() > 0 { ticks } else { 0 };
        self.counted.late_ticks += ticks.saturating_sub(is_last_on_time.into());
        if began >= self.next_report_at {
            self.next_report_at = began + REPORT_INTERVAL;
            self.clients.count(&mut self.counted);
            self.report(ended);
        }
        let interval = Duration::from_secs(1) / self.the_match.server.info().tick_rate.hz();
        let (clients, threads) =
            (self.clients.count_connected(), self.workers.as_ref().map_or(1, |it| it.threads()));
        if self.load.add(TimedTick { time: ended - woke, ended, interval, clients, threads }) {
            self.apply_overload_measures();
        }
        self.the_match.server.do_deferred_work();
    }

    pub fn is_heavy(&self) -> bool {
        self.load.step >= OverloadStep::OwnThread
    }

    pub fn set_workers(&mut self, workers: Arc<dyn Workers>) {
        self.workers = Some(workers);
    }

    fn apply_overload_measures(&mut self) {
        let LoadControl { step, tick_time: send_delay, .. } = self.load;
        let workers = self.workers.clone().filter(|_| step.uses_workers());
        self.the_match.server.set_overload_measures(OverloadMeasures {
            workers,
            shedding: step.shedding(),
            send_delay,
        });
    }

    /// While any room has a download, each reports its clients' load and takes its part of the rate.
    fn share_download_rate(&mut self, match_time: Duration, now: Duration) {
        let server = &mut self.the_match.server;
        let packets = self.clients.count_download_packets(server);
        self.has_downloads = packets.is_some();
        let mut rate = self.services.download_rate.lock();
        if self.has_downloads || rate.is_active() {
            rate.update(
                &self.name,
                server.client_traffic(match_time).collect(),
                packets.unwrap_or_default(),
                now,
            );
            server.limit_downloads(|address| rate.rate_for(address));
        }
    }

    pub fn send_downloads(&mut self, now: Duration) {
        self.receive(now);
        self.the_match.server.send_downloads(self.clock.advance_to(now));
        self.transmit(now);
    }

    /// Admits or refuses the client, or gives it back for another room to try.
    pub fn admit(&mut self, client: JoiningClient, if_full: IfFull, now: Duration) -> Option<JoiningClient> {
        // A seat may have been freed since the last tick.
        self.receive(now);
        self.transmit(now);
        let (match_time, server) = (self.clock.advance_to(now), &mut self.the_match.server);
        let address = client.connection.address_group();
        let (should_pass_on, displaces) = match if_full {
            IfFull::PassOn => (server.free_seats() <= server.logins_for_seats(), None),
            IfFull::DisplaceOrPassOn(from) => (!server.has_seat_for(address, from), from),
            IfFull::DisplaceOrRefuse => (false, None),
        };
        let is_new = !server.is_returning(&client.hello);
        let is_draining = self.services.registry.is_draining();
        if std::mem::replace(&mut self.refuses_for_drain, is_draining) && !is_draining {
            server.admit_newcomers();
        }
        if is_draining {
            server.refuse_newcomers(DRAINING);
        } else if should_pass_on && !client.is_spectator && is_new {
            return Some(client);
        }

        // A valid ticket skips the limits on its address, so a neighbour's wrong passwords cost nobody their seat.
        let JoiningClient { mut connection, hello, proof, .. } = client;
        let permit =
            is_new.then(|| connection.admit_person(server.config().password.is_some(), now)).transpose();
        let permit = permit.inspect_err(|refusal| connection.refuse(refusal, now)).ok()?;
        let id = server.connect_from(match_time, address, displaces);
        server.describe_peer(id, connection.peer().0.ip().to_canonical(), proof);
        self.clients.add(id, connection, permit);
        server.handle(match_time, id, Packet::Message(hello));
        self.transmit(now);
        self.report(now);
        None
    }

    /// Ends the connections that wait for the host's answer to their login.
    pub fn refuse_logins(&mut self, reason: &str, now: Duration) {
        self.clients.unadmitted().for_each(|id| self.the_match.server.close(id, reason));
        self.transmit(now);
    }

    pub fn run_work(&mut self, work: ServerWork<G>, now: Duration) {
        let send_result = work(&mut self.the_match.server);
        self.transmit(now);
        self.report(now);
        send_result();
    }

    pub fn shut_down(&mut self, reason: &str, now: Duration) {
        self.the_match.server.shut_down(reason);
        self.transmit(now);
        self.sleep(now);
    }

    /// This comes before anything else advances the engine's time, so that each packet keeps its arrival time.
    fn receive(&mut self, now: Duration) {
        let arrivals = self.clients.receive(now);
        self.the_match.server.prefetch_clients();
        for (arrived_at, from, packet) in arrivals {
            self.the_match.server.handle(self.clock.advance_to(arrived_at), from, packet);
        }
    }

    fn transmit(&mut self, now: Duration) {
        let server = &mut self.the_match.server;
        self.clients.note_admissions(server, &self.name);
        let has_events = self.clients.handle_events(server, &self.name, now);
        let workers = self.workers.as_deref().filter(|_| self.load.step.uses_workers());
        self.clients.transmit(server, workers, &mut self.counted);
        if has_events {
            self.report(now);
        }
    }

    pub fn report(&mut self, now: Duration) {
        self.services.registry.report(self.status(), &std::mem::take(&mut self.counted), now);
    }
}
