//! One of the swarm's clients.

use super::Options;
use crate::script::Script;
use cinderkeep_engine::{ClientStatus, JoinRequest, Random, Scene, Vec2};
use cinderkeep_quic::{ConnectOptions, Remote, Trust};
use cinderkeep_session::Destination;
use cinderkeep_sim::{Cinderkeep, Phase, PlayerCharacter, PlayerSession, Round};
use std::time::{Duration, Instant};
use tokio::runtime::Handle;

/// Hundreds of full clients take several cores. In a larger swarm most go blind once they have joined: they
/// acknowledge snapshots without decoding them.
const MAX_FULL_CLIENTS: u32 = 64;
const PLAYERS_PER_FULL_CLIENT: u32 = 32;
/// A blind player does not know where it is, so it aims at a point too far off for that to matter.
const BLIND_REACH: f32 = 250.0;

pub(super) struct SwarmClient {
    pub remote: Remote<Cinderkeep>,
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
        let mut connection = ConnectOptions::new(options.connect.clone(), request, Trust::Any);
        (connection.link, connection.seed) = (options.link, random.bits());
        connection.destination = match (&options.room, &options.quick_match) {
            (Some(room), _) => Destination::Room(room.clone()),
            (None, Some(pool)) => Destination::QuickMatch(pool.clone()),
            (None, None) => Destination::Any,
        };
        Self {
            remote: Remote::connect_on(&Handle::current(), connection),
            script: Script::new(random),
            position: Vec2::ZERO,
            nickname: None,
            connected_at: Instant::now(),
            join_time: Duration::ZERO,
            is_full_client: options.players <= MAX_FULL_CLIENTS
                || index.is_multiple_of(PLAYERS_PER_FULL_CLIENT),
        }
    }

    /// A blind player has no scene.
    pub fn frame(&mut self, elapsed: Duration) -> Option<&Scene> {
        let mut input = self.script.next(elapsed.as_secs_f32(), self.position);
        if !self.is_full_client && self.nickname.is_some() && self.remote.client_mut().go_blind() {
            input.aim = self.position + (input.aim - self.position) * BLIND_REACH;
            self.remote.frame(&input);
            return None;
        }
        let scene = self.remote.frame(&input)?;
        let (world, me) = (scene.world(), scene.local_player()?);
        self.position = world.owned_by::<PlayerCharacter>(me).map_or(self.position, |(_, it)| it.position);
        if self.nickname.is_none() {
            self.nickname = world.owned_by::<PlayerSession>(me).map(|(_, it)| it.nickname.to_string());
            self.join_time = self.connected_at.elapsed();
        }
        Some(scene)
    }

    pub fn failure(&self) -> Option<&str> {
        match self.remote.client().status() {
            ClientStatus::Closed(reason) => Some(reason),
            ClientStatus::Playing => {
                self.nickname.is_none().then_some("the server never sent this player's session")
            }
            _ => Some("no snapshot came from the server"),
        }
    }

    pub fn is_waiting_for_others(&self) -> bool {
        let round = self.remote.client().scene().and_then(|scene| Round::of(scene.world()));
        self.failure().is_none() && round.is_some_and(|it| it.phase == Phase::WarmUp && it.ends_at.is_none())
    }

    pub fn is_joining(&self) -> bool {
        self.nickname.is_none() && !matches!(self.remote.client().status(), ClientStatus::Closed(_))
    }
}
