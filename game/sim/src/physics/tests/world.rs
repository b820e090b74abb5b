//! A map with solids and pushers on it, rounded after each tick as the engine does.

use crate::Map;
use crate::physics::collider::Collider;
pub(super) use crate::physics::{Motion, PropKind, PropKind::*, Pusher, Solid, Toucher};
use crate::tuning::physics::{GRAVITY_TILES_PER_S2, precision};
pub use cinderkeep_engine::glam::vec2;
pub use cinderkeep_engine::{Angle, Random, Vec2};

pub const RATES_HZ: [u32; 3] = [20, 60, 128];
/// The top of the ground.
pub const FLOOR: f32 = 38.0;

#[derive(Clone)]
pub struct Yard {
    pub map: Map,
    pub hz: u32,
    pub solids: Vec<Solid>,
    pub pushers: Vec<Pusher>,
    /// Every touch so far.
    pub touches: Vec<(Toucher, usize)>,
}

impl Yard {
    /// 60 × 40 cells. Each above the floor is `#`, `=` or empty.
    pub fn new(hz: u32, cell: impl Fn(i32, i32) -> char) -> Self {
        let cell = |x, y| if y >= FLOOR as i32 { '#' } else { cell(x, y) };
        let layer = |name: &str, symbol: char| {
            let cells: Vec<_> =
                (0..60 * 40).map(|at| if cell(at % 60, at / 60) == symbol { "1" } else { "0" }).collect();
            format!(
                r#"<layer name="{name}" width="60" height="40"><data encoding="csv">{}</data></layer>"#,
                cells.join(",")
            )
        };
        let tmx = format!(
            r#"<map version="1.10" orientation="orthogonal" width="60" height="40" tilewidth="16" tileheight="16">
            <properties><property name="edges" value="solid"/></properties>
            <tileset firstgid="1" name="blocks" tilewidth="16" tileheight="16" tilecount="1" columns="1"/>
            {}{}<objectgroup><object id="1" type="spawn" x="24" y="48"><point/></object></objectgroup></map>"#,
            layer("solid", '#'),
            layer("platforms", '='),
        );
        let map = Map::from_tmx("yard", &tmx).unwrap();
        Self { map, hz, solids: Vec::new(), pushers: Vec::new(), touches: Vec::new() }
    }

    pub fn empty(hz: u32) -> Self {
        Self::new(hz, |_, _| ' ')
    }

    /// `count` mixed props above a pit that is `width` tiles wide, from x = 20.
    pub fn pit(hz: u32, width: i32, count: i32, seed: u64) -> Self {
        let mut yard = Self::new(hz, |x, _| if x == 19 || x == 20 + width { '#' } else { ' ' });
        let (mut random, columns) = (Random::new(seed), width * 2 / 3);
        for index in 0..count {
            let kind = if random.chance(0.5) { Crate } else { Orb };
            let place =
                vec2(20.75, FLOOR - 3.0) + vec2((index % columns) as f32, -(index / columns) as f32) * 1.5;
            yard.add(kind, place, vec2(random.range(-3.0..3.0), 0.0)).angle =
                Angle::from_turns(random.range(0.0..1.0));
        }
        yard
    }

    pub fn add(&mut self, kind: PropKind, position: Vec2, velocity: Vec2) -> &mut Motion {
        self.solids.push(Solid { kind, motion: Motion { velocity, ..Motion::at(position) }, carrier: None });
        &mut self.solids.last_mut().unwrap().motion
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
        self.touches.extend(physics.step(&self.map, &mut self.solids, &self.pushers, dt));
        let round =
            |value: f32, step: f64| (f64::from((f64::from(value) / step).round() as i32) * step) as f32;
        for Solid { motion, .. } in &mut self.solids {
            motion.position = motion.position.map(|tiles| round(tiles, precision::TILES));
            motion.velocity = motion.velocity.map(|speed| round(speed, precision::TILES_PER_S));
            motion.spin = round(motion.spin, precision::RADIANS_PER_S);
            // Halves round up, and the added sliver of a turn sees to that.
            motion.angle = Angle::from_turns(round(motion.angle.degrees() / 360.0 + 1e-6, precision::TURNS));
        }
    }

    /// Calls `after` after each tick.
    pub fn watch(&mut self, seconds: f32, mut after: impl FnMut(&mut Self)) {
        for _ in 0..(seconds * self.hz as f32).round() as u32 {
            self.tick();
            after(self);
        }
    }

    pub fn run(&mut self, seconds: f32) {
        self.watch(seconds, |_| {});
    }

    /// Runs until all sleep, which must be within 10 s, and returns how long that took.
    #[track_caller]
    pub fn settle(&mut self) -> f32 {
        let ticks = (1..=10 * self.hz).find(|_| {
            self.tick();
            self.awake() == 0
        });
        assert!(ticks.is_some(), "{} are awake at {} Hz", self.awake(), self.hz);
        ticks.unwrap() as f32 / self.hz as f32
    }

    pub fn awake(&self) -> usize {
        self.solids.iter().filter(|solid| !solid.motion.asleep).count()
    }

    pub fn place(&self, solid: usize) -> Vec2 {
        self.solids[solid].motion.position
    }

    /// The deepest that a solid is in another or in the map.
    pub fn overlap(&self) -> f32 {
        let colliders: Vec<_> = self.solids.iter().map(|solid| Collider::of_solid(solid, 0.0)).collect();
        let mut gap = 0.0_f32;
        for (index, collider) in colliders.iter().enumerate() {
            gap = colliders[..index]
                .iter()
                .filter_map(|other| other.meet(collider))
                .fold(gap, |gap, it| gap.min(it.gap()));
            crate::physics::terrain::meet(&self.map, &self.solids[index], collider, |it| {
                gap = gap.min(it.gap())
            });
        }
        -gap
    }

    /// Of motion, and of height above the floor.
    pub fn energy(&self) -> f32 {
        let energy = |Solid { kind, motion, .. }: &Solid| {
            let height = FLOOR - motion.position.y;
            kind.mass() * (motion.velocity.length_squared() / 2.0 + GRAVITY_TILES_PER_S2 * height)
                + kind.inertia() * motion.spin * motion.spin / 2.0
        };
        self.solids.iter().map(energy).sum()
    }
}
