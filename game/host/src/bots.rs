//! Fills free seats with bots, and gives their inputs.

use cinderkeep_engine::{PlayerId, Random, Stage};
use cinderkeep_sim::{Bot, Cinderkeep, Skill};

/// The rules add a number to a name that is taken.
const NAMES: [&str; 8] =
    ["Ash Bot", "Flint Bot", "Soot Bot", "Ember Bot", "Tinder Bot", "Slag Bot", "Char Bot", "Wick Bot"];

/// Keeps up to `wanted` bots in the seats that humans leave free. The newest bot leaves first.
pub(crate) struct Bots {
    wanted: u32,
    skill: Skill,
    seeds: Random,
    seated: Vec<(PlayerId, Bot)>,
}

impl Bots {
    pub fn new(wanted: u32, skill: Skill, seed: u64) -> Self {
        Self { wanted, skill, seeds: Random::new(seed), seated: Vec::new() }
    }

    pub fn before_tick(&mut self, stage: &mut Stage<'_, Cinderkeep>) {
        let seats = self.wanted.min(stage.free_seats()) as usize;
        for (player, _) in self.seated.drain(seats.min(self.seated.len())..) {
            stage.remove_bot(player);
        }
        for seat in self.seated.len()..seats {
            let player = stage.add_bot(NAMES[seat % NAMES.len()]);
            self.seated.push((player, Bot::new(self.seeds.bits(), self.skill)));
        }
        for (player, bot) in &mut self.seated {
            let input = bot.think(stage.game(), stage.world(), *player, stage.rate().dt());
            stage.set_input(*player, input);
        }
    }
}
