//! A match of bot-driven clients in virtual time.

mod measured;
mod metrics;

use crate::driver::Driver;
use crate::joining::join_players_with;
use crate::oracle::Oracle;
use crate::{FRAMES_PER_SECOND, Progress};
use cinderkeep_engine::{LinkProfile, Watch};
use cinderkeep_host::{MatchSettings, RecordingSettings};
use cinderkeep_native::flags::NetcodeFlags;
use cinderkeep_native::start_match;
use cinderkeep_sim::{
    FlagEvent, FlagEventKind, HookImpact, Kill, MatchRules, Mode, Scored, Survival, SurvivalPhase,
};
use measured::MeasuredMatch;
use serde::Serialize;
use std::collections::BTreeMap;
use std::path::PathBuf;

#[derive(clap::Args, Clone, Debug)]
pub struct Options {
    #[command(flatten)]
    pub netcode: NetcodeFlags,
    /// deathmatch, teams, goals, ctf or survival
    #[arg(long, default_value_t)]
    pub mode: Mode,
    /// In goals and survival, how many sides there are
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(2..=4))]
    pub sides: Option<u8>,
    /// Everyone has the lance, and any hit kills
    #[arg(long)]
    pub instagib: bool,
    /// A built-in map or a Tiled file [default: keep; court for goals; ramparts for ctf]
    #[arg(long, value_name = "NAME|FILE")]
    pub map: Option<PathBuf>,
    /// How many clients play
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = clap::value_parser!(u32).range(1..=1024))]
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

#[derive(Debug, Default, Serialize)]
pub struct Report {
    pub final_hash: String,
    /// Drawn states that the server never had, hashes that differed, and clients that differ at the end.
    pub desyncs: u64,
    pub kills: u64,
    pub kills_by_cause: BTreeMap<&'static str, u64>,
    pub goals: u64,
    pub captures: u64,
    /// The rounds of survival that ended.
    pub rounds: u64,
    /// Those that caught.
    pub hooks: u64,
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
    /// From the server's last change until the client's scene agreed for good.
    pub converged_ms: f64,
    /// From the outage's end until the server confirmed a predicted move, less any time dead. Null if it never did.
    pub control_back_ms: Option<f64>,
}

pub fn run(options: &Options, progress: Progress<'_>) -> anyhow::Result<Report> {
    let frames = options.seconds * FRAMES_PER_SECOND;
    let outage = frames / 3..frames / 3 + options.outage * FRAMES_PER_SECOND;
    anyhow::ensure!(outage.end < frames, "the outage must end before the match does: raise --seconds");
    let mut settings = MatchSettings {
        map: options.map.clone().unwrap_or(options.mode.default_map().into()),
        server: options.netcode.config()?,
        rules: MatchRules {
            mode: options.mode,
            sides: options.sides,
            instagib: options.instagib,
            ..MatchRules::default()
        },
        record: options.record.clone().map(|dir| RecordingSettings { dir, max_bytes: None }),
        ..MatchSettings::default()
    };
    (settings.server.seed, settings.server.max_players) = (options.seed, options.players);
    let mut links = vec![options.link; options.players as usize - 1];
    links.push(options.worst_link.unwrap_or(options.link));
    let mut oracle = Oracle::default();
    let sandbox = join_players_with(start_match(&settings)?, options.seed, &links, |it| oracle.advance(it))?;

    let mut drivers = Driver::for_players(options.players, options.seed, options.scripted);
    let mut game = MeasuredMatch::new(sandbox, oracle, links.len());
    let (mut report, mut watch, cut) = (Report::default(), event_counter(), "loss=100".parse()?);
    for frame in 0..frames {
        for (index, link) in links.iter().enumerate() {
            game.sandbox.set_link(index, if outage.contains(&frame) { cut } else { *link });
        }
        game.outage_ended = frame >= outage.end && !outage.is_empty();
        game.play_frame(&mut drivers);
        watch.dispatch(game.sandbox.server_mut().scene(), &mut report);
        progress(f64::from(frame) / f64::from(frames));
    }
    game.drain(|scene| watch.dispatch(scene, &mut report));
    Ok(Report {
        final_hash: format!("{:016x}", game.sandbox.server().world().hash()),
        desyncs: game.desyncs(),
        players: (0..links.len()).map(|index| game.report(index, frames.into())).collect(),
        ..report
    })
}

fn event_counter() -> Watch<Report> {
    let mut watch = Watch::<Report>::new();
    watch.on_event(|report, kill: &Kill, _| {
        if kill.killer.is_some() {
            report.kills += 1;
            *report.kills_by_cause.entry(kill.cause.name()).or_default() += 1;
        }
    });
    watch.on_event(|report, _: &Scored, _| report.goals += 1);
    watch.on_event(|report, impact: &HookImpact, _| report.hooks += u64::from(impact.has_caught));
    watch.on_event(|report, event: &FlagEvent, _| {
        report.captures += u64::from(event.kind == FlagEventKind::Captured)
    });
    watch.on_change(Survival::PHASE, |report, change| {
        report.rounds += u64::from(matches!(change.new, SurvivalPhase::RoundOver { .. }));
    });
    watch
}
