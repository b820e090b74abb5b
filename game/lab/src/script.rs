//! The scripted player of load tests. Its timings match those that peers are measured with.

use crate::FRAME;
use cinderkeep_engine::{Angle, Axis, Button, Client, Random, Vec2};
use cinderkeep_sim::{Cinderkeep, Input, PlayerCharacter};

const FIRE_HELD_S: f32 = 0.1;
const JUMP_HELD_S: f32 = 0.25;
const AIM_REACH_TILES: f32 = 8.0;

pub struct Script {
    random: Random,
    input: Input,
    now_s: f32,
    next_run_s: f32,
    /// When the last one began, and when the next does.
    jumps_s: (f32, f32),
    bursts_s: (f32, f32),
    next_switch_s: f32,
    next_turn_s: f32,
    aim: Angle,
    aim_radians_per_s: f32,
}

impl Script {
    pub fn new(mut random: Random) -> Self {
        Self {
            input: Input::default(),
            now_s: 0.0,
            next_run_s: 0.0,
            jumps_s: (f32::MIN, random.range(0.5..1.5)),
            bursts_s: (f32::MIN, random.range(0.2..0.6)),
            next_switch_s: random.range(2.0..4.0),
            next_turn_s: 0.0,
            aim: Angle::from_turns(random.range(0.0..1.0)),
            aim_radians_per_s: 0.0,
            random,
        }
    }

    /// The input a frame later, for the character that `client` draws.
    pub fn next_frame(&mut self, client: &Client<Cinderkeep>) -> Input {
        let own = client.scene().and_then(|it| it.world().owned_by::<PlayerCharacter>(client.player()?));
        self.next(FRAME.as_secs_f32(), own.map_or(Vec2::ZERO, |(_, it)| it.position))
    }

    /// The input `elapsed_s` later, for a character at `position`.
    pub fn next(&mut self, elapsed_s: f32, position: Vec2) -> Input {
        self.now_s += elapsed_s;
        let (now, random) = (self.now_s, &mut self.random);
        if now >= self.next_run_s {
            let roll = random.range(0.0..1.0);
            self.input.run = Axis::from_keys(roll < 0.45, roll >= 0.55);
            self.next_run_s = now + random.range(0.3..1.5);
        }
        if now >= self.jumps_s.1 {
            self.jumps_s = (now, now + random.range(0.5..1.5));
        }
        if now >= self.bursts_s.1 {
            self.bursts_s = (now, now + random.range(0.2..0.6));
        }
        self.input.next_weapon = Button { held: false, pressed: now >= self.next_switch_s };
        if self.input.next_weapon.pressed {
            self.next_switch_s = now + random.range(2.0..4.0);
        }
        if now >= self.next_turn_s {
            self.aim_radians_per_s = random.range(-6.0..6.0);
            self.next_turn_s = now + random.range(0.2..1.0);
        }
        self.aim = self.aim + Angle::from_radians(self.aim_radians_per_s * elapsed_s);
        self.input.aim = position + self.aim.direction() * AIM_REACH_TILES;
        self.input.jump = self.input.jump.then(now - self.jumps_s.0 < JUMP_HELD_S);
        self.input.fire = self.input.fire.then(now - self.bursts_s.0 < FIRE_HELD_S);
        self.input
    }
}
