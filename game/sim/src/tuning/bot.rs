//! How bots see, choose and shoot, and what sets their three skills apart.

use cinderkeep_engine::Vec2;
use std::ops::Range;

/// How well one skill plays.
#[derive(Clone, Debug, PartialEq)]
pub struct SkillTuning {
    /// The time from seeing an enemy or a firebomb to doing anything about it.
    pub reaction_s: Range<f32>,
    /// How long it takes to grasp that a target has changed course. This is why dodging works.
    pub tracking_s: f32,
    /// The fastest that the aim turns.
    pub turn_degrees_per_s: f32,
    /// The most that the aim strays to either side.
    pub aim_error_degrees: f32,
    /// What it strays besides, at the target, so that it misses from close by too.
    pub aim_error_tiles: f32,
    /// The share of a target's travel during a firebomb's flight that is allowed for.
    pub lead_share: f32,
    /// How long the trigger is held.
    pub burst_s: Range<f32>,
    /// The pause between bursts.
    pub burst_pause_s: Range<f32>,
    /// Whether it stops short of overheating.
    pub minds_heat: bool,
    /// How long it strafes one way.
    pub strafe_s: Range<f32>,
    /// How often it jumps while it runs in a fight.
    pub hops_per_s: f32,
    /// The share of firebombs that it runs from.
    pub flee_share: f32,
    /// The share of its time that it seeks enemies, or props in a match of goals, rather than strolls.
    pub hunt_share: f32,
    /// How long it has a clear throw at a goal before it lets go.
    pub wind_up_s: f32,
    /// The most that a thrown prop strays to either side.
    pub throw_error_degrees: f32,
}

/// A new player should win.
pub const EASY: SkillTuning = SkillTuning {
    reaction_s: 0.6..0.9,
    tracking_s: 0.26,
    turn_degrees_per_s: 240.0,
    aim_error_degrees: 11.0,
    aim_error_tiles: 1.4,
    lead_share: 0.3,
    burst_s: 0.3..0.6,
    burst_pause_s: 0.7..1.3,
    minds_heat: false,
    strafe_s: 1.0..1.6,
    hops_per_s: 0.2,
    flee_share: 0.25,
    hunt_share: 0.5,
    wind_up_s: 0.8,
    throw_error_degrees: 30.0,
};

/// A fair fight.
pub const NORMAL: SkillTuning = SkillTuning {
    reaction_s: 0.35..0.55,
    tracking_s: 0.17,
    turn_degrees_per_s: 420.0,
    aim_error_degrees: 7.5,
    aim_error_tiles: 0.95,
    lead_share: 0.7,
    burst_s: 0.5..1.0,
    burst_pause_s: 0.3..0.6,
    minds_heat: true,
    strafe_s: 0.6..1.1,
    hops_per_s: 1.1,
    flee_share: 0.7,
    hunt_share: 0.8,
    wind_up_s: 0.5,
    throw_error_degrees: 15.0,
};

/// Like a practised player.
pub const HARD: SkillTuning = SkillTuning {
    reaction_s: 0.22..0.32,
    tracking_s: 0.11,
    turn_degrees_per_s: 720.0,
    aim_error_degrees: 4.5,
    aim_error_tiles: 0.5,
    lead_share: 1.0,
    burst_s: 0.9..1.8,
    burst_pause_s: 0.1..0.25,
    minds_heat: true,
    strafe_s: 0.4..0.8,
    hops_per_s: 2.6,
    flee_share: 1.0,
    hunt_share: 0.9,
    wind_up_s: 0.2,
    throw_error_degrees: 10.0,
};

/// What a bot notices.
pub mod sight {
    use super::Vec2;

    /// How far it sees to each side. About as far as its weapons reach.
    pub const HALF_TILES: Vec2 = Vec2::new(17.0, 9.0);
    /// The time from one look around to the next.
    pub const GLANCE_S: f32 = 0.1;
    /// How long an enemy can be hidden, and then be fired at without a new reaction.
    pub const MEMORY_S: f32 = 0.5;
    /// Another enemy becomes the target when it is this share as far away.
    pub const SWITCH_DISTANCE_SHARE: f32 = 0.5;
    /// An enemy who carries a prop counts as this share as far away.
    pub const CARRIER_DISTANCE_SHARE: f32 = 0.2;
    /// A firebomb that will pass this near is a threat.
    pub const THREAT_TILES: f32 = 4.0;
    /// So is one that will pass as near to where the bot will be this much later.
    pub const THREAT_AHEAD_S: f32 = 0.4;
}

/// Aiming and firing.
pub mod gunnery {
    use super::Range;

    /// How gently the aim comes to rest.
    pub const SETTLE_S: f32 = 0.06;
    /// How long the aim strays one way.
    pub const AIM_ERROR_S: Range<f32> = 0.15..0.4;
    /// It fires once the aim is this near to where it wants it.
    pub const ON_TARGET_DEGREES: f32 = 8.0;
    /// The heat that a bot which minds it stays under.
    pub const HEAT_LIMIT: f32 = 0.92;
    /// The heat at which it then fires again.
    pub const RESUME_HEAT: f32 = 0.35;
    /// The least time between two changes of weapon.
    pub const CHOICE_S: f32 = 0.5;
    /// How far from itself a firebomb must burst.
    pub const BOMB_SAFETY_TILES: f32 = 4.25;
    /// How far from the target a firebomb may burst, and still be worth firing.
    pub const BOMB_MISS_TILES: f32 = 3.0;
}

/// Where a bot goes. It heads for the place with the least sum of travel time and reluctance.
pub mod errands {
    use super::{Range, Vec2};

    /// Reluctance to fetch health, from nearly dead to barely hurt.
    pub const HEALTH_S: Range<f32> = -2.0..10.0;
    /// To fetch a weapon when it has only the rifle.
    pub const FIRST_WEAPON_S: f32 = 3.0;
    /// To fetch a further one.
    pub const FURTHER_WEAPON_S: f32 = 5.0;
    /// To strafe to a place from which it can fight well.
    pub const STANCE_S: f32 = 4.0;
    /// To go after an enemy.
    pub const HUNT_S: f32 = 6.5;
    /// To look at a part of the map that it has not seen lately.
    pub const PATROL_S: f32 = 40.0;
    /// On a huge map, what that falls by for each tile that the place is nearer to its quarry.
    pub const BEARING_S_PER_TILE: f32 = 0.4;
    /// How long it keeps to a plan, outside a fight.
    pub const PLAN_S: Range<f32> = 0.8..1.4;
    /// The same in a match of goals, where props soon move and change hands.
    pub const PLAY_S: Range<f32> = 0.3..0.5;
    /// How long it keeps hunting, or strolling.
    pub const MOOD_S: Range<f32> = 4.0..8.0;
    /// Staying this near to one place, across and up, is lingering. Jumping does not end it.
    pub const LINGER_TILES: Vec2 = Vec2::new(4.5, 7.5);
    /// How long it lingers before it leaves, whatever kept it.
    pub const LINGER_S: f32 = 1.2;
    /// How long it then keeps to one way out, so as not to dither between two.
    pub const LEAVE_S: f32 = 1.5;
}

/// How a bot plays a match of goals. Reluctance is as in [`errands`].
pub mod goals {
    use super::Range;

    /// Reluctance to fetch a loose prop.
    pub const FETCH_S: f32 = -1.0;
    /// For each tile from there to a goal.
    pub const HAUL_S_PER_TILE: f32 = 0.05;
    /// For a prop that someone else with empty hands is nearer to.
    pub const CONTESTED_S: f32 = 1.5;
    /// To take the prop that it holds to a place to throw from.
    pub const DELIVER_S: f32 = -3.0;
    /// How far from a goal such places are.
    pub const POST_TILES: Range<f32> = 5.0..8.5;
    /// From how far it throws, if it gets the chance. Any nearer, it might carry the prop in.
    pub const THROW_TILES: Range<f32> = 2.5..11.0;
    /// It lets go once the aim is this near to where it wants it.
    pub const RELEASE_DEGREES: f32 = 4.0;
    /// The prop must be this near to where that aim holds it, and so not snagged.
    pub const RELEASE_TILES: f32 = 0.75;
    /// How long it then holds its aim and its fire, so as not to shoot the prop off course.
    pub const FOLLOW_THROUGH_S: f32 = 0.45;
    /// The fastest prop that it grabs.
    pub const CATCH_TILES_PER_S: f32 = 12.0;
    /// How long it waits to see a grab or a throw happen before it tries again.
    pub const ANSWER_S: f32 = 0.6;
}

/// Where a bot stands in a fight.
pub mod stance {
    use super::Range;

    /// How many places it considers.
    pub const CANDIDATES: usize = 6;
    /// How far to either side they are.
    pub const ACROSS_TILES: Range<f32> = 3.0..8.0;
    /// How far up they are, at most.
    pub const UP_TILES: f32 = 4.0;
    /// Reluctance for each tile off the distance that it wants.
    pub const OFF_RANGE_S_PER_TILE: f32 = 0.12;
    /// For a place from which the enemy is hidden.
    pub const HIDDEN_S: f32 = 1.0;
    /// The most that whim adds, which makes it hard to predict.
    pub const WHIM_S: f32 = 0.5;
    /// How far from a firebomb it wants to be.
    pub const REFUGE_TILES: f32 = 8.0;
    /// Reluctance for each tile nearer than that.
    pub const DANGER_S_PER_TILE: f32 = 0.5;
}
