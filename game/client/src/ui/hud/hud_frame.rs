use super::{Alert, EmoteWheel, SeatOffer, TrainingStep};
use crate::world::render::Projection;
use cinderkeep_engine::{MatchInfo, Scene, Vec2};
use cinderkeep_sim::{Cinderkeep, WeaponKind};

pub struct HudFrame<'a> {
    pub game: &'a Cinderkeep,
    /// `None` in a replay.
    pub info: Option<MatchInfo>,
    pub scene: &'a Scene,
    pub projection: Projection,
    /// In the viewport's physical pixels. `None` while the mouse is elsewhere.
    pub cursor: Option<Vec2>,
    /// The direction that the player aims in, if with a stick.
    pub stick_aim: Option<Vec2>,
    pub show_notices: bool,
    pub show_scores: bool,
    pub show_pings: bool,
    /// Whether the world under the HUD is the kill cam's.
    pub is_kill_cam: bool,
    pub hints: &'a Hints,
}

#[derive(Default)]
pub struct Hints {
    /// The bound keys and what they do, such as ("A D", "run"). Empty unless they are to be shown.
    pub controls: Vec<(String, &'static str)>,
    /// The opacity of `controls` for a spectator.
    pub opacity: f32,
    pub uses_pad: bool,
    pub uses_touch: bool,
    /// Whether to state the mode's goal.
    pub is_new_to_mode: bool,
    /// The emote wheel, while it is open.
    pub wheel: Option<EmoteWheel>,
    pub offer: Option<SeatOffer>,
    pub alert: Option<Alert>,
    pub training_step: Option<TrainingStep>,
    /// The key that grabs props, if the player is to be told it. Empty if none is bound.
    pub grab_key: Option<String>,
    /// The keys that select the weapons, in the order of [`WeaponKind::ALL`].
    pub weapon_keys: [String; WeaponKind::ALL.len()],
}
