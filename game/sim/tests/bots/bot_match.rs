//! An arena whose first players are bots.

use crate::arena::*;
use cinderkeep_engine::Vec2;
use cinderkeep_sim::{Bot, Cinderkeep, Input, Map, PlayerCharacter, Skill, WeaponKind};

pub struct BotMatch {
    pub arena: Arena,
    /// What the bots did in the last tick, and then what the other players do.
    pub inputs: Vec<Input>,
    pub seconds: f32,
    bots: Vec<Bot>,
}

impl BotMatch {
    pub fn new(arena: Arena, skills: &[Skill], seed: u64) -> Self {
        let bots = (seed * 100..).zip(skills).map(|(seed, skill)| Bot::new(seed, *skill)).collect();
        Self { arena, inputs: vec![Input::default(); skills.len() + 1], seconds: 0.0, bots }
    }

    /// A match of bots alone.
    pub fn of(game: &Cinderkeep, hz: u32, skills: &[Skill], seed: u64) -> Self {
        // Otherwise each clone would build the navigation graph again.
        game.prepare_for_bots();
        Self::new(Arena::new(game.clone(), hz, skills.len(), seed), skills, seed)
    }

    /// A bot with `weapon` and a scripted player on the floor of an empty room.
    pub fn duel(skill: Skill, weapon: WeaponKind, xs: [f32; 2], seed: u64) -> Self {
        let mut arena = Arena::on_floor(empty_room(), 60, &xs);
        arena.change(0, |it| it.weapon.give(weapon));
        Self::new(arena, &[skill], seed)
    }

    pub fn think(&mut self) {
        let (server, dt) = (&self.arena.server, self.arena.rate.dt());
        for (player, bot) in self.bots.iter_mut().enumerate() {
            self.inputs[player] = bot.think(server.game(), server.world(), self.arena.id(player), dt);
        }
    }

    /// One tick on the inputs as they are.
    pub fn act(&mut self) {
        self.arena.step(&self.inputs);
        self.seconds += self.arena.rate.dt();
    }

    pub fn play(&mut self, seconds: f32, mut observe: impl FnMut(&mut Self)) {
        self.play_until(seconds, |sim| {
            observe(sim);
            false
        });
    }

    /// Whether `done` came about within `seconds`.
    pub fn play_until(&mut self, seconds: f32, mut done: impl FnMut(&mut Self) -> bool) -> bool {
        (0..self.arena.rate.ticks(seconds)).any(|_| {
            self.think();
            self.act();
            done(self)
        })
    }

    /// Plays with the bot unable to move and both players kept healthy. `script` moves the other.
    pub fn shoot_standing_still(&mut self, seconds: f32, mut script: impl FnMut(&Self) -> Input) {
        for _ in 0..self.arena.rate.ticks(seconds) {
            self.think();
            let Input { aim, fire, select, .. } = self.inputs[0];
            self.inputs = vec![Input { aim, fire, select, ..Input::default() }, script(self)];
            self.act();
            (0..2).for_each(|player| self.heal(player));
        }
    }

    pub fn heal(&mut self, player: usize) {
        self.arena.change(player, |it| it.health = PlayerCharacter::MAX_HEALTH);
    }

    /// The health that `player` has lost to anything.
    pub fn damage_to(&self, player: usize) -> u32 {
        let hits = self.arena.events.hits.iter().filter(|hit| hit.victim == self.arena.id(player));
        hits.map(|hit| u32::from(hit.damage)).sum()
    }
}

/// Without `citadel`, on which a few bots would never meet. It has a test of its own.
pub fn built_in_games() -> impl Iterator<Item = Cinderkeep> {
    Map::built_in_names().filter(|name| *name != "citadel").map(|name| Cinderkeep::on_built_in(name).unwrap())
}

/// A [`room`] with more in it: each a `spawn` or the name of a pickup, and the floor under it.
pub fn room_with(cell: impl Fn(i32, i32) -> char, objects: &[(&str, Vec2)]) -> Cinderkeep {
    let class = |name: &str| if name == "spawn" { "spawn" } else { "pickup" };
    room_holding(cell, &Vec::from_iter(objects.iter().map(|(name, feet)| (class(name), *name, *feet))))
}

/// Removes the places that `character` touches.
pub fn remove_touched(places: &mut Vec<Vec2>, character: &PlayerCharacter) {
    places.retain(|place| (*place - character.position).abs().cmpgt(HALF + 0.5).any());
}

pub fn spawns_and_pickups(map: &Map) -> Vec<Vec2> {
    map.spawns().iter().copied().chain(map.pickups().iter().map(|it| it.position)).collect()
}
