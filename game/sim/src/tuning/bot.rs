//! How bots see, choose and shoot, and what sets their three skills apart.

use cinderkeep_engine::Vec2;
use std::ops::Range;

#[derive(Clone, Debug, PartialEq)]
pub struct SkillTuning {
    /// The time from seeing an enemy or a firebomb to doing anything about it.
    pub reaction_s: Range<f32>,
    /// The lag in following a target's change of course. This is why dodging works.
    pub tracking_s: f32,
    pub turn_degrees_per_s: f32,
    /// The largest aim error to either side.
    pub aim_error_degrees: f32,
    /// Further error, measured at the target, so that it also misses at close range.
    pub aim_error_tiles: f32,
    /// How much of a target's movement it leads a firebomb by.
    pub lead_share: f32,
    /// How long the trigger is held.
    pub burst_s: Range<f32>,
    pub burst_pause_s: Range<f32>,
    /// Whether it stops short of overheating.
    pub avoids_overheating: bool,
    /// How long it strafes one way.
    pub strafe_s: Range<f32>,
    /// How often it jumps while it runs in a fight.
    pub hops_per_s: f32,
    /// Whether it travels by hook.
    pub swings: bool,
    /// How often it throws its hook at an enemy who is in range.
    pub hooks_per_s: f32,
    /// How often it tries to slash one who is in reach.
    pub slashes_per_s: f32,
    /// The share of firebombs that it runs from.
    pub flee_share: f32,
    /// The share of its time that it plays to win, rather than patrols.
    pub eager_share: f32,
    /// How long it has a clear throw at a goal before it lets go.
    pub wind_up_s: f32,
    /// The largest error of a thrown prop to either side.
    pub throw_error_degrees: f32,
}

pub const EASY: SkillTuning = SkillTuning {
    reaction_s: 0.6..0.9,
    tracking_s: 0.26,
    turn_degrees_per_s: 240.0,
    aim_error_degrees: 11.0,
    aim_error_tiles: 1.4,
    lead_share: 0.3,
    burst_s: 0.3..0.6,
    burst_pause_s: 0.7..1.3,
    avoids_overheating: false,
    strafe_s: 1.0..1.6,
    hops_per_s: 0.2,
    swings: false,
    hooks_per_s: 0.1,
    slashes_per_s: 2.0,
    flee_share: 0.25,
    eager_share: 0.5,
    wind_up_s: 0.8,
    throw_error_degrees: 30.0,
};

pub const NORMAL: SkillTuning = SkillTuning {
    reaction_s: 0.35..0.55,
    tracking_s: 0.17,
    turn_degrees_per_s: 420.0,
    aim_error_degrees: 7.5,
    aim_error_tiles: 0.95,
    lead_share: 0.7,
    burst_s: 0.5..1.0,
    burst_pause_s: 0.3..0.6,
    avoids_overheating: true,
    strafe_s: 0.6..1.1,
    hops_per_s: 1.1,
    swings: true,
    hooks_per_s: 0.8,
    slashes_per_s: 8.0,
    flee_share: 0.7,
    eager_share: 0.8,
    wind_up_s: 0.5,
    throw_error_degrees: 15.0,
};

pub const HARD: SkillTuning = SkillTuning {
    reaction_s: 0.22..0.32,
    tracking_s: 0.11,
    turn_degrees_per_s: 720.0,
    aim_error_degrees: 4.5,
    aim_error_tiles: 0.5,
    lead_share: 1.0,
    burst_s: 0.9..1.8,
    burst_pause_s: 0.1..0.25,
    avoids_overheating: true,
    strafe_s: 0.4..0.8,
    hops_per_s: 2.6,
    swings: true,
    hooks_per_s: 1.5,
    slashes_per_s: 15.0,
    flee_share: 1.0,
    eager_share: 0.9,
    wind_up_s: 0.2,
    throw_error_degrees: 10.0,
};

pub mod perception {
    use super::Vec2;

    /// How far it sees to each side. About as far as its weapons reach.
    pub const HALF_TILES: Vec2 = Vec2::new(17.0, 9.0);
    /// The time between two scans for enemies and firebombs.
    pub const SCAN_S: f32 = 0.1;
    /// How long an enemy can be hidden, and then be fired at without a new reaction.
    pub const MEMORY_S: f32 = 0.5;
    /// Another enemy becomes the target when it is this share as far away.
    pub const SWITCH_DISTANCE_SHARE: f32 = 0.5;
    /// An enemy who carries a prop or a flag counts as this share as far away.
    pub const CARRIER_DISTANCE_SHARE: f32 = 0.2;
    /// A firebomb that will pass this near is a threat.
    pub const THREAT_TILES: f32 = 4.0;
    /// So is one that will pass as near to where the bot will be this much later.
    pub const THREAT_AHEAD_S: f32 = 0.4;
}

pub mod combat {
    use super::Range;

    /// The time constant of the aim's smoothing.
    pub const SETTLE_S: f32 = 0.06;
    /// How long one random aim error lasts.
    pub const AIM_ERROR_S: Range<f32> = 0.15..0.4;
    /// It fires once the aim is this near to where it wants it.
    pub const ON_TARGET_DEGREES: f32 = 8.0;
    /// A bot that avoids overheating stays under this heat.
    pub const HEAT_LIMIT: f32 = 0.92;
    /// The heat at which it then fires again.
    pub const RESUME_HEAT: f32 = 0.35;
    /// The least time between two changes of weapon.
    pub const CHOICE_S: f32 = 0.5;
    /// How far from itself a firebomb must burst.
    pub const BOMB_SAFETY_TILES: f32 = 4.25;
    /// How far from the target a firebomb may burst, and still be worth firing.
    pub const BOMB_MISS_TILES: f32 = 3.0;
    /// It shoots a keg that is this near to its enemy.
    pub const KEG_TILES: f32 = 2.75;
    /// The keg must be this far from itself.
    pub const KEG_SAFETY_TILES: f32 = 5.0;
    pub const SLASH_TILES: f32 = 2.1;
    /// From how far it hooks an enemy.
    pub const HOOK_TILES: Range<f32> = 2.5..9.0;
    /// How long it waits to see its hook fly.
    pub const HOOK_WAIT_S: f32 = 0.1;
}

/// How a bot travels by hook.
pub mod swing {
    use super::Vec2;

    /// The time between two searches for a swing.
    pub const SEARCH_S: f32 = 0.3;
    /// How many nodes of its path it considers as landings.
    pub const PATH_NODES: usize = 32;
    /// They must lead at least this far across.
    pub const LEAST_TILES: f32 = 12.0;
    /// The angles above level that it tries.
    pub const THROW_DEGREES: [f32; 3] = [35.0, 45.0, 55.0];
    /// It lets go this far before the anchor, or this far below it.
    pub const RELEASE_TILES: Vec2 = Vec2::new(2.0, 2.5);
    /// Or else after this long.
    pub const LONGEST_S: f32 = 1.0;
    /// A hook that has caught no stone by then has missed.
    pub const MISSED_S: f32 = 0.35;
    /// The least time that a swing must save.
    pub const LEAST_GAIN_S: f32 = 0.15;
}

/// Where a bot goes. Each navigation goal has a cost in seconds, and the least sum of cost and travel time wins.
pub mod planner {
    use super::{Range, Vec2};

    /// The cost of a health pickup, from nearly dead to barely hurt.
    pub const HEALTH_S: Range<f32> = -2.0..10.0;
    /// Of a weapon pickup, when it has only the rifle.
    pub const FIRST_WEAPON_S: f32 = 1.5;
    /// Of any further weapon.
    pub const FURTHER_WEAPON_S: f32 = 5.0;
    /// Of armour, when it has none.
    pub const ARMOUR_S: f32 = 4.0;
    pub const FURY_S: f32 = 0.0;
    /// Of a combat position.
    pub const STRAFE_S: f32 = 4.0;
    /// Of an enemy's position.
    pub const HUNT_S: f32 = 6.5;
    /// Of a waypoint that it has not visited lately.
    pub const PATROL_S: f32 = 40.0;
    /// With a local graph, a waypoint costs this much less for each tile that it is nearer to the bot's target.
    pub const HEADING_S_PER_TILE: f32 = 0.4;
    /// How long it keeps to a plan, outside a fight.
    pub const PLAN_S: Range<f32> = 0.8..1.4;
    /// The same in a mode with props or flags, which soon move and change hands.
    pub const OBJECTIVE_PLAN_S: Range<f32> = 0.3..0.5;
    /// The time between two random choices of playing to win or patrolling.
    pub const EAGER_ROLL_S: Range<f32> = 4.0..8.0;
    /// A bot that stays within this box is lingering. The box is tall, so that jumping does not leave it.
    pub const LINGER_TILES: Vec2 = Vec2::new(4.5, 7.5);
    /// How long it lingers before it leaves, whatever kept it.
    pub const LINGER_S: f32 = 1.2;
    /// How long it then keeps to one way out, so as not to dither between two.
    pub const LEAVE_S: f32 = 1.5;
}

/// How a bot plays the goals mode. Costs are as in [`planner`].
pub mod goals {
    use super::Range;

    /// The cost of a loose prop.
    pub const LOOSE_PROP_S: f32 = -1.0;
    /// Added for each tile from the prop to a goal.
    pub const CARRY_S_PER_TILE: f32 = 0.05;
    /// Added if another player with empty hands is nearer to the prop.
    pub const CONTESTED_S: f32 = 1.5;
    /// The cost of a throwing spot, while it holds a prop.
    pub const DELIVER_S: f32 = -3.0;
    /// How far from a goal throwing spots are.
    pub const THROW_SPOT_TILES: Range<f32> = 5.0..8.5;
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
    pub const GRAB_TIMEOUT_S: f32 = 0.6;
}

/// How a bot plays capture the flag. Costs are as in [`planner`], but count only the time lost on detours.
pub mod ctf {
    /// One in this many of a side's players defends.
    pub const PLAYERS_PER_DEFENDER: usize = 3;
    /// The cost of the stand, while it carries a flag that it can capture.
    pub const CAPTURE_S: f32 = -6.0;
    /// Of a flag that lies loose.
    pub const DROPPED_S: f32 = -1.0;
    /// Of the enemy who carries its flag.
    pub const CHASE_S: f32 = 2.5;
    /// Of the enemy's stand.
    pub const ATTACK_S: f32 = 3.5;
    /// Of a place near the friend who carries a flag, or near the stand that it guards.
    pub const GUARD_S: f32 = 5.0;
    /// How far to either side such a place is, at most.
    pub const GUARD_TILES: f32 = 9.0;
    /// Added to [`CHASE_S`] and [`DROPPED_S`] for each tile to go, unless it is the bot's own task.
    pub const ERRAND_S_PER_TILE: f32 = 0.15;
}

/// How a bot plays survival. Costs are as in [`planner`].
pub mod survival {
    /// It does not go down to within this distance of the rising lava.
    pub const LAVA_MARGIN_TILES: f32 = 3.0;
    /// With the lava this near, it climbs.
    pub const FLEE_TILES: f32 = 8.0;
    /// A waypoint then costs this much less for each tile that it is higher than the bot.
    pub const CLIMB_S_PER_TILE: f32 = 0.5;
}

/// Where a bot stands in a fight.
pub mod positioning {
    use super::Range;

    /// How many places it considers.
    pub const CANDIDATES: usize = 6;
    /// How far to either side they are.
    pub const ACROSS_TILES: Range<f32> = 3.0..8.0;
    /// How far up they are, at most.
    pub const UP_TILES: f32 = 4.0;
    /// The cost of each tile off its preferred distance.
    pub const OFF_RANGE_S_PER_TILE: f32 = 0.12;
    /// The cost of having no line of sight to the enemy.
    pub const HIDDEN_S: f32 = 1.0;
    /// The most random cost that is added, which makes the bot hard to predict.
    pub const RANDOM_COST_S: f32 = 0.5;
    /// How far from a firebomb it wants to be.
    pub const SAFE_TILES: f32 = 8.0;
    /// The cost of each tile nearer than that.
    pub const DANGER_S_PER_TILE: f32 = 0.5;
}
