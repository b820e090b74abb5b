//! What the keys, the mouse and a pad mean, and the rules' part of it.

use super::{Command, Switch};
use cinderkeep_engine::{Axis, Button, Vec2};
use cinderkeep_sim::{Input, WeaponKind};

/// What the player asks of one frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct Intent {
    pub run: Axis,
    pub jump: Button,
    pub drop: Button,
    pub fire: Button,
    pub grab: Button,
    pub select: [Button; WeaponKind::ALL.len()],
    pub next_weapon: Button,
    pub previous_weapon: Button,
    /// In physical pixels.
    pub cursor: Vec2,
    /// The direction to aim in, in place of the cursor, while a pad is in use.
    pub stick_aim: Option<Vec2>,
    pub show_scores: bool,
    pub toggle_menu: bool,
    pub open_chat: Option<ChatOpening>,
    pub toggle_net_graph: bool,
    pub toggle_shot_trace: bool,
    /// The way that a watcher's camera is flown, each axis from -1 to 1.
    pub flight: Vec2,
    /// The same, without the keys that a replay borrows.
    pub flight_in_replay: Vec2,
    pub command: Option<Command>,
    /// In the sandbox.
    pub choose_client: Option<usize>,
    /// The first thing that went down since the last frame, bound or not.
    pub pressed: Option<Switch>,
}

#[derive(Clone, Copy, Debug)]
pub struct ChatOpening {
    pub key: Switch,
    pub team_only: bool,
}

impl Intent {
    /// For when the mouse is over a control, whose clicks are not meant for the world.
    pub fn drop_clicks(&mut self) {
        if matches!(self.pressed, Some(Switch::Mouse(_))) {
            self.command.take_if(|it| matches!(it, Command::NextPlayer | Command::PreviousPlayer));
        }
        self.fire = Button::default();
    }

    /// The input for the rules, given the world point under the cursor.
    pub fn aimed_at(self, aim: Vec2) -> Input {
        let Self { run, jump, drop, fire, grab, select, next_weapon, previous_weapon, .. } = self;
        Input { run, jump, drop, fire, grab, select, next_weapon, previous_weapon, aim, reach_for: None }
    }
}
