//! Running, jumping and falling.

mod swing;

use super::{Context, controls};
use crate::map::{Platforms, Slope, Walk, WalkEnd, is_slanted};
use crate::tuning::hook::{MOMENTUM_DRAG_TILES_PER_S2, MOMENTUM_FRICTION_TILES_PER_S2};
use crate::tuning::movement::*;
use crate::{Cinderkeep, Hook, Input, JumpPad, Map, PlayerCharacter};
use cinderkeep_engine::{Behaviour, Tick, TickRate, Vec2};

const HALF_SIZE: Vec2 = PlayerCharacter::HALF_SIZE;

pub(super) struct Movement;

impl Behaviour<Cinderkeep> for Movement {
    type Object = PlayerCharacter;

    fn tick(&self, context: &mut Context<'_>, this: &mut PlayerCharacter) {
        let mut body = CharacterBody::of(this);
        body.step(context.game().map(), &controls(context, this.owner), context.tick(), context.rate());
        CharacterBody {
            position: this.position,
            velocity: this.velocity,
            grounded: this.grounded,
            air_jumps: this.air_jumps,
            flung: this.flung,
            has_momentum: this.has_momentum,
            coyote_until: this.coyote_until,
            jump_wanted_until: this.jump_wanted_until,
            anchor: _,
        } = body;
    }
}

/// A character's movement state, separate from any world so that bots can simulate moves.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct CharacterBody {
    pub position: Vec2,
    pub velocity: Vec2,
    pub grounded: bool,
    pub air_jumps: u8,
    flung: bool,
    has_momentum: bool,
    /// The stone that its hook has caught.
    anchor: Option<Vec2>,
    coyote_until: Tick,
    jump_wanted_until: Tick,
}

impl CharacterBody {
    pub fn of(character: &PlayerCharacter) -> Self {
        Self {
            position: character.position,
            velocity: character.velocity,
            grounded: character.grounded,
            air_jumps: character.air_jumps,
            flung: character.flung,
            has_momentum: character.has_momentum,
            anchor: if let Hook::OnStone { anchor } = character.hook { Some(anchor) } else { None },
            coyote_until: character.coyote_until,
            jump_wanted_until: character.jump_wanted_until,
        }
    }

    pub fn standing(position: Vec2, velocity: Vec2) -> Self {
        Self { position, velocity, grounded: true, air_jumps: AIR_JUMPS, ..Self::default() }
    }

    pub fn step(&mut self, map: &Map, input: &Input, now: Tick, rate: TickRate) {
        let platforms = if input.drop.is_active() { Platforms::Pass } else { Platforms::Block };
        if self.grounded && platforms == Platforms::Pass {
            // From rest, one short tick of gravity rounds to nothing, and a tap would not get through.
            self.velocity.y = DROP_TILES_PER_S;
        }
        self.jump(input, now, rate);

        let (was_grounded, dt) = (self.grounded, rate.dt());
        let slope = self.uneven_ground(map, platforms, dt);
        if let Some(anchor) = self.anchor.filter(|_| input.hook.held) {
            self.swing(input, anchor, dt);
            self.follow_swing(map, slope, platforms, dt);
        } else if let Some(slope) = slope {
            self.velocity.x /= slope.direction().x;
            let distance = self.run(input, slope.direction().y != 0.0, dt);
            self.walk(map, distance, platforms);
        } else {
            let motion = Vec2::new(self.run(input, false, dt), self.fall(input, dt));
            self.sweep(map, motion, platforms);
        }

        if self.grounded {
            (self.air_jumps, self.flung) = (AIR_JUMPS, false);
        } else if was_grounded {
            self.coyote_until = window_end(now, rate, COYOTE_S);
        }
        if let Some(pad) = map.jump_pad_at(self.position, HALF_SIZE) {
            self.launch_from(pad, now);
        }
    }

    /// The slope that it stands on, if this tick may take it over a ramp or a half block.
    fn uneven_ground(&self, map: &Map, platforms: Platforms, dt: f32) -> Option<Slope> {
        let reach = HALF_SIZE + Vec2::new(self.velocity.x.abs().max(RUN_TILES_PER_S) * dt, 1.0);
        let is_uneven = self.grounded && map.has_shapes_in(self.position, reach);
        is_uneven.then(|| map.slope_under(self.position, HALF_SIZE, platforms))?
    }

    /// Follows the ground. On entry `velocity.x` is the [ground speed](Slope::direction).
    fn walk(&mut self, map: &Map, distance: f32, platforms: Platforms) {
        let (speed, centre) = (self.velocity.x, self.position);
        let is_fast = speed.abs() > RUN_TILES_PER_S;
        let (position, end) = map.walk(Walk { centre, half_size: HALF_SIZE, distance, platforms, is_fast });
        (self.position, self.velocity, self.grounded) = match end {
            WalkEnd::Ground(slope) => (position, slope.direction() * speed, true),
            WalkEnd::Wall => (position, Vec2::ZERO, true),
            WalkEnd::Air(slope, left) => {
                let swept = map.sweep(position, HALF_SIZE, slope.direction() * left, platforms);
                (swept.centre, swept.deflect(slope.direction() * speed), false)
            }
        };
        self.flung |= !self.grounded && self.velocity.y < 0.0;
    }

    /// Moves through the air, or over level ground.
    fn sweep(&mut self, map: &Map, motion: Vec2, platforms: Platforms) {
        let swept = map.sweep(self.position, HALF_SIZE, motion, platforms);
        let left = motion.x - (swept.centre.x - self.position.x);
        self.position = swept.centre;
        // A body that lands on a ramp keeps its speed across. One that rises faster than it could run up glances off.
        let lands_on = |normal: &Vec2| {
            let running = Slope::of(*normal).direction() * self.velocity.x;
            is_slanted(*normal) && normal.y < 0.0 && self.velocity.y >= running.y
        };
        if swept.normals.iter().flatten().any(lands_on) {
            return self.walk(map, left, platforms);
        }
        self.velocity = swept.deflect(self.velocity);
        let ground =
            (self.velocity.y >= 0.0).then(|| map.slope_under(self.position, HALF_SIZE, platforms)).flatten();
        self.grounded = ground.is_some();
        self.velocity = ground.map_or(self.velocity, |slope| slope.direction() * self.velocity.x);
    }

    fn launch_from(&mut self, pad: &JumpPad, now: Tick) {
        // Measured from where the feet are, so that the top is the same however many ticks they touch the pad for.
        let height = pad.height_tiles + self.position.y + HALF_SIZE.y - pad.position.y;
        self.velocity.y = self.velocity.y.min(take_off_speed(height.max(0.0)));
        (self.grounded, self.flung, self.air_jumps) = (false, true, AIR_JUMPS);
        self.coyote_until = self.coyote_until.min(now);
    }

    fn jump(&mut self, input: &Input, now: Tick, rate: TickRate) {
        if !input.jump.pressed && now >= self.jump_wanted_until {
            return;
        }
        let height = if self.grounded || now < self.coyote_until {
            JUMP_TILES
        } else if self.air_jumps > 0 {
            self.air_jumps -= 1;
            AIR_JUMP_TILES
        } else {
            if input.jump.pressed {
                self.jump_wanted_until = window_end(now, rate, JUMP_BUFFER_S);
            }
            return;
        };
        let lift = take_off_speed(height);
        // A jump never slows a body that was thrown up faster.
        if lift < self.velocity.y {
            (self.velocity.y, self.flung) = (lift, false);
        }
        self.grounded = false;
        self.coyote_until = self.coyote_until.min(now);
        self.jump_wanted_until = self.jump_wanted_until.min(now);
    }

    /// Returns the displacement along x.
    fn run(&mut self, input: &Input, is_on_ramp: bool, dt: f32) -> f32 {
        let (is_fast, along) = (self.velocity.x.abs() > RUN_TILES_PER_S, self.velocity.x * input.run.value());
        self.has_momentum &= is_fast;
        let grip = match (self.grounded, self.has_momentum) {
            (true, true) if along > 0.0 && is_on_ramp => MOMENTUM_DRAG_TILES_PER_S2,
            (true, true) if along > 0.0 => MOMENTUM_FRICTION_TILES_PER_S2,
            (true, _) => GROUND_TILES_PER_S2,
            (false, true) if along >= 0.0 => MOMENTUM_DRAG_TILES_PER_S2,
            (false, _) if along >= 0.0 && self.flung && is_fast => FLUNG_DRAG_TILES_PER_S2,
            (false, _) => AIR_TILES_PER_S2,
        };
        let (way, spare) = accelerate(&mut self.velocity.x, input.run.value() * RUN_TILES_PER_S, grip, dt);
        way + self.velocity.x * spare
    }

    /// Returns the displacement along y.
    fn fall(&mut self, input: &Input, dt: f32) -> f32 {
        let speed = &mut self.velocity.y;
        let (rise, dt) = if *speed < 0.0 && !input.jump.held && !self.flung {
            accelerate(speed, 0.0, RELEASED_GRAVITY_TILES_PER_S2, dt)
        } else {
            (0.0, dt)
        };
        let (way, spare) = accelerate(speed, FALL_TILES_PER_S, GRAVITY_TILES_PER_S2, dt);
        rise + way + *speed * spare
    }
}

/// The velocity along y that carries a body `height` tiles up.
fn take_off_speed(height: f32) -> f32 {
    -(2.0 * GRAVITY_TILES_PER_S2 * height).sqrt()
}

/// The first tick after the `seconds` that follow this one.
fn window_end(now: Tick, rate: TickRate, seconds: f32) -> Tick {
    now + rate.ticks(seconds) + 1
}

/// Brings `speed` toward `target` for at most `dt`, and returns the distance covered and the time left over.
/// It integrates exactly, which is why every tick rate gives the same arcs.
fn accelerate(speed: &mut f32, target: f32, acceleration: f32, dt: f32) -> (f32, f32) {
    let start = *speed;
    let needed = (target - start).abs() / acceleration;
    *speed = if needed <= dt { target } else { start + (acceleration * dt).copysign(target - start) };
    let spent = needed.min(dt);
    ((start + *speed) / 2.0 * spent, dt - spent)
}
