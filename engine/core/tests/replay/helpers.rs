//! Small games, and a way to record them.

use cinderkeep_engine::replay::{Encoder, Player, ReplayError, Summary};
use cinderkeep_engine::{Angle, Context, Game, List, Networked, PlayerId, Random, Rpc};
use cinderkeep_engine::{Server, ServerConfig, Text, TickRate, Vec2};
use serde::{Deserialize, Serialize};
use std::io::Cursor;
use std::sync::mpsc;

/// A game with no rules, whose worlds are made by editing.
macro_rules! game {
    ($type:ident, $name:literal, |$schema:ident| $declare:block) => {
        pub struct $type;

        impl cinderkeep_engine::Game for $type {
            const NAME: &'static str = $name;
            type Input = ();
            type Setup = ();

            fn schema($schema: &mut cinderkeep_engine::Schema) $declare

            fn schedule() -> cinderkeep_engine::Schedule<Self> {
                cinderkeep_engine::Schedule::new()
            }

            fn setup(&self) {}

            fn from_setup((): ()) -> Result<Self, String> {
                Ok(Self)
            }
        }
    };
}
pub(crate) use game;

#[derive(Clone, Debug, PartialEq, Networked)]
pub struct Moth {
    #[net(owner)]
    pub owner: PlayerId,
    #[net(precision = 0.25, smooth)]
    pub position: Vec2,
    #[net(precision = 1.0 / 64.0, smooth)]
    pub heading: Angle,
    #[net(owner_only)]
    pub secret: i32,
    pub name: Text<6>,
    pub meals: List<Option<u8>, 3>,
}

#[derive(Clone, Debug, PartialEq, Networked)]
pub struct Unrecorded(pub u32);

#[derive(Clone, Debug, PartialEq, Networked)]
pub struct Flash(pub u32);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Chat(pub String);

impl Rpc for Chat {
    const NAME: &'static str = "Chat";
}

game!(MothGame, "lamp/1", |schema| {
    schema.object::<Moth>();
    schema.object::<Unrecorded>().unrecorded();
    schema.event::<Flash>();
    schema.rpc::<Chat>();
});

pub fn moth(x: f32) -> Moth {
    let (heading, meals) = Default::default();
    Moth { owner: PlayerId(1), position: Vec2::X * x, heading, secret: 7, name: Text::truncated("Io"), meals }
}

/// A replay of ticks 1 to `ticks` at 60 Hz, each made by `edit`, and the world's hash after each.
pub fn record<G: Game>(
    game: G,
    ticks: u32,
    mut edit: impl FnMut(u32, &mut Context<'_, G>),
) -> (Vec<u8>, Vec<u64>) {
    let (mut server, (sender, frames)) =
        (Server::new(game, ServerConfig::default()).unwrap(), mpsc::channel());
    server.observe(move |_, world, frame| sender.send((world.hash(), frame)).unwrap());
    server.advance(std::time::Duration::ZERO);
    while server.tick().0 < ticks {
        let tick = server.tick().0 + 1;
        server.edit(|context| edit(tick, context));
        server.advance(server.deadline());
    }
    let mut encoder = Encoder::new::<G>(TickRate::default(), &"about", b"attached").unwrap();
    let hashes =
        frames.try_iter().map(|(hash, frame)| encoder.push(&frame).map(|()| hash).unwrap()).collect();
    (encoder.finish(), hashes)
}

/// Moths that come, go, glide, and jump to the ends of their fields' ranges.
pub fn record_moths(seed: u64, ticks: u32) -> (Vec<u8>, Vec<u64>) {
    let mut random = Random::new(seed);
    record(MothGame, ticks, |tick, context| {
        if tick < 4 || random.chance(0.05) {
            context.spawn(moth(random.range(-50.0..50.0)));
        }
        for id in context.world().iter::<Moth>().map(|(id, _)| id).collect::<Vec<_>>() {
            let moth = context.get_mut(id).unwrap();
            match random.below(60) {
                0 => context.despawn(id),
                1..4 => moth.secret = [i32::MIN, i32::MAX, 0, random.bits() as i32][random.below(4) as usize],
                4 => _ = moth.meals.push(random.chance(0.5).then_some(9)),
                5 => _ = moth.meals.remove(0),
                6..12 => {}
                _ => {
                    moth.position += Vec2::new(1.0, tick as f32 / 8.0);
                    moth.heading = moth.heading + Angle::from_turns(random.range(-0.5..0.5));
                }
            }
        }
        if random.chance(0.2) {
            context.emit(Flash(random.bits() as u32));
        }
        if tick % 50 == 0 {
            context.broadcast(&Chat("hello".to_owned())).unwrap();
        }
    })
}

pub fn open<G: Game>(bytes: &[u8]) -> Result<Player, ReplayError> {
    Player::open::<G, String>(Cursor::new(bytes)).map(|(player, ..)| player)
}

pub fn summary(bytes: &[u8]) -> Result<Summary<String>, ReplayError> {
    Summary::read::<MothGame>(Cursor::new(bytes))
}

/// The world's hash at each tick, as far as it plays.
pub fn hashes(player: &mut Player) -> Vec<u64> {
    let ticks = player.ticks();
    let hash = |index| {
        let hash = player.advance(player.time_of(index) - player.position()).world().hash();
        player.fault().is_none().then_some(hash)
    };
    (0..ticks).map_while(hash).collect()
}
