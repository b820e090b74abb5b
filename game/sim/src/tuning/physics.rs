//! How props move. Masses are in crates.

/// What a kind of prop is made of.
#[derive(Clone, Copy, Debug)]
pub struct Material {
    /// Half the side, or the radius.
    pub half_size_tiles: f32,
    pub mass: f32,
    /// Restitution. When two props collide, the larger value is used.
    pub bounce: f32,
    /// Rolling resistance: the torque for each unit of normal force.
    pub rolling_drag_tiles: f32,
}

/// A square that thuds and stacks.
pub const CRATE: Material =
    Material { half_size_tiles: 0.5, mass: 1.0, bounce: 0.15, rolling_drag_tiles: 0.0 };
/// A disc that bounces and rolls.
pub const ORB: Material =
    Material { half_size_tiles: 0.4375, mass: 0.6, bounce: 0.55, rolling_drag_tiles: 0.06 };
/// A smaller square, full of powder.
pub const KEG: Material = Material { half_size_tiles: 0.4375, mass: 0.8, ..CRATE };

pub const GRAVITY_TILES_PER_S2: f32 = 40.0;
pub const MAX_TILES_PER_S: f32 = 40.0;
pub const MAX_RADIANS_PER_S: f32 = 30.0;
/// Coulomb friction, against the map and other props. Characters are slippery.
pub const FRICTION: f32 = 0.55;
/// Slower impacts do not bounce.
pub const BOUNCE_TILES_PER_S: f32 = 2.5;
/// The most force that a character puts on a prop. Sliding one crate takes 22.
pub const PUSH_CRATE_TILES_PER_S2: f32 = 400.0;

/// The steps that a prop's motion is rounded to after every tick.
pub mod precision {
    /// Of its position.
    pub const TILES: f64 = 1.0 / 4096.0;
    /// Of its angle. Any coarser, and a stack that is kept awake creeps: it leans, and the lean is lost.
    pub const TURNS: f64 = 1.0 / 32768.0;
    /// Of its velocity. Any coarser, and friction is a tenth off at 128 Hz.
    pub const TILES_PER_S: f64 = 1.0 / 64.0;
    /// Of its spin.
    pub const RADIANS_PER_S: f64 = 1.0 / 32.0;
}

pub mod contact {
    /// Contacts are found at least this often, so a slow tick is several steps.
    pub const STEPS_PER_S: f32 = 60.0;
    /// The speculative contact margin, added to the distance that a prop travels in a step.
    pub const MARGIN_TILES: f32 = 0.05;
    /// Boxes that share less of a face than this pass each other, so a crate slides over a row of them.
    pub const SLIVER_TILES: f32 = 0.04;
    /// No force sinks a prop deeper than this into the map. It is also how far short of a platform's
    /// top a prop may be and still land on it. In whole steps of the characters' precision.
    pub const MAX_SINK_TILES: f32 = 5.0 / 32.0;
    /// How far a prop whose centre is in a wall may be moved to free it.
    pub const DEPENETRATION_TILES: i32 = 2;
}

pub mod solver {
    /// Velocities are solved and positions advanced at least this often.
    pub const SUBSTEPS_PER_S: f32 = 480.0;
    /// Passes over the contacts in each substep.
    pub const ITERATIONS: u32 = 2;
    /// The natural frequency of a contact's spring.
    pub const SPRING_RADIANS_PER_S: f32 = 500.0;
    /// Far above 1, so that overlapping props separate slowly and are not launched.
    pub const DAMPING_RATIO: f32 = 6.0;
    /// Warm starting estimates a contact's load from its overlap, up to this depth. More is an impact.
    pub const LOADED_TILES: f32 = 0.01;
    /// The top speed at which an overlap comes apart.
    pub const SEPARATION_TILES_PER_S: f32 = 2.0;
    /// A smaller force than this is the solver's noise, and counts as no touch. A crate weighs 40.
    pub const LEAST_PUSH_CRATE_TILES_PER_S2: f32 = 2.0;
    /// How quickly static friction undoes a contact's slip within a step.
    pub const GRIP_PER_S: f32 = 400.0;
    /// A contact that has slipped further in a step is sliding, and friction only slows it.
    pub const GRIP_TILES: f32 = 0.005;
}

pub mod sleep {
    /// A prop whose edge moves slower than this is calm, and may fall asleep.
    pub const CALM_TILES_PER_S: f32 = 0.125;
    /// A prop whose edge would move less than this in a step stays as it is. Rounding would keep some parts
    /// of so small a move and drop others, and stacks would creep.
    pub const STILL_TILES: f32 = 0.0005;
    /// How long it must be calm to sleep.
    pub const CALM_S: f32 = 0.3;
    /// A sleeper wakes when something that touches it moves faster than this.
    pub const WAKE_TILES_PER_S: f32 = 0.6;
    /// Props nearer than this touch.
    pub const TOUCH_TILES: f32 = 0.02;
    /// The share of an impact's speed that each prop passes on, which decides how deep into a heap it wakes props.
    pub const IMPACT_SHARE: f32 = 0.65;
    /// A prop holds another up if their contact's normal rises by more than this share of its length.
    pub const SUPPORT_SLOPE: f32 = 0.2;
}
