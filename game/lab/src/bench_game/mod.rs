//! The game of the replication benchmarks: objects that move, all of them sent to everyone.

pub mod motion;
pub mod verifier;

use cinderkeep_engine::glam::Vec3;
use cinderkeep_engine::{
    Angle, Game, Networked, Random, Ref, Schedule, Schema, Server, ServerConfig, TickRate,
};
use motion::{BodyPath, TICK_RATE, Workload};

#[derive(Clone, Debug, PartialEq, Networked)]
pub struct Body {
    #[net(precision = 0.001, smooth)]
    pub position: Vec3,
    #[net(precision = 1.0 / 4096.0, smooth)]
    pub rotation: [Angle; 3],
}

pub struct BenchGame;

impl Game for BenchGame {
    const NAME: &'static str = "flock 1";
    type Input = ();
    type Setup = ();

    fn schema(schema: &mut Schema) {
        schema.object::<Body>();
    }

    fn schedule() -> Schedule<Self> {
        Schedule::new()
    }

    fn setup(&self) {}

    fn from_setup((): ()) -> Result<Self, String> {
        Ok(Self)
    }
}

/// Moves the bodies from outside the simulation, so that their steering is neither sent nor timed.
pub struct Mover(Vec<(Ref<Body>, BodyPath)>);

impl Mover {
    /// A server with no budget, and the mover of its bodies.
    pub fn start(workload: Workload, objects: u32, seed: u64) -> anyhow::Result<(Server<BenchGame>, Self)> {
        let mut config = ServerConfig::default();
        config.tick_rate = TickRate::new(TICK_RATE)?;
        (config.max_players, config.max_bytes_per_second) = (ServerConfig::MAX_PLAYERS, None);
        let (mut server, mut bodies) = (Server::new(BenchGame, config)?, Vec::new());
        server.edit(|context| {
            for index in 0..objects {
                let mut motion = BodyPath::new(workload, Random::new(seed).fork(index.into()));
                let (position, rotation) = motion.step();
                bodies.push((context.spawn(Body { position, rotation }), motion));
            }
        });
        Ok((server, Self(bodies)))
    }

    /// Puts every body where it is at the next tick.
    pub fn step(&mut self, server: &mut Server<BenchGame>) {
        server.edit(|context| {
            for (id, motion) in &mut self.0 {
                let (position, rotation) = motion.step();
                *context.get_mut(*id).expect("no body is despawned") = Body { position, rotation };
            }
        });
    }
}
