//! What plays a client.

use crate::FRAME;
use crate::script::Script;
use cinderkeep_engine::{Client, Random};
use cinderkeep_sim::{Bot, Cinderkeep, Input, Skill};

pub enum Driver {
    Bot(Box<Bot>),
    Script(Script),
}

impl Driver {
    /// Bots without end, each with its own draw from `seed`.
    pub fn bots(seed: u64) -> impl Iterator<Item = Self> {
        seeds(seed).map(|seed| Self::Bot(Box::new(Bot::new(seed, Skill::default()))))
    }

    /// The same for scripts.
    pub fn scripts(seed: u64) -> impl Iterator<Item = Self> {
        seeds(seed).map(|seed| Self::Script(Script::new(Random::new(seed))))
    }

    /// The input of the next frame, if `client` has a picture.
    pub fn next(&mut self, client: &Client<Cinderkeep>) -> Option<Input> {
        let (game, scene, me) = (client.game()?, client.scene()?, client.player()?);
        Some(match self {
            Self::Bot(bot) => bot.think(game, scene.world(), me, FRAME.as_secs_f32()),
            Self::Script(script) => script.next_frame(client),
        })
    }
}

fn seeds(seed: u64) -> impl Iterator<Item = u64> {
    let mut random = Random::new(seed);
    std::iter::repeat_with(move || random.bits())
}
