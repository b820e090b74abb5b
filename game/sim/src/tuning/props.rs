//! How players handle props. How props themselves move is in [`physics`](super::physics).

/// How far from the hands a prop's centre may be, as the player sees it, to be grabbed.
pub const REACH_TILES: f32 = 2.5;
/// The extra reach that the server allows for a prop at rest.
pub const RESTING_SLACK_TILES: f32 = 0.5;
/// The same for a moving prop.
pub const MOVING_SLACK_TILES: f32 = 1.75;
/// It also allows for where the prop was up to this long ago: a round trip of 300 ms and both buffers.
pub const CATCH_LAG_S: f32 = 0.4;
/// How far from the hands a held prop floats.
pub const CARRY_TILES: f32 = 1.125;
/// How far it trails behind a change of aim.
pub const CARRY_LAG_S: f32 = 0.04;
/// The fastest that it is pulled there.
pub const CARRY_TILES_PER_S: f32 = 36.0;
/// Beyond this distance, a wall between the holder and the prop drops it.
pub const LEASH_TILES: f32 = 2.25;
/// The speed of a throw, whatever the thrower's own.
pub const THROW_TILES_PER_S: f32 = 24.0;
/// The spin of a level throw.
pub const THROW_SPIN_RADIANS_PER_S: f32 = 6.0;

/// What a thrown prop does to the first enemy that it meets, for each crate of its mass.
pub const THROW_DAMAGE: f32 = 30.0;
/// It hurts for this long after the throw.
pub const HURTS_S: f32 = 1.0;
/// And only while it is at least this fast.
pub const HURTS_TILES_PER_S: f32 = 12.0;

/// Powder kegs. A keg's blast is a firebomb's, enlarged.
pub mod keg {
    pub const DAMAGE: u8 = 90;
    /// Its radius, in those of a firebomb's blast.
    pub const BLAST_SCALE: f32 = 1.4;
    /// How long it burns once it is struck. It is what makes a row of kegs go off one by one.
    pub const FUSE_S: f32 = 0.25;
    /// The same once it is thrown, unless it meets an enemy sooner.
    pub const THROWN_FUSE_S: f32 = 1.0;
    pub const RETURN_S: f32 = 20.0;
}

/// How high a prop's top may be above the feet to be stepped onto.
pub const STEP_TILES: f32 = 0.3125;
/// How far below the feet a prop still supports a character, so that a shifting prop does not cause a fall.
pub const CLING_TILES: f32 = 0.0625;

/// The speed that a ray gives a crate for each point of its damage.
pub const SHOT_TILES_PER_S_PER_DAMAGE: f32 = 0.3;
/// The speed that a blast at full strength gives a crate.
pub const BLAST_TILES_PER_S: f32 = 20.0;

/// The most props that one client predicts.
pub const MOST_PREDICTED: usize = 6;
/// How long a prop has [`FRESH_PRIORITY`] after it is thrown, shot or knocked from rest.
pub const FRESH_S: f32 = 0.5;
/// The send priority of such a prop. A character's is from 0.2 to 1, by its distance.
pub const FRESH_PRIORITY: f32 = 1.0;
/// The send priority of any other prop.
pub const USUAL_PRIORITY: f32 = 0.17;
