//! A map with props and pushers on it, rounded after each tick as the engine does.

use crate::Map;
use crate::physics::collider::{Collider, Manifold};
pub(super) use crate::physics::{BodyIndex, Motion, PropBody, PropKind, PropKind::*, Pusher};
use crate::tuning::physics::{GRAVITY_TILES_PER_S2, precision};
pub use cinderkeep_engine::glam::vec2;
pub use cinderkeep_engine::{Angle, Random, Vec2};

pub const RATES_HZ: [u32; 3] = [20, 60, 128];
/// The top of the ground.
pub const FLOOR: f32 = 38.0;

#[derive(Clone)]
pub struct TestWorld {
    pub map: Map,
    pub hz: u32,
    pub props: Vec<PropBody>,
    pub pushers: Vec<Pusher>,
    /// Every touch so far.
    pub touches: Vec<(BodyIndex, usize)>,
}

impl TestWorld {
    /// 60 × 40 cells. Each above the floor is `#`, `=` or empty.
    pub fn new(hz: u32, cell: impl Fn(i32, i32) -> char) -> Self {
        let cell = |x, y| if y >= FLOOR as i32 { '#' } else { cell(x, y) };
        let map =
            Map::from_tmx("test", &crate::test_maps::tmx_of([60, 40], true, &[(1.5, 3.0)], cell)).unwrap();
        Self { map, hz, props: Vec::new(), pushers: Vec::new(), touches: Vec::new() }
    }

    pub fn empty(hz: u32) -> Self {
        Self::new(hz, |_, _| ' ')
    }

    /// `count` mixed props above a pit that is `width` tiles wide, from x = 20.
    pub fn pit(hz: u32, width: i32, count: i32, seed: u64) -> Self {
        let mut world = Self::new(hz, |x, _| if x == 19 || x == 20 + width { '#' } else { ' ' });
        let (mut random, columns) = (Random::new(seed), width * 2 / 3);
        for index in 0..count {
            let kind = if random.chance(0.5) { Crate } else { Orb };
            let place =
                vec2(20.75, FLOOR - 3.0) + vec2((index % columns) as f32, -(index / columns) as f32) * 1.5;
            world.add(kind, place, vec2(random.range(-3.0..3.0), 0.0)).angle =
                Angle::from_turns(random.range(0.0..1.0));
        }
        world
    }

    pub fn add(&mut self, kind: PropKind, position: Vec2, velocity: Vec2) -> &mut Motion {
        let motion = Motion { velocity, ..Motion::at(position) };
        &mut self.props.push_mut(PropBody { kind, motion, carrier: None }).motion
    }

    /// Crates on the floor, from the bottom up.
    pub fn stack(&mut self, x: f32, count: usize) {
        for level in 0..count {
            self.add(Crate, vec2(x, FLOOR - 0.5 - level as f32), Vec2::ZERO);
        }
    }

    /// A character on the floor, who keeps to a speed whatever is in the way.
    pub fn walk(&mut self, x: f32, tiles_per_s: f32) {
        let half_size = crate::tuning::body::HALF_SIZE_TILES;
        self.pushers =
            vec![Pusher { centre: vec2(x, FLOOR - half_size.y), half_size, velocity: Vec2::X * tiles_per_s }];
    }

    pub fn tick(&mut self) {
        let dt = 1.0 / self.hz as f32;
        self.pushers.iter_mut().for_each(|pusher| pusher.centre += pusher.velocity * dt);
        let mut physics = crate::physics::Physics::default();
        self.touches.extend(physics.step(&self.map, &mut self.props, &self.pushers, dt));
        let round =
            |value: f32, step: f64| (f64::from((f64::from(value) / step).round() as i32) * step) as f32;
        for PropBody { motion, .. } in &mut self.props {
            motion.position = motion.position.map(|tiles| round(tiles, precision::TILES));
            motion.velocity = motion.velocity.map(|speed| round(speed, precision::TILES_PER_S));
            motion.spin = round(motion.spin, precision::RADIANS_PER_S);
            // Halves round up, and the added sliver of a turn sees to that.
            motion.angle = Angle::from_turns(round(motion.angle.degrees() / 360.0 + 1e-6, precision::TURNS));
        }
    }

    /// Calls `after` after each tick.
    pub fn run_with(&mut self, seconds: f32, mut after: impl FnMut(&mut Self)) {
        for _ in 0..(seconds * self.hz as f32).round() as u32 {
            self.tick();
            after(self);
        }
    }

    pub fn run(&mut self, seconds: f32) {
        self.run_with(seconds, |_| {});
    }

    /// Runs until all sleep, which must be within 10 s.
    #[track_caller]
    pub fn settle(&mut self) {
        let is_settled = (0..10 * self.hz).any(|_| {
            self.tick();
            self.awake() == 0
        });
        assert!(is_settled, "{} are awake at {} Hz", self.awake(), self.hz);
    }

    pub fn awake(&self) -> usize {
        self.props.iter().filter(|prop| !prop.motion.asleep).count()
    }

    pub fn position(&self, prop: usize) -> Vec2 {
        self.props[prop].motion.position
    }

    /// The deepest that a prop is in another or in the map.
    pub fn overlap(&self) -> f32 {
        let colliders: Vec<_> = self.props.iter().map(|prop| Collider::of_prop(prop, 0.0)).collect();
        let mut gap = 0.0_f32;
        for (index, collider) in colliders.iter().enumerate() {
            let mut deepen = |manifold: Manifold| gap = gap.min(manifold.gap());
            colliders[..index].iter().filter_map(|other| other.collide(collider)).for_each(&mut deepen);
            crate::physics::terrain::collide(&self.map, &self.props[index], collider, deepen);
        }
        -gap
    }

    /// Kinetic energy, plus potential energy above the floor.
    pub fn energy(&self) -> f32 {
        let energy = |PropBody { kind, motion, .. }: &PropBody| {
            let height = FLOOR - motion.position.y;
            kind.mass() * (motion.velocity.length_squared() / 2.0 + GRAVITY_TILES_PER_S2 * height)
                + kind.inertia() * motion.spin * motion.spin / 2.0
        };
        self.props.iter().map(energy).sum()
    }
}
