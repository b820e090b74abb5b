//! A match of bot-driven clients in virtual time.

pub(crate) mod driver;
mod gauges;
pub(crate) mod referee;

use crate::{FRAME, FRAMES_PER_SECOND, Progress, seat_players};
use cinderkeep_engine::{ClientStats, LinkProfile, Random, Sandbox, Scene, Watch};
use cinderkeep_host::recording::Recording;
use cinderkeep_host::{MatchSettings, NetcodeFlags};
use cinderkeep_sim::{Cinderkeep, Input, Kill, Mode, PlayerCharacter, Scored, Terms};
use driver::Driver;
use gauges::{InputDelay, Recovery, Stalls, Updates};
use referee::Referee;
use serde::Serialize;
use std::path::PathBuf;
use std::time::Duration;

/// Long enough for the last inputs to arrive, and for the last deaths and respawns to play out.
const DRAIN_SECONDS: u32 = 8;

#[derive(clap::Args, Clone, Debug)]
pub struct Options {
    #[command(flatten)]
    pub netcode: NetcodeFlags,
    /// deathmatch, teams or goals
    #[arg(long, default_value_t)]
    pub mode: Mode,
    /// A built-in map or a Tiled file [default: keep, or court for goals]
    #[arg(long, value_name = "NAME|FILE")]
    pub map: Option<std::path::PathBuf>,
    /// How many clients play
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = clap::value_parser!(u32).range(1..=256))]
    pub players: u32,
    /// Virtual seconds of play
    #[arg(long, value_name = "S", default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..=86_400))]
    pub seconds: u32,
    /// The same seed gives the same match
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
    /// Every player's link, such as rtt=150,jitter=20,loss=5
    #[arg(long, default_value = "rtt=0")]
    pub link: LinkProfile,
    /// The last player's link instead
    #[arg(long, value_name = "LINK")]
    pub worst_link: Option<LinkProfile>,
    /// Cut every link for this many seconds, a third of the way in. A real connection ends after 10
    #[arg(long, value_name = "S", default_value_t = 0, value_parser = clap::value_parser!(u32).range(0..=9))]
    pub outage: u32,
    /// The clients follow the swarm's script instead of playing as bots
    #[arg(long)]
    pub scripted: bool,
    /// Save the match as a replay in this folder
    #[arg(long, value_name = "DIR")]
    pub record: Option<PathBuf>,
}

#[derive(Debug, Serialize)]
pub struct Report {
    pub final_hash: String,
    /// Drawn states that the server never had, hashes that differed, and clients that differ at the end.
    pub desyncs: u64,
    pub kills: u64,

    pub goals: u64,
    pub players: Vec<PlayerReport>,
}

#[derive(Debug, Serialize)]
pub struct PlayerReport {
    /// Null if no press was applied.
    pub input_delay_ticks: Option<f64>,
    pub interpolation_delay_ms: f64,
    pub input_buffer_ms: f64,
    pub stalled_share: f64,
    pub starved_share: f64,
    pub corrections: u64,
    /// Counted as the bot makes them, before the client has them.
    pub presses_sent: u64,
    pub presses_applied: u64,
    pub down_bytes_per_s: f64,
    /// The longest queue on the link, either way.
    pub max_queueing_ms: f64,
    /// Of changing characters within 8 tiles, and past 20.
    pub near_updates_per_s: f64,
    pub far_updates_per_s: f64,
    pub max_update_gap_ms: f64,
    /// Of the frames in which a character was changing, those that had no later state of it.
    pub frozen_share: f64,
    /// From the server's last change until the picture agreed for good.
    pub converged_ms: f64,
    /// Time alive from the outage's end until the server confirmed a predicted move. Null if it never did.
    pub control_back_ms: Option<f64>,
}

fn milliseconds(duration: Duration) -> f64 {
    duration.as_secs_f64() * 1e3
}

/// One client's measurements.
#[derive(Default)]
struct Seat {
    input: Input,
    /// At the start of play, and at its end.
    stats: [ClientStats; 2],
    input_delay: InputDelay,
    stalls: Stalls,
    updates: Updates,
    recovery: Recovery,
    interpolation_delay: Duration,
    input_buffer: Duration,
    max_queueing: Duration,
    last_disagreed: Duration,
}

struct Match {
    sandbox: Sandbox<Cinderkeep>,
    referee: Referee,
    seats: Vec<Seat>,
    outage_ended: bool,
    desyncs: u64,
}

impl Match {
    fn play_frame(&mut self, drivers: &mut [Driver]) {
        self.referee.advance(&mut self.sandbox);
        for (index, (seat, driver)) in self.seats.iter_mut().zip(drivers).enumerate() {
            let client = self.sandbox.client(index);
            if let (Some(game), Some(scene), Some(me)) = (client.game(), client.scene(), client.player()) {
                seat.input = driver.next(game, scene.world(), me);
            }
            self.sandbox.frame(index, &seat.input);

            let (client, now) = (self.sandbox.client(index), self.sandbox.now());
            let stats = client.stats();
            self.desyncs += self.referee.false_states(client);
            seat.stats[1] = stats;
            seat.input_delay.measure(&seat.input, &stats, now);
            seat.interpolation_delay += stats.interpolation_delay;
            seat.input_buffer += stats.input_buffer;
            seat.max_queueing = seat.max_queueing.max(self.sandbox.queueing(index));
            let Some(scene) = client.scene() else { continue };
            seat.stalls.measure(scene);
            seat.updates.measure(scene, &self.referee);
            if self.outage_ended && seat.recovery.took.is_none() {
                let truth = self.sandbox.server().world();
                let is_alive =
                    client.player().is_some_and(|me| truth.owned_by::<PlayerCharacter>(me).is_some());
                seat.recovery.measure(scene, &self.referee, is_alive);
            }
        }
    }

    /// Lets go of every control, and waits for the match to come to rest.
    fn drain(&mut self, mut watch: impl FnMut(&Scene)) {
        for _ in 0..DRAIN_SECONDS * FRAMES_PER_SECOND {
            self.referee.advance(&mut self.sandbox);
            watch(self.sandbox.server_mut().scene());
            for (index, seat) in self.seats.iter_mut().enumerate() {
                self.sandbox.frame(index, &Input { aim: seat.input.aim, ..Input::default() });
                if !referee::agrees(self.sandbox.client(index), self.sandbox.server().world()) {
                    seat.last_disagreed = self.sandbox.now();
                }
            }
        }
        self.desyncs +=
            self.seats.iter().filter(|seat| seat.last_disagreed == self.sandbox.now()).count() as u64;
    }

    fn report(&self, index: usize, frames: f64) -> PlayerReport {
        let (seat, client, server) = (&self.seats[index], self.sandbox.client(index), self.sandbox.server());
        let ([before, after], hz) = (&seat.stats, f64::from(server.info().tick_rate.hz()));
        PlayerReport {
            input_delay_ticks: seat.input_delay.mean_seconds().map(|seconds| seconds * hz),
            interpolation_delay_ms: milliseconds(seat.interpolation_delay) / frames,
            input_buffer_ms: milliseconds(seat.input_buffer) / frames,
            stalled_share: f64::from(seat.stalls.frames) / frames,
            starved_share: (after.starved_frames - before.starved_frames) as f64 / frames,
            corrections: after.corrections - before.corrections,
            presses_sent: seat.input_delay.pressed,
            presses_applied: client
                .player()
                .and_then(|it| server.press_counts(it))
                .map_or(0, |it| it.applied),
            down_bytes_per_s: (after.bytes_received - before.bytes_received) as f64
                / (frames * FRAME.as_secs_f64()),
            max_queueing_ms: milliseconds(seat.max_queueing),
            near_updates_per_s: seat.updates.near.per_second(),
            far_updates_per_s: seat.updates.far.per_second(),
            max_update_gap_ms: f64::from(seat.updates.longest_gap) * 1e3 / hz,
            frozen_share: seat.updates.frozen_share(),
            converged_ms: milliseconds(
                (seat.last_disagreed + FRAME).saturating_sub(self.referee.quiet_since),
            ),
            control_back_ms: seat.recovery.took.map(milliseconds),
        }
    }
}

pub fn run(options: &Options, progress: Progress<'_>) -> anyhow::Result<Report> {
    let frames = options.seconds * FRAMES_PER_SECOND;
    let outage = frames / 3..frames / 3 + options.outage * FRAMES_PER_SECOND;
    anyhow::ensure!(outage.end < frames, "the outage must end before the match does: raise --seconds");
    let mut settings = MatchSettings {
        map: options.map.clone().unwrap_or(options.mode.usual_map().into()),
        server: options.netcode.config()?,
        terms: Terms { mode: options.mode, ..Terms::default() },
        record: options.record.clone().map(|dir| Recording { dir, max_bytes: None }),
        ..MatchSettings::default()
    };
    (settings.server.seed, settings.server.max_players) = (options.seed, options.players);
    let mut links = vec![options.link; options.players as usize - 1];
    links.push(options.worst_link.unwrap_or(options.link));
    let sandbox = seat_players(settings.start()?, options.seed, &links)?;

    let mut seeds = Random::new(options.seed);
    let mut drivers: Vec<_> = links.iter().map(|_| Driver::new(seeds.bits(), options.scripted)).collect();
    let seats = (0..links.len())
        .map(|it| Seat { stats: [sandbox.client(it).stats(); 2], ..Seat::default() })
        .collect();
    let mut game = Match { sandbox, referee: Referee::default(), seats, outage_ended: false, desyncs: 0 };
    let (mut counts, mut watch, cut) = ((0, 0), Watch::<(u64, u64)>::new(), "loss=100".parse()?);
    watch.on_event(|(kills, _), kill: &Kill, _| *kills += u64::from(kill.killer.is_some()));
    watch.on_event(|(_, goals), _: &Scored, _| *goals += 1);
    for frame in 0..frames {
        for (index, link) in links.iter().enumerate() {
            game.sandbox.set_link(index, if outage.contains(&frame) { cut } else { *link });
        }
        game.outage_ended = frame >= outage.end && !outage.is_empty();
        game.play_frame(&mut drivers);
        watch.dispatch(game.sandbox.server_mut().scene(), &mut counts);
        progress(f64::from(frame) / f64::from(frames));
    }
    game.drain(|scene| watch.dispatch(scene, &mut counts));
    Ok(Report {
        final_hash: format!("{:016x}", game.sandbox.server().world().hash()),
        desyncs: game.desyncs
            + (0..links.len()).map(|it| game.sandbox.client(it).stats().desyncs).sum::<u64>(),
        kills: counts.0,
        goals: counts.1,
        players: (0..links.len()).map(|index| game.report(index, frames.into())).collect(),
    })
}
