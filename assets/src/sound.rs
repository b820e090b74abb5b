//! Sound effects.

macro_rules! sounds {
    ($($sound:ident: $file:literal,)*) => {
        /// A sound, already at its level in the mix.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Sound {
            $(#[doc = concat!("`sound/", $file, ".wav`")] $sound,)*
        }

        impl Sound {
            /// Every sound, each at the index that it casts to.
            pub const ALL: &[Self] = &[$(Self::$sound),*];

            /// Its mono 16-bit WAV file.
            pub fn wav(self) -> &'static [u8] {
                match self {
                    $(Self::$sound => include_bytes!(concat!("../sound/", $file, ".wav")),)*
                }
            }
        }
    };
}

sounds! {
    Alarm: "alarm",
    Ambience: "ambience",
    Blast: "blast",
    Burn: "burn",
    Chat: "chat",
    Clash: "clash",
    Click: "click",
    Cooled: "cooled",
    Countdown: "countdown",
    CrateKnock: "crate_knock",
    Death: "death",
    Defeat: "defeat",
    DoubleJump: "double_jump",
    Firebomb: "firebomb",
    Fury: "fury",
    GoalAgainst: "goal_against",
    GoalElsewhere: "goal_elsewhere",
    GoalFor: "goal_for",
    Grab: "grab",
    Health: "health",
    HitConfirm: "hit_confirm",
    HookCatch: "hook_catch",
    HookThrow: "hook_throw",
    Hurt: "hurt",
    Jump: "jump",
    KillConfirm: "kill_confirm",
    Lance: "lance",
    Land: "land",
    LeftStep: "left_step",
    OrbKnock: "orb_knock",
    Overheat: "overheat",
    PickupReturn: "pickup_return",
    Ricochet: "ricochet",
    Rifle: "rifle",
    RightStep: "right_step",
    RoundStart: "round_start",
    Scattergun: "scattergun",
    Slash: "slash",
    Spawn: "spawn",
    Spikes: "spikes",
    Switch: "switch",
    Throw: "throw",
    Victory: "victory",
    WeaponPickup: "weapon_pickup",
}
