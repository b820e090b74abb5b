use super::ReplaySink;
use crate::app::{frame_context::FrameContext, screen::Screen};
use crate::session::ExitReason;
use crate::world::render::Canvas;
use cinderkeep_engine::{Client, Server, Vec2};
use cinderkeep_sim::Cinderkeep;

/// How a live match fills the window: with one client, or with the sandbox's three columns.
pub trait MatchView {
    /// `replay` gets what the client draws.
    fn update(
        &mut self,
        frame: &FrameContext,
        replay: Option<&mut Box<dyn ReplaySink>>,
    ) -> Option<ExitReason>;

    /// Whether the player has got into the match. Nothing is drawn before that.
    fn has_begun(&self) -> bool;

    fn draw_world(&mut self, canvas: &mut Canvas);

    fn draw_interface(&mut self, context: &egui::Context, frame: &FrameContext);

    /// The client that the player controls, and its screen.
    fn active_client(&mut self) -> (&mut Client<Cinderkeep>, &mut Screen);

    fn can_pause(&self) -> bool;

    fn solo_server(&mut self) -> Option<&mut Server<Cinderkeep>> {
        None
    }

    /// Whether one map has ended and the next has not loaded yet.
    fn is_between_maps(&self) -> bool {
        false
    }

    fn is_reconnecting(&self) -> bool {
        false
    }

    /// Whether the last update showed the first scene of a map.
    fn has_just_changed_maps(&self) -> bool {
        false
    }

    /// The size in points that this view's interface needs, if that is more than the menus need.
    fn min_ui_size(&self) -> Vec2 {
        Vec2::ZERO
    }
}
