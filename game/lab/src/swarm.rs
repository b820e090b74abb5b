//! Full clients without a window, over real QUIC.

use crate::script::Script;
use crate::{FRAME, Progress, ratio};
use cinderkeep_engine::{ClientStatus, JoinRequest, LinkProfile, Random, Scene, Vec2, Watch};
use cinderkeep_quic::{ConnectOptions, Destination, Remote, Trust};
use cinderkeep_sim::{Cinderkeep, Kill, Phase, PlayerCharacter, PlayerSession, Round, Shot};
use serde::Serialize;
use std::time::{Duration, Instant};

/// A player with no picture by then has failed to join.
const JOIN_PATIENCE: Duration = Duration::from_secs(20);

#[derive(clap::Args, Clone, Debug)]
pub struct Options {
    /// The server, as HOST[:PORT]. Its certificate is not checked
    #[arg(long, value_name = "ADDR")]
    pub connect: String,
    /// How many players join, each with a socket of its own
    #[arg(long, value_name = "N", default_value_t = 16, value_parser = clap::value_parser!(u32).range(1..=1024))]
    pub players: u32,
    /// How long they play once all have joined
    #[arg(long, value_name = "S", default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..))]
    pub seconds: u32,
    /// Decides what the players and their links do
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
    /// The name that every player asks for
    #[arg(long, value_name = "TEXT", default_value = "Swarm")]
    pub name: String,
    /// The server's password
    #[arg(long, value_name = "TEXT")]
    pub password: Option<String>,
    /// The room to join [default: the first with a free seat]
    #[arg(long, value_name = "NAME", conflicts_with = "quick_match")]
    pub room: Option<String>,
    /// Ask for a quick match, in this pool or else the server's first
    #[arg(long, value_name = "POOL")]
    pub quick_match: Option<Option<String>>,
    /// Faults to add to each connection, such as rtt=150,jitter=20,loss=5
    #[arg(long)]
    pub link: Option<LinkProfile>,
}

#[derive(Debug, Default, Serialize)]
pub struct Report {
    pub joined: u32,
    pub connected_at_end: u32,
    pub snapshots_per_s: f64,
    pub characters_in_view: f64,
    /// Fired by the swarm's players.
    pub shots: u64,
    /// Made by the swarm's players.
    pub kills: u64,
    pub names: Vec<String>,
    /// The room of each of `names`.
    pub rooms: Vec<String>,
    /// The players who were still waiting in a warm-up for others at the end.
    pub waiting: u32,
    pub errors: Vec<String>,
}

struct Player {
    remote: Remote<Cinderkeep>,
    script: Script,
    position: Vec2,
    nickname: Option<String>,
}

impl Player {
    fn frame(&mut self, elapsed: Duration) -> Option<&Scene> {
        let scene = self.remote.frame(&self.script.next(elapsed.as_secs_f32(), self.position))?;
        let (world, me) = (scene.world(), scene.local_player()?);
        self.position = world.owned_by::<PlayerCharacter>(me).map_or(self.position, |(_, it)| it.position);
        if self.nickname.is_none() {
            self.nickname = world.owned_by::<PlayerSession>(me).map(|(_, it)| it.nickname.to_string());
        }
        Some(scene)
    }

    fn failure(&self) -> Option<&str> {
        match self.remote.client().status() {
            ClientStatus::Closed(reason) => Some(reason),
            ClientStatus::Connecting => Some("no snapshot came from the server"),
            ClientStatus::Playing => {
                self.nickname.is_none().then_some("the server never sent this player's session")
            }
        }
    }

    fn is_waiting_for_others(&self) -> bool {
        let round = self.remote.client().scene().and_then(|scene| Round::of(scene.world()));
        self.failure().is_none() && round.is_some_and(|it| it.phase == Phase::WarmUp && it.ends_at.is_none())
    }

    fn is_joining(&self) -> bool {
        self.nickname.is_none() && !matches!(self.remote.client().status(), ClientStatus::Closed(_))
    }
}

/// Keeps 60 frames a second, and does not hurry after a slow one.
struct Pacer(Instant);

impl Pacer {
    fn wait(&mut self) -> Duration {
        let last = self.0;
        self.0 = (last + FRAME).max(Instant::now());
        std::thread::sleep(self.0.saturating_duration_since(Instant::now()));
        self.0 - last
    }
}

pub fn run(options: &Options, progress: Progress<'_>) -> Report {
    let mut players: Vec<Player> = (0..options.players).map(|index| connect(options, index)).collect();
    let (mut pacer, began) = (Pacer(Instant::now()), Instant::now());
    while players.iter().any(Player::is_joining) && began.elapsed() < JOIN_PATIENCE {
        let elapsed = pacer.wait();
        players.iter_mut().for_each(|player| _ = player.frame(elapsed));
    }

    let mut watch = Watch::<Report>::new();
    watch.on_event(|report, shot: &Shot, scene| {
        report.shots += u64::from(Some(shot.shooter) == scene.local_player())
    });
    watch.on_event(|report, kill: &Kill, scene| {
        report.kills += u64::from(kill.killer == scene.local_player())
    });
    let snapshots =
        |players: &[Player]| players.iter().map(|it| it.remote.client().stats().snapshots).sum::<u64>();
    let (mut report, snapshots_before) = (Report::default(), snapshots(&players));
    let (began, length) = (Instant::now(), Duration::from_secs(options.seconds.into()));
    let (mut frames, mut characters) = (0, 0);
    while began.elapsed() < length && players.iter().any(|player| player.failure().is_none()) {
        let elapsed = pacer.wait();
        for scene in players.iter_mut().filter_map(|player| player.frame(elapsed)) {
            watch.dispatch(scene, &mut report);
            frames += 1;
            characters += scene.world().iter::<PlayerCharacter>().count();
        }
        progress(began.elapsed().div_duration_f64(length));
    }

    report.names = players.iter().filter_map(|player| player.nickname.clone()).collect();
    let joined = || players.iter().filter(|player| player.nickname.is_some());
    report.rooms = joined().map(|player| player.remote.room().unwrap_or_default().to_owned()).collect();
    report.waiting = joined().filter(|player| player.is_waiting_for_others()).count() as u32;
    report.joined = report.names.len() as u32;
    let failures =
        (1..).zip(&players).filter_map(|(number, it)| Some(format!("player {number}: {}", it.failure()?)));
    report.errors = failures.collect();
    report.connected_at_end = options.players - report.errors.len() as u32;
    let player_seconds = began.elapsed().as_secs_f64() * f64::from(report.joined);
    report.snapshots_per_s = ratio((snapshots(&players) - snapshots_before) as f64, player_seconds);
    report.characters_in_view = ratio(characters as f64, frames.into());
    report
}

fn connect(options: &Options, index: u32) -> Player {
    let mut random = Random::new(options.seed).fork(index.into());
    let request = JoinRequest::new(&options.name).with_password(options.password.clone());
    let mut connection = ConnectOptions::new(options.connect.clone(), request, Trust::Any);
    (connection.link, connection.seed) = (options.link, random.bits());
    connection.destination = match (&options.room, &options.quick_match) {
        (Some(room), _) => Destination::Room(room.clone()),
        (None, Some(pool)) => Destination::QuickMatch(pool.clone()),
        (None, None) => Destination::Any,
    };
    Player {
        remote: Remote::connect(connection),
        script: Script::new(random),
        position: Vec2::ZERO,
        nickname: None,
    }
}
