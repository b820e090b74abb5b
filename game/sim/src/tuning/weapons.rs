//! Which weapons there are, how each fires, and the heat that they share.

use cinderkeep_engine::{Networked, Vec2};
use std::ops::Range;

macro_rules! weapons {
    ($($kind:ident: $tuning:ident,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Networked)]
        pub enum WeaponKind {
            $(#[doc = concat!("See [`", stringify!($tuning), "`].")] $kind,)*
        }

        impl WeaponKind {
            /// In the order of their keys, which is that of `kind as usize`.
            pub const ALL: [Self; [$(Self::$kind),*].len()] = [$(Self::$kind),*];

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

#[derive(Clone, Debug, PartialEq)]
pub struct WeaponTuning {
    /// What maps, settings and players call it, in lower case.
    pub name: &'static str,
    /// The time from one shot to the next.
    pub interval_ms: u32,
    /// Shots from cold, without a pause, that lock every weapon until it is cold again.
    pub shots_to_overheat: u8,
    /// The damage of one ray, or of a blast at full strength.
    pub damage: u8,
    /// Its hitscan rays. `None` for a weapon that launches a projectile.
    pub rays: Option<Rays>,
    /// How far a shot can stray to either side of the aim, at full heat.
    pub hot_spread_degrees: f32,
    /// The distances at which a bot selects this weapon. If none fits, it uses the rifle.
    pub bot_range_tiles: Option<Range<f32>>,
    /// If several weapons fit, and not the one in hand, a bot selects the highest.
    pub bot_preference: u8,
    /// The distance from its enemy that a bot keeps with it.
    pub bot_distance_tiles: f32,
}

/// A fan of rays around the aim. Replays store it by field name.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Rays {
    /// How many, evenly spaced.
    pub count: u8,
    /// The angle between the outer two.
    pub spread_degrees: f32,
    pub range_tiles: f32,
    /// They also end this far to either side, and up or down. `None` in replays of builds with no such limit.
    #[serde(default)]
    pub range_box_tiles: Option<[f32; 2]>,
    /// Whether they go on through characters. Walls stop them all.
    pub pierce: bool,
}

/// The range of every weapon: how far to either side of the muzzle, and up or down. It is a box, like the
/// window, so that a victim always has the shooter in view. The rest of the window is left for the camera to
/// lead and trail.
pub const RANGE_BOX_TILES: Vec2 = Vec2::new(17.0, 8.5);

pub fn is_in_range(muzzle: Vec2, point: Vec2) -> bool {
    (point - muzzle).abs().cmple(RANGE_BOX_TILES).all()
}

/// One ray, which reaches the corners of [`RANGE_BOX_TILES`].
const LONG_RAY: Rays = Rays {
    count: 1,
    spread_degrees: 0.0,
    range_tiles: RANGE_BOX_TILES.x + RANGE_BOX_TILES.y,
    range_box_tiles: Some(RANGE_BOX_TILES.to_array()),
    pierce: false,
};

/// Exact in short bursts, and wild when hot. Everyone always has it.
pub const RIFLE: WeaponTuning = WeaponTuning {
    name: "rifle",
    interval_ms: 100,
    shots_to_overheat: 20,
    damage: 8,
    rays: Some(LONG_RAY),
    hot_spread_degrees: 6.0,
    bot_range_tiles: None,
    bot_preference: 0,
    bot_distance_tiles: 9.0,
};

/// Kills in two shots from close by, and does little from afar.
pub const SCATTERGUN: WeaponTuning = WeaponTuning {
    name: "scattergun",
    interval_ms: 500,
    shots_to_overheat: 5,
    damage: 9,
    rays: Some(Rays { count: 7, spread_degrees: 16.0, range_tiles: 14.0, ..LONG_RAY }),
    hot_spread_degrees: 0.0,
    bot_range_tiles: Some(0.0..6.0),
    bot_preference: 30,
    bot_distance_tiles: 3.5,
};

/// One heavy shot through everyone in line, for those who aim and then take cover.
pub const LANCE: WeaponTuning = WeaponTuning {
    name: "lance",
    interval_ms: 900,
    shots_to_overheat: 3,
    damage: 70,
    rays: Some(Rays { pierce: true, ..LONG_RAY }),
    hot_spread_degrees: 0.0,
    bot_range_tiles: Some(3.0..f32::INFINITY),
    bot_preference: 20,
    bot_distance_tiles: 13.0,
};

/// Arcs over cover, and allows rocket jumps.
pub const FIREBOMB: WeaponTuning = WeaponTuning {
    name: "firebomb",
    interval_ms: 650,
    shots_to_overheat: 4,
    damage: 70,
    rays: None,
    hot_spread_degrees: 0.0,
    bot_range_tiles: Some(5.5..14.0),
    bot_preference: 25,
    bot_distance_tiles: 9.0,
};

/// In instagib it is the only one, besides the sword.
pub const INSTAGIB_WEAPON: WeaponKind = WeaponKind::Lance;

/// Up to this heat a shot goes exactly where it is aimed.
pub const SPREAD_FROM_HEAT: f32 = 0.25;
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
    pub const GRAVITY_TILES_PER_S2: f32 = 30.0;
    /// When it bursts if it has met nothing.
    pub const FUSE_S: f32 = 2.0;
    /// Within this distance of a body's box, a blast has its full strength.
    pub const FULL_DAMAGE_TILES: f32 = 0.5;
    /// The blast's radius.
    pub const BLAST_TILES: f32 = 2.75;
    /// Its share of full strength just inside that.
    pub const EDGE_STRENGTH: f32 = 0.25;
    /// The share of the damage that the one who fired takes.
    pub const OWN_DAMAGE_SHARE: f32 = 0.3;
    /// The speed that a blast at full strength adds.
    pub const KNOCKBACK_TILES_PER_S: f32 = 25.0;
}
