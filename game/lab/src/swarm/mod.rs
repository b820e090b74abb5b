//! Clients without a window, over real QUIC. One thread plays them all and carries their packets.

mod connection;
mod player;

use crate::{FRAME, Progress, ratio, stopwatch::quantile};
use anyhow::Context;
use cinderkeep_engine::{LinkProfile, Scene, Watch};
use cinderkeep_sim::{Kill, PlayerCharacter, Shot};
use player::SwarmClient;
use serde::Serialize;
use std::time::{Duration, Instant};

/// Real players' frames are not in step, so each frame is divided into this many phases.
const PHASES: u32 = 16;
/// More handshakes at once would only hold each other up, towards their time limit.
const MAX_JOINING: usize = 16;
const CLOSE_TIME: Duration = Duration::from_millis(100);
/// Clients with no scene this long after the last began to connect have failed to join.
const JOIN_TIMEOUT: Duration = Duration::from_secs(20);

#[derive(clap::Args, Clone, Debug)]
pub struct Options {
    /// The server, as HOST[:PORT], whose certificate is not checked, or as a link
    #[arg(long, value_name = "ADDR|LINK")]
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
    /// The median, from connecting to the first scene.
    pub join_ms: f64,
    pub connected_at_end: u32,
    pub snapshots_per_s: f64,
    pub characters_in_view: f64,
    /// Fired by the swarm's full clients. Blind ones do not count.
    pub shots: u64,
    /// Made by them.
    pub kills: u64,
    pub names: Vec<String>,
    /// The room of each of `names`.
    pub rooms: Vec<String>,
    /// `direct` or `relay`, for each of `names`.
    pub paths: Vec<&'static str>,
    /// The players who were still waiting in a warm-up for others at the end.
    pub waiting: u32,
    pub errors: Vec<String>,
}

/// Paces one frame a server tick, as the peers' scripted players do. It catches up by at most one frame.
struct Pacer {
    frame: Duration,
    next_phase: Instant,
    /// When each phase's players last played.
    played_at: [Instant; PHASES as usize],
}

impl Pacer {
    /// Plays one frame of each player, and lets the network run between the phases.
    async fn play_frame(&mut self, players: &mut [SwarmClient], mut on_scene: impl FnMut(&Scene)) {
        for (phase, played_at) in self.played_at.iter_mut().enumerate() {
            let now = Instant::now();
            self.next_phase = (self.next_phase + self.frame / PHASES).max(now - self.frame);
            if self.next_phase > now {
                tokio::time::sleep_until(self.next_phase.into()).await;
            } else {
                tokio::task::yield_now().await;
            }
            let elapsed =
                self.next_phase.saturating_duration_since(std::mem::replace(played_at, self.next_phase));
            let players = players.iter_mut().skip(phase).step_by(PHASES as usize);
            players.filter_map(|player| player.frame(elapsed)).for_each(&mut on_scene);
        }
    }
}

pub fn run(options: &Options, progress: Progress<'_>) -> anyhow::Result<Report> {
    // The network's tasks finish their work before the next phase, however many there are.
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().event_interval(4096).build();
    Ok(runtime.context("cannot start the network")?.block_on(async {
        let report = play(options, progress).await;
        tokio::time::sleep(CLOSE_TIME).await;
        report
    }))
}

async fn join(options: &Options, pacer: &mut Pacer) -> Vec<SwarmClient> {
    let (mut players, mut moved_at) = (Vec::new(), Instant::now());
    let mut waiting = 0..options.players;
    while moved_at.elapsed() < JOIN_TIMEOUT {
        let joining = players.iter().filter(|it| SwarmClient::is_joining(it)).count();
        if joining == 0 && waiting.is_empty() {
            break;
        }
        for index in waiting.by_ref().take(MAX_JOINING.saturating_sub(joining)) {
            players.push(SwarmClient::connect(options, index));
            moved_at = Instant::now();
        }
        pacer.play_frame(&mut players, |_| ()).await;
        let hz =
            players.iter().filter_map(|it| it.connection.client().info()).map(|it| it.tick_rate.hz()).max();
        pacer.frame = hz.map_or(pacer.frame, |hz| Duration::from_secs(1) / hz);
    }
    players.extend(waiting.map(|index| SwarmClient::connect(options, index)));
    players
}

async fn play(options: &Options, progress: Progress<'_>) -> Report {
    let mut pacer =
        Pacer { frame: FRAME, next_phase: Instant::now(), played_at: [Instant::now(); PHASES as usize] };
    let mut players = join(options, &mut pacer).await;

    let mut watch = Watch::<Report>::new();
    watch.on_event(|report, shot: &Shot, scene| {
        report.shots += u64::from(Some(shot.shooter) == scene.local_player())
    });
    watch.on_event(|report, kill: &Kill, scene| {
        report.kills += u64::from(kill.killer == scene.local_player())
    });
    let snapshots = |players: &[SwarmClient]| {
        players.iter().map(|it| it.connection.client().stats().snapshots).sum::<u64>()
    };
    let (mut report, snapshots_before) = (Report::default(), snapshots(&players));
    let (began, length) = (Instant::now(), Duration::from_secs(options.seconds.into()));
    let (mut frames, mut characters) = (0, 0);
    while began.elapsed() < length && players.iter().any(|player| player.failure().is_none()) {
        let on_scene = |scene: &Scene| {
            watch.dispatch(scene, &mut report);
            frames += 1;
            characters += scene.world().iter::<PlayerCharacter>().count();
        };
        pacer.play_frame(&mut players, on_scene).await;
        progress(began.elapsed().div_duration_f64(length));
    }

    report.names = players.iter().filter_map(|player| player.nickname.clone()).collect();
    let joined = || players.iter().filter(|player| player.nickname.is_some());
    report.rooms = joined().map(|player| player.connection.room().unwrap_or_default().to_owned()).collect();
    report.paths = joined().map(|it| if it.connection.is_relayed() { "relay" } else { "direct" }).collect();
    report.join_ms = quantile(&mut Vec::from_iter(joined().map(|it| it.join_time.as_secs_f64() * 1e3)), 0.5);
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
