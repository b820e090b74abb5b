//! The routes around one bot, on a map that is too large to survey whole.
//!
//! The next survey is done a little in each tick, while the bot still plays by the last.

use super::Routes;
use super::surveyor::Surveyor;
use crate::{Map, PlayerCharacter};
use cinderkeep_engine::Vec2;

const HALF_TILES: Vec2 = Vec2::new(48.0, 36.0);
/// Effort is in moves tried. This is for all players together, so that ticks stay short in a crowd.
const EFFORT_PER_S: f32 = 24_000.0;
/// No bot takes more than its share among so many.
const FEWEST_SHARES: usize = 4;
const FULL_EFFORT: u32 = 4_000;
/// For a bot that stands waiting.
const HASTY_EFFORT: u32 = 600;
/// It surveys anew once it has gone this share of the way to the edge of what it knows.
const STALE_SHARE: f32 = 0.4;

#[derive(Clone, Debug, Default)]
pub(in crate::bot) struct Vicinity {
    routes: Routes,
    centre: Vec2,
    /// How far from the centre every floor is surveyed.
    radius_tiles: f32,
    /// Whether the routes were left unfinished for haste.
    is_sketch: bool,
    next: Option<Job>,
}

#[derive(Clone, Debug)]
struct Job {
    surveyor: Surveyor,
    centre: Vec2,
    allowed: f32,
}

impl Vicinity {
    pub fn routes(&self) -> &Routes {
        &self.routes
    }

    /// Does the work of `dt` seconds for one of `players`. Returns whether the routes have changed.
    pub fn follow(&mut self, map: &Map, me: &PlayerCharacter, players: usize, dt: f32) -> bool {
        let strayed = me.position.distance(self.centre);
        self.next.take_if(|job| job.centre.distance(me.position) > HALF_TILES.y);
        if self.next.is_none() && (self.is_sketch || strayed >= self.radius_tiles * STALE_SHARE) {
            let surveyor = Surveyor::around(map, me.position, HALF_TILES);
            self.next = Some(Job { surveyor, centre: me.position, allowed: 0.0 });
        }
        let Some(job) = &mut self.next else { return false };
        let is_lost = strayed >= self.radius_tiles;
        let enough = if is_lost { HASTY_EFFORT } else { FULL_EFFORT };
        job.allowed += EFFORT_PER_S * dt.min(0.05) / players.max(FEWEST_SHARES) as f32;
        let is_done = job.surveyor.work_until(map, job.allowed as u32);
        let Some(job) = self.next.take_if(|job| is_done || job.surveyor.effort() >= enough) else {
            return false;
        };
        self.is_sketch = !is_done && job.surveyor.effort() < FULL_EFFORT;
        self.radius_tiles =
            job.surveyor.tiles_to_next(job.centre).clamp(PlayerCharacter::HALF_SIZE.y, HALF_TILES.y);
        (self.centre, self.routes) = (job.centre, job.surveyor.finish(map));
        true
    }
}
