//! Measures how often the server's result for a shot matches what the shooter saw.
//!
//! Every player runs and jumps as a bot does and shoots at the others as its client draws them: one shot
//! anywhere on a hit shape, the next just outside one.

use crate::joining::join_players;
use crate::{FRAME, Progress};
use anyhow::ensure;
use cinderkeep_engine::{
    Angle, Button, Client, HitShape, LinkProfile, PlayerId, Random, Ray, Ref, Server, ServerConfig, Tick,
    Vec2, Watch,
};
use cinderkeep_sim::tuning::{PRECISION, weapons::RIFLE};
use cinderkeep_sim::{Bot, Cinderkeep, DEFAULT_MAP, Input, Map, PlayerCharacter, Prop, Shot, Skill};
use serde::Serialize;
use std::ops::Range;
use std::time::Duration;

const PLAYERS: usize = 8;
const NEAR_MISS_TILES: Range<f32> = 0.02..0.1;
const MIN_DISTANCE_TILES: f32 = 2.0;
const MOVING_TILES_PER_S: f32 = 3.0;
/// Longer than the rifle's cooldown, so that each press fires at its own tick.
const TICKS_BETWEEN_SHOTS: u32 = 12;
/// Low enough that the next shot still goes exactly where it is aimed.
const MAX_HEAT: f32 = cinderkeep_sim::tuning::weapons::SPREAD_FROM_HEAT - 0.1;
/// A link on which nobody fires for this long never will.
const TIMEOUT: Duration = Duration::from_secs(120);

#[derive(clap::Args, Clone, Debug)]
pub struct Options {
    /// Every player's link, such as rtt=150,jitter=20,loss=5
    #[arg(long, default_value = "rtt=0")]
    pub link: LinkProfile,
    /// How many shots to judge
    #[arg(long, value_name = "N", default_value_t = 2_000, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    pub shots: u32,
    /// The same seed gives the same shots
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
}

#[derive(Debug, Serialize)]
pub struct Report {
    pub lag_compensation: bool,
    pub shots: u32,
    pub agreed: u32,
    /// Shots that the shooter saw hit someone.
    pub seen_to_hit: u32,
}

type Target = Option<Ref<PlayerCharacter>>;
type Shapes = Vec<(Ref<PlayerCharacter>, HitShape)>;

struct Shooter {
    bot: Bot,
    random: Random,
    /// The aim and the drawn shapes of a press that is waiting for its tick.
    pressed: Option<(Vec2, Shapes)>,
    /// The tick of each shot, and whom the client drew in its way.
    seen: Vec<(Tick, Target)>,
}

impl Shooter {
    fn think(&mut self, client: &Client<Cinderkeep>, may_fire: bool) -> Option<Input> {
        let (game, scene, me) = (client.game()?, client.scene()?, client.player()?);
        let mut input = Input {
            fire: Button::default(),
            hook: Button::default(),
            sword: Button::default(),
            ..self.bot.think(game, scene.world(), me, FRAME.as_secs_f32())
        };
        let others = || scene.world().iter::<PlayerCharacter>().filter(|(_, other)| other.owner != me);
        let shapes = others().map(|(id, other)| (id, other.hit_shape())).collect();

        let own = scene.blend(scene.world().owned_by::<PlayerCharacter>(me)?.0)?.to;
        let rested =
            self.seen.last().is_none_or(|(last, _)| scene.predicted_tick() >= *last + TICKS_BETWEEN_SHOTS);
        let moving = |character: &PlayerCharacter| character.velocity.length() > MOVING_TILES_PER_S;
        if self.pressed.is_none() && may_fire && rested && own.weapon.heat < MAX_HEAT && moving(&own) {
            let muzzle = own.muzzle() + own.velocity * scene.rate().dt();
            let is_near_miss = self.is_near_miss_due();
            let mut aims = others()
                .filter(|(_, other)| moving(other))
                .map(|(_, other)| self.aim(muzzle, other.hit_shape()));
            let in_reach = |aim: &Vec2| {
                let distance = muzzle.distance(*aim);
                let range = RIFLE.rays.map_or(0.0, |rays| rays.range_along((*aim - muzzle) / distance));
                (MIN_DISTANCE_TILES..range - 1.0).contains(&distance)
                    && game.map().raycast(Ray::new(muzzle, *aim - muzzle, distance + 1.0)).is_none()
                    // Bots crowd together, and a shot past one that hits another is no near miss.
                    && !(is_near_miss && first_in_the_way(game.map(), &shapes, muzzle, *aim).is_some())
            };
            if let Some(aim) = aims.find(in_reach) {
                // Round as the wire will, so that both sides test the same ray.
                let aim = (aim / PRECISION as f32).round() * PRECISION as f32;
                (input.aim, input.fire.pressed, self.pressed) = (aim, true, Some((aim, shapes)));
            }
        }
        Some(input)
    }

    fn is_near_miss_due(&self) -> bool {
        !self.seen.len().is_multiple_of(2)
    }

    fn aim(&mut self, muzzle: Vec2, shape: HitShape) -> Vec2 {
        let (is_near_miss, random) = (self.is_near_miss_due(), &mut self.random);
        if !is_near_miss {
            let edge = shape.furthest_point(Angle::from_turns(random.range(0.0..1.0)));
            return shape.centre().lerp(edge, random.range(0.0..1.0).sqrt());
        }
        let (side, gap) = (if random.chance(0.5) { 1.0 } else { -1.0 }, random.range(NEAR_MISS_TILES));
        // The tangent depends on the ray, and the ray on the tangent.
        (0..3).fold(shape.centre(), |aim, _| {
            let outward = Angle::of((aim - muzzle).perp() * side);
            shape.furthest_point(outward) + outward.direction() * gap
        })
    }
}

/// Whom a shot hits among the drawn shapes, computed independently of the engine's raycast.
fn first_in_the_way(map: &Map, shapes: &Shapes, origin: Vec2, aim: Vec2) -> Target {
    let mut ray = Ray::new(origin, aim - origin, 0.0);
    ray.length = RIFLE.rays.map_or(0.0, |rays| rays.range_along(ray.direction));
    ray.length = map.raycast(ray).unwrap_or(ray.length);
    let hits = shapes.iter().filter_map(|(id, shape)| Some((shape.cast(ray)?, *id)));
    hits.min_by(|first, second| first.0.total_cmp(&second.0)).map(|(_, id)| id)
}

pub fn run(options: &Options, progress: Progress<'_>) -> anyhow::Result<Report> {
    let mut config = ServerConfig::default();
    config.seed = options.seed;
    let game = Cinderkeep::on_built_in(DEFAULT_MAP)?.harmless();
    let mut sandbox =
        join_players(Server::new(game.clone(), config)?, options.seed, &[options.link; PLAYERS])?;
    // `first_in_the_way` knows only of characters and walls.
    sandbox.server_mut().edit(|context| {
        let props = Vec::from_iter(context.world().iter::<Prop>().map(|(id, _)| id));
        props.into_iter().for_each(|id| context.despawn(id));
    });

    let mut seeds = Random::new(options.seed);
    let shooter = |_| Shooter {
        bot: Bot::new(seeds.bits(), Skill::default()),
        random: Random::new(seeds.bits()),
        pressed: None,
        seen: Vec::new(),
    };
    let mut shooters: [Shooter; PLAYERS] = std::array::from_fn(shooter);
    let (mut watch, mut judged, mut shown) = (Watch::<Vec<(Tick, Shot)>>::new(), Vec::new(), Vec::new());
    watch.on_event(|shots, shot: &Shot, scene| shots.push((scene.tick(), *shot)));

    let (mut pressed, mut last_press) = (0, sandbox.now());
    while pressed < options.shots || sandbox.now() < last_press + Duration::from_secs(3) {
        ensure!(sandbox.now() < last_press + TIMEOUT, "nobody can aim over the link {}", options.link);
        sandbox.advance(FRAME);
        watch.dispatch(sandbox.server_mut().scene(), &mut judged);
        for (index, shooter) in shooters.iter_mut().enumerate() {
            let client = sandbox.client(index);
            let next_tick = client.scene().map_or(Tick(0), |scene| scene.predicted_tick() + 1);
            let input = shooter.think(client, pressed < options.shots).unwrap_or_default();
            if input.fire.pressed {
                (pressed, last_press) = (pressed + 1, sandbox.now());
            }
            let Some(scene) = sandbox.frame(index, &input) else { continue };
            watch.dispatch(scene, &mut shown);
            let own = shown.drain(..).find(|(_, shot)| Some(shot.shooter) == scene.local_player());
            if let Some((_, shot)) = own
                && let Some((aim, shapes)) = shooter.pressed.take()
            {
                shooter.seen.push((next_tick, first_in_the_way(game.map(), &shapes, shot.origin, aim)));
            }
        }
        progress(f64::from(pressed) / f64::from(options.shots));
    }

    let agreed = |(index, shooter): (usize, &Shooter)| {
        agreements(&shooter.seen, &judged, sandbox.client(index).player())
    };
    Ok(Report {
        lag_compensation: sandbox.server().info().lag_compensation(),
        shots: pressed,
        agreed: shooters.iter().enumerate().map(agreed).sum(),
        seen_to_hit: shooters.iter().flat_map(|it| &it.seen).filter(|(_, target)| target.is_some()).count()
            as u32,
    })
}

/// A shot agrees if the server fired one before the next was due, with the same result.
fn agreements(seen: &[(Tick, Target)], judged: &[(Tick, Shot)], shooter: Option<PlayerId>) -> u32 {
    let judged: Vec<_> = judged.iter().filter(|(_, shot)| Some(shot.shooter) == shooter).collect();
    let agrees = |(tick, target): &&(Tick, Target)| {
        let verdict = judged.get(judged.partition_point(|(at, _)| at < tick));
        verdict.is_some_and(|(at, shot)| *at < *tick + TICKS_BETWEEN_SHOTS && shot.target == *target)
    };
    seen.iter().filter(agrees).count() as u32
}
