//! How the objects of StinkySteak/unity-netcode-benchmark move.

use cinderkeep_engine::glam::Vec3;
use cinderkeep_engine::{Angle, Random, Vec2};

pub const TICK_RATE: u32 = 20;
const TICK_S: f32 = 1.0 / TICK_RATE as f32;
const SPREAD: f32 = 100.0;
const SWING: f32 = 50.0;
const TURN_CHANCE: f32 = 0.05;
const TURN_RADIUS: f32 = 35.0;
const SPEED: f32 = 3.0;
const INERTIA_TICKS: f32 = 15.0;

#[derive(clap::ValueEnum, Clone, Copy, Debug)]
pub enum Workload {
    /// Each object bobs up and down
    MoveY,
    /// Each swings along a line through the origin
    AllAxis,
    /// Each steers at random, and faces where it goes
    Wander,
}

/// One object's course, at full precision.
pub enum BodyPath {
    Swinging { centre: Vec3, reach: Vec3, radians_per_s: f32, ticks: u32 },
    Wandering { position: Vec3, velocity: Vec3, heading: Vec3, random: Random },
}

impl BodyPath {
    pub fn new(workload: Workload, mut random: Random) -> Self {
        let (point, radians_per_s) = (in_cube(&mut random), random.range(0.5..1.0));
        let swinging = |centre, reach| Self::Swinging { centre, reach, radians_per_s, ticks: 0 };
        match workload {
            Workload::MoveY => swinging(point * SPREAD, Vec3::Y * random.range(0.5..1.0)),
            Workload::AllAxis => swinging(Vec3::ZERO, point * SWING),
            Workload::Wander => {
                let velocity = in_ball(&mut random, Vec3::ONE).normalize_or(Vec3::X);
                Self::Wandering { position: point * SPREAD, velocity, heading: velocity, random }
            }
        }
    }

    /// The position a tick later, with the pitch, yaw and roll.
    pub fn step(&mut self) -> (Vec3, [Angle; 3]) {
        match self {
            Self::Swinging { centre, reach, radians_per_s, ticks } => {
                *ticks += 1;
                let phase = f64::from(*radians_per_s) * f64::from(*ticks) / f64::from(TICK_RATE);
                (*centre + *reach * phase.sin() as f32, Default::default())
            }
            Self::Wandering { position, velocity, heading, random } => {
                if random.chance(TURN_CHANCE) {
                    let ahead = velocity.normalize_or(Vec3::X);
                    let (right, up) = ahead.any_orthonormal_pair();
                    let disc = in_ball(random, Vec3::new(1.0, 1.0, 0.0));
                    *heading = ahead + TURN_RADIUS * (right * disc.x + up * disc.y);
                }
                *velocity += (heading.normalize() * SPEED - *velocity) / INERTIA_TICKS;
                *position += *velocity * TICK_S;
                let level = Vec2::new(velocity.z, velocity.x);
                let pitch = Angle::of(Vec2::new(level.length(), -velocity.y));
                (*position, [pitch, Angle::of(level), Angle::default()])
            }
        }
    }
}

fn in_cube(random: &mut Random) -> Vec3 {
    Vec3::from_array([(); 3].map(|()| random.range(-1.0..1.0)))
}

/// Evenly within the unit ball of the axes that are 1 in `axes`.
fn in_ball(random: &mut Random, axes: Vec3) -> Vec3 {
    loop {
        let point = in_cube(random) * axes;
        if point.length_squared() <= 1.0 {
            return point;
        }
    }
}
