//! The navigation graph around one bot, on a map that is too large for one graph.
//!
//! The next graph is built a little in each tick, while the bot still uses the last.

use super::NavGraph;
use super::builder::GraphBuilder;
use crate::{Map, PlayerCharacter};
use cinderkeep_engine::Vec2;

const HALF_TILES: Vec2 = Vec2::new(48.0, 36.0);
/// Simulated moves a second, shared by all bots so that ticks stay short in a crowd.
const EFFORT_PER_S: f32 = 24_000.0;
/// The effort is divided by at least this many.
const FEWEST_SHARES: usize = 4;
const FULL_EFFORT: u32 = 4_000;
/// For a bot that is outside its graph, and waits for the next.
const MIN_EFFORT: u32 = 600;
/// The target time for a rebuild. A bot with little effort to spend builds a smaller graph.
const REBUILD_S: f32 = 2.5;
/// A rebuild starts once the bot has gone this share of the way to the graph's edge.
const STALE_SHARE: f32 = 0.4;

#[derive(Clone, Debug, Default)]
pub(in crate::bot) struct LocalGraph {
    pub graph: NavGraph,
    centre: Vec2,
    /// Every floor within this distance of the centre is in the graph.
    radius_tiles: f32,
    /// Whether the build was cut short, because the bot was waiting for it.
    is_partial: bool,
    next: Option<Rebuild>,
}

#[derive(Clone, Debug)]
struct Rebuild {
    builder: GraphBuilder,
    centre: Vec2,
    allowed: f32,
    effort_per_s: f32,
}

impl LocalGraph {
    /// Does the work of `dt` seconds for one of `bots`. Returns whether the graph has changed.
    pub fn update(&mut self, map: &Map, me: &PlayerCharacter, bots: impl FnOnce() -> usize, dt: f32) -> bool {
        let strayed = me.position.distance(self.centre);
        self.next.take_if(|job| job.centre.distance(me.position) > HALF_TILES.y);
        if self.next.is_none() && (self.is_partial || strayed >= self.radius_tiles * STALE_SHARE) {
            let builder = GraphBuilder::around(map, me.position, HALF_TILES);
            let effort_per_s = EFFORT_PER_S / bots().max(FEWEST_SHARES) as f32;
            self.next = Some(Rebuild { builder, centre: me.position, allowed: 0.0, effort_per_s });
        }
        let Some(job) = &mut self.next else { return false };
        let is_lost = strayed >= self.radius_tiles;
        let usual = ((job.effort_per_s * REBUILD_S) as u32).clamp(MIN_EFFORT, FULL_EFFORT);
        let enough = if is_lost { MIN_EFFORT } else { usual };
        job.allowed += job.effort_per_s * dt.min(0.05);
        let is_done = job.builder.work_until(map, job.allowed as u32);
        let Some(job) = self.next.take_if(|job| is_done || job.builder.effort >= enough) else {
            return false;
        };
        self.is_partial = !is_done && job.builder.effort < usual;
        self.radius_tiles =
            job.builder.tiles_to_next(job.centre).clamp(PlayerCharacter::HALF_SIZE.y, HALF_TILES.y);
        (self.centre, self.graph) = (job.centre, job.builder.finish(map));
        true
    }
}
