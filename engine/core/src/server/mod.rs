//! The authority: inputs in, ticks, snapshots out.

mod absences;
mod admission;
mod calls;
mod clock;
mod connections;
mod director;
mod fair_share;
mod fetches;
mod inactivity;
mod input_buffer;
mod people;
mod replication;
mod reports;
#[cfg(feature = "lag-compensation")]
mod rewound;
mod roster;
mod round_trip;
mod seat;
mod seating;
mod standing;
mod sync_test;
mod tick;
mod turns;
mod upload;
mod worlds;

pub use connections::ConnectionId;
pub use director::Stage;
pub use fair_share::{AddressGroup, fair_share};
pub use fetches::ClientLoad;
pub use input_buffer::PressCounts;
pub use people::Attendee;
pub use reports::{RefusalCause, ServerEvent};

use crate::attachment::Attachment;
#[cfg(feature = "lag-compensation")]
use crate::hits::rewind::ShapeHistory;
use crate::present::shown::Pose;
use crate::simulation::queue::Queue;
use crate::simulation::schedule::complete_schema;
use crate::simulation::state::Role;
use crate::simulation::step::Simulation;
use crate::state::history::History;
use crate::time::Moment;
use crate::wire::handshake::MatchInfo;
use crate::wire::handshake::{Build, WorldNotice};
use crate::{ConfigError, Context, Game, Netcode, Packet, PlayerId, Scene, ServerConfig, Tick, World};
use absences::Absences;
use clock::Clock;
use connections::Connection;
use fetches::Downloads;
use replication::Replication;
use roster::Roster;
use seat::Seat;
use seating::Seating;
use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;
use turns::TurnLog;
use worlds::Loadable;

/// Leaves room for deadlines that are up to days ahead.
const LAST_BEAT: Tick = Tick(u32::MAX - (1 << 24));

/// Runs one match. It does no I/O: give it packets and the time, and send what it hands back.
///
/// Times are durations from any origin that the caller keeps to.
pub struct Server<G: Game> {
    config: ServerConfig,
    build: Build,
    /// Of the world that was loaded last.
    notice: WorldNotice,
    attachment: Option<Attachment>,
    downloads: Downloads,
    clock: Clock,
    /// Counts on at the tick rate, also while an input-only netcode waits with the next tick.
    beat: Tick,
    simulation: Simulation<G>,
    history: History,
    /// The first tick of `history`.
    oldest_kept: Tick,
    turns: TurnLog,
    /// The world has changed since the last tick in a way that no turn can tell.
    was_edited: bool,
    #[cfg(feature = "lag-compensation")]
    shapes: Option<ShapeHistory>,
    replication: Replication,
    /// Empty between snapshots. It is kept for its memory.
    viewers: Vec<Option<crate::interest::Viewer>>,
    roster: Roster<G>,
    director: Option<director::Director<G>>,
    observer: Option<director::Observer<G>>,
    last_connection: ConnectionId,
    connections: BTreeMap<ConnectionId, Connection>,
    /// Of players and spectators alike.
    seats: BTreeMap<PlayerId, Seat>,
    seating: Seating,
    absences: Absences,
    /// Why newcomers are refused.
    closed_for: Option<String>,
    outbox: VecDeque<(ConnectionId, Packet)>,
    reports: VecDeque<ServerEvent>,
    /// The scene and the events that it has yet to show, once someone has asked for it.
    watched: Option<(Scene, VecDeque<Queue>)>,
}

impl<G: Game> Server<G> {
    /// Loads the world. The clock starts at the first [`Self::advance`].
    ///
    /// # Errors
    /// If a setting is out of range, or the game's setup or attachment is too large.
    pub fn new(game: G, config: ServerConfig) -> Result<Self, ConfigError> {
        config.validate()?;
        let Loadable { game, setup, attachment } = Loadable::new(game)?;
        let (schema, rate) = (Arc::new(complete_schema::<G>()), config.tick_rate);
        let mut server = Self {
            build: Build::of::<G>(&schema),
            notice: WorldNotice {
                number: 0,
                begins: Tick(0),
                setup,
                attachment: attachment.as_ref().map(|it| it.id),
            },
            attachment,
            downloads: Downloads::default(),
            clock: Clock::new(rate),
            history: History::roomy(&schema),
            simulation: Simulation::new(game, schema, rate, config.seed, Role::Authority),
            beat: Tick(0),
            oldest_kept: Tick(0),
            turns: TurnLog::default(),
            was_edited: false,
            #[cfg(feature = "lag-compensation")]
            shapes: (!config.max_rewind.is_zero())
                .then(|| ShapeHistory::new(rate.ticks_in(config.max_rewind).max(1))),
            replication: Replication::default(),
            viewers: Vec::new(),
            roster: Roster::new(),
            director: None,
            observer: None,
            last_connection: ConnectionId(0),
            connections: BTreeMap::new(),
            seats: BTreeMap::new(),
            seating: Seating::default(),
            absences: Absences::default(),
            closed_for: None,
            outbox: VecDeque::new(),
            reports: VecDeque::new(),
            watched: None,
            config,
        };
        server.simulation.load_world();
        server.record();
        Ok(server)
    }

    /// Runs the ticks that are due at `now`, and writes a snapshot if one is due.
    ///
    /// # Panics
    /// If a behaviour does, or start and destroy hooks spawn and despawn without end.
    pub fn advance(&mut self, now: Duration) {
        let (before, has_snapshots) = (self.beat, self.config.netcode == Netcode::Snapshots);
        if self.beat == LAST_BEAT {
            self.clock.restart(self.beat, now);
            return self.shut_down("the match has run out of ticks, and its server must be restarted");
        }
        while self.beat < LAST_BEAT && self.clock.is_due(self.beat + 1, now) {
            self.beat = self.beat + 1;
            if has_snapshots {
                self.run_tick()
            } else {
                self.confirm_turns()
            }
            if self.beat.0.is_multiple_of(self.config.tick_rate.hz()) {
                self.unseat_inactive_players();
                self.find_spectators_who_can_displace();
            }
        }
        let (snapshots, ticks) =
            (u64::from(self.config.snapshot_hz()), u64::from(self.config.tick_rate.hz()));
        let snapshots_by = |beat: Tick| u64::from(beat.0) * snapshots / ticks;
        if snapshots_by(self.beat) > snapshots_by(before) {
            if has_snapshots {
                self.send_snapshots()
            } else {
                self.send_turns()
            }
            self.close_silent_connections(now);
            self.close_slow_loaders();
            self.mind_absences();
            self.tell_spectators_of_free_seats();
        }
        self.offer_upcoming();
        self.send_downloads(now);
    }

    /// When [`Self::advance`] next has work.
    pub fn deadline(&self) -> Duration {
        self.clock.due(self.beat + 1)
    }

    /// The next packet to send.
    pub fn poll_transmit(&mut self) -> Option<(ConnectionId, Packet)> {
        self.outbox.pop_front()
    }

    /// The next thing to log.
    #[doc(hidden)]
    pub fn poll_event(&mut self) -> Option<ServerEvent> {
        self.reports.pop_front()
    }

    /// The true state.
    pub fn world(&self) -> &World {
        &self.simulation.state.world
    }

    /// The game value.
    pub fn game(&self) -> &G {
        &self.simulation.state.game
    }

    /// The last tick simulated.
    pub fn tick(&self) -> Tick {
        self.simulation.state.tick
    }

    /// What clients are told of the settings.
    #[doc(hidden)]
    pub fn info(&self) -> MatchInfo {
        let ServerConfig { netcode, tick_rate, max_rewind, .. } = self.config;
        MatchInfo { netcode, tick_rate, snapshot_rate: self.config.snapshot_hz(), max_rewind }
    }

    /// What became of a seated person's presses.
    #[doc(hidden)]
    pub fn press_counts(&self, player: PlayerId) -> Option<PressCounts> {
        self.seats.get(&player).map(|seat| seat.inputs.press_counts())
    }

    /// How many of a seated person's calls were dropped as undeclared or over their rate limit.
    #[doc(hidden)]
    pub fn dropped_calls(&self, player: PlayerId) -> Option<u64> {
        self.seats.get(&player).map(|seat| seat.calls.dropped)
    }

    /// Changes the world at once, for tests and tools. Clients see it as part of the next tick,
    /// for which the input-only netcodes send a whole state.
    pub fn edit(&mut self, edit: impl FnOnce(&mut Context<'_, G>)) {
        self.simulation.edit(edit);
        self.was_edited = true;
    }

    /// The last tick, for a [`Watch`](crate::Watch) on the server: it reports what changed since the
    /// previous call, with the events of up to 2 s since.
    pub fn scene(&mut self) -> &Scene {
        let (state, info) = (&self.simulation.state, self.info());
        let new = || (Scene::new(state.world.schema.clone(), info, None), VecDeque::new());
        let (scene, events) = self.watched.get_or_insert_with(new);
        scene.begin(Moment::of(state.tick), (state.tick, 1.0), 0.0);
        for (id, kind, words) in self.history.states_at(state.tick) {
            scene.place(id, kind, Pose::still(words, state.tick));
        }
        for tick in events.drain(..) {
            tick.iter().for_each(|(id, kind, words)| scene.announce(id, kind, words));
        }
        scene.finish();
        scene
    }
}
