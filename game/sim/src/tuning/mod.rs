//! Every number that shapes play, in tiles and seconds, so that none depends on the tick rate.
//!
//! Clients predict with these: change the version in the game's name along with them.

pub mod bot;
pub mod hook;
pub mod physics;
pub mod props;
pub mod sword;
pub mod weapons;

/// The step that positions and velocities are rounded to after every tick.
pub const PRECISION: f64 = 1.0 / 256.0;

pub mod body {
    use cinderkeep_engine::Vec2;

    /// Half the box that collides with the map. In whole steps of the precision, so that rounding
    /// never pushes a body that touches a wall into it.
    pub const HALF_SIZE_TILES: Vec2 = Vec2::new(0.375, 0.75);
    /// How far above the centre shots start. It is inside the box, so never beyond a wall.
    pub const MUZZLE_HEIGHT_TILES: f32 = 0.125;
    pub const MAX_HEALTH: u8 = 100;
}

pub mod movement {
    pub const RUN_TILES_PER_S: f32 = 10.0;
    /// Starting, stopping and turning on the ground: full speed in 0.1 s.
    pub const GROUND_TILES_PER_S2: f32 = 100.0;
    /// The same in the air.
    pub const AIR_TILES_PER_S2: f32 = 70.0;
    pub const GRAVITY_TILES_PER_S2: f32 = 54.0;
    /// Gravity while rising with the jump button released, which is what shortens a jump.
    pub const RELEASED_GRAVITY_TILES_PER_S2: f32 = 150.0;
    /// Top falling speed. Under a body's height a tick at 20 Hz, so that no hazard is skipped.
    pub const FALL_TILES_PER_S: f32 = 28.0;
    /// The speed at which a drop through a platform starts.
    pub const DROP_TILES_PER_S: f32 = 4.0;
    /// The highest step that a running body goes up or down without leaving the ground: a half block.
    pub const STEP_TILES: f32 = 0.5;
    /// The height of a held jump from the ground.
    pub const JUMP_TILES: f32 = 3.5;
    /// What a held jump in the air adds.
    pub const AIR_JUMP_TILES: f32 = 3.0;
    /// Jumps in the air between two landings.
    pub const AIR_JUMPS: u8 = 1;
    /// How long after running off a ledge a jump still counts as from the ground.
    pub const COYOTE_S: f32 = 0.1;
    /// How long a jump that cannot be made yet waits for a landing.
    pub const JUMP_BUFFER_S: f32 = 0.1;
    /// The fastest that a blow leaves a body.
    pub const MAX_FLUNG_TILES_PER_S: f32 = 31.0;
    /// How a flung body slows to running speed, unless it steers against its flight.
    pub const FLUNG_DRAG_TILES_PER_S2: f32 = 22.0;
}

pub mod jump_pad {
    use cinderkeep_engine::Vec2;
    use std::ops::RangeInclusive;

    /// Half the box that a body must touch. It is narrower than the pad is drawn, so that a body is well on it.
    pub const HALF_SIZE_TILES: Vec2 = Vec2::new(0.25, 0.125);
    /// How high it throws a body, unless the map says.
    pub const HEIGHT_TILES: f32 = 8.0;
    pub const HEIGHTS_TILES: RangeInclusive<f32> = 1.0..=24.0;
}

pub mod hazard {
    /// Damage for each interval in lava.
    pub const LAVA_DAMAGE: u8 = 20;
    pub const LAVA_INTERVAL_S: f32 = 0.25;
    /// Damage for each interval in spikes.
    pub const SPIKES_DAMAGE: u8 = 35;
    pub const SPIKES_INTERVAL_S: f32 = 0.6;
    /// How far a body may reach into a hazard's tile unharmed.
    pub const GRACE_TILES: f32 = 0.125;
    /// How far below the top of their tile spikes begin to hurt.
    pub const SPIKES_CLEARANCE_TILES: f32 = 0.375;
    /// How long after hurting someone an enemy is credited with their death to a hazard.
    pub const CREDIT_S: f32 = 3.0;
}

pub mod pickup {
    /// How far above the floor its centre is.
    pub const HEIGHT_TILES: f32 = 0.75;
    /// How near a body's box must come to that centre.
    pub const REACH_TILES: f32 = 0.5;
    /// Health that a flask gives.
    pub const HEALTH: u8 = 50;
    pub const HEALTH_RETURN_S: f32 = 15.0;
    pub const WEAPON_RETURN_S: f32 = 7.0;
    /// The armour that a pickup gives, which is also the most. It takes half of each attack's damage while it lasts.
    pub const ARMOUR: u8 = 50;
    pub const ARMOUR_RETURN_S: f32 = 25.0;
    /// How long fury multiplies the damage that its taker deals.
    pub const FURY_S: f32 = 12.0;
    pub const FURY_DAMAGE_FACTOR: u8 = 2;
    /// A match also begins with this wait, so that no spawn point is given it.
    pub const FURY_RETURN_S: f32 = 45.0;
}

/// The default warm-up and limits.
pub mod match_phases {
    /// The players that a warm-up waits for.
    pub const PLAYERS_TO_START: u32 = 2;
    /// How long the warm-up goes on once they are there.
    pub const WARM_UP_S: u32 = 6;
    pub const DEATHMATCH_SCORE: u32 = 20;
    pub const TEAMS_SCORE: u32 = 30;
    pub const GOALS_SCORE: u32 = 20;
    pub const CTF_SCORE: u32 = 5;
    pub const SURVIVAL_SCORE: u32 = 5;
    pub const TIME_LIMIT_S: u32 = 480;
    /// Overtime ends in a draw after this long, so that a server with idle players moves on.
    pub const OVERTIME_S: f32 = 90.0;
    /// Long enough to read the result and vote on the next map.
    pub const RESULT_S: f32 = 15.0;
}

pub mod ctf {
    use cinderkeep_engine::Vec2;

    /// How near a character's centre must come to a flag's, across and up or down.
    pub const REACH_TILES: Vec2 = Vec2::new(1.0, 1.5);
    /// How long a dropped flag lies before it returns by itself.
    pub const RETURN_S: f32 = 15.0;
    pub const FALL_TILES_PER_S: f32 = 14.0;
    /// What a capture adds to the player's own score. The side gets 1.
    pub const CAPTURE_SCORE: i32 = 5;
    /// The same for a return, which gives the side nothing.
    pub const RETURN_SCORE: i32 = 1;
}

pub mod survival {
    /// How long after a round starts a player can still join it.
    pub const SPAWNING_S: f32 = 1.0;
    /// The time from then until the lava starts to rise.
    pub const LAVA_DELAY_S: f32 = 25.0;
    /// The time that it takes to fill a map.
    pub const LAVA_RISE_S: f32 = 30.0;
    /// Slower lava would round to no movement at the highest tick rate.
    pub const LEAST_LAVA_TILES_PER_S: f32 = 1.0;
    /// The pause between two rounds.
    pub const PAUSE_S: f32 = 3.0;
}

pub mod life {
    pub const RESPAWN_S: f32 = 2.0;
    /// How much sooner than that a player may ask to come back.
    pub const EARLY_RESPAWN_S: f32 = 1.0;
    /// How long a new character cannot be hurt, unless it fires.
    pub const PROTECTION_S: f32 = 1.5;
    /// A spawn point may be picked if it is this share as far from enemies as the furthest one.
    pub const SPAWN_DISTANCE_SHARE: f32 = 0.8;
    /// What a kill adds to the killer's score.
    pub const KILL_SCORE: i32 = 1;
    /// What dying with no enemy to credit adds to the victim's, so that it is no way to deny a kill.
    pub const OWN_DEATH_SCORE: i32 = -1;
}

/// What a player sees of the map, and is sent.
pub mod view {
    use super::body::{HALF_SIZE_TILES, MUZZLE_HEIGHT_TILES};
    use super::movement::{FALL_TILES_PER_S, RUN_TILES_PER_S};
    use super::weapons::RANGE_BOX_TILES;
    use cinderkeep_engine::Vec2;

    /// Half of the least that a window of any shape shows, which is what one of 16:9 does.
    pub const MIN_WINDOW_HALF_TILES: Vec2 = Vec2::new(20.0, 11.25);
    /// Half of the most, which fills an ultrawide display of 12:5.
    pub const WINDOW_HALF_TILES: Vec2 = Vec2::new(27.0, MIN_WINDOW_HALF_TILES.y);
    /// The furthest that an attacker's centre can be from its target. The camera always shows at least this far.
    pub const ATTACKER_TILES: Vec2 = Vec2::new(
        RANGE_BOX_TILES.x + HALF_SIZE_TILES.x,
        RANGE_BOX_TILES.y + HALF_SIZE_TILES.y + MUZZLE_HEIGHT_TILES,
    );
    /// How far a camera's centre strays from its character by leading, trailing and shaking.
    pub const CAMERA_PLAY_TILES: Vec2 =
        Vec2::new(MIN_WINDOW_HALF_TILES.x - ATTACKER_TILES.x, MIN_WINDOW_HALF_TILES.y - ATTACKER_TILES.y);
    /// The furthest that a camera may show from its character, unless a map's edge has stopped it.
    pub const SCREEN_HALF_TILES: Vec2 =
        Vec2::new(WINDOW_HALF_TILES.x + CAMERA_PLAY_TILES.x, WINDOW_HALF_TILES.y + CAMERA_PLAY_TILES.y);
    /// How early a spawn point is picked and sent. A player's own character is drawn ahead of the others,
    /// which would otherwise pop in around it.
    pub const SPAWN_NOTICE_S: f32 = 0.15;
    /// How long before it can be on screen a character is sent: a 300 ms round trip and both buffers.
    pub const WARNING_S: f32 = 0.5;
    /// How far from its centre a character is drawn, with its weapon and name.
    pub const FIGURE_TILES: f32 = 1.5;
    /// What is sent beyond the screen. Both characters move, and no jump is as fast as a fall.
    pub const MARGIN_TILES: Vec2 = Vec2::new(
        2.0 * RUN_TILES_PER_S * WARNING_S + FIGURE_TILES,
        2.0 * FALL_TILES_PER_S * WARNING_S + FIGURE_TILES,
    );
    /// The side of a cell of the interest grid.
    pub const CELL_TILES: f32 = 2.0;
}

/// What changes in a match with very many players, so that each one's traffic stops growing with their number.
pub mod crowd {
    /// More players than this are a crowd.
    pub const PLAYERS: usize = 64;
    /// How many other players' scores a client is sent in a second.
    pub const SESSION_UPDATES_PER_S: u16 = 64;
    /// How far emotes and team pings reach, which is a little beyond the widest screen.
    pub const CALLOUT_TILES: f32 = 64.0;
}

/// The limits on reported hits.
pub mod reported_hits {
    /// How long after its shot a report may come.
    pub const DEADLINE_S: f32 = 1.0;
    /// How far behind its own tick a shooter may have seen the target.
    pub const OLDEST_VIEW_S: f32 = 0.6;
    /// How far off the server's ray the point may be, for a shooter that mispredicted a little.
    pub const RAY_SLACK_TILES: f32 = 0.25;
    /// How far outside the target's box the point may be, since its path curves between samples. Less than a
    /// wall is thick.
    pub const TARGET_SLACK_TILES: f32 = 0.5;
    /// How often, at most, a character's position is sampled.
    pub const FOOTPRINTS_PER_S: u32 = 20;
    /// The most hits that count in one report.
    pub const MAX_HITS: usize = 16;
}
