//! Detects a stuck bot from its positions alone.

use crate::bot_match::BotMatch;
use cinderkeep_engine::Vec2;
use std::collections::VecDeque;

pub const STUCK_S: f32 = 5.0;
/// A body that stays in a box of this size is stuck, however much it shuffles and jumps in it.
const BOX_TILES: Vec2 = Vec2::new(4.0, 7.0);

/// The longest that one living character has stayed in any one box.
#[derive(Clone, Default)]
pub struct StuckTimer {
    /// The latest positions, as far back as they fit in a box.
    trail: VecDeque<Vec2>,
    pub longest_s: f32,
    pub place: Vec2,
}

impl StuckTimer {
    /// Notes where the character is `dt` later, or that it is dead.
    pub fn note(&mut self, position: Option<Vec2>, dt: f32) {
        let Some(position) = position else { return self.trail.clear() };
        // The rest of the trail already fits, so only the newest can be too far from one of them.
        let too_far = self.trail.iter().rposition(|it| (*it - position).abs().cmpgt(BOX_TILES).any());
        self.trail.drain(..too_far.map_or(0, |at| at + 1));
        self.trail.push_back(position);
        let seconds = self.trail.len() as f32 * dt;
        if seconds > self.longest_s {
            (self.longest_s, self.place) = (seconds, position);
        }
    }
}

/// Plays, and returns the longest that any of `players` was stuck.
pub fn longest_stuck(sim: &mut BotMatch, players: usize, seconds: f32) -> StuckTimer {
    let mut timers = vec![StuckTimer::default(); players];
    sim.play(seconds, |BotMatch { arena, .. }| {
        for (player, timer) in timers.iter_mut().enumerate() {
            timer.note(arena.alive(player).map(|it| it.position), arena.rate.dt());
        }
    });
    timers.into_iter().max_by(|a, b| a.longest_s.total_cmp(&b.longest_s)).unwrap()
}
