//! One of the swarm's clients.

use super::{Options, connection::Connection};
use crate::script::Script;
use cinderkeep_engine::{ClientStatus, JoinRequest, Random, Scene, Vec2};
use cinderkeep_quic::{ConnectOptions, Trust};
use cinderkeep_session::Destination;
use cinderkeep_sim::{MatchState, Phase, PlayerCharacter, PlayerSession};
use std::time::{Duration, Instant};

/// Hundreds of full clients take several cores. In a larger swarm most go blind once they have joined: they
/// acknowledge snapshots without decoding them.
const MAX_FULL_CLIENTS: u32 = 64;
const FULL_CLIENTS_IN_A_CROWD: u32 = 8;
/// A blind player does not know where it is, so it aims at a point too far off for that to matter.
const BLIND_REACH: f32 = 250.0;

pub(super) struct SwarmClient {
    pub connection: Connection,
    script: Script,
    position: Vec2,
    is_full_client: bool,
    pub nickname: Option<String>,
    connected_at: Instant,
    /// Until it first saw itself in the match.
    pub join_time: Duration,
}

impl SwarmClient {
    /// Call it inside the runtime that is to carry its packets.
    pub fn connect(options: &Options, index: u32) -> Self {
        let mut random = Random::new(options.seed).fork(index.into());
        let request = JoinRequest::new(&options.name).with_password(options.password.clone());
        let mut wanted = ConnectOptions::new(options.connect.clone(), request, Trust::Any);
        (wanted.link, wanted.seed) = (options.link, random.bits());
        wanted.destination = match (&options.room, &options.quick_match) {
            (Some(room), _) => Destination::Room(room.clone()),
            (None, Some(pool)) => Destination::QuickMatch(pool.clone()),
            (None, None) => Destination::Any,
        };
        let is_full_client = options.players <= MAX_FULL_CLIENTS
            || index.is_multiple_of(options.players.div_ceil(FULL_CLIENTS_IN_A_CROWD));
        Self {
            connection: Connection::open(wanted, !is_full_client),
            script: Script::new(random),
            position: Vec2::ZERO,
            nickname: None,
            connected_at: Instant::now(),
            join_time: Duration::ZERO,
            is_full_client,
        }
    }

    /// A blind player has no scene.
    pub fn frame(&mut self, elapsed: Duration) -> Option<&Scene> {
        self.connection.client().prefetch();
        let mut input = self.script.next(elapsed.as_secs_f32(), self.position);
        if !self.is_full_client && self.nickname.is_some() && self.connection.client_mut().go_blind() {
            input.aim = self.position + (input.aim - self.position) * BLIND_REACH;
            self.connection.frame(&input);
            return None;
        }
        let scene = self.connection.frame(&input)?;
        let (world, me) = (scene.world(), scene.local_player()?);
        self.position = world.owned_by::<PlayerCharacter>(me).map_or(self.position, |(_, it)| it.position);
        if self.nickname.is_none() {
            self.nickname = world.owned_by::<PlayerSession>(me).map(|(_, it)| it.nickname.to_string());
            self.join_time = self.connected_at.elapsed();
        }
        Some(scene)
    }

    pub fn failure(&self) -> Option<&str> {
        match self.connection.client().status() {
            ClientStatus::Closed(reason) => Some(reason),
            ClientStatus::Playing => {
                self.nickname.is_none().then_some("the server never sent this player's session")
            }
            _ => Some("no snapshot came from the server"),
        }
    }

    pub fn is_waiting_for_others(&self) -> bool {
        let match_state = self.connection.client().scene().and_then(|scene| MatchState::of(scene.world()));
        self.failure().is_none()
            && match_state.is_some_and(|it| it.phase == Phase::WarmUp && it.ends_at.is_none())
    }

    pub fn is_joining(&self) -> bool {
        self.nickname.is_none() && !matches!(self.connection.client().status(), ClientStatus::Closed(_))
    }
}
