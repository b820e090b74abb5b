//! Produces a headless client's input, from a bot or a script.

use crate::FRAME;
use crate::script::Script;
use cinderkeep_engine::{Client, Random};
use cinderkeep_sim::{Bot, Cinderkeep, Input, Skill};

pub enum Driver {
    Bot(Box<Bot>),
    Script(Script),
}

impl Driver {
    /// A bot or a script for each player, with its own seed derived from `seed`.
    pub fn for_players(players: u32, seed: u64, scripted: bool) -> Vec<Self> {
        let mut seeds = Random::new(seed);
        let driver = |_| match scripted {
            true => Self::Script(Script::new(Random::new(seeds.bits()))),
            false => Self::Bot(Box::new(Bot::new(seeds.bits(), Skill::default()))),
        };
        (0..players).map(driver).collect()
    }

    /// The input of the next frame, if `client` has a scene.
    pub fn next(&mut self, client: &Client<Cinderkeep>) -> Option<Input> {
        let (game, scene, me) = (client.game()?, client.scene()?, client.player()?);
        Some(match self {
            Self::Bot(bot) => bot.think(game, scene.world(), me, FRAME.as_secs_f32()),
            Self::Script(script) => script.next_frame(client),
        })
    }
}
