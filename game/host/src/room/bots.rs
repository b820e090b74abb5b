//! Fills free seats with bots, and gives their inputs.

use cinderkeep_engine::{PlayerId, Random, Stage};
use cinderkeep_sim::{Bot, Cinderkeep, PlayerCharacter, Skill};

/// The rules add a number to a name that is taken.
const NAMES: [&str; 8] =
    ["Ash Bot", "Flint Bot", "Soot Bot", "Ember Bot", "Tinder Bot", "Slag Bot", "Char Bot", "Wick Bot"];

/// Keeps bots in the seats that people leave free: as many as are wanted, or as even out the teams that people have
/// chosen. The newest bot leaves first.
pub(super) struct Bots {
    pub wanted: u32,
    skill: Skill,
    seeds: Random,
    seated: Vec<(PlayerId, Bot)>,
    build_nav_graph: fn(Cinderkeep),
    /// Set while the map's navigation graph is built in the background. The bots stand still, so that no tick waits.
    awaits_nav_graph: bool,
}

impl Bots {
    pub fn new(wanted: u32, skill: Skill, seed: u64, build_nav_graph: fn(Cinderkeep)) -> Self {
        Self {
            wanted,
            skill,
            seeds: Random::new(seed),
            seated: Vec::new(),
            build_nav_graph,
            awaits_nav_graph: false,
        }
    }

    pub fn skill(&self) -> Skill {
        self.skill
    }

    pub fn set_skill(&mut self, skill: Skill) {
        if std::mem::replace(&mut self.skill, skill) != skill {
            self.seated.iter_mut().for_each(|(_, bot)| *bot = Bot::new(self.seeds.bits(), skill));
        }
    }

    /// Starts on the navigation graph of a match that is to come. Clones of a game share it.
    pub fn prepare(&self, game: &Cinderkeep) {
        if (self.wanted > 0 || !self.seated.is_empty()) && !game.is_prepared_for_bots() {
            (self.build_nav_graph)(game.clone());
        }
    }

    /// For a match that begins with no notice.
    pub fn expect_new_map(&mut self) {
        self.awaits_nav_graph = true;
    }

    fn await_nav_graph(&mut self, game: &Cinderkeep) {
        self.awaits_nav_graph = !self.seated.is_empty() && !game.is_prepared_for_bots();
        if self.awaits_nav_graph {
            (self.build_nav_graph)(game.clone());
        }
    }

    pub fn before_tick(&mut self, stage: &mut Stage<'_, Cinderkeep>) {
        let game = stage.game();
        // Against people, the number of bots is the difficulty that they have chosen.
        let is_exact = game.rules().people_against_bots && self.wanted > 0;
        let filling = if is_exact { 0 } else { game.bots_to_fill_sides(stage.world()) };
        // In a round with one life, a bot that left could decide it. So only a person who needs the seat removes one.
        let is_mid_round = !game.allows_spawns(stage.world());
        let staying = if is_mid_round { self.seated.len() as u32 } else { 0 };
        let seats = self.wanted.max(filling).max(staying).min(stage.free_seats()) as usize;
        if is_mid_round && seats < self.seated.len() {
            self.seated
                .sort_by_key(|(player, _)| stage.world().owned_by::<PlayerCharacter>(*player).is_none());
        }
        let is_first_bot = self.seated.is_empty() && seats > 0;
        for (player, _) in self.seated.drain(seats.min(self.seated.len())..) {
            stage.remove_bot(player);
        }
        for seat in self.seated.len()..seats {
            let player = stage.add_bot(NAMES[seat % NAMES.len()]);
            self.seated.push((player, Bot::new(self.seeds.bits(), self.skill)));
        }
        if is_first_bot {
            self.await_nav_graph(stage.game());
        }
        self.awaits_nav_graph &= !stage.game().is_prepared_for_bots();
        for (player, bot) in self.seated.iter_mut().filter(|_| !self.awaits_nav_graph) {
            let input = bot.think(stage.game(), stage.world(), *player, stage.rate().dt());
            stage.set_input(*player, input);
        }
    }

    /// Starts on the new map's navigation graph, if the bots are waiting.
    pub fn note_new_match(&mut self, game: &Cinderkeep) {
        if self.awaits_nav_graph {
            self.await_nav_graph(game);
        }
    }
}
