//! A match of bot-driven clients in virtual time.

use crate::{FRAME, FRAMES_PER_SECOND, Progress, ratio, seat_players};
use cinderkeep_engine::{
    Angle, Client, ClientStats, LinkProfile, NetId, Random, Sandbox, Tick, Vec2, Watch, World,
};
use cinderkeep_host::MatchSettings;
use cinderkeep_sim::{Bot, Cinderkeep, DEFAULT_MAP, Input, Kill, PlayerCharacter, PlayerSession};
use serde::Serialize;
use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

/// Long enough for the last inputs to arrive, and for the last deaths and respawns to play out.
const DRAIN: Duration = Duration::from_secs(8);
/// Ticks of the server's states to keep for checking what clients draw.
const STATES_KEPT: usize = 600;

#[derive(clap::Args, Clone, Debug)]
pub struct Options {
    /// A built-in map
    #[arg(long, value_name = "NAME", default_value = DEFAULT_MAP)]
    pub map: String,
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
}

#[derive(Debug, Serialize)]
pub struct Report {
    pub final_hash: String,
    /// Drawn states that the server never had, and clients that differ from it at the end.
    pub desyncs: u64,
    pub kills: u64,
    /// A deathmatch has none.
    pub goals: u64,
    pub players: Vec<PlayerReport>,
}

#[derive(Debug, Serialize)]
pub struct PlayerReport {
    pub input_delay_ticks: f64,
    pub interpolation_delay_ms: f64,
    pub input_buffer_ms: f64,
    pub stalled_share: f64,
    pub starved_share: f64,
    pub corrections: u64,
    pub presses_sent: u64,
    pub presses_applied: u64,
    pub down_bytes_per_s: f64,
}

/// What every client is told of a character.
type Visible = (Vec2, Vec2, Angle, u8, f32);

fn visible(character: &PlayerCharacter) -> Visible {
    (character.position, character.velocity, character.aim, character.health, character.weapon.heat)
}

fn characters(world: &World) -> BTreeMap<NetId, Visible> {
    world.iter::<PlayerCharacter>().map(|(id, character)| (id.id(), visible(character))).collect()
}

fn scores(world: &World) -> Vec<(i32, u32)> {
    world.iter::<PlayerSession>().map(|(_, session)| (session.score, session.deaths)).collect()
}

/// One client's bot, and its measurements.
struct Seat {
    bot: Bot,
    input: Input,
    before: ClientStats,
    /// The frames at which presses were sampled that no tick has taken yet.
    presses: VecDeque<u32>,
    presses_taken: u64,
    press_delay_frames: u64,
    interpolation_delay: Duration,
    input_buffer: Duration,
    /// The newest predicted tick, and the frame that reached it.
    progress: (Tick, u32),
    stalled_frames: u32,
}

impl Seat {
    fn new(seed: u64, before: ClientStats) -> Self {
        let (
            input,
            presses,
            presses_taken,
            press_delay_frames,
            interpolation_delay,
            input_buffer,
            progress,
            stalled_frames,
        ) = Default::default();
        let bot = Bot::new(seed);
        Self {
            bot,
            input,
            before,
            presses,
            presses_taken,
            press_delay_frames,
            interpolation_delay,
            input_buffer,
            progress,
            stalled_frames,
        }
    }

    fn think(&mut self, client: &Client<Cinderkeep>, frame: u32) {
        if let (Some(game), Some(scene), Some(me)) = (client.game(), client.scene(), client.player()) {
            self.input = self.bot.think(game, scene.world(), me, FRAME.as_secs_f32());
        }
        let buttons = [self.input.jump, self.input.drop, self.input.fire];
        self.presses.extend(buttons.iter().filter(|button| button.pressed).map(|_| frame));
    }

    fn measure(&mut self, client: &Client<Cinderkeep>, frame: u32) {
        let stats = client.stats();
        while self.presses_taken < stats.presses_sent {
            self.presses_taken += 1;
            self.press_delay_frames +=
                u64::from(self.presses.pop_front().map_or(0, |sampled| frame - sampled));
        }
        self.interpolation_delay += stats.interpolation_delay;
        self.input_buffer += stats.input_buffer;
        let tick = client.scene().map_or(self.progress.0, |scene| scene.predicted_tick());
        if tick > self.progress.0 {
            self.progress = (tick, frame);
        }
        // One frame without a tick is only the two rhythms drifting past each other.
        self.stalled_frames += u32::from(frame - self.progress.1 > 1);
    }

    fn report(&self, after: &ClientStats, frames: u32, hz: u32) -> PlayerReport {
        let (frames, before) = (f64::from(frames), &self.before);
        let ticks_per_frame = f64::from(hz) / f64::from(FRAMES_PER_SECOND);
        PlayerReport {
            input_delay_ticks: ratio(
                self.press_delay_frames as f64 * ticks_per_frame,
                self.presses_taken as f64,
            ),
            interpolation_delay_ms: self.interpolation_delay.as_secs_f64() * 1e3 / frames,
            input_buffer_ms: self.input_buffer.as_secs_f64() * 1e3 / frames,
            stalled_share: f64::from(self.stalled_frames) / frames,
            starved_share: (after.starved_frames - before.starved_frames) as f64 / frames,
            corrections: after.corrections - before.corrections,
            presses_sent: 0,
            presses_applied: 0,
            down_bytes_per_s: (after.bytes_received - before.bytes_received) as f64
                / (frames * FRAME.as_secs_f64()),
        }
    }
}

/// Checks that each state that a client interpolates from is one that the server had.
#[derive(Default)]
struct Referee {
    states: VecDeque<(Tick, BTreeMap<NetId, Visible>)>,
    desyncs: u64,
}

impl Referee {
    /// Moves the sandbox on by a frame, in steps short enough to see every tick.
    fn advance(&mut self, sandbox: &mut Sandbox<Cinderkeep>) {
        for step in [FRAME / 2, FRAME - FRAME / 2] {
            sandbox.advance(step);
            let tick = sandbox.server().tick();
            if self.states.front().is_none_or(|(newest, _)| *newest < tick) {
                self.states.push_front((tick, characters(sandbox.server().world())));
                self.states.truncate(STATES_KEPT);
            }
        }
    }

    fn check(&mut self, client: &Client<Cinderkeep>) {
        // Until then the picture may be of a time before the first state kept.
        let covered =
            |tick: Tick| self.states.back().is_some_and(|(oldest, _)| *oldest + FRAMES_PER_SECOND < tick);
        let Some(scene) = client.scene().filter(|scene| covered(scene.tick())) else { return };
        for (id, _) in
            scene.world().iter::<PlayerCharacter>().filter(|(_, it)| Some(it.owner) != client.player())
        {
            let drawn = scene.blend(id).map(|blend| visible(&blend.from));
            let mut past = self.states.iter().filter(|(tick, _)| *tick <= scene.tick());
            self.desyncs += u64::from(!past.any(|(_, state)| state.get(&id.id()) == drawn.as_ref()));
        }
    }
}

pub fn run(options: &Options, progress: Progress<'_>) -> anyhow::Result<Report> {
    let mut settings = MatchSettings { map: options.map.clone(), ..MatchSettings::default() };
    (settings.server.seed, settings.server.max_players) = (options.seed, options.players);
    let mut links = vec![options.link; options.players as usize - 1];
    links.push(options.worst_link.unwrap_or(options.link));
    let mut sandbox = seat_players(settings.start()?, options.seed, &links)?;

    let mut seeds = Random::new(options.seed);
    let mut seats: Vec<Seat> =
        (0..links.len()).map(|it| Seat::new(seeds.bits(), sandbox.client(it).stats())).collect();
    let (mut referee, mut kills, mut watch) = (Referee::default(), 0, Watch::<u64>::new());
    watch.on_event(|kills, kill: &Kill, _| *kills += u64::from(kill.killer.is_some()));
    let frames = options.seconds * FRAMES_PER_SECOND;
    for frame in 0..frames {
        referee.advance(&mut sandbox);
        watch.dispatch(sandbox.server_mut().scene(), &mut kills);
        for (index, seat) in seats.iter_mut().enumerate() {
            seat.think(sandbox.client(index), frame);
            sandbox.frame(index, &seat.input);
            seat.measure(sandbox.client(index), frame);
            referee.check(sandbox.client(index));
        }
        progress(f64::from(frame) / f64::from(frames));
    }

    let hz = settings.server.tick_rate.hz();
    let report = |(index, seat): (usize, &Seat)| seat.report(&sandbox.client(index).stats(), frames, hz);
    let mut players: Vec<PlayerReport> = seats.iter().enumerate().map(report).collect();
    sandbox.run(DRAIN, |index, _| Input { aim: seats[index].input.aim, ..Input::default() });
    let server = sandbox.server();
    for (index, report) in players.iter_mut().enumerate() {
        let client = sandbox.client(index);
        report.presses_sent = client.stats().presses_sent;
        report.presses_applied =
            client.player().and_then(|it| server.press_counts(it)).map_or(0, |it| it.applied);
        let agrees = |world: &World| {
            characters(world) == characters(server.world()) && scores(world) == scores(server.world())
        };
        referee.desyncs += u64::from(!client.scene().is_some_and(|scene| agrees(scene.world())));
    }
    Ok(Report {
        final_hash: format!("{:016x}", server.world().hash()),
        desyncs: referee.desyncs,
        kills,
        goals: 0,
        players,
    })
}
