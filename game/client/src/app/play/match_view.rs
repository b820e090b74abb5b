//! What a match looks like to the menus around it.

use crate::{connection::Hosting, ending::Ending, frame::Frame, paint::Canvas, screen::Screen};
use cinderkeep_engine::{Client, Vec2};
use cinderkeep_sim::Cinderkeep;

/// One client in the whole window, or the sandbox.
pub trait Venue {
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
