use super::{InputCode, SpectatorCommand};
use cinderkeep_engine::{Axis, Button, Vec2};
use cinderkeep_sim::{Input, WeaponKind};

/// What the player wants to do in one frame, whatever the device and the bindings.
#[derive(Clone, Copy, Debug, Default)]
pub struct Intent {
    pub run: Axis,
    pub jump: Button,
    pub drop: Button,
    pub fire: Button,
    pub hook: Button,
    pub sword: Button,
    pub grab: Button,
    pub select: [Button; WeaponKind::ALL.len()],
    pub next_weapon: Button,
    pub previous_weapon: Button,
    /// In physical pixels.
    pub cursor: Vec2,
    /// The direction to aim in, in place of the cursor, while a pad is in use.
    pub stick_aim: Option<Vec2>,
    pub show_scores: bool,
    pub show_emote_wheel: bool,
    pub give_up: bool,
    /// A yes or a no in a vote.
    pub ballot: Option<bool>,
    pub toggle_menu: bool,
    pub open_chat: Option<ChatOpening>,
    pub toggle_net_graph: bool,
    pub toggle_shot_trace: bool,
    /// The direction in which a spectator moves the free camera. Each axis is from -1 to 1.
    pub camera_move: Vec2,
    /// Like `camera_move`, but without the keys that control playback in a replay.
    pub replay_camera_move: Vec2,
    pub command: Option<SpectatorCommand>,
    pub choose_client: Option<usize>,
    /// The first key or button pressed since the last frame, bound or not.
    pub pressed: Option<InputCode>,
}

#[derive(Clone, Copy, Debug)]
pub struct ChatOpening {
    pub key: InputCode,
    pub team_only: bool,
}

impl Intent {
    /// Call while the mouse is over a widget, so that its clicks do not reach the world.
    pub fn drop_clicks(&mut self) {
        if matches!(self.pressed, Some(InputCode::Mouse(_))) {
            self.command
                .take_if(|it| matches!(it, SpectatorCommand::NextPlayer | SpectatorCommand::PreviousPlayer));
        }
        (self.fire, self.hook, self.sword) = Default::default();
    }

    /// The input for the rules, given the world point under the cursor.
    pub fn aimed_at(self, aim: Vec2) -> Input {
        let Self { run, jump, drop, fire, hook, sword, grab, select, next_weapon, previous_weapon, .. } =
            self;
        Input {
            run,
            jump,
            drop,
            fire,
            hook,
            sword,
            grab,
            select,
            next_weapon,
            previous_weapon,
            aim,
            reach_for: None,
        }
    }
}
