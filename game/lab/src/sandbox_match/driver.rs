//! What plays a client.

use crate::FRAME;
use crate::script::Script;
use cinderkeep_engine::{PlayerId, Random, Vec2, World};
use cinderkeep_sim::{Bot, Cinderkeep, Input, PlayerCharacter, Skill};

pub enum Driver {
    Bot(Box<Bot>),
    Script(Script),
}

impl Driver {
    pub fn new(seed: u64, is_scripted: bool) -> Self {
        match is_scripted {
            true => Self::Script(Script::new(Random::new(seed))),
            false => Self::Bot(Box::new(Bot::new(seed, Skill::default()))),
        }
    }

    /// The input of the next frame.
    pub fn next(&mut self, game: &Cinderkeep, world: &World, me: PlayerId) -> Input {
        match self {
            Self::Bot(bot) => bot.think(game, world, me, FRAME.as_secs_f32()),
            Self::Script(script) => {
                let position =
                    world.owned_by::<PlayerCharacter>(me).map_or(Vec2::ZERO, |(_, it)| it.position);
                script.next(FRAME.as_secs_f32(), position)
            }
        }
    }
}
