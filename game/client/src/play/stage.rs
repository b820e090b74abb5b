//! What a match looks like to the menus around it.

use super::{Ending, Screen};
use crate::{connection::Hosting, hud::Offer, input::Intent, paint::Canvas};
use cinderkeep_engine::{Client, Vec2};
use cinderkeep_sim::Cinderkeep;
use egui_macroquad::egui;
use std::time::Duration;

/// Local matches and animations skip what a frame takes beyond this, as when the window is dragged.
const LONGEST_STEP: Duration = Duration::from_millis(250);

/// What one frame is played and drawn with.
#[derive(Default)]
pub struct Frame {
    /// With nothing held while the menu or the chat is open.
    pub intent: Intent,
    pub window: Vec2,
    pub elapsed: Duration,
    pub menu_open: bool,
    pub net_graph: bool,
    pub shot_trace: bool,
    pub screen_shake: bool,
    pub weapon_keys: [String; 4],
    /// The keys and what they do. Empty but in the first match.
    pub controls: Vec<(String, &'static str)>,
    /// Of a watcher's `controls`.
    pub hint_opacity: f32,
    /// For a spectator.
    pub offer: Option<Offer>,
    /// `None` after the first match of Goals.
    pub grab_key: Option<String>,
}

impl Frame {
    pub fn step(&self) -> Duration {
        self.elapsed.min(LONGEST_STEP)
    }
}

/// One client in the whole window, or the sandbox.
pub trait Stage {
    fn update(&mut self, frame: &Frame) -> Option<Ending>;

    /// Whether the player has got into the match. Nothing is drawn before that.
    fn has_begun(&self) -> bool;

    fn draw_world(&mut self, canvas: &mut Canvas);

    fn draw_interface(&mut self, context: &egui::Context, frame: &Frame);

    /// The client that the keyboard belongs to.
    fn seat(&mut self) -> (&mut Client<Cinderkeep>, &mut Screen);

    fn can_pause(&self) -> bool;

    /// Whether one map is over and the next not yet there.
    fn is_between_maps(&self) -> bool {
        false
    }

    /// Whether the connection is lost, and another is being sought.
    fn is_reconnecting(&self) -> bool {
        false
    }

    /// Whether the last update showed the first scene of a map.
    fn has_just_changed_maps(&self) -> bool {
        false
    }

    fn hosting(&self) -> Option<Hosting> {
        None
    }

    /// The points that the interface needs, if more than the menus do.
    fn room_needed(&self) -> Vec2 {
        Vec2::ZERO
    }
}
