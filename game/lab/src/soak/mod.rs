//! Hours of client churn in virtual time, to find leaks and desyncs.

mod churn;

use crate::oracle::{self, Oracle};
use crate::script::Script;
use crate::{FRAMES_PER_SECOND, Progress, desync_failure};
use churn::ChurnClient;
use cinderkeep_engine::host::ServerEvent;
use cinderkeep_engine::{ClientStatus, JoinRequest, LinkProfile, Random, Sandbox};
use cinderkeep_host::MatchSettings;
use cinderkeep_native::flags::NetcodeFlags;
use cinderkeep_native::start_match;
use cinderkeep_sim::{Cinderkeep, Input, MatchRules, Mode};
use serde::Serialize;

/// The heap is sampled this often in a run, each time with the churning clients gone.
const SAMPLES: usize = 12;
/// Buffers keep the capacity of their fullest moment.
const HEAP_SLACK_BYTES: i64 = 64 << 10;
/// A shorter run meets some maps and their props only in its second half, so its heap grows without a leak.
const LEAST_HOURS_FOR_HEAP: f64 = 0.5;
const MATCH_SECONDS: u32 = 40;
/// Longer than any history is kept.
const IDLE_SECONDS: u32 = 5;
const AGREEMENT_SECONDS: u32 = 60;
/// The client that stays from start to end.
const STEADY_CLIENT: usize = 0;

#[derive(clap::Args, Clone, Debug)]
pub struct Options {
    #[command(flatten)]
    pub netcode: NetcodeFlags,
    /// Virtual hours of play, from 0.05 to 1000
    #[arg(long, value_name = "H", default_value_t = 1.0, value_parser = hours)]
    pub hours: f64,
    /// The same seed gives the same run
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
    /// deathmatch, teams, goals, ctf or survival
    #[arg(long, default_value_t = Mode::Teams)]
    pub mode: Mode,
    /// The first map: a built-in one, or a Tiled file, which clients download
    #[arg(long, value_name = "NAME|FILE")]
    pub map: Option<std::path::PathBuf>,
    /// The most clients at a time. One stays, and the others come and go
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u32).range(2..=32))]
    pub players: u32,
    /// Every client's link
    #[arg(long, default_value = "rtt=60,jitter=10,loss=25")]
    pub link: LinkProfile,
}

fn hours(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|it| (0.05..=1_000.0).contains(it)).ok_or("give a number from 0.05 to 1000")
}

#[derive(Debug, Default, Serialize)]
pub struct Report {
    pub hours: f64,
    pub ticks: u32,
    pub joins: u64,
    pub spectators: u64,
    pub leaves: u64,
    pub drops: u64,
    pub reconnects: u64,
    pub map_changes: u64,
    /// Frames whose characters were compared with the server's, and hashes that the staying client compared.
    pub frames_checked: u64,
    pub hashes_compared: u64,
    /// Drawn states that the server never had, hashes that differed, and idle periods in which the staying
    /// client never came to agree.
    pub desyncs: u64,
    /// Of the server and the staying client, at even intervals.
    pub heap_bytes: Vec<i64>,
    /// From the greatest sample of the first half to the least of the last quarter, since maps and
    /// moving props make them swing.
    pub heap_growth_bytes: i64,
}

impl Report {
    pub fn failure(&self) -> Option<String> {
        let growth = self.heap_growth_bytes;
        let leak = || format!("the heap grew by {growth} bytes, and {HEAP_SLACK_BYTES} are allowed");
        desync_failure(self.desyncs)
            .or((growth > HEAP_SLACK_BYTES && self.hours >= LEAST_HOURS_FOR_HEAP).then(leak))
    }
}

/// Called after every step of the clock, so that a test can inject faults.
pub type FaultHook<'a> = &'a mut dyn FnMut(&mut Sandbox<Cinderkeep>);

struct Soak<'a> {
    sandbox: Sandbox<Cinderkeep>,
    oracle: Oracle,
    steady_script: Script,
    churn: Vec<ChurnClient>,
    fault_hook: FaultHook<'a>,
    report: Report,
}

impl Soak<'_> {
    /// While `is_idle`, nobody moves or joins.
    fn play_frame(&mut self, is_idle: bool) -> anyhow::Result<()> {
        self.oracle.advance_with(&mut self.sandbox, &mut *self.fault_hook);
        self.play(STEADY_CLIENT, is_idle)?;
        self.report.map_changes +=
            u64::from(self.sandbox.client(STEADY_CLIENT).scene().is_some_and(|it| it.is_first()));
        for at in 0..self.churn.len() * usize::from(!is_idle) {
            if self.churn[at].act(&mut self.sandbox) {
                self.play(self.churn[at].client, false)?;
            }
        }
        while let Some(event) = self.sandbox.server_mut().poll_event() {
            match event {
                ServerEvent::Joined { .. } => self.report.joins += 1,
                ServerEvent::Spectating { .. } => self.report.spectators += 1,
                ServerEvent::Left { .. } => self.report.leaves += 1,
                ServerEvent::Dropped { .. } => self.report.drops += 1,
                ServerEvent::Returned { .. } => self.report.reconnects += 1,
                _ => {}
            }
        }
        Ok(())
    }

    fn play(&mut self, index: usize, is_idle: bool) -> anyhow::Result<()> {
        let client = self.sandbox.client(index);
        if let ClientStatus::Closed(reason) = client.status() {
            anyhow::bail!("a client was sent away after {} s: {reason}", self.sandbox.now().as_secs());
        }
        let script =
            if index == STEADY_CLIENT { &mut self.steady_script } else { &mut self.churn[index - 1].script };
        let input = script.next_frame(client);
        let desyncs_before = client.stats().desyncs;
        if self.sandbox.frame(index, &if is_idle { Input::default() } else { input }).is_some() {
            self.report.frames_checked += 1;
            self.report.desyncs += self.oracle.wrong_states(self.sandbox.client(index));
        }
        self.report.desyncs += self.sandbox.client(index).stats().desyncs - desyncs_before;
        Ok(())
    }

    /// Ends with the churning clients gone and the match at rest, so that one sample can be compared with another.
    fn play_period(&mut self, frames: u64, progress: impl Fn(u64)) -> anyhow::Result<()> {
        let idle_frames = u64::from(IDLE_SECONDS * FRAMES_PER_SECOND);
        for frame in 0..frames - idle_frames {
            self.play_frame(false)?;
            if frame.is_multiple_of(1_024) {
                progress(frame);
            }
        }
        self.churn.iter_mut().for_each(|it| it.disconnect(&mut self.sandbox));
        let held: Vec<_> =
            self.sandbox.server().people().filter(|it| it.connection.is_none()).map(|it| it.player).collect();
        held.into_iter().for_each(|it| _ = self.sandbox.server_mut().kick(it, "the period is over"));
        for frame in 0.. {
            self.play_frame(true)?;
            if frame >= idle_frames
                && oracle::agrees(self.sandbox.client(STEADY_CLIENT), self.sandbox.server().world())
            {
                break;
            } else if frame == u64::from(AGREEMENT_SECONDS * FRAMES_PER_SECOND) {
                self.report.desyncs += 1;
                break;
            }
        }
        self.report.desyncs +=
            self.oracle.stale_objects(self.sandbox.client(STEADY_CLIENT), self.sandbox.server());
        self.oracle.shrink(self.sandbox.server());
        Ok(())
    }
}

pub fn run(options: &Options, progress: Progress<'_>, fault_hook: FaultHook<'_>) -> anyhow::Result<Report> {
    let mut settings = MatchSettings {
        map: options.map.clone().unwrap_or(options.mode.default_map().into()),
        server: options.netcode.config()?,
        rules: MatchRules { mode: options.mode, time_limit_s: Some(MATCH_SECONDS), ..MatchRules::default() },
        ..MatchSettings::default()
    };
    // Room for the seats that are held for clients who never return.
    (settings.server.seed, settings.server.max_players, settings.server.max_spectators) =
        (options.seed, 256, 128);
    let (mut random, mut started) = (Random::new(options.seed), None);
    let start = allocation_counter::measure(|| {
        started = Some(start_match(&settings).map(|mut server| {
            server.issue_tickets(std::array::from_fn(|_| random.bits() as u8));
            let mut sandbox = Sandbox::new(server, options.seed);
            sandbox.join_downloading(JoinRequest::new("Resident"), options.link);
            let churn = (1..options.players)
                .map(|it| ChurnClient::new(&mut sandbox, options.link, random.fork(it.into())));
            (churn.collect(), sandbox)
        }));
    });
    let (churn, sandbox) = started.expect("the measured closure has run")?;
    let report = Report { heap_bytes: Vec::with_capacity(SAMPLES), ..Report::default() };
    let steady_script = Script::new(random.fork(0));
    let mut soak = Soak { sandbox, oracle: Oracle::default(), steady_script, churn, fault_hook, report };

    let frames = (options.hours * 3_600.0 * f64::from(FRAMES_PER_SECOND)) as u64 / SAMPLES as u64;
    let mut heap = start.bytes_current;
    for period in 0..SAMPLES {
        let share = |frame| (period as f64 + frame as f64 / frames as f64) / SAMPLES as f64;
        let mut outcome = Ok(());
        soak.steady_script = Script::new(random.fork(!(period as u64)));
        heap += allocation_counter::measure(|| outcome = soak.play_period(frames, |it| progress(share(it))))
            .bytes_current;
        outcome?;
        soak.report.heap_bytes.push(heap);
    }

    let Soak { sandbox, report, .. } = soak;
    let early = report.heap_bytes[..SAMPLES / 2].iter().copied().max().unwrap_or_default();
    let late = report.heap_bytes[SAMPLES * 3 / 4..].iter().copied().min().unwrap_or_default();
    let stats = sandbox.client(STEADY_CLIENT).stats();
    Ok(Report {
        hours: sandbox.now().as_secs_f64() / 3_600.0,
        ticks: sandbox.server().tick().0,
        map_changes: report.map_changes.saturating_sub(1),
        hashes_compared: stats.hashes_compared,
        heap_growth_bytes: late - early,
        ..report
    })
}
