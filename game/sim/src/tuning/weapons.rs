//! Which weapons there are, how each fires, and the heat that they share.

use cinderkeep_engine::{Networked, Vec2};
use std::ops::Range;

macro_rules! weapons {
    ($($kind:ident: $tuning:ident,)*) => {
        /// A type of weapon.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Networked)]
        pub enum WeaponKind {
            $(#[doc = concat!("See [`", stringify!($tuning), "`].")] $kind,)*
        }

        impl WeaponKind {
            /// In the order of their keys, which is that of `kind as usize`.
            pub const ALL: [Self; [$(Self::$kind),*].len()] = [$(Self::$kind),*];

            /// How it fires.
            pub const fn tuning(self) -> &'static WeaponTuning {
                match self {
                    $(Self::$kind => &$tuning,)*
                }
            }
        }
    };
}

// Map packages store a weapon's place in this list, so a new one goes last.
weapons! {
    Rifle: RIFLE,
    Scattergun: SCATTERGUN,
    Lance: LANCE,
    Firebomb: FIREBOMB,
}

/// How one weapon fires.
#[derive(Clone, Debug, PartialEq)]
pub struct WeaponTuning {
    /// What maps, settings and players call it, in lower case.
    pub name: &'static str,
    /// The time from one shot to the next.
    pub interval_ms: u32,
    /// Shots from cold, without a pause, that lock every weapon until it is cold again.
    pub shots_to_overheat: u8,
    /// Health that one ray, or the heart of a blast, takes.
    pub damage: u8,
    /// The lines along which it hits at once. `None` for a weapon that launches something.
    pub rays: Option<Rays>,
    /// A bot draws a weapon that it carries and whose range here fits, or else the rifle.
    pub bots_draw_at_tiles: Option<Range<f32>>,
    /// Of several that fit, it draws the one that it likes most.
    pub bots_liking: u8,
    /// The distance from its enemy that a bot keeps with it.
    pub bots_keep_tiles: f32,
}

/// A fan of straight lines around the aim. Replays store it by field name.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Rays {
    /// How many, evenly spaced.
    pub count: u8,
    /// The angle between the outer two.
    pub spread_degrees: f32,
    /// How far they reach.
    pub range_tiles: f32,
    /// They also end this far to either side, and up or down. `None` in replays of builds with no such limit.
    #[serde(default)]
    pub range_box_tiles: Option<[f32; 2]>,
    /// Whether they go on through characters. Walls stop them all.
    pub pierce: bool,
}

/// How far to either side of the muzzle, and up or down, any weapon hurts. It is a box because a window is
/// one: whoever is hit has the shooter in view. What it leaves of the window is the camera's to lead and trail in.
pub const RANGE_BOX_TILES: Vec2 = Vec2::new(17.0, 8.5);

/// One ray, which reaches the corners of [`RANGE_BOX_TILES`].
const LONG_RAY: Rays = Rays {
    count: 1,
    spread_degrees: 0.0,
    range_tiles: RANGE_BOX_TILES.x + RANGE_BOX_TILES.y,
    range_box_tiles: Some(RANGE_BOX_TILES.to_array()),
    pierce: false,
};

/// Steady fire, near and far. Everyone always has it.
pub const RIFLE: WeaponTuning = WeaponTuning {
    name: "rifle",
    interval_ms: 100,
    shots_to_overheat: 20,
    damage: 10,
    rays: Some(LONG_RAY),
    bots_draw_at_tiles: None,
    bots_liking: 0,
    bots_keep_tiles: 9.0,
};

/// Kills in two shots from close by, and does little from afar.
pub const SCATTERGUN: WeaponTuning = WeaponTuning {
    name: "scattergun",
    interval_ms: 500,
    shots_to_overheat: 5,
    damage: 9,
    rays: Some(Rays { count: 7, spread_degrees: 16.0, range_tiles: 14.0, ..LONG_RAY }),
    bots_draw_at_tiles: Some(0.0..6.5),
    bots_liking: 30,
    bots_keep_tiles: 3.5,
};

/// One heavy blow through everyone in line, for those who aim and then take cover.
pub const LANCE: WeaponTuning = WeaponTuning {
    name: "lance",
    interval_ms: 900,
    shots_to_overheat: 3,
    damage: 70,
    rays: Some(Rays { pierce: true, ..LONG_RAY }),
    bots_draw_at_tiles: Some(9.0..f32::INFINITY),
    bots_liking: 20,
    bots_keep_tiles: 13.0,
};

/// Reaches over cover, and lifts its user.
pub const FIREBOMB: WeaponTuning = WeaponTuning {
    name: "firebomb",
    interval_ms: 650,
    shots_to_overheat: 4,
    damage: 70,
    rays: None,
    bots_draw_at_tiles: Some(5.5..13.0),
    bots_liking: 10,
    bots_keep_tiles: 9.0,
};

/// How long after it could have fired again a weapon starts to cool.
pub const COOLING_DELAY_S: f32 = 0.2;
/// The time that cooling takes from overheated to cold.
pub const COOLING_S: f32 = 1.4;
/// How long a weapon cannot fire after it is drawn.
pub const DRAW_S: f32 = 0.15;
/// How long before a weapon is ready a press of the trigger still fires it.
pub const TRIGGER_BUFFER_S: f32 = 0.25;

/// A firebomb's flight and blast.
pub mod firebomb {
    /// Its speed at the muzzle.
    pub const SPEED_TILES_PER_S: f32 = 27.0;
    /// What bends its flight.
    pub const GRAVITY_TILES_PER_S2: f32 = 30.0;
    /// When it bursts if it has met nothing.
    pub const FUSE_S: f32 = 2.0;
    /// Within this distance of a body's box, a blast has its full strength.
    pub const HEART_TILES: f32 = 0.5;
    /// Beyond this it has none.
    pub const BLAST_TILES: f32 = 2.75;
    /// Its share of full strength just inside that.
    pub const EDGE_STRENGTH: f32 = 0.25;
    /// The share of the damage that the one who fired takes.
    pub const OWN_DAMAGE_SHARE: f32 = 0.3;
    /// The speed that a blast at full strength adds.
    pub const KNOCKBACK_TILES_PER_S: f32 = 25.0;
    /// The fastest that it leaves a body.
    pub const MAX_FLUNG_TILES_PER_S: f32 = 31.0;
}
