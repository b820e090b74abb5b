//! Players who press every button often, at random. They are much cheaper than the game's bots.

use cinderkeep_engine::{Axis, Button, PlayerId, Random, Server, Stage, World};
use cinderkeep_sim::{Cinderkeep, Input, Map, PlayerCharacter, Reach};

pub(crate) struct RandomPlayer(Random);

impl RandomPlayer {
    pub fn new(seed: u64) -> Self {
        Self(Random::new(seed))
    }

    pub fn play(&mut self, map: &Map, world: &World, player: PlayerId) -> Input {
        let run = Axis::new(self.0.range(-1.0..1.0));
        let mut button = |probability| Button::default().then(self.0.chance(probability));
        let other = world.iter::<PlayerCharacter>().find(|(_, it)| it.owner != player);
        Input {
            run,
            jump: button(0.1),
            drop: button(0.1),
            fire: button(0.7),
            next_weapon: button(0.1),
            grab: button(0.2),
            reach_for: world.owned_by(player).and_then(|(_, own)| Reach::for_input(map, world, own)),
            aim: other.map(|(_, it)| it.position).unwrap_or_default(),
            ..Input::default()
        }
    }
}

pub(crate) fn add_bots(server: &mut Server<Cinderkeep>, count: usize) {
    let (mut bots, mut random_player) = (Vec::new(), RandomPlayer::new(3));
    server.set_director(move |stage: &mut Stage<'_, Cinderkeep>| {
        bots.resize_with(count, || stage.add_bot("Cinder"));
        for &bot in &bots {
            stage.set_input(bot, random_player.play(stage.game().map(), stage.world(), bot));
        }
    });
}
